import type { Corrections } from '../../corrections/corrections.js';
import { outcomesOf } from '../model/applied-corrections.js';
import { itemsFor, readItems, segmentsOf } from '../model/read-items.js';
import type { JobRef } from '../model/spec.js';
import type { JobSources } from '../state/job-sources.js';
import type { JobStore } from '../state/job-store.js';
import { readOutcomes, type JobTexts } from '../state/job-texts.js';

/** Gives a job that is about to be retried the corrections that were made since it was planned. */
export class Replanner {
  constructor(
    private readonly store: JobStore,
    private readonly texts: JobTexts,
    private readonly sources: JobSources,
    private readonly corrections: Corrections,
  ) {}

  /** The job's waiting parts may hold corrected text, so they are dropped. Assembly makes parts of what is still missing. */
  async replan(job: JobRef): Promise<void> {
    const record = await this.store.find(job);
    if (record?.status !== 'failed' && record?.status !== 'cancelled') return;
    const { spec } = record;
    const items = await readItems(await this.sources.read(job, record), spec);
    const corrections = this.corrections.forJob(job.tenant);
    for (const to of spec.to) {
      const found = await corrections.find(segmentsOf(itemsFor(items, to)), spec, to);
      if (found.size === 0) continue;
      const stored = await readOutcomes(this.texts.outcomeChunks(job, record, to));
      // What an earlier retry brought in differs by being `revised`. It counts again, as a part in flight was not dropped.
      const outcomes = [...outcomesOf(found)]
        .filter((outcome) => JSON.stringify(outcome) !== JSON.stringify(stored.get(outcome.key)))
        .map((outcome) => ({ ...outcome, revised: true }));
      if (outcomes.length > 0)
        await this.store.commit(job, { providerIndex: 0, to, parts: [], outcomes, usage: {}, dropsWaitingParts: true });
    }
  }
}
