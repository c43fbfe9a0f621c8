import type { MarkedText } from '../../core/marks.js';
import { checkSegmentCount } from './limits.js';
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

/** The places where a document changes, held in flat arrays: an object for each would outweigh the source. */
export class Splices {
  texts: MarkedText[] = [];
  starts: number[] = [];
  readonly rewrites: Rewrite[] = [];
  /** In the order of the source. */
  readonly envelopes: Envelope[] = [];
  private syntaxes: Syntax[] = [];
  /** For each segment, where its record begins: its end, the lengths of `marks` and `wraps`, then both lists. */
  private recordStarts: number[] = [];
  private records = new Int32Array(16);
  private recordsLength = 0;
  private rarities: Map<number, Rarities> | undefined;
  private sorted = true;

  add({ text, start, end, syntax, marks, wraps, innerSyntaxes, initialClose, accessKey }: Draft): void {
    const at = this.recordsLength;
    if (start < this.starts.at(-1)!) this.sorted = false;
    checkSegmentCount(this.texts.push(text));
    this.starts.push(start);
    this.syntaxes.push(syntax);
    this.recordStarts.push(at);
    if (innerSyntaxes ?? initialClose ?? accessKey) {
      (this.rarities ??= new Map()).set(at, { innerSyntaxes, initialClose, accessKey });
    }

    this.recordsLength += 3 + marks.length + wraps.length;
    if (this.recordsLength > this.records.length) {
      const grown = new Int32Array(this.recordsLength * 2);
      grown.set(this.records);
      this.records = grown;
    }
    const { records } = this;
    records[at] = end;
    records[at + 1] = marks.length;
    records[at + 2] = wraps.length;
    if (marks.length > 0) records.set(marks, at + 3);
    if (wraps.length > 0) records.set(wraps, at + 3 + marks.length);
  }

  /** A segment inside a mark, such as an image's `alt`, is found before the sentence around it is complete. */
  sort(): void {
    this.rewrites.sort((one, other) => one.start - other.start);
    for (const { start, end, segments } of this.rewrites) {
      for (const text of segments ?? []) this.add({ text, start, end, syntax: REWRITTEN, marks: [], wraps: [] });
    }
    if (this.sorted) return;
    const { starts } = this;
    const order = starts.map((_, index) => index).sort((one, other) => starts[one]! - starts[other]!);
    const inOrder = <T>(values: readonly T[]): T[] => order.map((index) => values[index]!);
    this.texts = inOrder(this.texts);
    this.starts = inOrder(starts);
    this.syntaxes = inOrder(this.syntaxes);
    this.recordStarts = inOrder(this.recordStarts);
  }

  get(index: number): StoredDraft {
    const { records } = this;
    const at = this.recordStarts[index]!;
    const wrapsAt = at + 3 + records[at + 1]!;
    const list = (from: number, length: number): ArrayLike<number> =>
      length ? records.subarray(from, from + length) : [];
    return {
      text: this.texts[index]!,
      start: this.starts[index]!,
      end: records[at]!,
      syntax: this.syntaxes[index]!,
      marks: list(at + 3, records[at + 1]!),
      wraps: list(wrapsAt, records[at + 2]!),
      ...this.rarities?.get(at),
    };
  }
}

export type StoredDraft = Omit<Draft, 'marks' | 'wraps'> & Record<'marks' | 'wraps', ArrayLike<number>>;
