import { DelayedError, type Job } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { timings } from '../core/timings.js';
import { openWorker } from '../redis/queues.js';
import { tracer } from '../runtime/tracing/tracer.js';
import { callReceiver } from './call-receiver.js';
import { CallShares } from './call-shares.js';
import { DeliveryStore, type Held, type Holder, type Line } from './delivery-store.js';
import { Guard } from './guard.js';
import { retryDelayMs } from './retry-delay.js';
import { signingSecrets } from './secrets.js';
import type { WebhookSettings } from './settings.js';
import { signWebhook } from './sign-webhook.js';
import { WEBHOOK_QUEUE, WebhookQueue, type WebhookEntry } from './webhook-queue.js';

// A waiting call costs one socket, so this can be far above what one receiver may hold.
const CONCURRENCY = 1000;

export interface WebhookWorkerOptions {
  /** A connection that waits while Redis is away. */
  redis: Redis;
  settings: WebhookSettings;
  logger: Logger;
  onAttempt: (outcome: 'delivered' | 'retrying' | 'failed') => void;
}

export interface WebhookWorker {
  /** Gives calls in flight a few seconds, and leaves the rest to the next worker. */
  close(): Promise<void>;
}

export function startWebhookWorker({ redis, settings, logger, onAttempt }: WebhookWorkerOptions): WebhookWorker {
  const store = new DeliveryStore(redis);
  const queue = new WebhookQueue(redis);
  const guard = new Guard(settings.allow);
  const calls = new Set<AbortController>();
  const shares = new CallShares(CONCURRENCY);
  let abandoned = false;

  async function runEntry(entry: Job<WebhookEntry, void>, token?: string): Promise<void> {
    const { tenant } = entry.data;
    const waitMs = shares.take(tenant)
      ? await serveLine(entry, token).finally(() => shares.release(tenant))
      : shares.nextWaitMs(tenant);
    if (waitMs === undefined) return;
    // To the back of the queue, so that lines take turns.
    await entry.moveToDelayed(Date.now() + waitMs, token);
    throw new DelayedError();
  }

  /** Gives the wait until the entry comes back. It ends only when its line is empty, full, or has a next entry. */
  async function serveLine(entry: Job<WebhookEntry, void>, token?: string): Promise<number | undefined> {
    const holder: Holder = {
      entryId: entry.id!,
      isCurrent: async () => (await entry.extendLock(token!, worker.opts.lockDuration!)) === 1,
    };
    const { held, head, waitMs } = await store.take(entry.data, holder, entry.data.notBefore);
    if (head) await queue.wake(entry.data, head);
    if (!held) return waitMs;
    await attempt(entry.data, holder, held);
    return 0;
  }

  async function attempt(line: Line, holder: Holder, held: Held): Promise<void> {
    const { id, url, body, trace } = held;
    const secrets = await signingSecrets(redis, line.tenant);
    if (abandoned) return;
    const at = new Date();
    // No part of the URL goes in the span, since even a host's name may be a receiver's secret.
    const span = trace && tracer?.start('call webhook', { kind: 'CLIENT', parent: trace });
    const headers = { ...signWebhook(id, body, secrets, at), ...(span?.context ?? trace) };
    const answer = await withinTimeout((signal) => callReceiver({ url, headers, body }, guard, signal));
    span?.set({
      'transplice.tenant': line.tenant,
      'transplice.webhook.id': id,
      'transplice.attempt': held.earlierAttempts + 1,
      'http.response.status_code': answer.status ?? undefined,
    });
    if (answer.error !== null) span?.fail(String(answer.status ?? 'no_answer'));
    span?.end();
    // Being cut off by a shutdown is not the receiver's failure, and spends no attempt.
    if (abandoned && answer.status === null) return;

    const { status, error } = answer;
    const retryInMs = retryDelayMs(answer, held.earlierAttempts, settings.retryDelaysSeconds);
    await store.record(line, holder, held, { at: at.toISOString(), status, error }, retryInMs);

    const outcome = error === null ? 'delivered' : retryInMs === null ? 'failed' : 'retrying';
    const facts = { tenant: line.tenant, webhookId: id, host: new URL(url).host, status, reason: error ?? undefined };
    if (outcome === 'delivered') logger.debug(facts, 'Webhook delivered');
    else if (outcome === 'retrying') logger.info({ ...facts, retryInMs }, 'Webhook attempt failed; it will be retried');
    else logger.warn(facts, 'Webhook given up');
    onAttempt(outcome);
  }

  async function withinTimeout<Result>(run: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const call = new AbortController();
    const timer = setTimeout(() => call.abort(), settings.timeoutSeconds * 1000);
    calls.add(call);
    try {
      return await run(call.signal);
    } finally {
      clearTimeout(timer);
      calls.delete(call);
    }
  }

  const worker = openWorker<WebhookEntry>(WEBHOOK_QUEUE, redis, CONCURRENCY, logger, runEntry);
  worker.on('failed', (_entry, error) => logger.warn({ reason: error.message }, 'A webhook step will be run again'));

  return {
    async close() {
      const grace = setTimeout(() => {
        abandoned = true;
        for (const call of calls) call.abort();
      }, timings.webhookGraceMs);
      await worker.close().finally(() => clearTimeout(grace));
    },
  };
}
