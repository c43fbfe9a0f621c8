import { matchLanguage } from '../core/languages.js';

export interface CatalogLocales {
  sourceLocale: string;
  targetLocales: readonly string[];
}

/**
 * The catalog's locales that may serve a reader, best first: the variants of the reader's language in the reader's
 * script, then the source. `es-MX` tries `es-419`, then `es`; `zh-TW` never gets `zh-CN`.
 */
export function fallbackChain(locale: string, { sourceLocale, targetLocales }: CatalogLocales): string[] {
  const chain: string[] = [];
  let rest = [sourceLocale, ...targetLocales];
  // The source has every phrase, so nothing after it would be read.
  while (chain.at(-1) !== sourceLocale) {
    const next = matchLanguage(locale, rest) ?? sourceLocale;
    chain.push(next);
    rest = rest.filter((other) => other !== next);
  }
  return chain;
}
