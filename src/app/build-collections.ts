import type { Redis } from 'ioredis';
import { CatalogCorrections } from '../catalogs/catalog-corrections.js';
import { CatalogGlossaries } from '../catalogs/catalog-glossaries.js';
import { catalogKind } from '../catalogs/catalog.js';
import { Catalogs } from '../catalogs/catalogs.js';
import { Overview } from '../catalogs/overview.js';
import type { CatalogParts } from '../catalogs/parts.js';
import { CatalogReader } from '../catalogs/reader.js';
import { Refills } from '../catalogs/refills.js';
import { checkRemoteFiles, RemoteSettings } from '../catalogs/remote-settings.js';
import { Replicas } from '../catalogs/replicas.js';
import { onAnnouncement } from '../collections/announcements.js';
import { CollectionStore } from '../collections/collection-store.js';
import type { TakesContext } from '../collections/filler/batch.js';
import { Filler } from '../collections/filler/filler.js';
import { Pruner } from '../collections/pruner.js';
import { tenantsOf, type Config } from '../config/config.js';
import { datasetKind, Datasets } from '../datasets/datasets.js';
import { Glossaries } from '../glossaries/glossaries.js';
import { GlossaryStore } from '../glossaries/glossary-store.js';
import { firstProviderOf, lacksPair } from '../jobs/intake/choose-providers.js';
import type { OpenJobs, ProcessServices } from '../jobs/open-jobs.js';
import type { Subscriber } from '../redis/subscriber.js';

/** Catalogs and datasets, what fills and prunes them, and the glossaries and corrections that they follow. */
export interface Collections {
  filler: Filler;
  refills: Refills;
  pruner: Pruner;
  catalogs: CatalogParts;
  replicas: Replicas;
  datasets: Datasets;
  catalogCorrections: CatalogCorrections;
  glossaries: Glossaries;
}

export async function buildCollections(
  config: Config,
  redis: Redis,
  subscriber: Subscriber,
  { jobs, memoryBudget }: OpenJobs,
  { providers, threads, logger }: ProcessServices,
): Promise<Collections> {
  const store = new CollectionStore(redis, memoryBudget);
  const takesContext: TakesContext = async (request) => {
    const provider = await firstProviderOf(request, providers);
    if (provider?.takesBrief) return 'text';
    return provider?.options.includes('context') ? 'request' : false;
  };
  const filler = new Filler(redis, store, jobs, [catalogKind, datasetKind], takesContext, config.jobs.retryDelayMs);
  const datasets = new Datasets(store, filler);
  const glossaryStore = new GlossaryStore(redis, memoryBudget);
  const catalogCorrections = new CatalogCorrections(redis, store, filler);
  const refills = new Refills(redis, filler);
  const catalogGlossaries = new CatalogGlossaries(store, refills, glossaryStore);

  checkRemoteFiles(config.catalogs.settingsFrom, tenantsOf(config));
  const replicas = new Replicas(store);
  await onAnnouncement(subscriber, (announcement) => replicas.hear(announcement));
  const catalogWriter = new Catalogs(store, filler, replicas, catalogGlossaries, providers);
  const remote = new RemoteSettings(config.catalogs.settingsFrom, catalogWriter, redis, logger);
  const catalogs = {
    catalogs: catalogWriter,
    files: async () =>
      (await import('../catalogs/files/catalog-files.js')).openFiles(catalogWriter, replicas, redis, threads),
    reader: new CatalogReader(store, replicas),
    overview: new Overview(store, filler, catalogCorrections, remote, (job) => lacksPair(job, providers)),
    remote,
  };
  return {
    filler,
    refills,
    pruner: new Pruner(redis, store, config.history, {
      async [catalogKind.name](oldest, addresses) {
        const { FileMemory } = await import('../catalogs/files/file-memory.js');
        await new FileMemory(redis).keepMachineTexts(oldest, addresses);
      },
    }),
    catalogs,
    replicas,
    datasets,
    catalogCorrections,
    glossaries: new Glossaries(glossaryStore, catalogGlossaries),
  };
}
