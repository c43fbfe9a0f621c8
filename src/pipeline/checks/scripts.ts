import { scriptOf } from '../../core/languages.js';
import { remembering } from '../../core/remembering.js';

/** Each has a bit in a set of scripts, by its place here. All others share the last bit. */
const SCRIPTS = (
  'Latn Cyrl Grek Arab Hebr Thai Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Laoo Khmr Mymr Tibt Geor Armn ' +
  'Ethi Hang Hani Hira Kana'
).split(' ');

const COMPOUND: Record<string, string[]> = {
  Hans: ['Hani'],
  Hant: ['Hani'],
  Jpan: ['Hani', 'Hira', 'Kana'],
  Kore: ['Hang', 'Hani'],
};

/** Engines differ in the script that they write these in, unless the tag names one. */
const IN_SEVERAL_SCRIPTS = /^(?:sr|bs|cnr|uz|kk|az|ku|tk|tt|ug|sd|ks|mni|sat|crh|ber|tzm|kok|gom)(?!\w|-[A-Z][a-z]{3})/;

export const ANY_SCRIPT = -1;
export const LATIN = setOf(['Latn']);
export const HAN = setOf(['Hani']);
/** These put no space between words. */
export const UNSPACED = setOf(['Hani', 'Hira', 'Kana', 'Thai', 'Laoo', 'Khmr', 'Mymr', 'Tibt']);
export const RIGHT_TO_LEFT = setOf(['Arab', 'Hebr']) | (1 << SCRIPTS.length);

let patterns: RegExp[] | undefined;

/** The set that holds just this letter's script. It is empty for a letter that several scripts use. */
export function scriptOfLetter(letter: string): number {
  if (/[\p{sc=Common}\p{sc=Inherited}]/u.test(letter)) return 0;
  patterns ??= SCRIPTS.map((script) => new RegExp(`\\p{sc=${script}}`, 'u'));
  const index = patterns.findIndex((pattern) => pattern.test(letter));
  return 1 << (index < 0 ? SCRIPTS.length : index);
}

/** The set of scripts in which a language is written. */
export const scriptsOfLanguage = remembering((tag): number => {
  const script = scriptOf(tag) ?? '';
  const scripts = COMPOUND[script] ?? [script];
  return IN_SEVERAL_SCRIPTS.test(tag) || !SCRIPTS.includes(scripts[0]!) ? ANY_SCRIPT : setOf(scripts);
});

function setOf(scripts: readonly string[]): number {
  return scripts.reduce((set, script) => set | (1 << SCRIPTS.indexOf(script)), 0);
}
