import { baseLanguage } from '../../core/languages.js';
import { proseOf, type MarkedText } from '../../core/marks.js';
import { withMarks, type TextPair } from './spelled-out.js';

// What this file computes is stored, so changing it changes the stored format.

/** Finding real sentence ends takes a thousand times as long, and is left for the few places where it matters. */
const POSSIBLE_END =
  /[.!?…؟।]["'”’»)\]]*(?:<\/[gc]\d+>|<[xo]\d+\/>)*\s+|[。！？][」』）”]*(?:<\/[gc]\d+>)*\s*(?=[^。！？])/g;

/** Where each stretch that may be a sentence begins, and then the end of the text. */
export function possibleStarts(text: MarkedText): number[] {
  const starts = [0];
  for (const { 0: end, index } of text.matchAll(POSSIBLE_END)) starts.push(index + end.length);
  if (starts.at(-1) !== text.length) starts.push(text.length);
  return starts;
}

/** A quick hash of a text's letters and digits, and of a target language. Texts that share one are then compared. */
export function fingerprint(text: MarkedText, to: string): string {
  const prose = baseLanguage(to) + proseOf(text).normalize();
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < prose.length; index++) {
    const code = prose.charCodeAt(index);
    if (!counts(code)) continue;
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
  }
  return (low >>> 0).toString(36) + (high >>> 14).toString(36);
}

function counts(code: number): boolean {
  if (code < 0xc0) return (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
  return (code < 0x2000 || code > 0x206f) && code !== 0x3000;
}

/**
 * What the index must hold for a correction to be found: its id under its fingerprint and, if it has several
 * sentences, their number under the first one's.
 */
export function indexEntries(id: string, pair: TextPair, to: string): [field: string, word: string][] {
  return [pair, withMarks(pair)].flatMap((spelling): [string, string][] => {
    if (!spelling) return [];
    const { source } = spelling;
    const starts = possibleStarts(source);
    const whole: [string, string] = [fingerprint(source, to), id];
    return starts.length > 2
      ? [whole, [fingerprint(source.slice(0, starts[1]), to), `+${starts.length - 1}`]]
      : [whole];
  });
}
