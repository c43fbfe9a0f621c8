import type { Redis } from 'ioredis';
import { digest } from '../redis/keys.js';
import { LazyQueue } from '../redis/queues.js';
import type { Head, Line } from './delivery-store.js';

export const WEBHOOK_QUEUE = 'webhooks';

/** An entry asks a worker to serve a line. However long the line is, few entries stand for it. */
export interface WebhookEntry extends Line {
  /** By Redis's clock. */
  notBefore: number;
}

export class WebhookQueue {
  private readonly queue: LazyQueue<WebhookEntry>;

  constructor(redis: Redis) {
    this.queue = new LazyQueue(WEBHOOK_QUEUE, redis);
  }

  /** Sees to it that a worker comes to the line when its head is due. */
  async wake({ tenant, line }: Line, { id, dueAt, waitMs }: Head): Promise<void> {
    const queue = await this.queue.open();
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
}
