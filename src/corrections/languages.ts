import { baseLanguage, isSameLanguage, isSameVariant, scriptOf } from '../core/languages.js';
import { remembering } from '../core/remembering.js';

export interface LanguagePair {
  from: string;
  to: string;
}

/** A text means the same in every region of its language. */
export function sourceKey(from: string): string {
  return `${baseLanguage(from)}-${scriptOf(from)}`;
}

/** Equal for two ways to name one variant, such as `es` and `es-ES`. */
export const targetKey = remembering((to) => new Intl.Locale(to).maximize().baseName.replace(/^no-/, 'nb-'));

/** A bare `en` is American and a bare `pt` Brazilian, whose spelling is wrong elsewhere. */
const SPELLED_BY_COUNTRY = ['en', 'pt'];

/**
 * How far a correction into `stored` is from a job into `wanted`: for `es-MX`, 0 is its own, 1 is `es-419` and 2 is `es`.
 * Undefined if it does not hold, as one country's wording is wrong for another.
 */
export function targetDistance(stored: string, wanted: string): number | undefined {
  if (targetKey(stored) === targetKey(wanted)) return 0;
  if (!isSameLanguage(stored, wanted)) return undefined;
  if (isSameVariant(wanted, stored)) return 1;
  return stored.includes('-') || SPELLED_BY_COUNTRY.includes(stored) ? undefined : 2;
}

export function servesTarget(stored: string, wanted: string): boolean {
  return targetDistance(stored, wanted) !== undefined;
}

/** Without `from`, a job takes corrections from any language. */
export function servesPair(stored: LanguagePair, from: string | undefined, to: string): boolean {
  return servesTarget(stored.to, to) && (from === undefined || isSameLanguage(stored.from, from));
}
