import type { IncomingMessage } from 'node:http';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { agreeOnStorage } from './blobs/agree-on-storage.js';
import { openBlobs, storageInDataFolder } from './blobs/open-blobs.js';
import { CatalogCorrections } from './catalogs/catalog-corrections.js';
import { CatalogGlossaries } from './catalogs/catalog-glossaries.js';
import { catalogKind } from './catalogs/catalog.js';
import { Catalogs } from './catalogs/catalogs.js';
import { Overview } from './catalogs/overview.js';
import type { CatalogParts } from './catalogs/parts.js';
import { CatalogReader } from './catalogs/reader.js';
import { Refills } from './catalogs/refills.js';
import { checkRemoteFiles, RemoteSettings } from './catalogs/remote-settings.js';
import { CHECK_INTERVAL_MS, Replicas } from './catalogs/replicas.js';
import { onAnnouncement } from './collections/announcements.js';
import { CollectionStore } from './collections/collection-store.js';
import type { TakesContext } from './collections/filler/batch.js';
import { wakeAffordable } from './collections/filler/budget-waits.js';
import { Filler } from './collections/filler/filler.js';
import { Pruner } from './collections/pruner.js';
import type { LiveSettings } from './config/changes.js';
import type { ConfigSource } from './config/config-source.js';
import { tenantsOf, type Config } from './config/config.js';
import { canBeReread, Reloader } from './config/reloader.js';
import { messageOf, StartupError } from './core/errors.js';
import { setTimings, timings } from './core/timings.js';
import { datasetKind, Datasets } from './datasets/datasets.js';
import { checkProvider } from './engines/check-provider.js';
import { ProviderRegistry } from './engines/registry.js';
import { Glossaries } from './glossaries/glossaries.js';
import { GlossaryStore } from './glossaries/glossary-store.js';
import { Access } from './http/access.js';
import { Bodies } from './http/bodies.js';
import { compatibleRoutes } from './http/compatible/compatible-routes.js';
import { createApi } from './http/create-api.js';
import { listen } from './http/listen.js';
import { openApiRoutes } from './http/openapi/openapi-routes.js';
import { catalogRoutes } from './http/routes/catalog-routes.js';
import { consoleRoutes } from './http/routes/console-routes.js';
import { correctionRoutes } from './http/routes/correction-routes.js';
import { datasetRoutes } from './http/routes/dataset-routes.js';
import { formatRoutes } from './http/routes/format-routes.js';
import { glossaryRoutes } from './http/routes/glossary-routes.js';
import { healthRoutes } from './http/routes/health-routes.js';
import { jobRoutes } from './http/routes/job-routes.js';
import { keyRoutes } from './http/routes/key-routes.js';
import { providerRoutes } from './http/routes/provider-routes.js';
import { reviewRoutes } from './http/routes/review-routes.js';
import { usageRoutes } from './http/routes/usage-routes.js';
import { webhookRoutes } from './http/routes/webhook-routes.js';
import { JobEvents } from './jobs/events/job-events.js';
import { firstProviderOf, lacksPair } from './jobs/intake/choose-providers.js';
import { openJobs, type OpenJobs, type ProcessServices } from './jobs/open-jobs.js';
import type { JobConfig } from './jobs/open-tasks.js';
import { Spacing } from './jobs/scheduling/spacing.js';
import { KeyRing } from './keys/key-ring.js';
import { checkFormat, migrate } from './migrations/migrate.js';
import { checkRedis } from './redis/check-redis.js';
import { RedisConnections, whenReady, type RedisAddress } from './redis/connections.js';
import { startPrivateRedis, type PrivateRedis } from './redis/embedded/private-redis.js';
import { REWRITE_CHECK_MS, rewriteOutsideLogIfDue } from './redis/log-rewrite.js';
import { readRedisLimit } from './redis/memory-budget.js';
import { Subscriber } from './redis/subscriber.js';
import { Lifetime } from './runtime/lifetime.js';
import { createLogger } from './runtime/logger.js';
import { JobMetrics } from './runtime/metrics.js';
import { Threads } from './runtime/threads/threads.js';
import { startTracing } from './runtime/tracing/start-tracing.js';
import { TENANTS_LEFT_OUT } from './runtime/tenant-metrics.js';
import { BudgetAlerts } from './usage/alerts.js';
import { Budgets } from './usage/budgets.js';
import { checkBudgets } from './usage/check-budgets.js';
import { Ledger } from './usage/ledger.js';
import { Guard } from './webhooks/guard.js';
import { startWebhookWorker } from './webhooks/webhook-worker.js';

