import type { MarkedText } from '../../../core/marks.js';
import type { Document, DocumentWarning, Place, SegmentContext } from '../../document.js';
import { checkSegmentCount } from '../limits.js';
import { checkTranslationCount, inSlices } from '../output.js';
import { countBelow, Places } from '../places.js';

/** Segments, and what their translations make. */
export interface Translatable<Result> {
  readonly segments: readonly MarkedText[];
  write(translations: readonly MarkedText[], target: string): Result;
}

/** New text for a stretch of the source, which may be empty. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** An entry, a passage or a label. No two edits of a document overlap. */
export interface Change extends Translatable<Edit[]> {
  /** Where a person finds it in the source. */
  offset: number;
  context?: SegmentContext;
}

/** Several things that are translated together. */
export function together<Part, Result>(
  parts: readonly Translatable<Part>[],
  combine: (written: Part[], target: string) => Result,
): Translatable<Result> {
  return {
    segments: segmentsOf(parts),
    write: (translations, target) => combine(writeEach(parts, translations, target), target),
  };
}

export function segmentsOf(parts: readonly Translatable<unknown>[]): readonly MarkedText[] {
  return parts.length === 1 ? parts[0]!.segments : parts.flatMap(({ segments }) => segments);
}

/** `translations` are those of `segmentsOf(parts)`. */
export function writeEach<Part>(
  parts: readonly Translatable<Part>[],
  translations: readonly MarkedText[],
  target: string,
): Part[] {
  let end = 0;
  return parts.map((part) => {
    const start = end;
    end += part.segments.length;
    return part.write(translations.slice(start, end), target);
  });
}

/** `source` with the edits made, in pieces. */
export function* applyEdits(source: string, edits: readonly Edit[]): Generator<string> {
  let position = 0;
  for (const { start, end, text } of edits.toSorted((one, other) => one.start - other.start)) {
    yield source.slice(position, start) + text;
    position = end;
  }
  yield source.slice(position);
}

/** A file without its byte order mark, which is no column of its first line. */
export class SourceFile {
  readonly byteOrderMark: string;
  readonly text: string;
  /** The first one, for new lines to match. */
  readonly lineEnd: string;
  private readonly places: Places;

  constructor(source: string) {
    this.byteOrderMark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
    this.text = source.slice(this.byteOrderMark.length);
    this.lineEnd = /\r\n?|\n/.exec(this.text)?.[0] ?? '\n';
    this.places = new Places(this.text);
  }

  placeAt(offset: number): ReturnType<Places['at']> {
    return this.places.at(offset);
  }

  /** The whole file with the edits made. */
  with(edits: readonly Edit[]): string {
    return this.byteOrderMark + [...applyEdits(this.text, edits)].join('');
  }

  startOfSpaceBefore(offset: number): number {
    let start = offset;
    while (start > 0 && ' \t\r\n'.includes(this.text[start - 1]!)) start--;
    return start;
  }
}

/** A document whose translations are not written where their sources stand, but beside them or over several places. */
export class EditedDocument implements Document {
  readonly segments: MarkedText[] = [];
  /** For each change, the index of its first segment. */
  private readonly firsts: number[] = [];

  constructor(
    private readonly file: SourceFile,
    private readonly changes: readonly Change[],
    readonly warnings: readonly DocumentWarning[] = [],
  ) {
    for (const { segments } of changes) {
      this.firsts.push(this.segments.length);
      for (const segment of segments) checkSegmentCount(this.segments.push(segment));
    }
  }

  placeOf(segment: number): Place {
    return this.file.placeAt(this.changeOf(segment).offset);
  }

  contextOf(segment: number): SegmentContext {
    return this.changeOf(segment).context ?? {};
  }

  *assemble(translations: readonly MarkedText[], target: string): Iterable<string> {
    checkTranslationCount(this.segments, translations);
    const { firsts, file } = this;
    const edits = this.changes.flatMap((change, index) =>
      change.write(translations.slice(firsts[index], firsts[index + 1]), target),
    );
    if (file.byteOrderMark) yield file.byteOrderMark;
    yield* inSlices(applyEdits(file.text, edits));
  }

  private changeOf(segment: number): Change {
    return this.changes[countBelow(segment + 1, this.firsts.length, (index) => this.firsts[index]!) - 1]!;
  }
}
