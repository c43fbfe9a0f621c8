import { canonicalLanguage, isRightToLeft, languageName } from '../../core/languages.js';

const NUMBERS = new Intl.NumberFormat('en');
const TIMES = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const number = (value: number): string => NUMBERS.format(value);
export const time = (iso: string): string => TIMES.format(new Date(iso));
export const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
export const countOf = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

export function size(bytes: number): string {
  if (bytes < 1000) return countOf(bytes, 'byte');
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Rounded down, so that 100% means all. */
export function percent(part: number, whole: number): string {
  return `${whole === 0 ? 0 : Math.floor((100 * part) / whole)}%`;
}

export function nameOf(language: string): string {
  return (canonicalLanguage(language) && languageName(language)) ?? language;
}

export function namesOf(languages: string[]): string {
  const shown = languages.slice(0, 3).map(nameOf).join(', ');
  return languages.length > 3 ? `${shown} and ${languages.length - 3} more` : shown;
}

/** The attributes of an element that holds text in this language. */
export function writtenIn(language: string | null): { lang: string; dir: 'ltr' | 'rtl' | 'auto' } {
  return language ? { lang: language, dir: isRightToLeft(language) ? 'rtl' : 'ltr' } : { lang: '', dir: 'auto' };
}
