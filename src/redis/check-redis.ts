import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { StartupError } from '../core/errors.js';
import { readInfo } from './info.js';
import { sharedKey } from './keys.js';
import { postponeRewrite } from './log-rewrite.js';

/** Raised with any change to what is stored that an earlier release could not read, along with a migration. */
const FORMAT_VERSION = 1;
const FORMAT_KEY = sharedKey('format');
const MIN_REDIS_VERSION = '6.2';

/** Refuses a Redis that would lose accepted jobs or holds data of a later release, and warns of one that might. */
export async function checkRedis(redis: Redis, logger: Logger): Promise<void> {
  const info = await readInfo(redis, 'default');
  const version = info.redis_version ?? MIN_REDIS_VERSION;
  if (version.localeCompare(MIN_REDIS_VERSION, 'en', { numeric: true }) < 0) {
    throw new StartupError(`Redis is version ${version}. Use ${MIN_REDIS_VERSION} or later, or Valkey.`);
  }
  if (info.cluster_enabled === '1')
    throw new StartupError('Redis runs as a cluster. Use a single primary, with Sentinel if need be.');
  if (info.role === 'slave')
    throw new StartupError(
      'Redis is a replica, and takes no writes. Name the primary, or its sentinels in "redis.sentinel".',
    );
  const policy = info.maxmemory_policy ?? 'noeviction';
  if (policy !== 'noeviction') {
    throw new StartupError(
      `Redis evicts keys (maxmemory-policy ${policy}), which would lose accepted jobs. Set "maxmemory-policy noeviction".`,
    );
  }
  if (info.aof_enabled === '0') {
    logger.warn(
      'REDIS DOES NOT PERSIST EVERY WRITE: if it restarts, accepted jobs will be lost. Set "appendonly yes" and "appendfsync always".',
    );
  } else if ((await readSetting(redis, 'appendfsync')) !== 'always') {
    logger.warn('Redis may not persist the last moments before a power cut. Set "appendfsync always".');
  }

  // A full Redis refuses even a write that would change nothing, and it takes a gateway to make room in it.
  if (!(await redis.exists(FORMAT_KEY))) {
    await redis.setnx(FORMAT_KEY, FORMAT_VERSION);
    await postponeRewrite(redis);
  }
  const stored = Number(await redis.get(FORMAT_KEY));
  if (stored !== FORMAT_VERSION) {
    throw new StartupError(
      `Redis holds data in format ${stored}, and this release reads format ${FORMAT_VERSION}. Run the release that wrote it, or a later one.`,
    );
  }
}

/** Managed services often refuse CONFIG. */
async function readSetting(redis: Redis, name: string): Promise<string | undefined> {
  const reply = await redis.config('GET', name).catch(() => []);
  return (reply as string[])[1];
}