const REDIS_START_MS = 20_000;
const MEMORY_SHARE_OF_REDIS = 0.25;

export interface Gateway {
  url: string;
  /** Reads the configuration file now. */
  reload(): Promise<void>;
  /** Takes no more work, finishes the requests in flight, and lets go of everything. */
  close(): Promise<void>;
}

/** The objects of one process, built once and handed down. */
interface Parts {
  /** Its `LiveSettings` are replaced when the file changes. */
  config: Config & JobConfig;
  keys: KeyRing;
  connections: RedisConnections;
  privateRedis?: PrivateRedis;
  redis: Redis;
  services: ProcessServices;
  registry: Registry;
  jobSide: OpenJobs;
  filler: Filler;
  refills: Refills;
  pruner: Pruner;
  catalogs: CatalogParts;
  replicas: Replicas;
  datasets: Datasets;
  correctionUsers: CatalogCorrections;
  glossaries: Glossaries;
}

export async function startGateway(config: Config, source?: ConfigSource): Promise<Gateway> {
  setTimings(config.timings);
  const logger = createLogger(config.logLevel);
  const lifetime = new Lifetime(logger);
  try {
    await startTracing(config.role, lifetime, logger);
    const parts = await build(config, lifetime, logger);
    const url = await serve(parts, lifetime);
    startChores(parts, lifetime);
    if (config.role !== 'api') await work(parts, lifetime);
    const reload = await followConfig(config, source, parts, lifetime);
    await warnOfBudgets(parts);
    const { providers } = parts.services;
    logger[providers.default || providers.routes.length > 0 ? 'info' : 'warn'](providers.describeDefault());
    return { url, reload, close: () => lifetime.end() };
  } catch (error) {
    await lifetime.end();
    throw error;
  }
}

/** Builds the objects that every role needs. */
async function build(given: Config, lifetime: Lifetime, logger: Logger): Promise<Parts> {
  const providers = await ProviderRegistry.create(given.providers, given.defaultProvider, given.routes);
  lifetime.onClose(providers.close);
  const { address, connections, redis, privateRedis } = await connect(given, lifetime, logger);
  const mustMigrate = await checkFormat(redis);
  const ownStorage = privateRedis && storageInDataFolder(given.storage, given.dataDir);
  const storage = ownStorage ?? given.storage;
  const subscriber = new Subscriber(connections.waiting());
  const blobs = await openBlobs(storage);
  await agreeOnStorage(redis, blobs, ownStorage ? undefined : subscriber);
  if (mustMigrate) await migrate(redis, tenantsOf(given), logger);
  const config = {
    ...given,
    storage,
    redis: address,
    memory: await memoryWithinRedis(given, redis),
    hasSeveralTenants: tenantsOf(given).length > 1,
  };

  const threads = new Threads(new URL('./thread.js', import.meta.url), config);
  lifetime.onClose(() => threads.close());
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const events = await JobEvents.listen(subscriber);
  const services = {
    providers,
    blobs,
    budgets: new Budgets(redis, config.tenants),
    threads,
    spacing: new Spacing(),
    events,
    metrics: new JobMetrics(registry),
    logger,
    stopping: lifetime.stopping,
  };
  const jobSide = openJobs(redis, config, services);
  const { jobs } = jobSide;

  const store = new CollectionStore(redis, jobSide.memoryBudget);
  const takesContext: TakesContext = async (request) => {
    const provider = await firstProviderOf(request, providers);
    if (provider?.takesBrief) return 'text';
    return provider?.options.includes('context') ? 'request' : false;
  };
  const filler = new Filler(redis, store, jobs, [catalogKind, datasetKind], takesContext, config.jobs.retryDelayMs);
  const datasets = new Datasets(store, filler);
  const glossaryStore = new GlossaryStore(redis, jobSide.memoryBudget);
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
      (await import('./catalogs/files/catalog-files.js')).openFiles(catalogWriter, replicas, redis, threads),
    reader: new CatalogReader(store, replicas),
    overview: new Overview(store, filler, remote, (job) => lacksPair(job, providers)),
    remote,
  };
  return {
    config,
    keys: new KeyRing(config.apiKeys, redis),
    connections,
    privateRedis,
    redis,
    services,
    registry,
    jobSide,
    filler,
    refills,
    pruner: new Pruner(redis, store, config.history, {
      async [catalogKind.name](oldest, addresses) {
        const { FileMemory } = await import('./catalogs/files/file-memory.js');
        await new FileMemory(redis).keepMachineTexts(oldest, addresses);
      },
    }),
    catalogs,
    replicas,
    datasets,
    correctionUsers: new CatalogCorrections(store, filler),
    glossaries: new Glossaries(glossaryStore, catalogGlossaries),
  };
}

