import { stemmerFor, type Stem } from './stemmers.js';

/** Inflection replaces at most so many of a word's last letters, and leaves at least so many first ones. */
const MAX_REPLACED = 2;
const MIN_ROOT = 3;
/** Three Finnish or Turkish suffixes in a row are about this long. */
export const MAX_ENDING = 6;
/** A longer token is a code, and has no forms. */
export const MAX_WORD = 48;
const MIN_UNSTEMMED_WORD = 4;

/** Porter's stemmer also joins words that are only related, such as `organ` and `organization`. */
const ENGLISH_ENDING = /^(?:e?s|ie[sd]|e?d|.?(?:ed|ing))$/;
/** Accents, and the vowel signs that Hebrew and Arabic mostly leave out. */
const ACCENTS = /[\u0300-\u036f]|[\u05b0-\u05bc]|[\u064b-\u0652]/g;

/** Without case or accents, which forms of one word differ in: `Warenkorb`, `Warenkörbe`. */
export function fold(text: string): string {
  if (!/[^ -~]/.test(text)) return text.toLowerCase();
  return text.toUpperCase().toLowerCase().normalize('NFD').replace(ACCENTS, '').normalize().replaceAll('ς', 'σ');
}

function hasForms(word: string): boolean {
  return word.length >= MIN_ROOT && word.length <= MAX_WORD && !/\d/.test(word);
}

/** What all forms of a folded word start with. */
export function rootOf(word: string): string {
  return hasForms(word) ? word.slice(0, Math.max(MIN_ROOT, word.length - MAX_REPLACED)) : word;
}

/** The roots of all words that a folded word may be a form of, shortest first. */
export function possibleRoots(word: string): string[] {
  if (!hasForms(word)) return [word];
  const roots: string[] = [];
  for (let end = Math.max(MIN_ROOT, word.length - MAX_REPLACED - MAX_ENDING); end <= word.length; end++) {
    roots.push(word.slice(0, end));
  }
  return roots;
}

/** Tells an inflected form of a word from another word that starts alike: `carts` from `cartoon`. */
export class WordForms {
  private readonly stem: Stem | undefined;
  private readonly isEnglish: boolean;

  constructor(language: string | undefined) {
    this.stem = stemmerFor(language);
    this.isEnglish = language?.split('-')[0] === 'en';
  }

  isFormOf(word: string, base: string): boolean {
    const [folded, foldedBase] = [fold(word), fold(base)];
    let shared = 0;
    while (shared < folded.length && folded[shared] === foldedBase[shared]) shared++;
    const [replaced, ending] = [foldedBase.length - shared, folded.slice(shared)];
    if (replaced > MAX_REPLACED || ending.length > MAX_ENDING) return false;
    if (this.isEnglish && !ENGLISH_ENDING.test(ending)) return false;
    if (this.stem) return this.stem(word) === this.stem(base);
    // Without a stemmer only the shape can tell: a last vowel may change, and a short ending may follow.
    const isVowelReplaced = replaced === 1 && /[aeiouyаеиоуыя]$/.test(foldedBase);
    return foldedBase.length >= MIN_UNSTEMMED_WORD && (replaced === 0 || isVowelReplaced) && ending.length <= 3;
  }
}
