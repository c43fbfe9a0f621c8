import { ReplyError, type Redis } from 'ioredis';
import { messageOf } from '../core/errors.js';
import { sharedKey } from '../redis/keys.js';
import { BackupError, type Entry } from './archive.js';

const PREFIX = sharedKey('');
const BATCH_BYTES = 8 * 2 ** 20;
const PAGE_KEYS = 500;
/** For a Redis that forbids MEMORY USAGE. */
const ASSUMED_KEY_BYTES = 512 * 1024;
const ROUNDS_WITHOUT_PAUSE = 3;
const MAX_PAUSES = 10;
const MAX_ROUNDS = 1000;
/** Well below the time for which a gateway's calls wait for Redis. */
const PAUSE_MS = 2000;

/** The gateway's keys, in pages. A key may come twice. */
export function scanKeys(redis: Redis): AsyncIterable<string[]> {
  return redis.scanStream({ match: `${PREFIX}*`, count: PAGE_KEYS });
}

/**
 * The gateway's keys as they all were at one instant, while it goes on writing. Every key is copied, then those that
 * Redis reports as changed meanwhile, and so on until a round has seen no change. A busy gateway never leaves such a
 * gap, so its writes are then held for the last, short round. Unlike SYNC, this takes no other program's keys along.
 */
export async function* copyKeys(redis: Redis): AsyncGenerator<Entry> {
  // In this version of the protocol, changes arrive as ordinary messages.
  const listener = redis.duplicate({ protocol: 2, enableOfflineQueue: true, retryStrategy: () => null });
  try {
    const changes = await trackChanges(listener);
    for await (const keys of scanKeys(redis)) yield* dump(redis, keys);
    let pauses = 0;
    for (let round = 0; round < MAX_ROUNDS && pauses < MAX_PAUSES; round++) {
      const isPaused = round >= ROUNDS_WITHOUT_PAUSE && (await pauseWrites(redis));
      try {
        yield* dump(redis, await changes.take());
        if (await changes.isQuiet()) return;
      } finally {
        if (isPaused) await redis.client('UNPAUSE');
      }
      pauses += Number(isPaused);
    }
    throw new BackupError(
      'The data changes faster than it can be copied. Allow CLIENT PAUSE in Redis, or try again at a quieter time.',
    );
  } finally {
    listener.disconnect();
  }
}

interface Changes {
  /** The keys that have changed since the last call. */
  take(): Promise<string[]>;
  isQuiet(): Promise<boolean>;
}

async function trackChanges(listener: Redis): Promise<Changes> {
  let changed = new Set<string>();
  let wasFlushed = false;
  // A lost connection is not made again, so the next command says so.
  listener.on('error', () => undefined);
  listener.on('messageBuffer', (_channel, keys: unknown) => {
    if (!Array.isArray(keys)) wasFlushed = true;
    else for (const key of keys) changed.add(String(key));
  });
  try {
    await listener.call('CLIENT', 'TRACKING', 'ON', 'REDIRECT', await listener.client('ID'), 'BCAST', 'PREFIX', PREFIX);
    await listener.subscribe('__redis__:invalidate');
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    throw new BackupError(
      `A backup needs CLIENT ID, CLIENT TRACKING and the channel __redis__:invalidate (${messageOf(error)}).`,
    );
  }
  const isQuiet = async (): Promise<boolean> => {
    // Its reply comes after the reports of all earlier changes.
    await listener.ping();
    if (wasFlushed) throw new BackupError('A database of this Redis was flushed during the backup. Try again.');
    return changed.size === 0;
  };
  const take = async (): Promise<string[]> => {
    await isQuiet();
    const keys = [...changed];
    changed = new Set();
    return keys;
  };
  return { take, isQuiet };
}

/** Gives false where that is forbidden. The pause ends by itself should this process die. */
async function pauseWrites(redis: Redis): Promise<boolean> {
  try {
    await redis.client('PAUSE', PAUSE_MS, 'WRITE');
    return true;
  } catch (error) {
    if (error instanceof ReplyError) return false;
    throw error;
  }
}

/** Asks for many small keys at once, but for large ones singly. */
async function* dump(redis: Redis, keys: string[]): AsyncGenerator<Entry> {
  const sizes = await Promise.all(keys.map((key) => redis.memory('USAGE', key).catch(() => ASSUMED_KEY_BYTES)));
  const batch: string[] = [];
  let bytes = 0;
  for (const [index, key] of keys.entries()) {
    batch.push(key);
    bytes += sizes[index] ?? 0;
    if (bytes < BATCH_BYTES && index < keys.length - 1) continue;
    yield* await Promise.all(batch.splice(0).map((each) => dumpKey(redis, each)));
    bytes = 0;
  }
}

async function dumpKey(redis: Redis, key: string): Promise<Entry> {
  const [bytes, ttlMs, [seconds, microseconds]] = await Promise.all([
    redis.dumpBuffer(key),
    redis.pttl(key),
    redis.time(),
  ]);
  const now = Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
  return { type: 'key', key, bytes: bytes ?? undefined, expiresAt: ttlMs >= 0 ? now + ttlMs : undefined };
}
