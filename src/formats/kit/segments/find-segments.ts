import { nextSibling, type Range, type Step } from './run.js';

const SEPARATORS = /^[\s|·•›/\\^↑→←*–—\-[\](),]+$/;

/** The parts of a run that are worth sending: without what surrounds them, and with a row of labels taken apart. */
export function findSegments(steps: readonly Step[]): Range[] {
  if (steps.length === 1) return steps[0]!.letters ? [[0, 1]] : [];
  const segments: Range[] = [];
  const pending: Range[] = divideAtSpanningTags(steps).reverse();
  for (let range = pending.pop(); range; range = pending.pop()) {
    const pairs = pairsHoldingAllLetters(steps, range);
    if (pairs?.length === 0) continue;
    const [from, to] = trim(steps, range, pairs !== undefined);
    if (pairs && steps[from]!.partner === to - 1) {
      pending.push([from + 1, to - 1]);
      continue;
    }
    const labels = pairs ? divide(steps, pairs, [from, to]) : [];
    if (labels.length < 2) segments.push([from, to]);
    else for (const label of labels.reverse()) pending.push(label);
  }
  return segments;
}

/** A mark that an engine moved past half an element would land in the wrong parent: a link inside a link, say. */
function divideAtSpanningTags(steps: readonly Step[]): Range[] {
  const ranges: Range[] = [];
  let from = 0;
  const isMovable = ({ kind, ordered }: Step): boolean => kind === 'close' || (kind === 'opaque' && !ordered);
  // Words that crossed half a CDATA section would be spelled for the wrong side of it.
  const changesSyntax = ({ syntax }: Step): boolean => syntax !== steps[0]!.syntax;
  if (steps.some(({ spans }) => spans) && (steps.some(isMovable) || steps.some(changesSyntax))) {
    steps.forEach(({ spans }, index) => {
      if (!spans) return;
      ranges.push([from, index]);
      from = index + 1;
    });
  }
  ranges.push([from, steps.length]);
  return ranges;
}

/** The outermost pairs that have letters, or undefined if there are letters outside them. */
function pairsHoldingAllLetters(steps: readonly Step[], [from, to]: Range): number[] | undefined {
  const pairs: number[] = [];
  for (let index = from; index < to; index = nextSibling(steps, index)) {
    const { letters, kind } = steps[index]!;
    if (letters && kind === 'text') return undefined;
    if (letters) pairs.push(index);
  }
  return pairs;
}

function trim(steps: readonly Step[], [from, to]: Range, dropSeparators: boolean): Range {
  const belongs = (step: Step): boolean =>
    step.letters || (step.kind === 'text' ? !(dropSeparators && SEPARATORS.test(step.text)) : step.word);
  const lastSibling = (): number => (steps[to - 1]!.kind === 'close' ? steps[to - 1]!.partner : to - 1);
  while (!belongs(steps[from]!)) from = nextSibling(steps, from);
  while (!belongs(steps[lastSibling()]!)) to = lastSibling();
  return [from, to];
}

function divide(steps: readonly Step[], pairs: readonly number[], [from, to]: Range): Range[] {
  const labels: Range[] = [];
  for (let index = 1; index < pairs.length; index++) {
    const [before, after] = [pairs[index - 1]!, pairs[index]!];
    if (!standApart(steps, before, after)) continue;
    labels.push([from, steps[before]!.partner + 1]);
    from = after;
  }
  labels.push([from, to]);
  return labels;
}

/** Two links do; so do two spans with a finished sentence in the first, or that only a style sheet separates. */
function standApart(steps: readonly Step[], before: number, after: number): boolean {
  if (steps[before]!.label && steps[after]!.label) return true;
  const close = steps[before]!.partner;
  const ending = steps[close - 1]!.text.slice(-1);
  if (/[。！？!?]/.test(ending)) return true;
  if (close + 1 !== after || !/[\p{Ll}.:]/u.test(ending)) return false;
  return steps[after]!.label || /^\p{Lu}/u.test(steps[after + 1]!.text);
}
