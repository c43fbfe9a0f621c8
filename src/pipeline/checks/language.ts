import { proseOf } from '../../core/marks.js';
import type { Finding } from './findings.js';
import type { Pair } from './pair.js';
import { countLetters, type Profile } from './profile.js';
import { ANY_SCRIPT, HAN, LATIN, scriptsOfLanguage, UNSPACED } from './scripts.js';

/** A word with no capital, between spaces or a sentence's punctuation. Names and code have few. */
const COMMON_WORD = /(?<=^|\s)[("“‘«¿¡]?[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{M}'’]*[,.;:!?)"”»]{0,2}(?=\s|$)/gu;
const CODE = /[=_{}[\]|\\<>]|\w\(|(?:^|\s)(?:--?\w|[.~]?\/[a-z]|\$ )/;
const SENTENCE = /^[¿¡]?\p{Lu}\p{Ll}*,? \p{Ll}{2}.*[.!?]$/u;
/** Japanese has kana in any sentence, and Korean has Hangul. Only a name or a heading may be in Han characters alone. */
const MOST_HAN_ALONE = { open: 20, stop: 8, question: 8, colon: 20 };

/** Whether the text was translated at all, and into the right script. */
export function checkLanguage(source: Profile, translation: Profile, pair: Pair): Finding | undefined {
  if (source.text === translation.text && mustChange(source, pair)) return 'untranslated';
  const { scripts } = translation;
  const mayBeChinese = pair.scripts !== ANY_SCRIPT && pair.scripts !== HAN && (scripts & pair.scripts) === HAN;
  if (mayBeChinese && countLetters(translation.text, HAN) > MOST_HAN_ALONE[translation.ending]) return 'wrong_script';
  const foreign = scripts & ~pair.scripts;
  // Any language may keep names and code in Latin letters.
  if (foreign === 0 || (foreign === LATIN && scripts !== LATIN)) return undefined;

  const prose = proseOf(translation.text);
  // A model may slip into another language for a word or two. A single letter may be a symbol, such as μ.
  if (countLetters(prose, foreign & ~source.scripts & ~LATIN) > 1) return 'wrong_script';
  const isMostlyForeign = countLetters(prose, foreign) >= 2 * countLetters(prose, pair.scripts);
  return isMostlyForeign && isProse(source, 2) ? 'wrong_script' : undefined;
}

function mustChange(source: Profile, { from, to, scripts }: Pair): boolean {
  if (from === undefined || from === to || scripts === ANY_SCRIPT) return false;
  // A document may quote the target language.
  if (!(source.scripts & scriptsOfLanguage(from))) return false;
  return isProse(source, source.scripts & scripts ? 3 : 2);
}

/** Whether it has at least so many words, and reads as language rather than as a name or as code. */
function isProse({ text, scripts, size }: Profile, fewestWords: number): boolean {
  const prose = proseOf(text).trim();
  if (scripts & UNSPACED) return countLetters(prose, UNSPACED) > prose.length / 2 && size >= 8 * fewestWords;
  const words = prose.split(/\s+/).length;
  const common = prose.match(COMMON_WORD)?.length ?? 0;
  if (CODE.test(prose)) return common >= 6 && common >= 0.7 * words;
  if (SENTENCE.test(prose) && common >= words / 2) return true;
  // A heading may be all in capitals, but few names are this long.
  if ((prose.match(/\p{L}{3,}/gu)?.length ?? 0) >= fewestWords + 3 && words >= fewestWords + 3) return true;
  // "Isle of Man" and "Bosnia and Herzegovina" have a common word too.
  return words >= fewestWords && common >= Math.min(fewestWords - 1, 2) && common >= 0.4 * words;
}
