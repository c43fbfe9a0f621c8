import type { MarkedText } from '../core/marks.js';
import type { Document, DocumentWarning, FieldUse, Place, SegmentContext } from './document.js';

/** From here on, what a read document holds is in proportion to its source. */
const MAX_SOURCE_LENGTH = 1000;
const NO_WARNINGS: readonly DocumentWarning[] = [];

/**
 * A short item that keeps only its segments, and is read again when it is assembled. A read document takes over a
 * kilobyte however short it is, and a job may have a million.
 */
export class CompactDocument implements Document {
  readonly warnings: readonly DocumentWarning[];
  /** A lone segment is held without an array. */
  private readonly held: MarkedText | readonly MarkedText[];

  private constructor(
    private readonly source: string,
    private readonly read: (source: string) => Document,
    { segments, warnings }: Document,
  ) {
    this.warnings = warnings.length > 0 ? warnings : NO_WARNINGS;
    // A copy has no room to grow, and a text that equals the source can be the same string.
    this.held = segments.length === 1 ? (segments[0] === source ? source : segments[0]!) : [...segments];
  }

  static of(source: string, read: (source: string) => Document): Document {
    const document = read(source);
    return source.length > MAX_SOURCE_LENGTH || document.forTarget
      ? document
      : new CompactDocument(source, read, document);
  }

  get segments(): readonly MarkedText[] {
    return typeof this.held === 'string' ? [this.held] : this.held;
  }

  get fields(): readonly FieldUse[] | undefined {
    return this.read(this.source).fields;
  }

  placeOf(segment: number): Place {
    return this.read(this.source).placeOf(segment);
  }

  contextOf(segment: number): SegmentContext {
    return this.read(this.source).contextOf(segment);
  }

  assemble(translations: readonly MarkedText[], target: string): Iterable<string> {
    return this.read(this.source).assemble(translations, target);
  }
}