async function warnOfBudgets({ config, services: { budgets, providers, logger } }: Parts): Promise<void> {
  const guard = new Guard(config.webhooks.allow);
  for (const doubt of await checkBudgets(budgets, tenantsOf(config), providers.all, guard)) logger.warn(doubt);
}

/** Keeps the process in step with its configuration file. Gives the function that reads it at once. */
async function followConfig(
  started: Config,
  source: ConfigSource | undefined,
  parts: Parts,
  lifetime: Lifetime,
): Promise<Gateway['reload']> {
  const { providers, budgets, logger } = parts.services;
  if (!source || !(await canBeReread(source)))
    return () => Promise.resolve(logger.warn('There is no configuration file to reload'));
  const check = (next: Config): void => checkRemoteFiles(next.catalogs.settingsFrom, tenantsOf(next));
  // Nothing is awaited here, so no call meets a new key with its old budget.
  const apply = (settings: LiveSettings): void => {
    const { apiKeys, tenants, routes, defaultProvider } = settings;
    Object.assign(parts.config, settings, { hasSeveralTenants: tenantsOf(settings).length > 1 });
    parts.keys.replace(apiKeys);
    budgets.replace(tenants);
    providers.routing = { routes, defaultProvider };
    void warnOfBudgets(parts);
  };
  const reloader = new Reloader(source, started, { check, apply }, parts.registry, logger);
  lifetime.chore('Reading the configuration file', timings.configCheckMs, () => reloader.look());
  return () => reloader.reload();
}

/** The upkeep that every process does, whatever its role. */
function startChores({ config, keys, jobSide, catalogs, replicas, refills }: Parts, lifetime: Lifetime): void {
  lifetime.chore('Tending the keys', timings.keySweepMs, () => keys.sweep());
  lifetime.chore('The reconciler', timings.sweepMs, jobSide.reconcile);
  const { files } = jobSide;
  if (files) {
    lifetime.chore('Erasing files', timings.sweepMs, () => files.sweep());
    lifetime.chore('Looking for orphaned files', timings.orphanMs, () => files.findOrphans(lifetime.stopping));
  }
  lifetime.chore("Counting tenants' storage", timings.jobReviewMs, () => jobSide.recount(tenantsOf(config)));
  lifetime.chore("Following glossaries' changes", timings.firstReviewMs, () => refills.sweep());
  lifetime.chore('Checking the cached catalogs', CHECK_INTERVAL_MS, () => replicas.checkAll());
  for (const file of config.catalogs.settingsFrom) {
    const read = (): Promise<void> => catalogs.remote.read(file, lifetime.stopping);
    lifetime.chore("Reading a catalog's settings", file.intervalSeconds * 1000, read);
  }
}

/** Starts the HTTP server, and gives its URL. A worker answers only for its health and metrics. */
async function serve(parts: Parts, lifetime: Lifetime): Promise<string> {
  const { config, redis, registry, catalogs, datasets } = parts;
  const { providers, budgets, threads, metrics, logger } = parts.services;
  const { jobs, deduplication, webhooks, readBacklog } = parts.jobSide;
  const { stopping } = lifetime;
  const access = new Access(parts.keys, config.catalogs.allowedOrigins);
  const readMetrics = async (request: IncomingMessage): Promise<string> => {
    const showsTenants = await access.isFromOperator(request);
    // While Redis is away the gauges keep their last values.
    await Promise.allSettled([
      readBacklog(tenantsOf(config)).then((backlog) => metrics.show(backlog)),
      showsTenants && budgets.readAll().then((all) => metrics.tenants.showBudgets(all)),
    ]);
    return (await registry.metrics()) + (showsTenants ? await metrics.tenants.registry.metrics() : TENANTS_LEFT_OUT);
  };
  const bodies = new Bodies(config.http, parts.jobSide.files !== undefined, () => config.hasSeveralTenants);
  const routes = healthRoutes(redis, stopping, readMetrics, parts.privateRedis?.diskFault);
  if (config.role !== 'worker') {
    routes.push(
      ...jobRoutes(jobs, bodies),
      ...reviewRoutes(jobs),
      ...correctionRoutes(parts.jobSide.corrections, parts.correctionUsers, bodies, threads),
      ...providerRoutes(providers),
      ...formatRoutes(),
      ...webhookRoutes(webhooks, jobs),
      ...keyRoutes(parts.keys),
      ...usageRoutes(new Ledger(redis), budgets),
      ...catalogRoutes(catalogs, bodies),
      ...datasetRoutes(datasets, bodies),
      ...glossaryRoutes(parts.glossaries, bodies, threads),
      ...compatibleRoutes(jobs, bodies, deduplication, providers, parts.glossaries, threads, budgets),
      ...consoleRoutes(),
      ...openApiRoutes(routes),
    );
  }
  const listener = await listen(createApi(routes, { access, bodies, logger, stopping }), config.host, config.port);
  lifetime.onStop(async () => {
    await listener.close();
    await parts.keys.sweep().catch(() => undefined);
  });
  return listener.url;
}

