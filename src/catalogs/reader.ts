import { isStale, SOURCE, type CollectionRef } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { StorageError } from '../core/errors.js';
import { parseLanguage } from '../core/languages.js';
import { fallbackChain } from '../messages/fallback.js';
import { decode, noSuchPhrase, placeOf, type Settings } from './catalog.js';
import { changesOf, idsChangedSince, localesFor } from './changes.js';
import { readRecords, viewMessage, viewPhrase } from './phrase-record.js';
import type { Replicas } from './replicas.js';
import type { Changes, PhraseHistory, PhraseView } from './schemas.js';

/** The reads that reach into a catalog's past, which only the store has. */
export class CatalogReader {
  constructor(
    private readonly store: CollectionStore,
    readonly replicas: Replicas,
  ) {}

  async phraseAt(ref: CollectionRef, id: string, locale: string | undefined, version: number): Promise<PhraseView> {
    const snapshot = await this.store.open<Settings>(ref, version);
    const { settings } = snapshot;
    const chain = fallbackChain(parseLanguage(locale ?? settings.sourceLocale, 'locale'), settings);
    const [record] = await readRecords(snapshot, [id], chain);
    if (!record) throw noSuchPhrase(id);
    return viewPhrase(record, chain, settings);
  }

  async history(
    ref: CollectionRef,
    id: string,
    page: { locale?: string; before?: number; limit?: number },
  ): Promise<PhraseHistory> {
    const head = await this.store.open<Settings>(ref);
    const { settings } = head;
    const locale = parseLanguage(page.locale ?? settings.sourceLocale, 'locale');
    const ofSource = { ...placeOf(id), locale: SOURCE };
    const [source] = await head.history(ofSource, { limit: 1 });
    if (!source) throw noSuchPhrase(id);
    const isSource = locale === settings.sourceLocale;
    const found = await head.history(isSource ? ofSource : { ...ofSource, locale }, page);
    const revisions = found.map(async ({ version, cell }) => {
      const createdAt = (await head.versions({ before: version + 1, limit: 1 }))[0]?.createdAt;
      if (!cell) return { version, createdAt, deleted: true };
      const { context, ...message } = decode(cell.value);
      return {
        version,
        createdAt,
        deleted: false,
        ...viewMessage(id, message, locale, settings),
        context,
        origin: cell.origin,
        stale: isSource || !source.cell ? undefined : isStale(cell, source.cell),
      };
    });
    return { revisions: await Promise.all(revisions) };
  }

  /** The delta, or the whole catalog as JSON. */
  async changes(
    ref: CollectionRef,
    since: string | undefined,
    readers: string[] | undefined,
  ): Promise<Changes | Buffer> {
    try {
      const delta = since === undefined ? undefined : await this.delta(ref, since, readers);
      if (delta) return delta;
      await this.replicas.refresh(ref);
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
      const { snapshot } = await this.replicas.get(ref);
      if (since === snapshot.cursor) return changesOf(snapshot, [], [], []);
      // Another process may have given the reader a newer version than this one holds.
      if (parseInt(since ?? '0') >= snapshot.version) throw error;
    }
    const replica = await this.replicas.get(ref);
    return replica.everything(localesFor(replica.settings, readers));
  }

  private async delta(ref: CollectionRef, since: string, readers: string[] | undefined): Promise<Changes | undefined> {
    const head = await this.store.open<Settings>(ref);
    const locales = localesFor(head.settings, readers);
    const ids = await idsChangedSince(this.store, head, since, locales);
    if (!ids) return undefined;
    const records = await readRecords(head, ids, locales);
    const written = records.filter((record) => record !== undefined);
    return changesOf(
      head,
      locales,
      written,
      ids.filter((_, index) => !records[index]),
    );
  }
}
