import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Config } from '../config/config.js';
import { messageOf, StartupError } from '../core/errors.js';
import { checkRedis } from '../redis/check-redis.js';
import { RedisConnections, whenReady, type RedisAddress } from '../redis/connections.js';
import { startPrivateRedis, type PrivateRedis } from '../redis/embedded/private-redis.js';
import { REWRITE_CHECK_MS, rewriteOutsideLogIfDue } from '../redis/log-rewrite.js';
import type { Lifetime } from '../runtime/lifetime.js';

const REDIS_START_MS = 20_000;

/** Connects to the configured Redis, or else starts a private one. */
export async function connect(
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
