import { isSameLanguage, UNDETERMINED } from '../core/languages.js';
import { proseOf, type MarkedText } from '../core/marks.js';
import type { Recipe } from './cutting/recipe.js';

/** What people's corrections from one source language make of a segment. Jobs store it as JSON. */
export type Corrected = WhollyCorrected | PartlyCorrected;

export interface WhollyCorrected {
  from: string;
  translation: MarkedText;
  /** Absent if it is joined from the corrections of several sentences. */
  correction?: { id: string; version: number };
}

export interface PartlyCorrected {
  from: string;
  recipe: Recipe;
  /** For each slice. Null where no correction covers it. */
  translations: (MarkedText | null)[];
}

/** One short word, such as "Gift" or "Chat", can mean different things in two languages. */
const LONE_WORD = /^[^\s\p{sc=Hiragana}\p{sc=Katakana}]{1,12}$/u;

/**
 * The one that holds for a segment, of those that were found for it in any source language. `stated` is its item's language, if
 * known. Detection errs on short and on mixed items, so only a lone word must agree with it.
 */
export function chooseCorrected(
  found: readonly Corrected[] | undefined,
  segment: MarkedText,
  stated: string | undefined,
): Corrected | undefined {
  if (!found) return undefined;
  const language = stated === UNDETERMINED ? undefined : stated;
  const own = language === undefined ? undefined : found.find(({ from }) => isSameLanguage(from, language));
  if (own || found.length > 1) return own;
  return language === undefined || !LONE_WORD.test(proseOf(segment)) ? found[0] : undefined;
}
