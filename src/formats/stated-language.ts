import { canonicalLanguage, matchLanguage } from '../core/languages.js';
import type { Format } from './format.js';

/**
 * The source language that all of a job's items state. One that is also a target is not believed: tools write "en"
 * unless they are told otherwise, and the job would then copy its text and call it translated.
 */
export function statedLanguageOf(
  format: Format,
  items: readonly string[],
  targets: readonly string[],
): string | undefined {
  if (format.binary || !format.statedLanguage) return undefined;
  const [language, ...others] = new Set(items.map((item) => canonicalLanguage(format.statedLanguage!(item) ?? '')));
  return language && others.length === 0 && !matchLanguage(language, targets) ? language : undefined;
}
