import type { Brief, Passage, TermPair } from '../../../providers/provider.js';
import type { Packed } from '../packing/pack.js';
import type { Size } from '../packing/request-sizer.js';
import { distinctPairs, MAX_CONTEXT_BYTES, type BriefSizer } from './brief-sizer.js';
import { endOf, startOf } from './clip.js';

const PAIR = { source: '', target: '' };
/** A brief for one text with every field, by which to measure what a provider adds to explain them. */
export const FULL_BRIEF: Brief = {
  title: '.',
  texts: [{ key: '.', role: '.', note: '.', before: [PAIR], after: [PAIR] }],
  terms: [PAIR],
  examples: [PAIR],
};

/** A shorter stretch of a neighbour says nothing. */
const MIN_PASSAGE_BYTES = 60;

/** The part of a brief that packing has made room for. Pieces that share an element have no key, role or note. */
export function essentialBrief(packed: Packed, sizer: BriefSizer, style: string | undefined): Brief {
  return {
    style,
    texts: packed.map((pieces) => (pieces.length === 1 ? sizer.textBriefOf(pieces[0]!) : {})),
    terms: distinctPairs(packed.flat().flatMap(({ about }) => about?.terms ?? [])),
    examples: [],
  };
}

/** Whether it holds text of users' other than the request's own texts and their notes. */
export function hasSurroundings(brief: Brief | undefined): boolean {
  if (!brief) return false;
  return (
    Boolean(brief.title ?? brief.examples[0]) || brief.texts.some((text) => text.title ?? text.before ?? text.after)
  );
}

/** Without its style, which the sizer counts among the bytes of every request. */
export function sizeOfBrief({ title, texts, terms, examples }: Brief, sizer: BriefSizer): Size {
  const pairs = [...terms, ...examples, ...texts.flatMap(({ before = [], after = [] }) => [...before, ...after])];
  const own = texts.flatMap((text) => [text.title, text.key, text.role, text.note]);
  return sizer.sizeOfValues([title, ...own, ...pairs.flatMap(({ source, target }) => [source, target])]);
}

/** Adds titles, neighbours and examples to a brief, the most useful first, as far as the request has `room` left. */
export function fillBrief(
  brief: Brief,
  packed: Packed,
  examples: readonly TermPair[],
  sizer: BriefSizer,
  room: Omit<Size, 'item'>,
): void {
  let [total, bytes] = [Math.min(room.total, MAX_CONTEXT_BYTES), room.bytes];
  const take = (...values: (string | undefined)[]): boolean => {
    const size = sizer.sizeOfValues(values);
    if (size.total > total || size.bytes > bytes) return false;
    total -= size.total;
    bytes -= size.bytes;
    return true;
  };

  const shown = new Set<string>();
  /** Cuts a passage down to half of what is left, so that the first does not crowd out all others. */
  const takePassage = (passage: Passage | undefined, clip: typeof startOf): Passage | undefined => {
    if (!passage || shown.has(passage.source)) return undefined;
    const sides = passage.target === undefined ? 1 : 2;
    const most = Math.max(MIN_PASSAGE_BYTES, Math.floor(Math.min(total, bytes) / 2 / sides));
    const [source, target] = [clip(passage.source, most), passage.target && clip(passage.target, most)];
    if (!take(source, target)) return undefined;
    shown.add(passage.source);
    return { source, ...(target && { target }) };
  };
  const addBefore = (index: number, distance: number): void => {
    const text = brief.texts[index]!;
    if ((text.before?.length ?? 0) < distance - 1) return;
    const passage = takePassage(packed[index]![0]!.about?.before?.at(-distance), endOf);
    if (passage) text.before = [passage, ...(text.before ?? [])];
  };
  const addExamples = (some: readonly TermPair[]): void => {
    for (const { source, target } of some) if (take(source, target)) brief.examples.push({ source, target });
  };

  const titles = packed.map((pieces) => pieces[0]!.about?.title);
  const hasOneTitle = new Set(titles).size === 1;
  if (hasOneTitle && titles[0] && take(titles[0])) brief.title = titles[0];
  addExamples(examples.slice(0, 1));
  for (const [index, pieces] of packed.entries()) {
    addBefore(index, 1);
    const after = takePassage(pieces.at(-1)!.about?.after?.[0], startOf);
    if (after) brief.texts[index]!.after = [after];
  }
  addExamples(examples.slice(1));
  for (const [index, title] of titles.entries()) {
    if (!hasOneTitle && title && take(title)) brief.texts[index]!.title = title;
    addBefore(index, 2);
  }
}
