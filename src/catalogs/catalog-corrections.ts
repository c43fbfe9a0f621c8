import { isMachineTextUpTo, type Entry } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { unlessGone } from '../collections/filler/batch-jobs.js';
import type { Filler } from '../collections/filler/filler.js';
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
      for await (const entries of snapshot.scanEntries([locale])) {
        if (!entries.some((entry) => isMachineTextUpTo(entry, locale, snapshot.version) && isTouched(entry))) continue;
        await this.filler.refill(snapshot.ref, locale, isTouched);
        break;
      }
    }
  }
}
