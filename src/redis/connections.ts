import { readFileSync } from 'node:fs';
import type { Redis, RedisOptions } from 'ioredis';
import type { Logger } from 'pino';
import { StorageError } from '../core/errors.js';
import { timings } from '../core/timings.js';
import { Connection } from './connection.js';

/** Where Redis is. Plain data, so that it can be handed to a thread. */
export interface RedisAddress {
  /** A `redis://` or `rediss://` URL, or the path of a socket. With sentinels, only its credentials and scheme count. */
  url: string;
  sentinel?: { name: string; hosts: { host: string; port: number }[]; password?: string };
  tls?: { caFile?: string; certFile?: string; keyFile?: string };
}

// ioredis backs off to seconds by default, and workers would resume long after Redis is back.
const RECONNECT_DELAY_MS = 250;
const RECONNECT_AND_RESEND = 2;

/** Opens a process's connections and closes them together. */
export class RedisConnections {
  private readonly opened: Redis[] = [];

  constructor(
    private readonly address: RedisAddress,
    private readonly logger: Logger,
  ) {}

  /** For answering a caller: a command fails within seconds while Redis is away. */
  failFast(commandTimeout = timings.redisCommandMs): Redis {
    return this.open({ enableOfflineQueue: false, maxRetriesPerRequest: 0, commandTimeout });
  }

  /** For work that is paid for or promised: a command waits until Redis is back, and may then run twice. */
  waiting(): Redis {
    return this.open({ maxRetriesPerRequest: null });
  }

  close(): void {
    for (const redis of this.opened.splice(0)) redis.disconnect();
  }

  private open(options: RedisOptions): Redis {
    const redis = new Connection(this.address.url, {
      ...options,
      ...transportOptions(this.address),
      replyMapping: 'legacy',
      retryStrategy: () => RECONNECT_DELAY_MS,
      keepAlive: 10_000,
      // After a failover the old primary is a replica, and only a new connection finds the new one.
      reconnectOnError: (error) => (error.message.includes('READONLY') ? RECONNECT_AND_RESEND : false),
    });
    // Each queue and worker on the connection listens too.
    redis.setMaxListeners(0);
    let reported = false;
    redis.on('error', (error: Error) => {
      if (!reported) this.logger.warn({ reason: error.message }, 'Redis cannot be reached; reconnecting');
      reported = true;
    });
    redis.on('ready', () => {
      if (reported) this.logger.info('Redis is back');
      reported = false;
    });
    this.opened.push(redis);
    return redis;
  }
}

/** Waiting cures none of these. */
const REFUSED = /^(WRONGPASS|NOAUTH) |certificate/;

/** Fails with the connection's last error if it is refused, or not ready in time. */
export async function whenReady(redis: Redis, timeoutMs: number): Promise<void> {
  if (redis.status === 'ready') return;
  await new Promise<void>((resolve, reject) => {
    let reason = 'no answer';
    const note = (error: Error): void => {
      reason = error.message;
      if (REFUSED.test(reason)) finish();
    };
    const finish = (): void => {
      clearTimeout(timer);
      redis.off('error', note).off('ready', finish);
      if (redis.status === 'ready') resolve();
      else reject(new StorageError('unavailable', `Connection is closed: ${reason}`));
    };
    const timer = setTimeout(finish, timeoutMs);
    redis.on('error', note).on('ready', finish);
  });
}

function transportOptions({ url, sentinel, tls: files }: RedisAddress): RedisOptions {
  const read = (path: string | undefined): Buffer | undefined => (path === undefined ? undefined : readFileSync(path));
  const secure = files !== undefined || url.startsWith('rediss:');
  const tls = secure ? { ca: read(files?.caFile), cert: read(files?.certFile), key: read(files?.keyFile) } : undefined;
  return {
    ...(tls && { tls }),
    ...(sentinel && {
      name: sentinel.name,
      sentinels: sentinel.hosts,
      sentinelPassword: sentinel.password,
      sentinelRetryStrategy: () => RECONNECT_DELAY_MS,
      failoverDetector: true,
      enableTLSForSentinelMode: secure,
      sentinelTLS: tls,
    }),
  };
}
