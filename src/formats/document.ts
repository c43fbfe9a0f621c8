import type { ByteRange } from '../core/byte-source.js';
import type { MarkedText } from '../core/marks.js';

/** The options of a job that shape how its items are read and written. */
export interface DocumentOptions {
  /** The job's source language, if it names one. */
  from?: string;
  /** The file's name, without its folder. */
  filename?: string;
  /** Names of further elements whose content is left alone. */
  skipElements?: string[];
  /** XML: elements that stay inside their sentence, whatever their content suggests. */
  inlineElements?: string[];
  /** XML: elements that always separate segments. */
  blockElements?: string[];
  /** Names of further attributes to translate. */
  translateAttributes?: string[];
  /** JSON and YAML: the paths to translate, and no others. CSV: the columns. */
  fields?: string[];
  /** Paths or columns to leave. */
  skipFields?: string[];
  /** Literal terms that come back exactly as they are. */
  keepTerms?: string[];
  /** Default true. */
  protectPlaceholders?: boolean;
  /** HTML: also translate the page's meta description and social titles. */
  translateMetaDescription?: boolean;
  /** Default true: `lang` and `dir` follow the target. */
  updateLang?: boolean;
  /** Whether a line break ends a segment. By default the format decides. */
  splitLines?: boolean;
  /** HTML: insert missing opening and closing tags into the result. */
  repairHtml?: boolean;
  /** Markdown: how a heading keeps its id. By default the page decides. */
  headingAnchors?: HeadingAnchors;
}

export const HEADING_ANCHORS = ['html', 'hugo', 'none'] as const;
export type HeadingAnchors = (typeof HEADING_ANCHORS)[number];

export interface Place {
  /** Both count from 1. A binary file may have neither. */
  line?: number;
  column?: number;
  /** In a binary file, the part of it, such as `word/footer1.xml` or `Sheet1!B4`. */
  section?: string;
}

export interface DocumentWarning extends Place {
  code: string;
  message: string;
}

/** docs/data-files.md explains each. */
export const LEFT_REASONS = [
  'data',
  'key',
  'word',
  'name',
  'boolean',
  'metadata',
  'other_language',
  'not_listed',
  'skipped',
] as const;
export type LeftReason = (typeof LEFT_REASONS)[number];

/** What becomes of the strings at one path of a data file. A path has several if they do not all fare alike. */
export interface FieldUse {
  path: string;
  translated: boolean;
  values: number;
  reason?: LeftReason;
}

/** What a document says about a segment, for a translator. None of it is translated. */
export interface SegmentContext {
  /** What a program knows the text by, such as a resource's name. */
  key?: string;
  /** What the text is in its document, such as `title`, `heading`, `button` or an attribute's name. */
  role?: string;
  /** The author's comment. */
  note?: string;
}

/** One item, read. Reading is deterministic: the same source and options always give the same segments. */
export interface Document<Output = Iterable<string>> {
  /**
   * In reading order, repeats included. Each has a letter, no line break and no outer whitespace, and numbers its
   * marks from 1, so that equal prose gives equal segments whatever its tags hold.
   */
  readonly segments: readonly MarkedText[];
  /** Those of a data file. */
  readonly fields?: readonly FieldUse[];
  readonly warnings: readonly DocumentWarning[];
  /**
   * For a document whose segments differ by target, as plural forms do: the one to translate and assemble for that
   * target. Its own segments then only serve to detect its language, and its `warnings` are the ones reported.
   */
  forTarget?(target: string): Document<Output>;
  placeOf(segment: number): Place;
  contextOf(segment: number): SegmentContext;
  /**
   * The source with each segment replaced, in consecutive slices that never divide a surrogate pair. A translation
   * has exactly its segment's marks, each within the same pair as before, and no line break; a `g` pair may have
   * become a `c` pair. May be called once for each of several targets. A binary document tells `warn` of
   * translations that it could not use.
   */
  assemble(translations: readonly MarkedText[], target: string, warn?: (warning: DocumentWarning) => void): Output;
}

/**
 * A binary result, in order: new bytes, and ranges of the source, which are stored as references. The same
 * translations must give the same bytes, so it holds no clock time. Bytes that were yielded must not change afterwards.
 */
export type BinaryOutput = AsyncIterable<Uint8Array | ByteRange>;

export type BinaryDocument = Document<BinaryOutput>;
export type AnyDocument = Document<Iterable<string> | BinaryOutput>;
