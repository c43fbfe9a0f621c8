import type { Profile } from './profile.js';

/** How far the logarithm of a translation's size strays from the usual, squared, and what a short text adds to that. */
const SPREAD = 0.02;
const SPREAD_OF_SHORT = 1.5;
/** Costs are negative log-likelihoods, roughly: 1 more is about a third as likely. */
const MOST_FOR_SIZE = 7;
const OTHER_NUMBERS = 5;
const OTHER_ENDING = 1.5;
const OTHER_STOPS = 0.7;
/** An answer that fits its own text this badly is compared with the others. */
const MISFIT = 1.5;
/** By how much another order must fit better. */
const SWAP_GAIN = 4;
const SHIFT_GAIN = 12;
/** A shift is taken to go on until its answers fit their own texts better by this much. */
const END_OF_SHIFT = 10;
const MOST_MISFITS = 32;

/**
 * Finds answers that fit another text of the reply much better than their own, by size, numbers and punctuation: two
 * that have changed places, or a run that is a place or two off. `growth` is as in `Pair`.
 */
export function findMisplaced(sources: readonly Profile[], answers: readonly Profile[], growth: number): Set<number> {
  const misplaced = new Set<number>();
  const own = sources.map((source, index) => mismatch(source, answers[index]!, growth));
  if (!own.some((cost) => cost >= MISFIT)) return misplaced;
  const ratio = totalSize(answers) / totalSize(sources);
  const cost = (source: number, answer: number): number => mismatch(sources[source]!, answers[answer]!, ratio);
  const misfits: number[] = [];
  for (const index of own.keys()) if ((own[index] = cost(index, index)) >= MISFIT) misfits.push(index);

  const trySwap = (one: number, other: number, gain: number): void => {
    if (other < 0 || other >= own.length || other === one) return;
    if (own[one]! + own[other]! - cost(one, other) - cost(other, one) >= gain) misplaced.add(one).add(other);
  };
  // Among many texts, some two will fit each other by chance.
  const farGain = SWAP_GAIN + Math.log(own.length);
  const worst = misfits.toSorted((one, other) => own[other]! - own[one]!).slice(0, MOST_MISFITS);
  for (const one of worst) for (const other of worst) trySwap(one, other, farGain);
  for (const one of misfits) for (const other of [one - 1, one + 1]) trySwap(one, other, SWAP_GAIN);

  if (misfits.length < 2) return misplaced;
  for (const offset of [-1, 1, -2, 2]) {
    const gains = own.map((each, index) => each - cost((index + offset + own.length) % own.length, index));
    for (const [first, last] of shiftedRuns(gains))
      for (let index = first; index <= last; index++) misplaced.add(index);
  }
  return misplaced;
}

/** The runs whose gains add up to enough, each widened for as long as nothing shows that the shift has ended. */
function shiftedRuns(gains: readonly number[]): [first: number, last: number][] {
  const widen = (from: number, step: number): number => {
    let loss = 0;
    let at = from;
    while (gains[at + step] !== undefined && (loss = Math.max(0, loss - gains[at + step]!)) < END_OF_SHIFT) at += step;
    return at;
  };
  const runs: [number, number][] = [];
  let sum = 0;
  for (let index = 0; index < gains.length; index++) {
    sum = Math.max(0, sum + gains[index]!);
    if (sum < SHIFT_GAIN) continue;
    const run: [number, number] = [widen(index, -1), widen(index, 1)];
    runs.push(run);
    [index, sum] = [run[1], 0];
  }
  return runs;
}

function mismatch(source: Profile, answer: Profile, ratio: number): number {
  const expected = source.size * ratio + 1;
  // Close to the logarithm of their ratio, and quicker.
  const stray = (2 * (answer.size + 1 - expected)) / (answer.size + 1 + expected);
  const spread = SPREAD + (2 * SPREAD_OF_SHORT) / (answer.size + 1 + expected);
  let cost = Math.min(MOST_FOR_SIZE, (stray * stray) / (2 * spread));
  if (source.digits !== answer.digits) cost += OTHER_NUMBERS;
  if (source.ending !== answer.ending) cost += OTHER_ENDING;
  if (source.stops !== answer.stops) cost += OTHER_STOPS;
  if (source.colons !== answer.colons) cost += OTHER_STOPS;
  if (source.brackets !== answer.brackets) cost += OTHER_ENDING;
  return cost;
}

function totalSize(profiles: readonly Profile[]): number {
  return profiles.reduce((sum, { size }) => sum + size, 1);
}
