import { isMachineTextUpTo, type Entry } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { unlessGone } from '../collections/filler/batch-jobs.js';
import type { Filler } from '../collections/filler/filler.js';
import type { Snapshot } from '../collections/snapshot.js';
import type { ChangedTexts, CorrectionUsers } from '../corrections/changed-texts.js';
import { catalogKind, catalogRef, wordingsOf, type Settings } from './catalog.js';

/** Keeps catalogs' machine translations in line with the tenant's corrections: a phrase that one touches is made again. */
export class CatalogCorrections implements CorrectionUsers {
  constructor(
    private readonly store: CollectionStore,
    private readonly filler: Filler,
  ) {}

  async correctionsChanged(tenant: string, changed: ChangedTexts): Promise<void> {
    for (const name of await this.store.names(tenant, catalogKind.name))
      await this.follow(tenant, name, changed).catch(unlessGone);
  }

  private async follow(tenant: string, name: string, changed: ChangedTexts): Promise<void> {
    const snapshot = await this.store.open<Settings>(catalogRef(tenant, name));
    const { sourceLocale, targetLocales } = snapshot.settings;
    for (const locale of targetLocales) {
      const matches = changed.matcher(sourceLocale, locale);
      if (!matches) continue;
      const isTouched = ({ source }: Entry): boolean => wordingsOf(source.value).some(matches);
      // A refill restarts the locale's batches that are under way, so it is asked for only if it has work.
      if (await hasMachineText(snapshot, locale, isTouched)) await this.filler.refill(snapshot.ref, locale, isTouched);
    }
  }
}

/** A reviewer waits for this after each save, so only the translations of the chosen phrases are read. */
async function hasMachineText(
  snapshot: Snapshot,
  locale: string,
  isChosen: (entry: Entry) => boolean,
): Promise<boolean> {
  for await (const sources of snapshot.scanEntries([])) {
    const chosen = sources.filter(isChosen);
    if (chosen.length === 0) continue;
    const entries = await snapshot.entries(chosen, [locale]);
    if (entries.some((entry) => entry && isMachineTextUpTo(entry, locale, snapshot.version))) return true;
  }
  return false;
}
