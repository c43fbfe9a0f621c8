import { isSameLanguage, UNDETERMINED } from '../core/languages.js';
import { proseOf, tokenize, type MarkedText } from '../core/marks.js';
import { sentenceStarts } from './cutting/boundaries.js';
import { recipeOf } from './cutting/cut.js';
import { join, type Recipe } from './cutting/recipe.js';
import { Sentences } from './cutting/sentences.js';
import { sameStructure } from './replies/verify.js';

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
/** How much longer or shorter a sentence's translation may be than the rest suggests, and still be taken for its own. */
const MAX_LENGTH_FACTOR = 2;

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

/**
 * Puts corrected sentences into a translation of their whole segment. That takes a translation whose sentences answer
 * to the source's one by one, in number, marks and length. For any other it gives undefined.
 */
export function overlay(corrected: PartlyCorrected, translation: MarkedText, to: string): MarkedText | undefined {
  const { slices } = corrected.recipe;
  const sentences = new Sentences(corrected.from);
  const starts = [0, ...sentenceStarts(translation, new Sentences(to)), translation.length];
  let taken = 0;
  const stretches = slices.map(({ text }) =>
    translation.slice(starts[taken], starts[(taken += sentenceStarts(text, sentences).length + 1)]),
  );
  if (taken !== starts.length - 1) return undefined;
  const recipe = recipeOf(stretches);
  if (recipe.slices.length !== slices.length) return undefined;

  const lengthOf = (texts: readonly { text: MarkedText }[]): number =>
    texts.reduce((sum, { text }) => sum + proseOf(text).length, 0);
  const growth = lengthOf(recipe.slices) / lengthOf(slices);
  const translations: MarkedText[] = [];
  for (const [index, slice] of recipe.slices.entries()) {
    const source = slices[index]!;
    const factor = (lengthOf([slice]) + 10) / (lengthOf([source]) * growth + 10);
    if (Math.max(factor, 1 / factor) > MAX_LENGTH_FACTOR) return undefined;
    const replacement = corrected.translations[index] ?? null;
    if (replacement === null) {
      translations.push(slice.text);
      continue;
    }
    const own = marksIn(slice.text);
    if (own.join() !== marksIn(source.text).join()) return undefined;
    // A pair that the cut took apart in one text may be whole in the other.
    const letters = new Map(
      tokenize(slice.text).flatMap((token) => (typeof token === 'string' ? [] : [[token.id, token.letter]])),
    );
    const relettered = replacement.replace(
      /<(\/?)[gc](\d+)>/g,
      (_, slash: string, id: string) => `<${slash}${letters.get(Number(id))}${id}>`,
    );
    if (!sameStructure(tokenize(slice.text), tokenize(relettered))) return undefined;
    translations.push(relettered);
  }
  return join(recipe, translations);
}

function marksIn(text: MarkedText): string[] {
  return (text.match(/(?<=<[gxoc])\d+/g) ?? []).sort();
}
