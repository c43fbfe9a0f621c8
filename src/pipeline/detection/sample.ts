import { crc32 } from 'node:zlib';
import type { MarkedText } from '../../core/marks.js';

/** Texts whose language is detected together. */
export interface Sample {
  /** Ascending, into the texts that it was chosen from. */
  indexes: number[];
  /** How many of the item's characters it speaks for. */
  weight: number;
}

/** Anything shorter is a label, such as "Gift", which may read the same in several languages. */
const MIN_PROSE_LENGTH = 16;
/** Engines need about this much to be sure of a language. */
const TELLING_LENGTH = 200;
/** Menus make up much of a page and say little about it, so prose decides unless it is less than this share. */
const MIN_PROSE_SHARE = 1 / 3;
const MIN_SAMPLES = 3;
const MAX_SAMPLES = 15;
const SAMPLED_SHARE = 0.05;

interface Candidate {
  index: number;
  length: number;
  priority: number;
}

/**
 * Chooses the texts by which an item's language is judged. Each character is as likely to be chosen as any other, so
 * one long quotation cannot speak for a document. The choice depends on each text alone, not on its place: an edited
 * document gives nearly the same samples, whose languages the memory knows.
 */
export function chooseSamples(texts: readonly MarkedText[]): Sample[] {
  const total = lengthOf(texts);
  if (texts.length === 1 || total <= TELLING_LENGTH) return [{ indexes: [...texts.keys()], weight: total }];
  const proseLength = lengthOf(texts.filter(isProse));
  return proseLength >= MIN_PROSE_SHARE * total ? sampleProse(texts, proseLength) : [sampleLabels(texts, total)];
}

/** This is priority sampling (Duffield, Lund and Thorup, 2007), whose weights add up to about the whole. */
function sampleProse(texts: readonly MarkedText[], proseLength: number): Sample[] {
  const candidates = highestPriorities(texts, isProse, MAX_SAMPLES + 1);
  const wanted = Math.max(TELLING_LENGTH, SAMPLED_SHARE * proseLength);
  const count = Math.min(MAX_SAMPLES, Math.max(MIN_SAMPLES, countToReach(wanted, candidates)));
  const threshold = candidates[count]?.priority ?? 0;
  return candidates
    .slice(0, count)
    .sort((one, other) => one.index - other.index)
    .map(({ index, length }) => ({ indexes: [index], weight: Math.round(Math.max(length, threshold)) }));
}

function sampleLabels(texts: readonly MarkedText[], weight: number): Sample {
  const candidates = highestPriorities(texts, (text) => !isProse(text), MAX_SAMPLES);
  return { indexes: candidates.map(({ index }) => index).sort((one, other) => one - other), weight };
}

function highestPriorities(
  texts: readonly MarkedText[],
  isEligible: (text: MarkedText) => boolean,
  count: number,
): Candidate[] {
  const best: Candidate[] = [];
  for (const [index, text] of texts.entries()) {
    if (!isEligible(text)) continue;
    const priority = text.length / fractionOf(text);
    const isTooLow = best.length === count && priority <= best.at(-1)!.priority;
    const isRepeat = !isTooLow && best.some((candidate) => texts[candidate.index] === text);
    if (isTooLow || isRepeat) continue;
    best.push({ index, length: text.length, priority });
    best.sort((one, other) => other.priority - one.priority).splice(count);
  }
  return best;
}

/** Above 0 and up to 1, evenly spread, and always the same for one text. */
function fractionOf(text: string): number {
  return (crc32(text) + 1) / 2 ** 32;
}

function countToReach(length: number, candidates: readonly Candidate[]): number {
  let count = 0;
  for (let sum = 0; sum < length && count < candidates.length; count++) sum += candidates[count]!.length;
  return count;
}

function isProse(text: MarkedText): boolean {
  return text.length >= MIN_PROSE_LENGTH;
}

function lengthOf(texts: readonly MarkedText[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}
