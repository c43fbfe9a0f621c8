import { Queue, Worker, type Processor } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { isRedisUnavailable } from './connections.js';
import { sharedKey } from './keys.js';

const PREFIX = sharedKey('queue');

/** Entries go as soon as they end: records, not queues, say what has happened. */
export function openQueue<Entry>(name: string, redis: Redis): Queue<Entry, void, string, Entry, void, string> {
  const queue = new Queue<Entry, void, string, Entry, void, string>(name, {
    connection: redis,
    prefix: PREFIX,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    streams: { events: { maxLen: 100 } },
  });
  // The connection reports its own errors, and each command's reaches its caller.
  queue.on('error', () => undefined);
  return queue;
}

/** `redis` must be a patient connection. */
export function openWorker<Entry>(
  name: string,
  redis: Redis,
  concurrency: number,
  logger: Logger,
  process: Processor<Entry, void>,
): Worker<Entry, void> {
  const worker = new Worker<Entry, void>(name, process, {
    connection: redis,
    prefix: PREFIX,
    concurrency,
    // With BullMQ's defaults a killed worker holds its slots for a minute, and a second kill fails the entry.
    lockDuration: 10_000,
    lockRenewTime: 3000,
    stalledInterval: 5000,
    maxStalledCount: 1000,
    // Slots that another worker frees are otherwise noticed only after five seconds.
    drainDelay: 1,
    runRetryDelay: 500,
  });
  worker.on('error', (error) => {
    logger[isRedisUnavailable(error) ? 'debug' : 'warn']({ queue: name, reason: error.message }, 'Queue error');
  });
  return worker;
}
