import type { ByteSource } from '../core/byte-source.js';
import type { Decoding } from '../core/encodings.js';
import type { BinaryDocument, Document, DocumentOptions } from './document.js';
import type { KeyedFormat } from './keyed-file.js';

/** Finds the segments of one item. Pass the same `options` object for every item of a job: it is prepared once. */
export type Reader = (source: string, options: DocumentOptions) => Document;

/** It always runs on a thread. It reads only the ranges that it needs, and refuses a file that is not of its format. */
export type BinaryReader = (source: ByteSource, options: DocumentOptions) => Promise<BinaryDocument>;

/**
 * All that the rest of the product knows of a format. A descriptor imports no parser, since start-up and the command
 * load every one of them.
 */
export type Format<Id extends string = string> = TextFormat<Id> | BinaryFormat<Id>;

interface Descriptor<Id extends string> {
  id: Id;
  /** For people. */
  name: string;
  /** In lower case, with the dot. The first is for a result that has no name. */
  extensions: readonly string[];
  /** Those of template languages that write this format, unless an inner extension says otherwise: `notes.txt.erb`. */
  templateExtensions?: readonly string[];
  /** The first is the result's. Those of `variantTypes` follow it, in the order of their extensions. */
  mediaTypes: readonly [string, ...string[]];
  /** By extension, the result's type where that is not the first, as for a template or a file with macros. */
  variantTypes?: Readonly<Record<string, string>>;
  /** It holds records for programs, so a template that writes it cannot be read as it. */
  isData?: true;
  /** Its sentences may hold unseen marks, such as bookmarks, which a person's correction need not have. */
  hasBookmarks?: true;
  /** The job options that its reader heeds. */
  options: readonly (keyof DocumentOptions)[];
}

export interface TextFormat<Id extends string = string> extends Descriptor<Id> {
  binary?: false;
  /** How the console shows it: as running text, as a page rendered from HTML or Markdown, as a table, or as its source. */
  preview: 'prose' | 'page' | 'markdown' | 'table' | 'source';
  decoding: Decoding;
  /** The language that a file says its sources are in, for a job that names none. */
  statedLanguage?(source: string): string | undefined;
  /** Given the sources, it may leave out what they do not need. The reader is then for those alone. */
  load(sources?: readonly string[]): Promise<Reader>;
  /** For a format that locale files are written in. */
  loadKeyed?(): Promise<KeyedFormat>;
}

/** Its files are never decoded or held whole, and its jobs are measured by their text. */
export interface BinaryFormat<Id extends string = string> extends Descriptor<Id> {
  binary: true;
  load(): Promise<BinaryReader>;
}
