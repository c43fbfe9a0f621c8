import type { MarkedText } from '../../core/marks.js';
import type { Document, DocumentOptions, DocumentWarning, FieldUse, Place, SegmentContext } from '../document.js';
import { Assembly } from './assembly.js';
import type { Contexts } from './contexts.js';
import { checkTranslationCount, inSlices } from './output.js';
import { type FindPlaceholders, placeholderFinder } from './placeholders.js';
import { Places } from './places.js';
import type { Draft } from './segments/draft-segment.js';
import type { Reading } from './segments/segmenter.js';
import { Splices } from './splices.js';

interface Steps {
  /** Changes the source before it is read. */
  prepare?: (source: string) => string;
  read: (document: SplicedDocument) => void;
  /** A pass of its own, made when a context is first asked for, so that a job that needs none pays nothing. */
  findContexts?: (source: string) => Contexts;
}

/** Reads a text format whose result is its source with the words replaced. */
export function readSpliced(
  source: string,
  options: DocumentOptions,
  { prepare, read, findContexts }: Steps,
): Document {
  const byteOrderMark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const content = source.slice(byteOrderMark.length);
  const prepared = prepare?.(content) ?? content;
  const readFor = (target?: string): SplicedDocument => {
    const document = new SplicedDocument(prepared, options, byteOrderMark, findContexts, target);
    read(document);
    document.splices.sort();
    return document;
  };
  const document = readFor();
  return document.differsByTarget ? Object.assign(document, { forTarget: readFor }) : document;
}

/** A source and the places where it changes. A reader fills it in. */
export class SplicedDocument implements Document, Reading {
  readonly warnings: DocumentWarning[] = [];
  readonly fields: FieldUse[] = [];
  readonly splices = new Splices();
  readonly findPlaceholders: FindPlaceholders;
  differsByTarget = false;
  private places: Places | undefined;
  private contexts: Contexts | undefined;

  constructor(
    readonly source: string,
    readonly options: DocumentOptions,
    private readonly byteOrderMark: string,
    private readonly findContexts?: Steps['findContexts'],
    private readonly target?: string,
  ) {
    this.findPlaceholders = placeholderFinder(options);
  }

  get segments(): readonly MarkedText[] {
    return this.splices.texts;
  }

  addSegment(draft: Draft): void {
    this.splices.add(draft);
  }

  /** A reader that asks is run once with no target, and again for each. */
  askTarget(): string | undefined {
    this.differsByTarget = true;
    return this.target;
  }

  placeAt(offset: number): Place {
    return (this.places ??= new Places(this.source)).at(offset);
  }

  placeOf(segment: number): Place {
    return this.placeAt(this.splices.startOf(segment));
  }

  contextOf(segment: number): SegmentContext {
    this.contexts ??= this.findContexts?.(this.source);
    return this.contexts?.at(this.splices.startOf(segment)) ?? {};
  }

  *assemble(translations: readonly MarkedText[], target: string): Iterable<string> {
    checkTranslationCount(this.segments, translations);
    if (this.byteOrderMark) yield this.byteOrderMark;
    yield* inSlices(new Assembly(this.source, this.splices, translations, target).whole());
  }
}
