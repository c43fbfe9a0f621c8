import { parseLanguage } from '../../core/languages.js';
import type { CatalogLocales } from '../../messages/fallback.js';
import { UsageError } from '../errors.js';

/** Throws unless the catalog has each of the locales. */
export function checkLocales({ sourceLocale, targetLocales }: CatalogLocales, asked: readonly string[]): void {
  const own = [sourceLocale, ...targetLocales];
  const unknown = asked.map((locale) => parseLanguage(locale, '--locale')).find((locale) => !own.includes(locale));
  if (unknown) throw new UsageError(`The catalog has no locale "${unknown}". It has: ${own.join(', ')}.`);
}
