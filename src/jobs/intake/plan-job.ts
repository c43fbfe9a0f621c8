import { groupBy } from '../../core/group-by.js';
import { hasMarks } from '../../core/marks.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { AnyDocument } from '../../formats/document.js';
import type { JobMemory } from '../../memory/job-memory.js';
import { PieceList } from '../../pipeline/briefs/piece-list.js';
import { recallItemLanguages } from '../../pipeline/detection/detection.js';
import { divide, type Division } from '../../pipeline/divide.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import type { JobWarning } from '../model/job.js';
import { PieceMaker } from '../model/piece-maker.js';
import { providerWarnings } from '../model/provider-warnings.js';
import { itemsFor, type ReadItems } from '../model/read-items.js';
import { providersFor } from '../model/spec.js';
import { Warnings } from '../model/warnings.js';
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

type TargetDivision = Division & { to: string; provider: ConfiguredProvider };

/** Gives the provider of that name, with the memory as the job sees it through that one. */
export type OpenProvider = (name: string) => { provider: ConfiguredProvider; memory: JobMemory };

/** Decides what a job will send. A real job and a dry run both start here, so their figures agree. */
export async function planJob({ spec, source, items }: SpecifiedJob, open: OpenProvider): Promise<JobPlan> {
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
      const pieces = piecesOf(itemsFor(items, to), new PieceMaker(source, spec, to), grow);
      const markup = spec.format !== 'text' || pieces.some(({ text }) => hasMarks(text));
      const detectedElsewhere = detecting.size > 0 && pieces.every(({ item }) => detecting.has(item));
      if (spec.from === undefined) for (const { item } of pieces) detecting.add(item);
      const work = { pieces, from: spec.from, to, markup };
      const { provider, memory } = open(providersFor(spec, to)[0]!);
      yield { to, provider, ...(await divide(work, { spec, provider, memory, languages, detectedElsewhere })) };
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

function piecesOf({ documents, copies }: ReadItems, maker: PieceMaker, grow: (termsLength: number) => void): Piece[] {
  const list = new PieceList(maker.isBriefed);
  for (const [item, document] of documents) {
    for (const [index, segment] of document.segments.entries()) {
      const { piece, onlyTerms, termsLength, fill } = maker.make(item, document, index, segment);
      grow(termsLength * copies[item]!);
      if (onlyTerms) list.addSettled(item, segment, fill(piece.text));
      else list.add(piece);
    }
  }
  return list.pieces;
}
