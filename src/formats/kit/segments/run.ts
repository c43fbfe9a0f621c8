import type { Standing } from '../standing.js';
import type { Syntax } from '../syntax.js';

/** One step of a run: the text and inline markup between two boundaries. Steps follow each other without a gap. */
export interface Step extends Standing {
  /** An `open` whose partner never came is opaque and ordered in effect. */
  kind: 'text' | 'space' | 'open' | 'close' | 'opaque';
  start: number;
  end: number;
  /** The characters of `text` and `space`. */
  text: string;
  /** The source wraps a line here: for each, the index in `text` and the source's start and end. */
  wraps: number[] | undefined;
  /** The syntax in force after this step. */
  syntax: Syntax;
  /** The index of the other tag of a pair, else -1. */
  partner: number;
  /** This text, or the pair that this tag opens, has something to translate. */
  letters: boolean;
  /** This pair, like a link or a button, may be a label of its own. */
  label: boolean;
  /** This tag's partner is in another run. */
  spans: boolean;
}

export type PairKind = 'inline' | 'label' | 'footnote' | 'reference';

/** The steps from `from` up to, but not including, `to`. */
export type Range = [from: number, to: number];

export function opensPair(step: Step): boolean {
  return step.kind === 'open' && step.partner >= 0;
}

/** The index after a step, or after the whole pair that it opens. */
export function nextSibling(steps: readonly Step[], index: number): number {
  return (opensPair(steps[index]!) ? steps[index]!.partner : index) + 1;
}
