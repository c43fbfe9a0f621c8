import { groupBy } from '../../core/group-by.js';
import { hasMarks, type MarkedText } from '../../core/marks.js';
import type { FoundCorrections, JobCorrections } from '../../corrections/job-corrections.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { AnyDocument } from '../../formats/document.js';
import type { JobMemory } from '../../memory/job-memory.js';
import { PieceList } from '../../pipeline/briefs/piece-list.js';
import type { Corrected } from '../../pipeline/corrected.js';
import { recallItemLanguages } from '../../pipeline/detection/detection.js';
import { divide, type Division } from '../../pipeline/divide.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import { ParagraphRecall } from '../../pipeline/partly-corrected.js';
import { AppliedCorrections, outcomesOf } from '../model/applied-corrections.js';
import type { JobWarning } from '../model/job.js';
import { PieceMaker, type MadePiece } from '../model/piece-maker.js';
import { providerWarnings } from '../model/provider-warnings.js';
import { itemsFor, segmentsOf, type ReadItems } from '../model/read-items.js';
import { providersFor } from '../model/spec.js';
import { Warnings } from '../model/warnings.js';
import { isLight } from '../model/work-estimate.js';
import { limitGrowth } from './glossary-limits.js';
import type { SpecifiedJob } from './specify-job.js';

export interface JobPlan {
  warnings: JobWarning[];
  items: ReadItems;
  /** The languages that the memory knew for items of a job without `from`. */
  languages: Map<number, string>;
  /** One target at a time, so that only one is in memory. */
  divisions: AsyncIterable<TargetDivision>;
}

export type TargetDivision = Division & { to: string; provider: ConfiguredProvider; correctionCharacters: number };

type Correct = (item: number, segment: MarkedText) => Corrected | undefined;

const NO_CORRECTIONS: FoundCorrections = new Map();

/** Gives the provider of that name, with the memory as the job sees it through that one. */
export type OpenProvider = (name: string) => { provider: ConfiguredProvider; memory: JobMemory };

/** Decides what a job will send. A real job and a dry run both start here, so their figures agree. */
export async function planJob(
  { spec, source, items }: SpecifiedJob,
  open: OpenProvider,
  corrections?: JobCorrections,
): Promise<JobPlan> {
  const { documents } = items;
  const warnings = new Warnings();
  for (const [item, document] of documents) {
    for (const warning of document.warnings)
      warnings.add(warning.code, () => ({ ...warning, ...(spec.array && { item }) }));
  }
  const languages =
    spec.from === undefined
      ? await recallLanguages(documents, spec.to, open(spec.providers[0]!).memory)
      : new Map<number, string>();

  async function* divisions(): AsyncGenerator<TargetDivision> {
    const detecting = new Set<number>();
    const grow = limitGrowth(spec);
    for (const to of spec.to) {
      const own = itemsFor(items, to);
      const { provider, memory } = open(providersFor(spec, to)[0]!);
      const divideWith = async (found: FoundCorrections): Promise<[TargetDivision, Piece[]]> => {
        const applied = AppliedCorrections.of(found);
        const recall = new ParagraphRecall(memory);
        const correct: Correct = (item, segment) => applied.for(segment, spec.from ?? languages.get(item));
        const pieces = piecesOf(own, new PieceMaker(source, spec, to), correct, recall, grow);
        const markup = spec.format !== 'text' || pieces.some(({ text }) => hasMarks(text));
        const detectedElsewhere = detecting.size > 0 && pieces.every(({ item }) => detecting.has(item));
        const work = { pieces, from: spec.from, to, markup };
        const defersDoubts = providersFor(spec, to).length > 1;
        const division = await divide(work, {
          spec,
          provider,
          memory: recall,
          languages,
          detectedElsewhere,
          defersDoubts,
        });
        for (const outcome of outcomesOf(found)) division.outcomes.push(outcome);
        return [{ to, provider, ...division, correctionCharacters: applied.characters }, pieces];
      };
      // Most tenants have no corrections, and their small jobs should not wait for Redis to say so.
      const [found, guess] = await Promise.all([
        corrections?.find(segmentsOf(own), spec, to) ?? NO_CORRECTIONS,
        isLight(spec.work) && !corrections?.areLikely ? divideWith(NO_CORRECTIONS) : undefined,
      ]);
      const [division, pieces] = guess && found.size === 0 ? guess : await divideWith(found);
      if (spec.from === undefined) for (const { item } of pieces) detecting.add(item);
      yield division;
    }
  }
  const targets = groupBy(spec.to, (to) => providersFor(spec, to)[0]!);
  const lacking = await Promise.all(
    [...targets].map(([name, own]) => providerWarnings(open(name).provider, spec, own)),
  );
  return { warnings: [...lacking.flat(), ...warnings.list()], items, languages, divisions: divisions() };
}

async function recallLanguages(
  documents: Map<number, AnyDocument>,
  targets: string[],
  memory: JobMemory,
): Promise<Map<number, string>> {
  const withText = [...documents].filter(([, { segments }]) => segments.length > 0);
  const recalled = await recallItemLanguages(
    withText.map(([, { segments }]) => segments),
    targets,
    memory,
  );
  return new Map(withText.flatMap(([item], index) => (recalled[index] === undefined ? [] : [[item, recalled[index]]])));
}

/** What is left to send once corrections, and then the glossary, have had their say. */
function piecesOf(
  { documents, copies }: ReadItems,
  maker: PieceMaker,
  correct: Correct,
  recall: ParagraphRecall,
  grow: (termsLength: number) => void,
): Piece[] {
  const list = new PieceList(maker.isBriefed);
  for (const [item, document] of documents) {
    const add = (index: number, text: MarkedText): MadePiece => {
      const made = maker.make(item, document, index, text);
      grow(made.termsLength * copies[item]!);
      if (made.onlyTerms) list.addSettled(item, text, made.fill(made.piece.text));
      else list.add(made.piece);
      return made;
    };
    for (const [index, segment] of document.segments.entries()) {
      const corrected = correct(item, segment);
      if (!corrected) add(index, segment);
      else if ('translation' in corrected) list.addSettled(item, segment, corrected.translation);
      else {
        const paragraph = maker.make(item, document, index, segment);
        for (const [slice, { text }] of corrected.recipe.slices.entries()) {
          const correction = corrected.translations[slice];
          if (correction) list.addSettled(item, text, correction);
          else recall.add({ sent: add(index, text), paragraph, corrected, slice });
        }
      }
    }
  }
  return list.pieces;
}
