import type { ConfiguredProvider } from '../../providers/configured-provider.js';
import { hasMarks } from '../core/marks.js';
import type { Document } from '../documents/document.js';
import { Glossary } from '../splitting/glossary.js';
import type { Piece } from '../splitting/pack.js';
import { recallItemLanguages } from './detection.js';
import { divide, type Division } from './divide.js';
import { limitGrowth } from './glossary-limits.js';
import type { JobMemory } from './job-memory.js';
import type { JobSource, JobSpec } from './job-spec.js';
import type { JobWarning } from './job.js';
import { providerWarnings } from './provider-options.js';
import { readItems, type ReadItems } from './read-items.js';
import { Warnings } from './warnings.js';

export interface JobPlan {
  warnings: JobWarning[];
  /** The languages that the memory knew for items of a job without `from`. */
  languages: Map<number, string>;
  /** One target at a time, so that only one is in memory. */
  divisions: AsyncIterable<Division & { to: string }>;
}

/** Decides what a job will send. A real job and a dry run both start here, so their figures agree. */
export async function planJob(
  source: JobSource,
  spec: JobSpec,
  provider: ConfiguredProvider,
  memory: JobMemory,
): Promise<JobPlan> {
  const items = await readItems(source, spec);
  const { documents } = items;
  const warnings = new Warnings();
  for (const [item, document] of documents) {
    for (const warning of document.warnings)
      warnings.add(warning.code, () => ({ ...warning, ...(spec.array && { item }) }));
  }
  const languages =
    spec.from === undefined ? await recallLanguages(documents, spec.to, memory) : new Map<number, string>();

  async function* divisions(): AsyncGenerator<Division & { to: string }> {
    const detecting = new Set<number>();
    const grow = limitGrowth(spec);
    for (const to of spec.to) {
      const pieces = piecesOf(items, source.glossary[to], grow);
      const markup = spec.format !== 'text' || pieces.some(({ text }) => hasMarks(text));
      const detectedElsewhere = detecting.size > 0 && pieces.every(({ item }) => detecting.has(item));
      if (spec.from === undefined) for (const { item } of pieces) detecting.add(item);
      const work = { pieces, from: spec.from, to, markup };
      yield { to, ...(await divide(work, { spec, provider, memory, languages, detectedElsewhere })) };
    }
  }
  return {
    warnings: [...(await providerWarnings(provider, spec)), ...warnings.list()],
    languages,
    divisions: divisions(),
  };
}

async function recallLanguages(
  documents: Map<number, Document>,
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

function piecesOf(
  { documents, copies }: ReadItems,
  terms: Record<string, string> | undefined,
  grow: (termsLength: number) => void,
): Piece[] {
  const glossary = new Glossary(terms ?? {});
  const pieces: Piece[] = [];
  for (const [item, { segments }] of documents) {
    for (const segment of segments) {
      const { text, onlyTerms, termsLength } = glossary.apply(segment);
      grow(termsLength * copies[item]!);
      if (!onlyTerms) pieces.push({ item, text });
    }
  }
  return pieces;
}
