import { isSameLanguage, isSameVariant, scriptOf } from '../core/languages.js';
import { remembering } from '../core/remembering.js';

export interface LanguagePair {
  from: string;
  to: string;
}

/** `no` and `nb` are one language. */
export function baseLanguage(tag: string): string {
  const base = tag.split('-', 1)[0]!;
  return base === 'no' ? 'nb' : base;
}

/** A text means the same in every region of its language. */
export function sourceKey(from: string): string {
  return `${baseLanguage(from)}-${scriptOf(from)}`;
}

/** Equal for two ways to name one variant, such as `es` and `es-ES`. */
export const targetKey = remembering((to) => new Intl.Locale(to).maximize().baseName.replace(/^no-/, 'nb-'));

/** Whether a correction into `stored` holds for a job into `wanted`. One country's wording is wrong for another. */
export function servesTarget(stored: string, wanted: string): boolean {
  return stored === wanted || (isSameLanguage(stored, wanted) && isSameVariant(wanted, stored));
}

/** Without `from`, a job takes corrections from any language. */
export function servesPair(stored: LanguagePair, from: string | undefined, to: string): boolean {
  return servesTarget(stored.to, to) && (from === undefined || isSameLanguage(stored.from, from));
}
