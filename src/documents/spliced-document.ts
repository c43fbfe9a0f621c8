import type { MarkedText } from '../core/marks.js';
import { Assembly } from './assembly.js';
import { Contexts } from './contexts.js';
import type { Document, DocumentOptions, DocumentWarning, Place, SegmentContext } from './document.js';
import { type FindPlaceholders, placeholderFinder } from './placeholders.js';
import { Places } from './places.js';
import type { Draft } from './segments/draft-segment.js';
import type { Reading } from './segments/segmenter.js';
import { Splices } from './splices.js';

/** Reads a text format whose result is its source with the words replaced. `prepare` may first change that source. */
export function readSpliced(
  source: string,
  options: DocumentOptions,
  read: (document: SplicedDocument) => void,
  prepare?: (content: string) => string,
): Document {
  const byteOrderMark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const content = source.slice(byteOrderMark.length);
  const document = new SplicedDocument(prepare?.(content) ?? content, options, byteOrderMark);
  read(document);
  document.splices.sort();
  return document;
}

/** A source and the places where it changes. A reader fills it in. */
export class SplicedDocument implements Document, Reading {
  readonly warnings: DocumentWarning[] = [];
  readonly splices = new Splices();
  readonly contexts = new Contexts();
  readonly findPlaceholders: FindPlaceholders;
  private places: Places | undefined;

  constructor(
    readonly source: string,
    readonly options: DocumentOptions,
    private readonly byteOrderMark: string,
  ) {
    this.findPlaceholders = placeholderFinder(options);
  }

  get segments(): readonly MarkedText[] {
    return this.splices.texts;
  }

  addSegment(draft: Draft): void {
    this.splices.add(draft);
  }

  placeAt(offset: number): Place {
    return (this.places ??= new Places(this.source)).at(offset);
  }

  placeOf(segment: number): Place {
    return this.placeAt(this.splices.starts[segment]!);
  }

  contextOf(segment: number): SegmentContext {
    return this.contexts.at(this.splices.starts[segment]!);
  }

  *assemble(translations: readonly MarkedText[], target: string): Iterable<string> {
    if (translations.length !== this.segments.length) {
      throw new RangeError(`${this.segments.length} segments were given ${translations.length} translations.`);
    }
    if (this.byteOrderMark) yield this.byteOrderMark;
    yield* new Assembly(this.source, this.splices, translations, target).slices();
  }
}
