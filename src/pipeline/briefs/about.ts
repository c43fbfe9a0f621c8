import type { Passage, TermPair } from '../../../providers/provider.js';
import { proseOf, type MarkedText } from '../../core/marks.js';
import type { Recipe } from '../cutting/recipe.js';

export interface PieceTerm extends TermPair {
  /** As the text has it, which may be another form of `source`. */
  written: string;
}

/** What is known about a piece besides its text. Only a job for a provider that takes a brief finds and stores it. */
export interface About {
  /** The index of its segment in its item. */
  at: number;
  title?: string;
  key?: string;
  role?: string;
  note?: string;
  /** The glossary's terms that it holds. Here they are still words, not marks. */
  terms?: PieceTerm[];
  /** The text beside it that is not in its part, in reading order. */
  before?: Passage[];
  after?: Passage[];
}

/** A text, with all that its translation depends on. */
export interface Meaning {
  text: MarkedText;
  about?: About;
}

type Placed = Meaning & { item: number };

/**
 * What makes equal texts need translations of their own. Titles, keys, roles and neighbours are not part of it: were
 * they, one edit would void the memory for a whole document, and every repeat would be paid for.
 */
export function senseOf(about: About | undefined): string | undefined {
  if (about?.note === undefined && about?.terms === undefined) return undefined;
  return JSON.stringify([about.note, about.terms?.map(({ source, target }) => [source, target])]);
}

/** Equal for pieces that may share a translation. A text has no line break. */
export function identityOf({ text, about }: Meaning): string {
  const sense = senseOf(about);
  return sense === undefined ? text : `${sense}\n${text}`;
}

/** What is known about some of a piece's text. */
export function aboutSlice(about: About, text: MarkedText): About {
  const prose = about.terms && proseOf(text);
  const terms = about.terms?.filter(({ written }) => prose!.includes(written));
  return { ...about, terms: terms?.length ? terms : undefined, before: undefined, after: undefined };
}

export function slicesOf({ item, about }: Placed, recipe: Recipe): Placed[] {
  if (!about) return recipe.slices.map(({ text }) => ({ item, text }));
  const slices = recipe.slices.map(({ text }) => ({ item, text, about: aboutSlice(about, text) }));
  if (slices.length > 0) [slices[0]!.about.before, slices.at(-1)!.about.after] = [about.before, about.after];
  return slices;
}
