import type { Redis } from 'ioredis';
import { digest } from '../redis/keys.js';
import { openQueue } from '../redis/queues.js';
import type { Head, Line } from './delivery-store.js';

export const WEBHOOK_QUEUE = 'webhooks';

/** An entry asks a worker to serve a line. However long the line is, few entries stand for it. */
export interface WebhookEntry extends Line {
  /** By Redis's clock. */
  notBefore: number;
}

type Queue = ReturnType<typeof openQueue<WebhookEntry>>;

export class WebhookQueue {
  private opening: Promise<Queue> | undefined;

  constructor(private readonly redis: Redis) {}

  /** Sees to it that a worker comes to the line when its head is due. */
  async wake({ tenant, line }: Line, { id, dueAt, waitMs }: Head): Promise<void> {
    const queue = await this.open();
    await queue.add(
      'serve',
      { tenant, line, notBefore: dueAt },
      {
        jobId: `line-${digest(`${tenant} ${line} ${id} ${dueAt}`)}`,
        delay: waitMs,
        // A receiver's failure is no failure of the entry. Only Redis's is, and the entry must outlast that.
        attempts: Number.MAX_SAFE_INTEGER,
        backoff: 1000,
        stackTraceLimit: 1,
      },
    );
  }

  async close(): Promise<void> {
    const queue = await this.opening?.catch(() => undefined);
    await queue?.close();
  }

  /** A queue opened while Redis is away waits without end, and one whose opening failed never recovers. */
  private open(): Promise<Queue> {
    this.opening ??= this.redis
      .ping()
      .then(async () => {
        const queue = openQueue<WebhookEntry>(WEBHOOK_QUEUE, this.redis);
        await queue.waitUntilReady();
        return queue;
      })
      .catch((error: unknown) => {
        this.opening = undefined;
        throw error;
      });
    return this.opening;
  }
}
