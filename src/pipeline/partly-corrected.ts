import { proseOf, tokenize, type MarkedText } from '../core/marks.js';
import type { About } from './briefs/about.js';
import type { PartlyCorrected } from './corrected.js';
import { sentenceStarts } from './cutting/boundaries.js';
import { recipeOf } from './cutting/cut.js';
import { join, type Recipe, type Slice } from './cutting/recipe.js';
import { Sentences } from './cutting/sentences.js';
import type { Glossed } from './glossary.js';
import { textKey } from './part.js';
import { Claimed, type Recall, type Remembered } from './recall.js';
import { sameStructure } from './replies/verify.js';

/** How much longer or shorter a sentence's translation may be than the rest suggests, and still be taken for its own. */
const MAX_LENGTH_FACTOR = 2;
/** Added to both lengths, since a few words can grow by any factor. */
const SLACK_LENGTH = 10;

/** Follows a term that has been written out, and holds the id of its mark. Unicode keeps these two for internal use. */
const TERM_END = /\uFDD0(\d+)\uFDD1/g;

/** A text as it is sent and remembered, which may be with marks for its terms. */
interface Sent extends Pick<Glossed, 'fill'> {
  piece: { text: MarkedText; about?: About };
}

interface Stretch {
  sent: Sent;
  paragraph: Sent;
  corrected: PartlyCorrected;
  slice: number;
}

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
  private readonly stretches = new Map<string, Stretch>();

  constructor(private readonly memory: Recall) {}

  add(stretch: Stretch): void {
    this.stretches.set(textKey(stretch.sent.piece.text), stretch);
  }

  async recall(...question: Parameters<Recall['recall']>): Promise<(Remembered | Claimed | undefined)[]> {
    const [from, to, texts, abouts, accepts] = question;
    const answers = await this.memory.recall(...question);
    if (this.stretches.size === 0) return answers;
    const missed = texts.flatMap((text, index) => {
      const stretch = answers[index] ? undefined : this.stretches.get(textKey(text));
      return stretch ? [{ ...stretch, index }] : [];
    });
    const wholes = await this.memory.recall(
      from,
      to,
      missed.map(({ paragraph }) => paragraph.piece.text),
      abouts &&
        missed.map(
          ({ index, paragraph }) => abouts[index] && { ...abouts[index], terms: paragraph.piece.about?.terms },
        ),
    );
    const recipes = new Map<Sent, Recipe | undefined>();
    for (const [at, { sent, paragraph, corrected, slice, index }] of missed.entries()) {
      const whole = wholes[at];
      if (!whole || whole instanceof Claimed || whole.damaged || whole.doubts) continue;
      if (!recipes.has(paragraph))
        recipes.set(paragraph, cutAlike(corrected, withTermsWritten(whole.translation, paragraph), to));
      const written = recipes.get(paragraph)?.slices[slice]!.text;
      const translation = written && withTermsMarked(written, sent);
      if (translation && accepts?.({ translation }, index) !== false) answers[index] = { translation };
    }
    return answers;
  }

  recallLanguages(groups: readonly (readonly MarkedText[])[]): Promise<(string | Claimed | undefined)[]> {
    return this.memory.recallLanguages(groups);
  }
}

/** Sentences are found by their words, and the source was cut while its terms were words too. */
function withTermsWritten(translation: MarkedText, { fill }: Sent): MarkedText {
  return translation.replace(/<x(\d+)\/>/g, (mark, id: string) =>
    fill(mark) === mark ? mark : `${fill(mark)}\uFDD0${id}\uFDD1`,
  );
}

/** Gives the terms the marks that they have in a stretch, which numbers them anew. Undefined if it has other terms. */
function withTermsMarked(written: MarkedText, { piece, fill }: Sent): MarkedText | undefined {
  const marks = (piece.text.match(/<x\d+\/>/g) ?? []).filter((mark) => fill(mark) !== mark);
  const ends = [...written.matchAll(TERM_END)].sort((one, other) => Number(one[1]) - Number(other[1]));
  if (ends.length !== marks.length) return undefined;
  const marked = marks.reduce((text, mark, at) => text.replace(fill(mark) + ends[at]![0], mark), written);
  return marked.search(TERM_END) < 0 ? marked : undefined;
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
