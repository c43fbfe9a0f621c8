import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { checkProvider } from '../providers/check-provider.js';
import { ProviderRegistry } from '../providers/registry.js';
import { catalogKind } from './catalogs/catalog.js';
import { openCatalogs } from './catalogs/open-catalogs.js';
import { tenantsOf, type Config } from './config/config.js';
import { messageOf, StartupError } from './core/errors.js';
import { datasetKind, Datasets } from './datasets/datasets.js';
import { Access } from './http/access.js';
import { Bodies } from './http/bodies.js';
import { compatibleRoutes } from './http/compatible/compatible-routes.js';
import { createApi } from './http/create-api.js';
import { listen } from './http/listen.js';
import { catalogRoutes } from './http/routes/catalog-routes.js';
import { openApiRoutes } from './http/openapi/openapi-routes.js';
import { consoleRoutes } from './http/routes/console-routes.js';
import { datasetRoutes } from './http/routes/dataset-routes.js';
import { healthRoutes } from './http/routes/health-routes.js';
import { jobRoutes } from './http/routes/job-routes.js';
import { providerRoutes } from './http/routes/provider-routes.js';
import { webhookRoutes } from './http/routes/webhook-routes.js';
import { Agenda } from './jobs/agenda.js';
import { Endings } from './jobs/endings.js';
import { openJobServices } from './jobs/job-services.js';
import { startJobWorkers } from './jobs/job-workers.js';
import { Jobs } from './jobs/jobs.js';
import { JobMetrics } from './jobs/metrics.js';
import { readBacklog } from './jobs/read-backlog.js';
import { Threads } from './jobs/threads.js';
import { checkRedis } from './redis/check-redis.js';
import { RedisConnections, whenReady, type RedisAddress } from './redis/connections.js';
import { startPrivateRedis } from './redis/private-redis.js';
import { repeat } from './redis/repeat.js';
import { readRedisLimit } from './redis/room.js';
import { Announcements } from './store/announcements.js';
import { Filler } from './store/filler/filler.js';
import { Store } from './store/store.js';
import { createLogger } from './system/logger.js';
import { startWebhookWorker } from './webhooks/webhook-worker.js';

const REDIS_START_MS = 20_000;
const AGENDA_INTERVAL_MS = 500;
const MEMORY_SHARE_OF_REDIS = 0.25;
const PATIENCE_WITHOUT_REDIS_SECONDS = 5;

export interface Gateway {
  url: string;
  /** Takes no more work, finishes the requests in flight, and lets go of everything. */
  close(): Promise<void>;
}

type Closer = () => unknown;

