import { itemNoteOf, type JobRequest } from './request.js';

// Work is counted in characters of plain prose. Each weight is about how many of those take as long.
const ITEM_WEIGHT = 32;
const MARK_WEIGHT = 40;
const TARGET_WEIGHT = 500;
const TERM_CHARACTER_WEIGHT = 8;
/** With terms, any word may become a mark. */
const WITH_TERMS_FACTOR = 6;
/** Finding and measuring what a language model is told takes up to this many times as long. */
export const WITH_BRIEFS_FACTOR = 3;
/** What begins a tag, a placeholder, an escape or a segment. */
const MARK_START = /[<{[%$&\n]/g;

/** Up to here a step takes some tens of milliseconds at most, and handing it over would be much of that. */
const MAX_IN_PLACE_WORK = 256 * 1024;

/** A step that was begun in place has turned out to belong on a thread. It has changed nothing yet. */
export class TooHeavy extends Error {
  constructor(readonly work: number) {
    super('The step is too heavy for the main thread.');
  }
}

/** What planning or assembling a job may cost. A few bytes can ask for much, since each target repeats the work. */
export function estimateWork({ text, to, glossary = {}, keepTerms = [], notes = [] }: JobRequest): number {
  const items = [text].flat();
  const glossaries = Object.values(glossary).map((terms) => lengthOf(Object.entries(terms).flat()));
  const factor = glossaries.length + keepTerms.length > 0 ? WITH_TERMS_FACTOR : 1;
  let textWork = lengthOf(items) * factor + items.length * ITEM_WEIGHT;
  for (const { key = '', note = '' } of notes.map(itemNoteOf)) textWork += key.length + note.length;
  // Past the limit the marks decide nothing, and counting them would slow large jobs.
  if (isLight(textWork)) for (const item of items) textWork += (item.match(MARK_START)?.length ?? 0) * MARK_WEIGHT;
  const largestGlossary = glossaries.reduce((most, length) => Math.max(most, length), 0);
  const glossaryWork = largestGlossary * TERM_CHARACTER_WEIGHT + glossaries.length * ITEM_WEIGHT;
  return (textWork + glossaryWork + TARGET_WEIGHT) * [to].flat().length + lengthOf(keepTerms) * TERM_CHARACTER_WEIGHT;
}

/** For a step that belongs on a thread however little text it has. */
export function atLeastHeavy(work: number): number {
  return Math.max(work, MAX_IN_PLACE_WORK + 1);
}

export function isLight(work: number): boolean {
  return work <= MAX_IN_PLACE_WORK;
}

export function requireLight(request: JobRequest): void {
  const work = estimateWork(request);
  if (!isLight(work)) throw new TooHeavy(work);
}

function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}
