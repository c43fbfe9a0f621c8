import { nextSibling, type PairKind, type Step } from './run.js';

// A pair of tags with no letters in it. In each function it opens at `index`, and its content is the rest of `steps`.

const ENDS_WORD = /[ \t\r\n.,;:!?)]/;

/** A number or a placeholder in tags is still a word of the sentence; an icon or a footnote mark is not. */
export function judgeLetterless(steps: readonly Step[], index: number, kind: PairKind): void {
  const open = steps[index]!;
  let word = kind === 'reference';
  for (let at = index + 1; at < steps.length; at = nextSibling(steps, at)) {
    const step = steps[at]!;
    word ||= step.word || /\p{N}/u.test(step.text);
    open.ordered ||= step.ordered;
  }
  open.word = word && kind !== 'footnote' && !steps[index + 1]?.text.startsWith('[');
}

/** Whether a space at its edge may be all that parts two words, so that the engine has to see it. */
export function partsWords(steps: readonly Step[], index: number, following = ' '): boolean {
  const spacedBefore = index === 0 || steps[index - 1]!.kind === 'space';
  return (
    (steps[index + 1]?.kind === 'space' && !spacedBefore) ||
    (steps.at(-1)!.kind === 'space' && !ENDS_WORD.test(following))
  );
}

/** If it has a space at each edge, the elements between them become one mark, however deep they nest. */
export function mergeBetweenSpaces(steps: Step[], index: number): void {
  const [first, last] = [index + 2, steps.length - 2];
  if (first >= last || steps[first - 1]!.kind !== 'space' || steps[last + 1]!.kind !== 'space') return;
  const { word, ordered } = steps[index]!;
  const { start } = steps[first]!;
  const merged: Step = {
    ...steps[last]!,
    kind: 'opaque',
    start,
    word,
    ordered,
    text: '',
    wraps: undefined,
    partner: -1,
  };
  steps.splice(first, last - first + 1, merged);
}
