import { hasEnded, type Jobs } from '../../jobs/index.js';
import { isStale, type Entry, type Place } from '../cell.js';
import type { CollectionStore } from '../collection-store.js';
import type { Snapshot } from '../snapshot.js';
import { outcomeOf, writeTranslations } from './batch-jobs.js';
import { rebuild, type Answer, type Batch, type Batcher, type Failed, type Order, type Translated } from './batch.js';
import type { FillError } from './kind.js';

export interface FillNowOptions {
  locale: string;
  provider?: string;
  /** Translate from the cells of this locale, unless it is the language of the sources. */
  from?: string;
  /** For each job. */
  waitMs: number;
  signal: AbortSignal;
}

/** Translates cells for a caller who waits. Gives the cells that failed, and why. */
export async function fillNow(
  store: CollectionStore,
  jobs: Jobs,
  batcher: Batcher,
  snapshot: Snapshot,
  places: readonly Place[],
  { locale, provider, from, waitMs, signal }: FillNowOptions,
): Promise<(Place & FillError)[]> {
  const { ref } = snapshot;
  const usual = batcher.order(locale, provider);
  const via = from === usual.from ? undefined : from;
  const failed: Failed[] = [];
  const translated: Translated[] = [];

  async function run(batch: Batch): Promise<Answer[] | FillError> {
    if (batch.cells.every(({ items }) => items.length === 0)) return [];
    const job = await jobs.submit(batcher.submission(batch));
    const record = await jobs.wait(job, waitMs, signal);
    if (hasEnded(record.status)) return outcomeOf(jobs, ref.tenant, record);
    // Nobody is left to collect it. A reply already on its way still reaches the memory.
    await jobs.cancel(job).catch(() => undefined);
    return { code: 'deadline_exceeded', message: 'The provider did not answer in time. Try again.' };
  }

  /** Gives the cells whose translations were refused. */
  async function round(order: Order, entries: Entry[]): Promise<Failed[]> {
    const batches: Batch[] = [];
    for await (const batch of batcher.batches(order, entries, failed)) batches.push(batch);
    const refusals = batches.map(async (batch) => {
      const outcome = await run(batch);
      if (!Array.isArray(outcome)) {
        failed.push(...batch.cells.map(({ entry }) => ({ entry, error: outcome })));
        return [];
      }
      const rebuilt = rebuild(batch, outcome);
      translated.push(...rebuilt.translated);
      return rebuilt.refused;
    });
    return (await Promise.all(refusals)).flat();
  }

  const entries: Entry[] = [];
  for (const entry of await snapshot.entries(places, [locale, via ?? locale])) {
    if (!entry?.source.translatable || entry.translations.get(locale)?.origin === 'person') continue;
    const start = via === undefined ? entry.source : entry.translations.get(via);
    if (start && !isStale(start, entry.source)) entries.push(entry);
    else {
      const message = `There is no current text in "${via}" to translate from. Leave "from" out to use the source.`;
      failed.push({ entry, error: { code: 'invalid_request', message } });
    }
  }
  const order = { ...usual, from: via ?? usual.from, via };
  const refused = (await round(order, entries)).map(({ entry }) => entry);
  failed.push(...(await round({ ...order, refusals: 1 }, refused)));
  if (translated.length > 0) await writeTranslations(store, ref, locale, translated, { onlyIfNeeded: false });
  return failed.map(({ entry: { unit, field }, error }) => ({ unit, field, ...error }));
}
