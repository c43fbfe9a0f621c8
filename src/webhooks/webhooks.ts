import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { DeliveryStore, lineOf, type WebhookEvent } from './delivery-store.js';
import type { WebhookDelivery } from './delivery.js';
import { rotateSecret, signingSecrets } from './secrets.js';
import { WebhookQueue } from './webhook-queue.js';

export type { WebhookEvent };

// Longer than a fail-fast connection waits for a command.
const RESEND_BACKSTOP_MS = 5000;

/** Accepts events and reports on them. The calls themselves are made by `startWebhookWorker`. */
export class Webhooks {
  private readonly store: DeliveryStore;
  private readonly queue: WebhookQueue;

  constructor(private readonly redis: Redis) {
    this.store = new DeliveryStore(redis);
    this.queue = new WebhookQueue(redis);
  }

  async secret(tenant: string): Promise<string> {
    const [current] = await signingSecrets(this.redis, tenant);
    return current;
  }

  /** The old secret signs beside the new one for a day. */
  rotateSecret(tenant: string): Promise<string> {
    return rotateSecret(this.redis, tenant);
  }

  /** Call it until it resolves; from then on the event is delivered at least once. A known event is left as it is. */
  send(event: WebhookEvent): Promise<void> {
    return this.enqueue(event, 'once');
  }

  /** Starts a new round of attempts now, under the same id. */
  async resend(event: WebhookEvent): Promise<void> {
    // No one repeats this call after a crash. So a delayed queue entry is added first, which will find the new round
    // if this process dies between storing it and queueing it.
    await this.queue.wake(lineOf(event), { id: randomUUID(), dueAt: 0, waitMs: RESEND_BACKSTOP_MS });
    await this.enqueue(event, 'again');
  }

  /** Those that exist, in order. */
  async deliveries(tenant: string, ids: string[]): Promise<WebhookDelivery[]> {
    const deliveries = await Promise.all(ids.map((id) => this.store.read(tenant, id)));
    return deliveries.filter((delivery) => delivery !== undefined);
  }

  /** Ended deliveries go now. A pending one is still made, and goes when it ends. */
  forget(tenant: string, ids: string[]): Promise<void> {
    return this.store.forget(tenant, ids);
  }

  /** How many deliveries are pending, over all tenants. */
  depth(): Promise<number> {
    return this.store.countPending();
  }

  private async enqueue(event: WebhookEvent, mode: 'once' | 'again'): Promise<void> {
    const head = await this.store.add(event, mode);
    // A line that has all its calls under way needs no new queue entry: each call returns to the line when it ends.
    if (head) await this.queue.wake(lineOf(event), head);
  }
}
