import { groupBy } from '../../core/group-by.js';
import { proseOf, type MarkedText } from '../../core/marks.js';
import { textKey } from '../part.js';
import { isMask } from './loops.js';
import { profileOf } from './profile.js';

/** Different texts that got one answer, by their places in the list. */
export interface SameAnswer {
  indexes: number[];
  /** If not, they may be synonyms. */
  certain: boolean;
  /** They are so many sentences, or such long ones, that no number of other texts would explain it. */
  ofSentences: boolean;
}

/** Below this size a text is a label, and "Delete", "Remove" and "Erase" may all have one translation. */
const SENTENCE_SIZE = 25;
const PARAGRAPH_SIZE = 100;
const MOST_SYNONYMS = 4;
const ENOUGH_TEXTS = 8;
/** The share of their runs of five letters that makes two texts related. */
const IN_COMMON = 0.2;
const MOST_COMPARED = 64;

/** Texts for which `sharedBefore` holds have had one answer with others already, and are not taken for synonyms. */
export function findSameAnswers(
  sources: readonly MarkedText[],
  answers: readonly MarkedText[],
  sharedBefore: (index: number) => boolean = () => false,
): SameAnswer[] {
  return groupsOfEqual(answers).flatMap((indexes) => {
    if (isMask(proseOf(answers[indexes[0]!]!))) return [];
    const wordings = indexes.slice(0, MOST_COMPARED).map((index) => wordingOf(sources[index]!));
    const distinct = [...new Map(wordings.map((wording) => [wording.letters, wording])).values()];
    const unrelated = unrelatedOf(distinct);
    const atLeast = (least: number): number => unrelated.filter(({ size }) => size >= least).length;
    const numbers = new Set(distinct.map(({ letters }) => letters.replace(/[^1-9]/g, ''))).size;

    const ofSentences = atLeast(SENTENCE_SIZE) >= ENOUGH_TEXTS || atLeast(PARAGRAPH_SIZE) >= 2;
    const certain = ofSentences || distinct.length >= ENOUGH_TEXTS || atLeast(SENTENCE_SIZE) >= 3 || numbers > 3;
    const isMost = distinct.length >= 3 && indexes.length > answers.length / 2;
    const isUnexplained = unrelated.length >= 2 && (indexes.length === answers.length || indexes.every(sharedBefore));
    const doubtful = isMost || isUnexplained || unrelated.length > MOST_SYNONYMS || atLeast(SENTENCE_SIZE) >= 2;
    return certain || doubtful ? [{ indexes, certain, ofSentences }] : [];
  });
}

/** Equal texts are few, so a hash of some of their characters sorts out the rest without reading them whole. */
function groupsOfEqual(texts: readonly string[]): number[][] {
  const firsts = new Map<number, number>();
  const candidates = new Set<number>();
  for (let index = 0; index < texts.length; index++) {
    const text = texts[index]!;
    let hash = text.length;
    for (let at = text.length - 2, step = (at >> 3) + 1; at >= 0; at -= step)
      hash = (hash * 31 + text.charCodeAt(at)) & 0xffffff;
    const first = firsts.get(hash);
    if (first === undefined) firsts.set(hash, index);
    else candidates.add(first).add(index);
  }
  const groups = groupBy(candidates, (index) => textKey(texts[index]!));
  return [...groups.values()].filter((group) => group.length > 1);
}

interface Wording {
  size: number;
  /** With digits, in lower case. */
  letters: string;
}

function wordingOf(text: MarkedText): Wording {
  const letters = proseOf(text.slice(0, 1000))
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  return { size: profileOf(text).size, letters };
}

/** Leaves out each text that has much in common with an earlier one: "He replied" and "She replied" may well be one in Finnish. */
function unrelatedOf(wordings: readonly Wording[]): Wording[] {
  const kept = new Map<Wording, Set<string>>();
  for (const wording of wordings) {
    const { letters } = wording;
    const own = new Set(Array.from({ length: Math.max(1, letters.length - 4) }, (_, at) => letters.slice(at, at + 5)));
    const isRelated = (other: Set<string>): boolean =>
      [...own].filter((run) => other.has(run)).length >= IN_COMMON * Math.min(own.size, other.size);
    if (![...kept.values()].some(isRelated)) kept.set(wording, own);
    if (kept.size >= ENOUGH_TEXTS) break;
  }
  return [...kept.keys()];
}
