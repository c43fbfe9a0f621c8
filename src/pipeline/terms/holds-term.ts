import { UNSPACED } from '../../core/terms.js';
import { stemmerFor, type Stem } from './stemmers.js';
import { fold, MAX_ENDING, MAX_WORD } from './word-forms.js';

/** A run of a script without spaces, or a word of any other. */
const WORD = new RegExp(String.raw`[${UNSPACED}]{1,500}|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,500}`, 'gu');
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
/** The ending of a Japanese or Korean verb, or a long vowel that is often left out. */
const UNSPACED_ENDING = /(?<=[^\p{sc=Hiragana}])\p{sc=Hiragana}{1,3}$|(?<=.)(?:하다|다|ー)$/u;
/** These write articles and prepositions as a part of the next word. */
const TAKES_PREFIXES = /^[\p{sc=Arabic}\p{sc=Hebrew}]/u;
/** Such as `de` and `of`, which merge with articles or change with the sentence. */
const SMALL_WORD = /^\p{Ll}{1,2}$/u;
/** A shorter word is found within others by chance. */
const MIN_COMPOUND_PART = 5;
const MIN_ROOT = 4;

/**
 * Whether prose in `language` has a term in some form: inflected, within a compound, or with its words in another order.
 * In doubt it says yes, since a no costs a warning or a second request.
 */
export function holdsTerm(prose: string, term: string, language: string): boolean {
  const termWords = term.match(WORD) ?? [];
  if (termWords.length === 0) return prose.includes(term);
  const telling = termWords.filter((word) => !SMALL_WORD.test(word));
  const words = [...new Set(prose.match(WORD))].map((written) => ({ written, folded: fold(written) }));
  const stem = stemmerFor(language);
  return (telling.length > 0 ? telling : termWords).every((wanted) => {
    const hasShape = shapeOf(fold(wanted));
    return words.some(({ folded }) => hasShape(folded)) || (stem !== undefined && hasStem(words, wanted, stem));
  });
}

/** A test for the folded words that look like a form of this one. */
function shapeOf(wanted: string): (word: string) => boolean {
  if (IS_UNSPACED.test(wanted)) return (word) => word.includes(wanted.replace(UNSPACED_ENDING, ''));
  if (wanted.length < 3 || /\d/.test(wanted)) return (word) => word === wanted;
  if (TAKES_PREFIXES.test(wanted)) return (word) => word.includes(wanted.replace(/(?<=..)[ةهىהתךםןףץ]$/, ''));
  const root = wanted.slice(0, Math.max(MIN_ROOT, wanted.length - 2));
  const longest = wanted.length + (wanted.length < MIN_ROOT ? 2 : MAX_ENDING);
  return (word) =>
    (word.startsWith(root) && word.length <= longest) || (wanted.length >= MIN_COMPOUND_PART && word.includes(wanted));
}

function hasStem(words: readonly { written: string; folded: string }[], wanted: string, stem: Stem): boolean {
  if (wanted.length > MAX_WORD) return false;
  // Stemming is slow, and a form with another first letter has another stem.
  const [first, wantedStem] = [fold(wanted).charAt(0), stem(wanted)];
  return words.some(
    ({ written, folded }) => folded.startsWith(first) && written.length <= MAX_WORD && stem(written) === wantedStem,
  );
}
