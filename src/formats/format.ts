import type { Decoding } from '../core/encodings.js';
import type { Document, DocumentOptions } from './document.js';

/** Finds the segments of one item. Pass the same `options` object for every item of a job: it is prepared once. */
export type Reader = (source: string, options: DocumentOptions) => Document;

/**
 * All that the rest of the product knows of a format. A descriptor imports no parser, since start-up and the command
 * load every one of them.
 */
export interface Format<Id extends string = string> {
  id: Id;
  /** For people. */
  name: string;
  /** In lower case, with the dot. The first is for a result that has no name. */
  extensions: readonly string[];
  /** Those of template languages that write this format, unless an inner extension says otherwise: `notes.txt.erb`. */
  templateExtensions?: readonly string[];
  /** The first is the result's. */
  mediaTypes: readonly [string, ...string[]];
  /** The job options that its reader heeds. */
  options: readonly (keyof DocumentOptions)[];
  /** How the console shows it: as running text, as a rendered page, or as its source. */
  preview: 'prose' | 'page' | 'source';
  decoding: Decoding;
  load(): Promise<Reader>;
}
