import type { DocumentOptions } from '../document.js';
import type { Reading } from './segments/segmenter.js';
import type { SplicedDocument } from './spliced-document.js';
import type { Rewrite } from './splices.js';
import type { Withheld, WithheldText } from './withheld-text.js';

/** A `Reading` that also takes changes outside the words, and notes text that is withheld. */
export interface MarkupReading extends Reading {
  readonly options: DocumentOptions;
  // A property, because it is passed on alone.
  readonly addRewrite: (rewrite: Rewrite) => void;
  withhold(reason: Withheld, offset: number): void;
  /** See `SplicedDocument`. */
  askTarget(): string | undefined;
}

export function markupReading(document: SplicedDocument, withheld: WithheldText): MarkupReading {
  return {
    source: document.source,
    options: document.options,
    findPlaceholders: document.findPlaceholders,
    addSegment: (draft) => document.addSegment(draft),
    addRewrite: (rewrite) => document.splices.rewrites.push(rewrite),
    withhold: (reason, offset) => withheld.add(reason, offset),
    askTarget: () => document.askTarget(),
  };
}
