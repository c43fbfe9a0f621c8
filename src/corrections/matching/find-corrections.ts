import { groupBy } from '../../core/group-by.js';
import { proseOf, type MarkedText } from '../../core/marks.js';
import type { Corrected } from '../../pipeline/corrected.js';
import { wholeTokens } from '../../pipeline/cutting/boundaries.js';
import { recipeOf } from '../../pipeline/cutting/cut.js';
import { peel } from '../../pipeline/cutting/peel.js';
import { join } from '../../pipeline/cutting/recipe.js';
import { Sentences } from '../../pipeline/cutting/sentences.js';
import type { StoredCorrection } from '../stored-correction.js';
import { servesPair, sourceKey, targetDistance } from '../languages.js';
import { fingerprint, possibleStarts } from './fingerprint.js';
import { fit, type Fit } from './fit.js';

/** One tenant's corrections. Each answer is in the place of its question. */
export interface CorrectionIndex {
  /** The words that `indexEntries` put under each fingerprint, with spaces between them. */
  lookUp(fingerprints: string[]): Promise<(string | null)[]>;
  read(ids: string[]): Promise<(StoredCorrection | undefined)[]>;
}

/** A stretch of a segment that a correction may cover. */
interface Stretch {
  segment: number;
  start: number;
  end: number;
  ids: string[];
}

interface Candidates extends Omit<Stretch, 'ids'> {
  corrections: StoredCorrection[];
}

const CONTEXT_LENGTH = 100;

/** By the index of each segment that corrections cover, wholly or in part, what each source language makes of it. */
export async function findCorrections(
  index: CorrectionIndex,
  segments: readonly MarkedText[],
  from: string | undefined,
  to: string,
  fitTo: Fit = fit,
): Promise<Map<number, Corrected[]>> {
  const stretches = await findStretches(index, segments, to);
  const stored = await index.read([...new Set(stretches.flatMap(({ ids }) => ids))]);
  const usable = stored.filter((each) => each !== undefined).filter((each) => servesPair(each, from, to));
  const byId = new Map(usable.map((each) => [each.id, each]));
  const found = new Map<number, Corrected[]>();
  for (const [segment, own] of groupBy(stretches, (stretch) => stretch.segment)) {
    const corrections = own.map(({ ids }) => ids.flatMap((id) => byId.get(id) ?? []));
    const languages = new Map(corrections.flat().map((each) => [sourceKey(each.from), each.from]));
    const corrected = [...languages].flatMap(([key, language]) => {
      const candidates = own.map((stretch, at) => ({
        ...stretch,
        corrections: corrections[at]!.filter((each) => sourceKey(each.from) === key),
      }));
      return cover(segments[segment]!, candidates, language, to, fitTo) ?? [];
    });
    if (corrected.length > 0) found.set(segment, corrected);
  }
  return found;
}

/** Asks for each segment and each sentence, and then for the runs of sentences that the index says may be there. */
async function findStretches(index: CorrectionIndex, segments: readonly MarkedText[], to: string): Promise<Stretch[]> {
  const found: Stretch[] = [];
  let asked: (Omit<Stretch, 'ids'> & { starts?: number[]; at?: number })[] = [];
  for (const [segment, text] of segments.entries()) {
    asked.push({ segment, start: 0, end: text.length });
    const starts = possibleStarts(text);
    if (starts.length <= 2) continue;
    for (let at = 0; at < starts.length - 1; at++)
      asked.push({ segment, start: starts[at]!, end: starts[at + 1]!, starts, at });
  }
  while (asked.length > 0) {
    const answers = await index.lookUp(
      asked.map(({ segment, start, end }) => fingerprint(segments[segment]!.slice(start, end), to)),
    );
    const runs: typeof asked = [];
    for (const [position, { segment, start, end, starts, at }] of asked.entries()) {
      const words = answers[position]?.split(' ');
      if (!words) continue;
      found.push({ segment, start, end, ids: words.filter((word) => !word.startsWith('+')) });
      for (const word of words) {
        const runEnd = word.startsWith('+') ? starts?.[at! + Number(word)] : undefined;
        if (runEnd !== undefined) runs.push({ segment, start, end: runEnd });
      }
    }
    asked = runs;
  }
  return found;
}

/** Takes corrections from the start of the segment on, and of two that begin together the longer. */
function cover(
  text: MarkedText,
  candidates: Candidates[],
  from: string,
  to: string,
  fitTo: Fit,
): Corrected | undefined {
  let sentences: Sentences | undefined;
  const isBoundary = (offset: number): boolean =>
    offset === 0 || offset === text.length || beginsSentence(text, offset, (sentences ??= new Sentences(from)));
  const stretches: MarkedText[] = [];
  const translations: (MarkedText | null)[] = [];
  const add = (stretch: MarkedText, translation: MarkedText | null): void => {
    stretches.push(stretch);
    if (peel(stretch).slice) translations.push(translation);
  };
  let position = 0;
  for (const { start, end, corrections } of candidates.sort(
    (one, other) => one.start - other.start || other.end - one.end,
  )) {
    if (start < position) continue;
    const isWhole = end - start === text.length;
    const source = isWhole ? text : peel(text.slice(start, end)).slice?.text;
    const best = source === undefined ? undefined : bestFit(corrections, source, to, fitTo);
    if (!best || !isBoundary(start) || !isBoundary(end)) continue;
    const { id, version } = best.correction;
    if (isWhole) return { from: best.correction.from, translation: best.translation, correction: { id, version } };
    add(text.slice(position, start), null);
    add(text.slice(start, end), best.translation);
    position = end;
  }
  if (position === 0) return undefined;
  add(text.slice(position), null);
  const recipe = recipeOf(stretches);
  return translations.includes(null)
    ? { from, recipe, translations }
    : { from, translation: join(recipe, translations as MarkedText[]) };
}

/** One for the closest variant comes first, then the one with the closest marks, then the latest. */
function bestFit(
  corrections: readonly StoredCorrection[],
  source: MarkedText,
  to: string,
  fitTo: Fit,
): { correction: StoredCorrection; translation: MarkedText } | undefined {
  const fitting = corrections.flatMap((correction) => {
    const fitted = fitTo(correction, source);
    return fitted ? [{ ...fitted, correction, targetDistance: targetDistance(correction.to, to)! }] : [];
  });
  return fitting.sort(
    (one, other) =>
      one.targetDistance - other.targetDistance ||
      one.distance - other.distance ||
      other.correction.at - one.correction.at,
  )[0];
}

function beginsSentence(text: MarkedText, offset: number, sentences: Sentences): boolean {
  const read = (start: number, end: number): string =>
    proseOf(text.slice(wholeTokens(text, start), wholeTokens(text, end)).replace(/(?<=^|\s)<[xo]\d+\/>/g, 'Word'));
  const before = read(Math.max(0, offset - CONTEXT_LENGTH), offset);
  const after = read(offset, Math.min(text.length, offset + CONTEXT_LENGTH)).trimStart();
  return sentences.lastStart(before + after, before.length) === before.length;
}
