import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { StartupError } from '../core/errors.js';
import { readInfo } from './info.js';

const MIN_REDIS_VERSION = '6.2';

/** Refuses a Redis that would lose accepted jobs, and warns of one that might. */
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
}

/** Managed services often refuse CONFIG. */
async function readSetting(redis: Redis, name: string): Promise<string | undefined> {
  const reply = await redis.config('GET', name).catch(() => []);
  return (reply as string[])[1];
}
