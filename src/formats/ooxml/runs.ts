import type { PairKind } from '../kit/segments/run.js';
import type { Standing } from '../kit/standing.js';

/** One translation of a part, as it is being written. */
export interface Output {
  readonly target: string;
  /** A stretch of the source, with every change that lies within it. */
  copy(start: number, end: number): string;
}

export type Write = (output: Output) => string;

/** How a run looks. */
export interface Style {
  /** Runs with the same key merge, so it leaves out whatever a reader cannot see. */
  key: string;
  /** It shows on a space too, as an underline does. */
  showsOnSpace?: boolean;
  /** A whole run with this text, which is not yet escaped. `paragraph` is all the paragraph's new text. */
  write(text: string, output: Output, paragraph: string): string;
}

export interface TextInline {
  kind: 'text';
  text: string;
  style: Style;
}

/** A paragraph's content is a row of these. An `open` and its `close` are in the same paragraph. */
export type Inline =
  | TextInline
  | { kind: 'opaque'; standing: Standing; write: Write }
  /** A line break. It ends the segment unless the sentence plainly goes on. */
  | { kind: 'break'; write: Write }
  /** An unseen end of a range, such as a bookmark. One inside a word moves out to that side of it. */
  | { kind: 'anchor'; side: 'start' | 'end'; write: Write }
  | { kind: 'open'; pair: PairKind; write: Write }
  | { kind: 'close'; write: Write };

export function copyOf({ start, end }: { start: number; end: number }): Write {
  return (output) => output.copy(start, end);
}

const MAX_WORD_LENGTH = 40;
const WORD_START = /^[\p{Ll}\p{Lu}]+/u;
const WORD_END = /[\p{Ll}\p{Lu}]+$/u;

/** Joins runs that look the same, so that the engine gets whole words and no needless marks. */
export function mergeRuns(inlines: readonly Inline[]): Inline[] {
  const merged = joinNeighbours(inlines);
  if (!merged.some((inline) => inline.kind === 'anchor' || (inline.kind === 'text' && inline.text === ' ')))
    return merged;
  return joinNeighbours(freeWords(merged).map(restyleSpace));
}

function joinNeighbours(inlines: readonly Inline[]): Inline[] {
  const joined: Inline[] = [];
  for (const next of inlines) {
    const last = joined.at(-1);
    if (next.kind === 'text' && next.text === '') continue;
    if (next.kind === 'text' && last?.kind === 'text' && last.style.key === next.style.key) {
      joined[joined.length - 1] = { kind: 'text', text: last.text + next.text, style: last.style };
    } else {
      joined.push(next);
    }
  }
  return joined;
}

/** A space between two bold words is as good as bold. */
function restyleSpace(inline: Inline, index: number, all: readonly Inline[]): Inline {
  if (inline.kind !== 'text' || inline.style.showsOnSpace || inline.text !== ' ') return inline;
  const [before, after] = [all[index - 1], all[index + 1]];
  if (before?.kind !== 'text' || after?.kind !== 'text') return inline;
  return before.style.key === after.style.key && !before.style.showsOnSpace
    ? { ...inline, style: before.style }
    : inline;
}

function freeWords(inlines: Inline[]): Inline[] {
  const freed: Inline[] = [];
  for (let index = 0; index < inlines.length;) {
    let next = index;
    while (inlines[next]?.kind === 'anchor') next++;
    if (next === index) {
      freed.push(inlines[index++]!);
      continue;
    }
    const anchors = inlines.slice(index, next);
    const [before, after] = [freed.at(-1), inlines[next]];
    const head = before?.kind === 'text' && WORD_END.exec(before.text.slice(-MAX_WORD_LENGTH))?.[0];
    const tail = after?.kind === 'text' && WORD_START.exec(after.text)?.[0];
    index = next;
    if (!head || !tail) {
      for (const anchor of anchors) freed.push(anchor);
      continue;
    }
    const isStart = (anchor: Inline): boolean => anchor.kind === 'anchor' && anchor.side === 'start';
    freed[freed.length - 1] = { ...before, text: before.text.slice(0, -head.length) };
    for (const anchor of anchors) if (isStart(anchor)) freed.push(anchor);
    freed.push({ ...before, text: head }, { ...after, text: tail });
    for (const anchor of anchors) if (!isStart(anchor)) freed.push(anchor);
    inlines[next] = { ...after, text: after.text.slice(tail.length) };
  }
  return freed;
}
