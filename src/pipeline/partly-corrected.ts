import { proseOf, tokenize, type MarkedText } from '../core/marks.js';
import type { PartlyCorrected } from './corrected.js';
import { sentenceStarts } from './cutting/boundaries.js';
import { recipeOf } from './cutting/cut.js';
import { join, type Recipe, type Slice } from './cutting/recipe.js';
import { Sentences } from './cutting/sentences.js';
import { textKey } from './part.js';
import { Claimed, type Recall, type Remembered } from './recall.js';
import { sameStructure } from './replies/verify.js';

/** How much longer or shorter a sentence's translation may be than the rest suggests, and still be taken for its own. */
const MAX_LENGTH_FACTOR = 2;
/** Added to both lengths, since a few words can grow by any factor. */
const SLACK_LENGTH = 10;

/** Puts corrected sentences into a translation of their whole segment, if it can be cut as the source is. */
export function overlay(corrected: PartlyCorrected, translation: MarkedText, to: string): MarkedText | undefined {
  const recipe = cutAlike(corrected, translation, to);
  return (
    recipe &&
    join(
      recipe,
      recipe.slices.map(({ text }, index) => corrected.translations[index] ?? text),
    )
  );
}

/**
 * The memory, for a job in which corrections cover some sentences of a paragraph. It has the rest only as part of the
 * whole paragraph, from before the correction, and that is not to be paid for again.
 */
export class ParagraphRecall implements Recall {
  /** By the key of each stretch that is left to translate. */
  private readonly paragraphs = new Map<string, { text: MarkedText; corrected: PartlyCorrected; slice: number }>();

  constructor(private readonly memory: Recall) {}

  add(text: MarkedText, corrected: PartlyCorrected): void {
    for (const [slice, stretch] of corrected.recipe.slices.entries()) {
      if (corrected.translations[slice] === null)
        this.paragraphs.set(textKey(stretch.text), { text, corrected, slice });
    }
  }

  async recall(...question: Parameters<Recall['recall']>): Promise<(Remembered | Claimed | undefined)[]> {
    const [from, to, texts, abouts, accepts] = question;
    const answers = await this.memory.recall(...question);
    if (this.paragraphs.size === 0) return answers;
    const missed = texts.flatMap((text, index) => {
      const paragraph = answers[index] ? undefined : this.paragraphs.get(textKey(text));
      return paragraph ? [{ ...paragraph, index }] : [];
    });
    const wholes = await this.memory.recall(
      from,
      to,
      missed.map(({ text }) => text),
      abouts && missed.map(({ index }) => abouts[index]),
    );
    const recipes = new Map<PartlyCorrected, Recipe | undefined>();
    for (const [at, { corrected, slice, index }] of missed.entries()) {
      const whole = wholes[at];
      if (!whole || whole instanceof Claimed || whole.damaged || whole.doubts) continue;
      if (!recipes.has(corrected)) recipes.set(corrected, cutAlike(corrected, whole.translation, to));
      const translation = recipes.get(corrected)?.slices[slice]!.text;
      const found = translation === undefined ? undefined : { translation };
      if (found && accepts?.(found, index) !== false) answers[index] = found;
    }
    return answers;
  }

  recallLanguages(groups: readonly (readonly MarkedText[])[]): Promise<(string | Claimed | undefined)[]> {
    return this.memory.recallLanguages(groups);
  }
}

/**
 * A translation of a whole segment, cut where its source is. That takes sentences that answer to the source's one by
 * one, in number, marks and length.
 */
function cutAlike(
  { from, recipe: { slices } }: PartlyCorrected,
  translation: MarkedText,
  to: string,
): Recipe | undefined {
  const sentences = new Sentences(from);
  // An opening tag counts with the sentence before it, as a closing one does.
  const starts = sentenceStarts(translation, new Sentences(to)).map(
    (start) =>
      start -
      /(?:<[gc]\d+>|(?<=\s)<[xo]\d+\/>\s*)*$/.exec(translation.slice(Math.max(0, start - 100), start))![0].length,
  );
  starts.unshift(0);
  let taken = 0;
  const stretches = slices.map(({ text }) =>
    translation.slice(starts[taken], starts[(taken += sentenceStarts(text, sentences).length + 1)]),
  );
  const recipe = recipeOf(stretches);
  if (taken !== starts.length || recipe.slices.length !== slices.length) return undefined;

  const growth = lengthOf(recipe.slices) / lengthOf(slices);
  const answers = (source: Slice, index: number): boolean => {
    const slice = recipe.slices[index]!;
    const factor = (lengthOf([slice]) + SLACK_LENGTH) / (lengthOf([source]) * growth + SLACK_LENGTH);
    return (
      Math.max(factor, 1 / factor) <= MAX_LENGTH_FACTOR &&
      slice.reopened === source.reopened &&
      slice.closed === source.closed &&
      marksOf(slice) === marksOf(source) &&
      sameStructure(tokenize(source.text), tokenize(slice.text))
    );
  };
  return slices.every(answers) ? recipe : undefined;
}

function lengthOf(slices: readonly Slice[]): number {
  return slices.reduce((sum, { text }) => sum + proseOf(text).length, 0);
}

function marksOf({ text }: Slice): string {
  return (text.match(/<[^>]*>/g) ?? []).sort().join('');
}
