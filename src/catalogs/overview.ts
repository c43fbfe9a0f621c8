import type { CollectionRef } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { unlessGone } from '../collections/filler/batch-jobs.js';
import type { Filler } from '../collections/filler/filler.js';
import type { CatalogCorrections } from './catalog-corrections.js';
import { catalogKind, catalogRef, type Settings } from './catalog.js';
import { shapeOf } from './changes.js';
import type { RemoteSettings } from './remote-settings.js';
import type { CatalogStatus, CatalogSummary } from './schemas.js';

/** How far each catalog is translated, and what is in the way. */
export class Overview {
  constructor(
    private readonly store: CollectionStore,
    private readonly filler: Filler,
    private readonly corrections: Pick<CatalogCorrections, 'isBehind'>,
    private readonly remote: RemoteSettings,
    private readonly lacksPair: (job: { provider?: string; from: string; to: string }) => Promise<boolean>,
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

  retry(ref: CollectionRef): Promise<void> {
    return this.filler.retry(ref);
  }

  private async summary(ref: CollectionRef): Promise<CatalogSummary> {
    // In this order, "not translating" is never paired with the coverage from before the last batch.
    const correcting = await this.corrections.isBehind(ref.tenant);
    const { upToDate, locales } = await this.filler.status(ref);
    const head = await this.store.open<Settings>(ref);
    const { settings, version } = head;
    const refused = await this.filler.unsupported(head);
    const coverage = await Promise.all(
      settings.targetLocales.map(async (to) => {
        const { from, provider } = catalogKind.route(settings);
        // The provider's list of languages tells at once, but not every provider has one.
        const isLacking = refused.includes(to) || (await this.lacksPair({ provider, from, to }));
        const unsupported = isLacking ? unsupportedMessage(settings, to) : undefined;
        return [to, { ...head.coverage(to), pending: 0, failed: 0, ...locales[to], unsupported }] as const;
      }),
    );
    return {
      name: ref.name,
      ...shapeOf(settings),
      provider: settings.provider ?? null,
      glossaries: settings.glossaries,
      version,
      phrases: head.head.sources,
      translating: correcting || !upToDate || coverage.some(([, { pending }]) => pending > 0),
      correcting,
      coverage: Object.fromEntries(coverage),
    };
  }
}

function unsupportedMessage({ provider, sourceLocale }: Settings, to: string): string {
  const who = provider === undefined ? 'The provider' : `The provider "${provider}"`;
  return `${who} does not translate from "${sourceLocale}" to "${to}". Write or import these translations, or give the catalog another provider.`;
}