export async function startGateway(config: Config): Promise<Gateway> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const closers: Closer[] = [];
  const close = async (): Promise<void> => {
    stop.abort();
    while (closers.length > 0) await closers.pop()!();
  };
  try {
    return { url: await build(config, stop.signal, (closer) => closers.push(closer)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Builds the objects and hands them down. What is opened last is closed first. */
async function build(given: Config, stopping: AbortSignal, onClose: (closer: Closer) => void): Promise<string> {
  const logger = createLogger(given.logLevel);
  const providers = await ProviderRegistry.create(given.providers, given.defaultProvider);
  onClose(providers.close);
  const { address, connections, redis } = await connect(given, logger, onClose);

  const tenants = tenantsOf(given);
  const memoryBytes = Math.min(
    given.memory.maxBytes,
    MEMORY_SHARE_OF_REDIS * (await readRedisLimit(redis, given.maxRedisBytes)),
  );
  const config = {
    ...given,
    redis: address,
    memory: { ...given.memory, maxBytes: Math.floor(memoryBytes / tenants.length) },
  };
  const threads = new Threads(new URL('./thread.js', import.meta.url), config);
  onClose(() => threads.close());
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const metrics = new JobMetrics(registry);
  const shared = { providers, threads, metrics, logger };
  const services = openJobServices(redis, config, shared);
  const { room } = services;
  const jobs = new Jobs(services, await Endings.listen(connections.patient()));
  const store = new Store(redis, room);
  const takesContext = (name?: string): boolean =>
    (name === undefined ? providers.default : providers.find(name))?.options.includes('context') ?? false;
  const filler = new Filler(redis, { store, jobs, takesContext, retryDelayMs: config.jobs.retryDelayMs }, [
    catalogKind,
    datasetKind,
  ]);

  // Everything that works on its own is stopped together, not in turn.
  const running: (() => Promise<void>)[] = [];
  onClose(() => unlessRedisIsAway(redis, Promise.all(running.map((finish) => finish()))));
  const chore = (name: string, pauseMs: number, work: () => Promise<void>): void => {
    const ended = repeat(name, pauseMs, stopping, logger, work);
    running.push(() => ended);
  };

  const readMetrics = async (): Promise<string> => {
    // While Redis is away the gauges keep their last values.
    await readBacklog(services, tenants).then(
      (backlog) => metrics.show(backlog),
      () => undefined,
    );
    return registry.metrics();
  };
  const announcements = await Announcements.listen(connections.patient());
  const catalogs = openCatalogs(config.catalogs.settingsFrom, {
    store,
    filler,
    announcements,
    providers,
    tenants,
    redis,
    logger,
    stopping,
    chore,
  });
  const bodies = new Bodies(config.http);
  const routes = healthRoutes(redis, stopping, readMetrics);
  if (config.role !== 'worker') {
    routes.push(...jobRoutes(jobs, bodies), ...providerRoutes(providers), ...webhookRoutes(services.webhooks, jobs));
    routes.push(...compatibleRoutes(jobs, bodies, services), ...openApiRoutes(routes), ...consoleRoutes());
  }
  if (config.role !== 'worker') routes.push(...catalogRoutes(catalogs, bodies));
  if (config.role !== 'worker') routes.push(...datasetRoutes(new Datasets(store, filler), bodies));
  const listener = await listen(
    createApi(routes, {
      access: new Access(config.apiKeys, redis, config.catalogs.allowedOrigins),
      bodies,
      logger,
      stopping,
    }),
    config.host,
    config.port,
  );
  running.push(() => listener.close());

  const agenda = new Agenda(redis, services.store, services.dispatcher, services.outbox);
  chore('The agenda', AGENDA_INTERVAL_MS, () => agenda.sweep(stopping));
  if (config.role !== 'api') {
    const patient = connections.patient();
    const onAttempt = (outcome: string): void => metrics.webhookAttempted(outcome);
    const webhookWorker = startWebhookWorker({ redis: patient, settings: config.webhooks, logger, onAttempt });
    running.push(() => webhookWorker.close());
    const jobWorkers = await startJobWorkers(openJobServices(patient, config, shared), stopping);
    running.push(() => jobWorkers.close());
    const filling = filler.run(stopping, logger);
    running.push(() => filling);
  }
  logger[providers.default ? 'info' : 'warn'](providers.describeDefault());
  return listener.url;
}

async function connect(
  config: Config,
  logger: Logger,
  onClose: (closer: Closer) => void,
): Promise<{ address: RedisAddress; connections: RedisConnections; redis: Redis }> {
  let address = config.redis;
  if (!address) {
    const server = await startPrivateRedis(config.dataDir, logger);
    onClose(() => server.stop());
    address = { url: server.socketPath };
  }
  const connections = new RedisConnections(address, logger);
  onClose(() => connections.close());
  let redis: Redis;
  try {
    await whenReady((redis = connections.prompt()), REDIS_START_MS);
  } catch (error) {
    throw new StartupError(`Redis cannot be reached (${messageOf(error)}). Check REDIS_URL and the "redis" settings.`);
  }
  await checkRedis(redis, logger);
  return { address, connections, redis };
}

/** Workers cannot finish without Redis. What they leave is taken up like the work of a killed process. */
async function unlessRedisIsAway(redis: Redis, finishing: Promise<unknown>): Promise<void> {
  const finished = finishing.then(() => true);
  for (let away = 0; away < PATIENCE_WITHOUT_REDIS_SECONDS; away++) {
    // A frozen Redis keeps its connections open, so only an answer shows that it is there.
    redis.ping().then(
      () => (away = 0),
      () => undefined,
    );
    if (await Promise.race([finished, sleep(1000, false, { ref: false })])) return;
  }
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
