import type { MarkedText } from '../../core/marks.js';
import type { JobGlossaries } from '../../glossaries/job-glossaries.js';
import { itemsFor, readItems, type ReadItems } from '../model/read-items.js';
import type { JobRequest } from '../model/request.js';
import { estimateWork, isLight, TooHeavy } from '../model/work-estimate.js';
import { checkAppliedGlossaries } from './glossary-limits.js';
import type { SpecifiedJob } from './specify-job.js';

/** Copies into a job the terms of its stored glossaries that its text may hold. Later edits to them do not reach it. */
export async function withStoredTerms(
  { spec, source, items }: SpecifiedJob,
  request: JobRequest,
  glossaries: JobGlossaries,
  { tenant, inPlace }: { tenant: string; inPlace?: boolean },
): Promise<SpecifiedJob> {
  const stored = await glossaries.open({ tenant, names: request.glossaries!, from: spec.from, to: spec.to });
  const { glossary, keep } = stored.termsFor(segmentsOf(items, spec.to), spec.to, source.glossary);
  checkAppliedGlossaries(glossary);
  const keepTerms = keep.length > 0 ? [...(request.keepTerms ?? []), ...keep] : request.keepTerms;
  const work = Math.max(spec.work, estimateWork({ ...request, glossary, keepTerms }));
  if (inPlace && !isLight(work)) throw new TooHeavy(work);

  const withTerms = { ...source, glossary, reading: { ...source.reading, keepTerms } };
  return {
    spec: { ...spec, work, glossaries: { names: request.glossaries!, from: stored.from } },
    source: withTerms,
    // Terms to keep become marks as a document is read.
    items: keep.length > 0 ? await readItems(withTerms, spec) : items,
  };
}

/** Those of every target, where they differ. */
function* segmentsOf(items: ReadItems, targets: string[]): Generator<MarkedText> {
  let last: ReadItems | undefined;
  for (const to of targets) {
    const own = itemsFor(items, to);
    if (own !== last) for (const { segments } of own.documents.values()) yield* segments;
    last = own;
  }
}
