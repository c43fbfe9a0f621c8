import type { Namespace } from '../html/vocabulary.js';
import type { StartTag } from '../kit/tags.js';
import type { Spelling } from './syntaxes.js';

/** What is known about the elements of one kind of XML. All names are local and in lower case. */
export interface Vocabulary {
  /** Set if the rules of HTML apply. */
  namespace?: Namespace;
  spelling: Spelling;
  /** Set if character data may be HTML as a whole. */
  aroundHtml?: Spelling;
  /** If set, only the text of these elements, and of those inside them, is sent. */
  prose?: ReadonlySet<string>;
  /** By element, an attribute that holds prose. */
  proseAttributes?: ReadonlyMap<string, string>;
  skipped?: ReadonlySet<string>;
  /** Code, and data for programs: left alone unless the document opts it in. */
  code?: ReadonlySet<string>;
  /** Whether its attributes or its place show an element to be no prose. */
  holdsData?(name: string, tag: StartTag, source: string): boolean;
  /** A whole text that points at another. */
  reference?: RegExp;
  blocks?: ReadonlySet<string>;
  /** They stand inside a sentence without being part of it. */
  asides?: ReadonlySet<string>;
  preservesSpace?: ReadonlySet<string>;
}
