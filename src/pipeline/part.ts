import { hash } from 'node:crypto';
import type { LimitOverrides } from '../core/limits.js';
import type { MarkedText } from '../core/marks.js';
import type { Recipe } from './cutting/recipe.js';
import type { Piece } from './packing/pack.js';
import type { Isolation } from './replies/isolation.js';
import type { TranslationSettings } from './settings.js';

/**
 * A work list: pieces that still need translating, and how to send them. A stored part fitted one request when it was
 * made; if it no longer does when its turn comes, it is divided again.
 */
export interface Part {
  pieces: Piece[];
  /** Absent: each item's own language, to be detected if it is not known yet. */
  from?: string;
  to: string;
  /** Whether to send marks as tags, to a provider that takes them. */
  markup: boolean;
  /** These pieces, or the ones they were cut from, came back with damaged marks. */
  damaged?: boolean;
  /** Pieces that shared an array element did not come back apart, so each now gets its own. */
  singly?: boolean;
  /** Set when a provider called a request too large. They bind no other provider. */
  ceilings?: { provider: string; limits: LimitOverrides };
  /** Set while it is one step in the search for a text that makes requests fail. */
  isolation?: Isolation;
}

/** What became of one piece for one target: a translation, a recipe that names smaller pieces, or a twin. */
export interface Outcome {
  key: string;
  translation?: MarkedText;
  /** For a sample, the language that it was detected as and translated from. */
  from?: string;
  recipe?: Recipe;
  /** An earlier item in the same language, whose piece of the same text stands for this one. */
  twin?: number;
  damaged?: boolean;
  /** The recipe is not one that planning would make again, so its result is worth remembering whole. */
  improvised?: boolean;
}

/** Whether text in `from` needs no translating. A detector that says `zh` has not told the two scripts apart. */
export function isInTarget(from: string | undefined, to: string, spec: Pick<TranslationSettings, 'from'>): boolean {
  return from === to && (spec.from !== undefined || from !== 'zh');
}

/** Pieces with equal keys are translated once. Without `from`, equal text in two items may be in two languages. */
export function pieceKey({ item, text }: Piece, spec: Pick<TranslationSettings, 'from'>): string {
  return spec.from === undefined ? `${item}:${textKey(text)}` : textKey(text);
}

/** V8 hashes a long string by its length alone, and a map keyed by many of them turns quadratic. */
export function textKey(text: string): string {
  return text.length <= 40 ? `=${text}` : hash('sha256', text, 'base64').slice(0, 24);
}
