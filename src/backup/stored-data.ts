import type { Redis } from 'ioredis';
import { pino } from 'pino';
import type { Blobs } from '../blobs/blobs.js';
import { openBlobs, storageInDataFolder } from '../blobs/open-blobs.js';
import type { Config } from '../config/config.js';
import { messageOf } from '../core/errors.js';
import { RedisConnections, whenReady } from '../redis/connections.js';
import { findPrivateRedis, startPrivateRedis } from '../redis/embedded/private-redis.js';
import { BackupError } from './archive.js';

const CONNECT_MS = 5000;
/** One key may hold hundreds of megabytes. */
const COMMAND_MS = 120_000;

export type DataSettings = Pick<Config, 'redis' | 'dataDir' | 'storage'>;

/** All that a gateway stores. */
export interface StoredData {
  redis: Redis;
  blobs: Blobs | undefined;
}

/** A private Redis is started if need be. Unless the access is `shared`, it must not be a running gateway's. */
export async function withStoredData<Result>(
  { redis: outside, dataDir, storage }: DataSettings,
  access: 'shared' | 'exclusive',
  use: (data: StoredData) => Promise<Result>,
): Promise<Result> {
  const logger = pino({ enabled: false });
  const blobs = await openBlobs(outside ? storage : (storageInDataFolder(storage, dataDir) ?? storage));
  const running = !outside && access === 'shared' ? await findPrivateRedis(dataDir) : undefined;
  const own = outside ? undefined : (running ?? (await startPrivateRedis(dataDir, logger)));
  const connections = new RedisConnections(outside ?? { url: own!.socketPath }, logger);
  try {
    const redis = connections.failFast(COMMAND_MS);
    await whenReady(redis, CONNECT_MS).catch((error: unknown) => {
      throw new BackupError(`Redis cannot be reached (${messageOf(error)}). Check REDIS_URL and the "redis" settings.`);
    });
    return await use({ redis, blobs });
  } finally {
    connections.close();
    await own?.stop();
  }
}
