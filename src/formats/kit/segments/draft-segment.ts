import type { AccessKey } from '../../../core/access-keys.js';
import { escapeText, type Mark, type MarkedText, writeMark } from '../../../core/marks.js';
import type { Syntax } from '../syntax.js';
import { opensPair, type Range, type Step } from './run.js';
import { joinsWithoutSpace } from './wrapping.js';

/** A segment with all that it takes to splice a translation in. */
export interface Draft {
  text: MarkedText;
  start: number;
  end: number;
  syntax: Syntax;
  /** Four offsets for each mark: the start and end of its opening (or only) markup, then of its closing markup. */
  marks: number[];
  /** Three numbers for each line wrap: its index in the prose (where a mark counts as one), and the source's start and end. */
  wraps: number[];
  /** The pairs, by number, whose content has a syntax of its own: CDATA within a sentence. */
  innerSyntaxes?: Map<number, Syntax>;
  /** The start and end of the tags that close a drop cap. */
  initialClose?: [number, number];
  /** Taken out of the text, to be put into its translation. */
  accessKey?: AccessKey;
}

export function draftSegment(steps: readonly Step[], [from, to]: Range): Draft {
  const { start, text, wraps = [] } = steps[from]!;
  const { end, syntax } = steps[to - 1]!;
  if (to === from + 1) return { text: escapeText(text), start, end, syntax, marks: [], wraps };
  return joinSteps(steps, from, to);
}

function joinSteps(steps: readonly Step[], from: number, to: number): Draft {
  const { end, syntax } = steps[to - 1]!;
  const draft: Draft = {
    text: '',
    start: steps[from]!.start,
    end,
    syntax,
    marks: [],
    wraps: [],
  };
  const pieces: string[] = [];
  const open: { id: number; closeFrom: number; closeTo: number }[] = [];
  let proseLength = 0;

  const addProse = (text: string, wraps?: readonly number[]): void => {
    for (let at = 0; wraps && at < wraps.length; at += 3) {
      draft.wraps.push(proseLength + wraps[at]!, wraps[at + 1]!, wraps[at + 2]!);
    }
    pieces.push(escapeText(text));
    proseLength += text.length;
  };
  const write = (mark: Mark): void => {
    pieces.push(writeMark(mark));
    proseLength++;
  };
  const addMark = (first: number, last: number, closeFrom = first, closeTo = last): number =>
    draft.marks.push(steps[first]!.start, steps[last]!.end, steps[closeFrom]!.start, steps[closeTo]!.end) / 4;

  let index = from;
  if (startsWithInitial(steps, from, to)) {
    // The engine gets the whole word, and the tags go around the first letter of its answer.
    draft.start = steps[from]!.end;
    draft.initialClose = [steps[from + 2]!.start, steps[from + 2]!.end];
    addProse(steps[from + 1]!.text);
    index += 3;
  }
  for (; index < to; index++) {
    const step = steps[index]!;
    const pair = open.at(-1);
    if (index === pair?.closeFrom) {
      write({ kind: 'close', letter: 'g', id: pair.id });
      index = open.pop()!.closeTo;
    } else if (step.kind === 'text') {
      addProse(step.text, step.wraps);
    } else if (step.kind === 'space') {
      addProse(step.wraps && wrapsUnspacedText(steps, index) ? '' : step.text, step.wraps);
    } else if (opensPair(step)) {
      const [openTo, closeFrom] = widenPair(steps, index, [from, to]);
      const id = addMark(index, openTo, closeFrom, step.partner);
      const inner = steps[openTo]!.syntax;
      if (inner !== syntax) (draft.innerSyntaxes ??= new Map()).set(id, inner);
      open.push({ id, closeFrom, closeTo: step.partner });
      write({ kind: 'open', letter: 'g', id });
      index = openTo;
    } else {
      const last = lastAdjacentOpaque(steps, index, pair?.closeFrom ?? to);
      const letter = steps.slice(index, last + 1).some(({ ordered }) => ordered) ? 'o' : 'x';
      write({ kind: 'opaque', letter, id: addMark(index, last) });
      index = last;
    }
  }
  draft.text = pieces.join('');
  return draft;
}

function startsWithInitial(steps: readonly Step[], from: number, to: number): boolean {
  if (steps[from]!.partner !== from + 2 || from + 3 >= to) return false;
  const [initial, rest] = [steps[from + 1]!, steps[from + 3]!];
  return initial.syntax === rest.syntax && /^\p{Lu}$/u.test(initial.text) && /^[\p{Ll}\p{Lu}]/u.test(rest.text);
}

function wrapsUnspacedText(steps: readonly Step[], index: number): boolean {
  const nearestText = (direction: number): string => {
    let at = index + direction;
    while (steps[at]?.text === '') at += direction;
    return steps[at]?.text ?? '';
  };
  return joinsWithoutSpace(nearestText(-1).at(-1), nearestText(1)[0]);
}

function isOpaque(step: Step): boolean {
  return step.kind === 'opaque' || (step.kind === 'open' && step.partner < 0);
}

/** One pair of marks also takes in the tags directly inside it, icons at its edges and space that is doubled. */
function widenPair(steps: readonly Step[], index: number, [from, to]: Range): [openTo: number, closeFrom: number] {
  let [openTo, closeFrom] = [index, steps[index]!.partner];
  if (!steps[index]!.letters) return [openTo, closeFrom];
  const spacedBefore = index === from || steps[index - 1]!.kind === 'space';
  const spacedAfter = closeFrom === to - 1 || steps[closeFrom + 1]!.kind === 'space';
  const isSpare = (step: Step, spaced: boolean): boolean =>
    step.kind === 'space' ? spaced : step.kind === 'opaque' && !step.word && !step.ordered;
  for (;;) {
    while (isSpare(steps[openTo + 1]!, spacedBefore)) openTo++;
    while (isSpare(steps[closeFrom - 1]!, spacedAfter)) closeFrom--;
    if (steps[openTo + 1]!.partner !== closeFrom - 1) return [openTo, closeFrom];
    openTo++;
    closeFrom--;
  }
}

/** Opaque things that touch become one mark, as do icons with only space between them. */
function lastAdjacentOpaque(steps: readonly Step[], index: number, limit: number): number {
  for (;;) {
    const spaced = index + 2 < limit && steps[index + 1]!.kind === 'space';
    const next = index + (spaced ? 2 : 1);
    if (next >= limit || !isOpaque(steps[next]!)) return index;
    if (spaced && (steps[index]!.word || steps[next]!.word)) return index;
    index = next;
  }
}
