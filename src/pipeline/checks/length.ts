import { hasMarks, proseOf } from '../../core/marks.js';
import type { Finding } from './findings.js';
import type { Pair } from './pair.js';
import { profileOf, type Profile } from './profile.js';

/** Added to both sizes before they are compared, since "OK" may well become "De acuerdo". */
const SLACK = 25;
const LOST = 0.3;
const SHORT = 0.65;
const LONG = 2.2;
const ADDED = 8;
/** For a text that also lacks its closing punctuation. */
const BROKEN_OFF = 0.8;
/** For a label, in which `SLACK` would hide any loss. */
const STUB = 0.4;
/** Below this size, a label may have a much shorter name in another language. */
const SMALLEST_LOST = 60;
const SMALLEST_WORD = 5;

/** Only what surely ends a sentence: not the stop of "Dr." or "U.S.", nor one that a small letter follows. */
const SENTENCE_END =
  /(?:(?<=(?:^|[\s(])[\p{Ll}\p{Lo}\p{M}]{2,}|[\p{L}\p{M}]{5}|\d\d|[)%"”])(?<!\b(?:vs|cf|etc|approx|incl|ca|al))\.|[!?؟।۔])["”’»)]?\s+(?=[¿¡"“«]?[\p{Lu}\p{Lo}])|[。！？](?![」』）]|$)/gu;
/** Whatever may end one. */
const ANY_END = /[.!?;…؟۔؛։\u037e]["”’»)]?(?:\s+\S|\p{Lu})|[。！？；．।॥።។။།]\s*\S/gu;
const CLOSED = /[.!?…؟۔։。！？．।॥።។။]["”’»)」』]?$/;
const WITHOUT_STOPS = new Set(['th', 'lo', 'bo', 'dz']);

export function checkLength(source: Profile, translation: Profile, pair: Pair): Finding | undefined {
  if (translation.scripts === 0 && source.size >= SMALLEST_WORD && !/[\p{L}\p{N}]/u.test(proseOf(translation.text)))
    // "<x1/> is <x2/>" may be put as "<x1/>: <x2/>".
    return source.size < 12 || (hasMarks(translation.text) && source.size < SMALLEST_LOST) ? 'odd_length' : 'text_lost';
  const expected = source.size * pair.growth;
  const ratio = (translation.size + SLACK) / (expected + SLACK);
  if (source.size >= SMALLEST_LOST && translation.size < LOST * Math.min(expected, source.size) - 5) return 'text_lost';
  if (ratio > ADDED) return 'text_added';
  if (ratio < SHORT || ratio > LONG || isStub(source, translation, expected) || isDoubled(source, translation))
    return 'odd_length';
  if (endsWithinBrackets(source, translation) && translation.size < 1.2 * expected) return 'odd_length';
  if (translation.size >= expected || WITHOUT_STOPS.has(pair.to)) return undefined;
  return lacksSentence(source, translation, expected) || breaksOff(source, translation, expected)
    ? 'odd_length'
    : undefined;
}

/** A label may be much shorter in another language, but only a numeral or an abbreviation such as США is a fraction of it. */
function isStub(source: Profile, translation: Profile, expected: number): boolean {
  if (translation.size + 1 >= STUB * (Math.min(expected, source.size) + 1)) return false;
  return !/\p{Lu}{2}|^\d+$/u.test(translation.text);
}

function endsWithinBrackets(source: Profile, translation: Profile): boolean {
  return translation.unclosed > source.unclosed && translation.ending === 'open';
}

/** The source with its translation, or the translation twice. */
function isDoubled(source: Profile, { text, size }: Profile): boolean {
  if (source.size < SLACK || size < 1.7 * source.size) return false;
  const half = Math.floor(text.length / 2) - 1;
  return text.includes(source.text) || text.slice(half).includes(text.slice(0, half));
}

/** Translators join sentences too, but then the text is no shorter for it. */
function lacksSentence(source: Profile, translation: Profile, expected: number): boolean {
  if (source.stops === 0 || translation.stops === source.stops) return false;
  const sentences = proseOf(source.text).split(SENTENCE_END);
  if (sentences.length <= 1 + (proseOf(translation.text).match(ANY_END)?.length ?? 0)) return false;
  const shortest = sentences.reduce((least, sentence) => Math.min(least, profileOf(sentence).size), Infinity);
  return translation.size < expected * (1 - (0.4 * shortest) / source.size);
}

function breaksOff(source: Profile, translation: Profile, expected: number): boolean {
  if (translation.size + SLACK > BROKEN_OFF * (expected + SLACK)) return false;
  return CLOSED.test(proseOf(source.text).slice(-2)) && !CLOSED.test(proseOf(translation.text).slice(-2));
}
