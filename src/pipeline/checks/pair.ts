import { baseLanguage, UNDETERMINED } from '../../core/languages.js';
import { ANY_SCRIPT, scriptsOfLanguage } from './scripts.js';

/** What the checks expect of a translation between two languages. */
export interface Pair {
  /** Without region or script. Undefined if the provider did not say. */
  from: string | undefined;
  to: string;
  /** The scripts of the target, as a set. */
  scripts: number;
  /** A translation's usual size, as a multiple of its source's. */
  growth: number;
}

/** A text's size in each language, with English as 1: medians over the message catalogs of GNU and GNOME programs. */
const SIZES: [size: number, languages: string][] = [
  [0.85, 'he'],
  [0.95, 'ar th'],
  [1.2, 'bg ca de el es fr gl it nl pt ro ru uk pl hu ta ml ka tl fil ga gd my km sq eu'],
];
const USUAL_SIZE = 1.05;
const SIZE_BY_LANGUAGE = new Map([
  ['en', 1],
  ...SIZES.flatMap(([size, languages]) => languages.split(' ').map((language) => [language, size] as const)),
]);

/** Pseudo-localisation writes accented Latin letters for every target. */
export function pairOf(fromTag: string | undefined, toTag: string, provider?: { type: string }): Pair {
  const from = fromTag && fromTag !== UNDETERMINED ? baseLanguage(fromTag) : undefined;
  const to = baseLanguage(toTag);
  const scripts = provider?.type === 'pseudo' ? ANY_SCRIPT : scriptsOfLanguage(toTag);
  return { from, to, scripts, growth: sizeOf(to) / sizeOf(from) };
}

function sizeOf(language = ''): number {
  return SIZE_BY_LANGUAGE.get(language) ?? USUAL_SIZE;
}
