import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { agreeOnStorage } from '../blobs/agree-on-storage.js';
import { openBlobs, storageInDataFolder } from '../blobs/open-blobs.js';
import { tenantsOf, type Config } from '../config/config.js';
import { ProviderRegistry } from '../engines/registry.js';
import { JobEvents } from '../jobs/events/job-events.js';
import { openJobs, type OpenJobs, type ProcessServices } from '../jobs/open-jobs.js';
import type { JobConfig } from '../jobs/open-tasks.js';
import { Spacing } from '../jobs/scheduling/spacing.js';
import { KeyRing } from '../keys/key-ring.js';
import { checkFormat, migrate } from '../migrations/migrate.js';
import type { RedisConnections } from '../redis/connections.js';
import type { PrivateRedis } from '../redis/embedded/private-redis.js';
import { readRedisLimit } from '../redis/memory-budget.js';
import { Subscriber } from '../redis/subscriber.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { JobMetrics } from '../runtime/metrics.js';
import { Threads } from '../runtime/threads/threads.js';
import { Budgets } from '../usage/budgets.js';
import { buildCollections, type Collections } from './build-collections.js';
import { connect } from './connect.js';
import { warmUpFor, type FirstJob } from './first-job.js';

const MEMORY_SHARE_OF_REDIS = 0.25;

/** The objects of one process, built once and handed down. */
export interface Parts extends Collections {
  /** Its `LiveSettings` are replaced when the file changes. */
  config: Config & JobConfig;
  keys: KeyRing;
  connections: RedisConnections;
  privateRedis?: PrivateRedis;
  redis: Redis;
  services: ProcessServices;
  registry: Registry;
  jobSide: OpenJobs;
}

/** Builds the objects that every role needs. */
export async function build(given: Config, lifetime: Lifetime, logger: Logger, firstJob?: FirstJob): Promise<Parts> {
  const providers = await ProviderRegistry.create(given.providers, given.defaultProvider, given.routes);
  lifetime.onClose(providers.close);
  if (firstJob) warmUpFor(firstJob, providers);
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

  const threads = new Threads(new URL('../thread.js', import.meta.url), config);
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
  return {
    config,
    keys: new KeyRing(config.apiKeys, redis),
    connections,
    privateRedis,
    redis,
    services,
    registry,
    jobSide,
    ...(await buildCollections(config, redis, subscriber, jobSide, services)),
  };
}

/** The translation memory's limit is capped at a share of Redis. */
async function memoryWithinRedis(config: Config, redis: Redis): Promise<Config['memory']> {
  const shareOfRedis = MEMORY_SHARE_OF_REDIS * (await readRedisLimit(redis, config.maxRedisBytes));
  return { ...config.memory, maxBytes: Math.floor(Math.min(config.memory.maxBytes, shareOfRedis)) };
}
