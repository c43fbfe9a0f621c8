import type { Redis } from 'ioredis';
import { isMachineTextUpTo, needsFilling, type Entry } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { unlessGone } from '../collections/filler/batch-jobs.js';
import type { Filler } from '../collections/filler/filler.js';
import type { Snapshot } from '../collections/snapshot.js';
import { groupBy } from '../core/group-by.js';
import { timings } from '../core/timings.js';
import { ChangedTexts, noteIdsKey, NOTES_KEY, type Note } from '../corrections/changed-texts.js';
import { claimDue } from '../redis/due-set.js';
import { catalogKind, catalogRef, wordingsOf, type Settings } from './catalog.js';

const NOTES_PER_SWEEP = 100;

/** Keeps catalogs' machine translations in line with the tenant's corrections: a phrase that one touches is made again. */
export class CatalogCorrections {
  constructor(
    private readonly redis: Redis,
    private readonly store: CollectionStore,
    private readonly filler: Pick<Filler, 'refill'>,
  ) {}

  /** Whether the tenant's catalogs have yet to be searched for some change. */
  async isBehind(tenant: string): Promise<boolean> {
    return (await this.redis.exists(noteIdsKey(tenant))) === 1;
  }

  /** Follows the changes that were noted, in one search for each tenant. If this process dies, the notes come due again. */
  async sweep(): Promise<void> {
    const due = await claimDue(this.redis, NOTES_KEY, NOTES_PER_SWEEP, timings.jobReviewMs);
    const notes = due.map((member) => ({ member, ...(JSON.parse(member) as Note) }));
    for (const [tenant, own] of groupBy(notes, (note) => note.tenant)) {
      const changed = new ChangedTexts(own);
      for (const name of await this.store.names(tenant, catalogKind.name))
        await this.search(tenant, name, changed).catch(unlessGone);
      // The ids first: without its note, an id would stay for ever.
      await this.redis.srem(noteIdsKey(tenant), ...own.map(({ id }) => id));
      await this.redis.zrem(NOTES_KEY, ...own.map(({ member }) => member));
    }
  }

  private async search(tenant: string, name: string, changed: ChangedTexts): Promise<void> {
    const snapshot = await this.store.open<Settings>(catalogRef(tenant, name));
    const { sourceLocale, targetLocales } = snapshot.settings;
    for (const locale of targetLocales) {
      const matches = changed.matcher(sourceLocale, locale);
      if (!matches) continue;
      const isTouched = ({ source }: Entry): boolean => wordingsOf(source.value).some(matches);
      // A refill restarts the locale's batches that are under way, so it is asked for only if it has work.
      if (await isLeftToMachine(snapshot, locale, isTouched)) await this.filler.refill(snapshot.ref, locale, isTouched);
    }
  }
}

/** Whether any chosen phrase has machine text, or may be about to get it from a job that began before the change. */
async function isLeftToMachine(
  snapshot: Snapshot,
  locale: string,
  isChosen: (entry: Entry) => boolean,
): Promise<boolean> {
  const isMachines = (entry: Entry): boolean =>
    needsFilling(entry, locale) || isMachineTextUpTo(entry, locale, snapshot.version);
  for await (const sources of snapshot.scanEntries([])) {
    const chosen = sources.filter(isChosen);
    if (chosen.length === 0) continue;
    const entries = await snapshot.entries(chosen, [locale]);
    if (entries.some((entry) => entry && isMachines(entry))) return true;
  }
  return false;
}