/** Starts what a process does unless its role is `api`: webhook calls, provider requests and the filler. */
async function work(
  { config, connections, redis: failFast, services, jobSide, filler, pruner }: Parts,
  lifetime: Lifetime,
): Promise<void> {
  const { metrics, logger } = services;
  const redis = connections.waiting();
  const onAttempt = (outcome: string): void => metrics.webhookAttempted(outcome);
  const webhookWorker = startWebhookWorker({ redis, settings: config.webhooks, logger, onAttempt });
  lifetime.onStop(() => webhookWorker.close());
  const jobWorkers = await openJobs(redis, config, services).startWorkers();
  lifetime.chore('Tending the providers', timings.sweepMs, jobSide.tendProviders);
  lifetime.onStop(() => jobWorkers.close());
  const alerts = new BudgetAlerts(services.budgets, jobSide.webhooks, logger);
  lifetime.chore('Watching the budgets', timings.sweepMs, () => alerts.sweep());
  lifetime.chore('Resuming fills that wait for a budget', timings.sweepMs, () =>
    wakeAffordable(failFast, services.budgets),
  );
  const filling = filler.run(lifetime.stopping, logger);
  lifetime.onStop(() => filling);
  if (config.history.days ?? config.history.versions) {
    const prune = (): Promise<void> =>
      pruner.pruneAll(tenantsOf(config), [catalogKind.name, datasetKind.name], lifetime.stopping);
    lifetime.chore('Pruning history', timings.historySweepMs, prune);
  }
}

/** The translation memory's limit is capped at a share of Redis. */
async function memoryWithinRedis(config: Config, redis: Redis): Promise<Config['memory']> {
  const shareOfRedis = MEMORY_SHARE_OF_REDIS * (await readRedisLimit(redis, config.maxRedisBytes));
  return { ...config.memory, maxBytes: Math.floor(Math.min(config.memory.maxBytes, shareOfRedis)) };
}

/** Connects to the configured Redis, or else starts a private one. */
async function connect(
  config: Config,
  lifetime: Lifetime,
  logger: Logger,
): Promise<{ address: RedisAddress; connections: RedisConnections; redis: Redis; privateRedis?: PrivateRedis }> {
  let address = config.redis;
  let privateRedis: PrivateRedis | undefined;
  if (!address) {
    const server = await startPrivateRedis(config.dataDir, logger);
    lifetime.onClose(() => server.stop());
    address = { url: server.socketPath };
    privateRedis = server;
  }
  const connections = new RedisConnections(address, logger);
  lifetime.onClose(() => connections.close());
  let redis: Redis;
  try {
    redis = connections.failFast();
    await whenReady(redis, REDIS_START_MS);
  } catch (error) {
    throw new StartupError(`Redis cannot be reached (${messageOf(error)}). Check REDIS_URL and the "redis" settings.`);
  }
  lifetime.dependOn(redis);
  await checkRedis(redis, logger);
  if (!privateRedis)
    lifetime.chore("Rewriting Redis's log", REWRITE_CHECK_MS, () =>
      rewriteOutsideLogIfDue(redis, logger, lifetime.stopping),
    );
  return { address, connections, redis, privateRedis };
}

export type ProviderCheck = { name: string; type: string } & Awaited<ReturnType<typeof checkProvider>>;

/** Translates one sentence with each named provider, or with all but `pseudo`. It needs no Redis. */
export async function checkProviders(config: Config, names: string[] = []): Promise<ProviderCheck[]> {
  const registry = await ProviderRegistry.create(config.providers, config.defaultProvider);
  try {
    const real = registry.all.filter(({ type }) => type !== 'pseudo');
    const chosen =
      names.length > 0 ? names.map((name) => registry.choose(name)) : real.length > 0 ? real : [registry.choose()];
    return await Promise.all(
      chosen.map(async (provider) => ({
        name: provider.name,
        type: provider.type,
        ...(await checkProvider(provider)),
      })),
    );
  } finally {
    await registry.close();
  }
}
