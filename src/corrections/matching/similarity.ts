import { proseOf, type MarkedText } from '../../core/marks.js';
import { fingerprint } from './fingerprint.js';

/** Scripts without spaces go by character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]+/gu;
/** Most endings lie beyond this. */
const STEM_LENGTH = 7;
const MIN_KEYWORD_LENGTH = 4;
const KEYWORDS = 3;
const KEY_PHRASES = 2;

export function wordsOf(text: MarkedText): string[] {
  return proseOf(text).toLowerCase().match(WORD) ?? [];
}

/**
 * The few keys under which a correction is filed: its longest words, which tend to be its rarest, and some of its pairs
 * of words, which tell it from the many others with those words.
 */
export function filingKeys(source: MarkedText, to: string): string[] {
  const words = wordsOf(source);
  const longest = [...new Set(words)].sort((one, other) => other.length - one.length).slice(0, KEYWORDS);
  const phrases = phrasesOf(words).sort((one, other) => other.length - one.length);
  return keysOf([...keywordsOf(longest), ...phrases.slice(0, KEY_PHRASES)], to);
}

/** All the keys under which a correction like this text could be filed. */
export function searchKeys(words: readonly string[], to: string): string[] {
  return keysOf([...keywordsOf(words), ...phrasesOf(words)], to);
}

/** What two texts are compared by. */
export function featuresOf(words: readonly string[]): Set<string> {
  return new Set([...keywordsOf(words), ...phrasesOf(words)]);
}

/** From 0 to 1. A sentence counts as like a paragraph that holds it, though less than it is like itself. */
export function likeness(correction: ReadonlySet<string>, text: ReadonlySet<string>): number {
  let shared = 0;
  for (const feature of correction) if (text.has(feature)) shared++;
  return shared === 0 ? 0 : (shared / correction.size + (2 * shared) / (correction.size + text.size)) / 2;
}

function keywordsOf(words: readonly string[]): string[] {
  return words.filter((word) => word.length >= MIN_KEYWORD_LENGTH).map(stemOf);
}

function phrasesOf(words: readonly string[]): string[] {
  return words.slice(1).map((word, index) => `${stemOf(words[index]!)}0${stemOf(word)}`);
}

function stemOf(word: string): string {
  return word.slice(0, STEM_LENGTH).replace(/(?<=...)s$/, '');
}

function keysOf(features: readonly string[], to: string): string[] {
  return [...new Set(features)].map((feature) => fingerprint(feature, to));
}
