import { digest } from '../redis/keys.js';
import type { Correction, CorrectionRevision } from './correction.js';
import { sourceKey, targetKey, type LanguagePair } from './languages.js';
import { indexEntries } from './matching/fingerprint.js';
import { comparableTarget, shapeOf, withoutOuterPairs } from './matching/fit.js';
import { filingKeys } from './matching/similarity.js';
import type { TextPair } from './matching/spelled-out.js';

/** The XML of the TMX unit that a correction came in, so that it goes out as it came. Each part is absent if plain. */
export interface TmxOrigin {
  /** The `tu` start tag, with the unit's own properties and notes. */
  head?: string;
  /** The `tuv` elements. A `seg` that says just what the correction does is left empty. */
  source?: string;
  target?: string;
  /** Equal for corrections that were made from one unit. */
  unit?: string;
}

interface Content extends TextPair {
  author?: string;
  note?: string;
  via: Correction['via'];
  tmx?: TmxOrigin;
}

/** A correction that has been checked, and may be stored. */
export interface NewCorrection extends LanguagePair, Content {
  /** When the person made it, if not now. */
  at?: number;
  replaces?: number;
  /** It yields to a stored correction that was made after `at`. */
  yields?: boolean;
}

export interface StoredCorrection extends LanguagePair, Content {
  id: string;
  version: number;
  at: number;
}

/** Ids begin with this, so a list is narrowed to some languages without reading any correction. */
export function idPrefix({ from, to }: LanguagePair): string {
  return digest(`${sourceKey(from)} ${targetKey(to)}`).slice(0, PREFIX_LENGTH);
}

export const PREFIX_LENGTH = 5;

/** One text has one correction for a pair of languages, however the text is spaced and marked, or the languages named. */
export function idOf(languages: LanguagePair, source: string): string {
  return idPrefix(languages) + digest(shapeOf(withoutOuterPairs({ source, target: '' }).source).key).slice(0, 13);
}

/** One correction's arguments for write.lua. */
export function writeArguments({ from, to, at, replaces, yields, ...content }: NewCorrection): (string | number)[] {
  const id = idOf({ from, to }, content.source);
  return [
    id,
    replaces ?? '',
    at ?? '',
    Number(yields ?? false),
    digest(comparableTarget(withoutOuterPairs(content)) + (content.note ?? '')).slice(0, 11),
    `${from} ${to}`,
    JSON.stringify(content),
    indexEntries(id, content, to).flat().join(' '),
    filingKeys(content.source, to).join(' '),
  ];
}

/** corrections.lua describes a revision. That of a removal has no texts. */
export function readRevision(id: string, revision: string): StoredCorrection {
  const json = revision.indexOf('{');
  const [version, at, , from, to] = revision.slice(0, json).split(' ') as [string, string, string, string, string];
  return { id, from, to, version: Number(version), at: Number(at), ...(JSON.parse(revision.slice(json)) as Content) };
}

export function describeRevision({ version, target, author, note, via, at }: StoredCorrection): CorrectionRevision {
  const updatedAt = new Date(at).toISOString();
  return { version, target: target ?? null, author: author ?? null, note: note ?? null, via, updatedAt };
}

export function describeCorrection(stored: StoredCorrection): Correction {
  const { id, from, to, source, target } = stored;
  return { id, from, to, source, ...describeRevision(stored), target };
}
