import { hash } from 'node:crypto';
import type { LimitOverrides } from '../core/limits.js';
import type { MarkedText } from '../core/marks.js';
import { identityOf } from './briefs/about.js';
import type { Doubt } from './checks/findings.js';
import type { Corrected } from './corrected.js';
import type { Recipe } from './cutting/recipe.js';
import type { Piece } from './packing/pack.js';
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
  /** A request was refused that had titles, neighbours or examples, which may be the cause. They are left out. */
  bare?: boolean;
  /** Their answers looked mixed up, so each piece now gets a request of its own. */
  alone?: boolean;
  /** Each of these had an unusable answer of its own, so there is no text at fault to search for. */
  unusable?: boolean;
  /** The provider whose doubtful answers these pieces have. The part is a second opinion, which the job can do without. */
  doubtedBy?: string;
  /** Set when a provider called a request too large. They bind no other provider. */
  ceilings?: { provider: string; limits: LimitOverrides };
  /** Set while it is one step in the search for a text that makes requests fail. */
  isolation?: Isolation;
}

/**
 * The search for the texts that make a request fail. One group is sent at a time, and a group that fails is halved.
 * The texts that fail alone go last, so that all the others are translated and kept even if the job must then fail.
 */
export interface Isolation {
  untried: Piece[][];
  failed: Piece[];
}

/**
 * What became of one piece for one target: a translation, a recipe that names smaller pieces, or a pointer to an equal
 * piece. Outcomes are stored as JSON, so renaming a field changes the stored format.
 */
export interface Outcome {
  key: string;
  translation?: MarkedText;
  /** For a sample, the language that it was detected as and translated from. */
  from?: string;
  recipe?: Recipe;
  /** In place of all else: what people's corrections made of a segment when the job was planned. */
  corrected?: Corrected[];
  /** This piece is a duplicate: the index of an earlier item, in the same language, that has the same text. */
  twin?: number;
  /** It went to a provider that takes no brief, as the piece that `unbriefed` makes of it. */
  unbriefed?: boolean;
  damaged?: boolean;
  doubts?: Doubt[];
  /** The translation came from the memory. */
  recalled?: boolean;
  /** As in `Piece`, with this answer's signature last. It is not remembered until the job's other answers are known. */
  earlier?: string[];
  /** It replaces the piece's outcome so far. With no translation it withdraws that. */
  revised?: boolean;
  /**
   * The piece was cut while the job ran, after a refusal or a damaged reply. A later job would not cut it in the same
   * places, so the joined translation is put in the memory as well.
   */
  improvised?: boolean;
  /** Never stored: the doubtful translation that this one has set out to better. See `prevailing`. */
  standby?: Outcome;
}

/**
 * What holds of two outcomes for one piece. A second opinion may begin by cutting the piece or marking its terms, and
 * then fail. So the doubtful translation stands by, until the resolver can compare the two.
 */
export function prevailing(later: Outcome, earlier: Outcome | undefined): Outcome {
  if (!earlier || later.revised) return later;
  if (!supersedes(later, earlier)) return earlier;
  const standby = earlier.standby ?? (earlier.doubts && later.translation === undefined ? earlier : undefined);
  return standby ? { ...later, standby } : later;
}

function supersedes(later: Outcome, earlier: Outcome): boolean {
  // A sample that was outvoted is translated again, from its item's language.
  if (earlier.translation === undefined || earlier.from !== undefined) return true;
  return weightOfDoubts(later) < weightOfDoubts(earlier);
}

/** A translation of another text is worse than any of its own. */
export function weightOfDoubts({ doubts = [] }: Pick<Outcome, 'doubts'>): number {
  return doubts.length + (doubts.includes('misplaced') ? 10 : 0);
}

/** Whether text in `from` needs no translating. A detector that says `zh` has not told the two scripts apart. */
export function isInTarget(from: string | undefined, to: string, spec: Pick<TranslationSettings, 'from'>): boolean {
  return from === to && (spec.from !== undefined || from !== 'zh');
}

/** Pieces with equal keys are translated once. Without `from`, equal text in two items may be in two languages. */
export function pieceKey(piece: Piece, spec: Pick<TranslationSettings, 'from'>): string {
  const key = textKey(identityOf(piece));
  return spec.from === undefined ? `${piece.item}:${key}` : key;
}

/** V8 hashes a long string by its length alone, and a map keyed by many of them turns quadratic. */
export function textKey(text: string): string {
  return text.length <= 40 ? `=${text}` : hash('sha256', text, 'base64').slice(0, 24);
}
