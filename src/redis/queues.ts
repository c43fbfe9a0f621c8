import { Queue, Worker, type Processor } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { StorageError } from '../core/errors.js';
import { timings } from '../core/timings.js';
import { sharedKey } from './keys.js';
import { classifyRedisError } from './storage-errors.js';

const PREFIX = sharedKey('queue');

type OpenQueue<Entry> = Queue<Entry, void, string, Entry, void, string>;

/**
 * A BullMQ queue that is opened on first use, and only while Redis answers: one opened during an outage waits without
 * end, and one whose opening failed never recovers. Entries go as soon as they end: records say what has happened.
 */
export class LazyQueue<Entry> {
  private opening: Promise<OpenQueue<Entry>> | undefined;

  constructor(
    private readonly name: string,
    private readonly redis: Redis,
  ) {}

  open(): Promise<OpenQueue<Entry>> {
    this.opening ??= this.connect().catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    });
    return this.opening;
  }

  private async connect(): Promise<OpenQueue<Entry>> {
    await this.redis.ping();
    const queue: OpenQueue<Entry> = new Queue(this.name, {
      connection: this.redis,
      prefix: PREFIX,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    });
    // The connection reports its own errors, and each command's reaches its caller.
    queue.on('error', () => undefined);
    await queue.waitUntilReady().catch((error: Error) => {
      throw classifyRedisError(error);
    });
    return queue;
  }
}

/** `redis` must be a connection that waits. */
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
    lockDuration: timings.queueLockMs,
    lockRenewTime: 0.3 * timings.queueLockMs,
    stalledInterval: timings.stalledCheckMs,
    maxStalledCount: 1000,
    // Slots that another worker frees are otherwise noticed only after five seconds.
    drainDelay: 1,
    runRetryDelay: 500,
  });
  worker.on('error', (error) => {
    // These also come from a connection that BullMQ opens for itself. A processor's errors never come here.
    const level = classifyRedisError(error) instanceof StorageError ? 'debug' : 'warn';
    logger[level]({ queue: name, reason: error.message }, 'Queue error');
  });
  return worker;
}
