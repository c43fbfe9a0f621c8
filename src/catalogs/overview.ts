import type { CollectionRef } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { unlessGone } from '../collections/filler/batch-jobs.js';
import type { Filler } from '../collections/filler/filler.js';
import { catalogKind, catalogRef, type Settings } from './catalog.js';
import { shapeOf } from './changes.js';
import type { RemoteSettings } from './remote-settings.js';
import type { CatalogStatus, CatalogSummary } from './schemas.js';

/** How far each catalog is translated, and what is in the way. */
export class Overview {
  constructor(
    private readonly store: CollectionStore,
    private readonly filler: Filler,
    private readonly remote: RemoteSettings,
  ) {}

  async list(tenant: string): Promise<CatalogSummary[]> {
    const names = await this.store.names(tenant, catalogKind.name);
    const summaries = await Promise.all(names.map((name) => this.summary(catalogRef(tenant, name)).catch(unlessGone)));
    return summaries.filter((summary) => summary !== undefined);
  }

  async status(ref: CollectionRef): Promise<CatalogStatus> {
    const [summary, failed, remoteSettings] = await Promise.all([
      this.summary(ref),
      this.filler.failures(ref),
      this.remote.status(ref),
    ]);
    const failures = failed.map(({ unit, locale, code, message, attempts, failedAt, retryAt }) => {
      return { id: unit, locale, code, message, attempts, failedAt, retryAt };
    });
    return { ...summary, failures, remoteSettings };
  }

  async retry(ref: CollectionRef): Promise<void> {
    await this.store.open(ref);
    await this.filler.retry(ref);
  }

  private async summary(ref: CollectionRef): Promise<CatalogSummary> {
    // In this order, "not translating" is never paired with the coverage from before the last batch.
    const { upToDate, locales } = await this.filler.status(ref);
    const head = await this.store.open<Settings>(ref);
    const { settings, version } = head;
    const coverage = settings.targetLocales.map(
      (locale) => [locale, { ...head.coverage(locale), pending: 0, failed: 0, ...locales[locale] }] as const,
    );
    return {
      name: ref.name,
      ...shapeOf(settings),
      provider: settings.provider ?? null,
      version,
      phrases: head.head.sources,
      translating: !upToDate || coverage.some(([, { pending }]) => pending > 0),
      coverage: Object.fromEntries(coverage),
    };
  }
}
