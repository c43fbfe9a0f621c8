import type { MarkedText } from '../../core/marks.js';
import { IntList } from './int-list.js';
import { checkSegmentCount } from './limits.js';
import { countBelow } from './places.js';
import type { Draft } from './segments/draft-segment.js';
import type { Syntax } from './syntax.js';

/** A change outside the words: a language, a direction, a charset or an option's value. */
export interface Rewrite {
  start: number;
  end: number;
  /** Undefined leaves the source as it is. */
  write: (target: string, translations: readonly MarkedText[]) => string | undefined;
  /**
   * Segments that are not spliced in, such as the sentences made from a plural. `write` is given their translations.
   * No other segment may start at `start`.
   */
  segments?: readonly MarkedText[];
  /** Another rewrite, whose translations this one is given too. Neither may be in an embedding. */
  sharesWith?: Rewrite;
  /** It is made only if a segment that starts in this range of the source has changed. */
  whenChanged?: [start: number, end: number];
}

/** A value whose spelling depends on all that it holds, as a CSV cell's quotes do. Envelopes do not overlap. */
export interface Envelope {
  start: number;
  end: number;
  /** Is given the stretch with its translations written in, if any has changed it. */
  finish: (written: string) => string;
}

/** Marks the segments of a rewrite. */
export const REWRITTEN: Syntax = { escape: (text) => text };

type Rarities = Pick<Draft, 'innerSyntaxes' | 'initialClose' | 'accessKey'>;

/** The fields of a segment's record. Its `marks` begin at `lists`, and its `wraps` follow them. */
const FIELD = { start: 0, end: 1, syntax: 2, marksLength: 3, wrapsLength: 4, lists: 5 } as const;

/** Past this offset a document is large enough for its memory to count for more than the time that narrowing takes. */
const NARROW_FROM = 2_000_000;

/** The places where a document changes, held in flat lists: an object for each would outweigh the source. */
export class Splices {
  texts: MarkedText[] = [];
  readonly rewrites: Rewrite[] = [];
  /** In the order of the source. */
  readonly envelopes: Envelope[] = [];
  private readonly records = new IntList();
  /** For each segment, where its record begins. */
  private recordStarts = new IntList();
  /** Consecutive segments of one syntax share an entry. */
  private readonly syntaxes: Syntax[] = [];
  private rarities: Map<number, Rarities> | undefined;
  private sorted = true;

  add({ text, start, end, syntax, marks, wraps, innerSyntaxes, initialClose, accessKey }: Draft): void {
    const { texts, records, syntaxes } = this;
    if (texts.length > 0 && start < this.startOf(texts.length - 1)) this.sorted = false;
    // Any other text is a slice of the source, which holds no characters of its own.
    const isCopy = wraps.length > 0 || text.length !== end - start;
    checkSegmentCount(texts.push(isCopy && start > NARROW_FROM ? narrowed(text) : text));
    if (syntaxes.at(-1) !== syntax) syntaxes.push(syntax);
    if (innerSyntaxes ?? initialClose ?? accessKey) {
      (this.rarities ??= new Map()).set(records.length, { innerSyntaxes, initialClose, accessKey });
    }

    this.recordStarts.push(records.length);
    records.push(start);
    records.push(end);
    records.push(syntaxes.length - 1);
    records.push(marks.length);
    records.push(wraps.length);
    for (const value of marks) records.push(value);
    for (const value of wraps) records.push(value);
  }

  /** A segment inside a mark, such as an image's `alt`, is found before the sentence around it is complete. */
  sort(): void {
    this.rewrites.sort((one, other) => one.start - other.start);
    for (const { start, end, segments } of this.rewrites) {
      for (const text of segments ?? []) this.add({ text, start, end, syntax: REWRITTEN, marks: [], wraps: [] });
    }
    if (this.sorted) return;
    const { texts, recordStarts } = this;
    const order = texts.map((_, index) => index).sort((one, other) => this.startOf(one) - this.startOf(other));
    this.texts = order.map((index) => texts[index]!);
    this.recordStarts = new IntList();
    for (const index of order) this.recordStarts.push(recordStarts.get(index));
  }

  /** Where a segment starts in the source. Infinity for an index past the last. */
  startOf(index: number): number {
    return index < this.texts.length ? this.records.get(this.recordStarts.get(index) + FIELD.start) : Infinity;
  }

  /** The index of the first segment that starts at `offset` or later. */
  firstFrom(offset: number): number {
    return countBelow(offset, this.texts.length, (index) => this.startOf(index));
  }

  get(index: number): Draft {
    const { records } = this;
    const at = this.recordStarts.get(index);
    const wrapsAt = at + FIELD.lists + records.get(at + FIELD.marksLength);
    const draft: Draft = {
      text: this.texts[index]!,
      start: records.get(at + FIELD.start),
      end: records.get(at + FIELD.end),
      syntax: this.syntaxes[records.get(at + FIELD.syntax)]!,
      marks: records.slice(at + FIELD.lists, wrapsAt),
      wraps: records.slice(wrapsAt, wrapsAt + records.get(at + FIELD.wrapsLength)),
    };
    const rarities = this.rarities?.get(at);
    return rarities ? { ...draft, ...rarities } : draft;
  }
}

/**
 * The same text, in one byte a character if that will hold it. One curly quote anywhere in a source makes V8 take two
 * bytes a character for all that is built from it.
 */
function narrowed(text: string): string {
  return /[^\0-\xFF]/.test(text) ? text : Buffer.from(text, 'latin1').toString('latin1');
}
