import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { digest, sharedKey, tenantKey } from '../redis/keys.js';
import type { TraceContext } from '../runtime/tracing/tracer.js';
import type { WebhookDelivery } from './delivery.js';
import { ADD, FORGET, RECORD, TAKE, type LineArguments } from './scripts.js';

/*
 * A delivery is a hash. While pending it stands in its receiver's line, ordered by when it is due, or is held by the
 * queue entry that is calling with it. Only a few of a line are held at once, so a receiver that hangs ties up only those.
 */
export const CALLS_PER_LINE = 8;
export const LINES_PER_ORIGIN = 16;
const MAX_ATTEMPTS_KEPT = 30;
/** How long the fence of `take` lasts. If it expires before it is checked, the queue entry merely runs again. */
const FENCE_MS = 60_000;
const PENDING_COUNT = sharedKey('webhooks', 'pending');

export interface WebhookEvent {
  /** Unique, and safe in a key. It is sent as the `webhook-id`. */
  id: string;
  tenant: string;
  url: string;
  type: string;
  body: string;
  /** Takes the place of `body` once `keepUntil` has passed or the event is forgotten. */
  lateBody?: string;
  /** Until when, in epoch milliseconds, the attempts of an ended delivery are kept. */
  keepUntil: number;
  /** The span under which its calls are traced. */
  trace?: TraceContext;
}

export interface Line {
  tenant: string;
  line: string;
}

/** The first delivery of a line that has room for another call. */
export interface Head {
  id: string;
  dueAt: number;
  waitMs: number;
}

export interface Held {
  id: string;
  round: number;
  earlierAttempts: number;
  url: string;
  body: string;
  trace?: TraceContext;
}

/** A queue entry in the hands of a worker. */
export interface Holder {
  entryId: string;
  /** Whether the queue still counts the entry as this worker's. */
  isCurrent(): Promise<boolean>;
}

/**
 * Paths are spread over a fixed number of lines. So a dead endpoint seldom shares a line with another on its host,
 * and a dead host with a path for every event cannot take all the workers.
 */
export function lineOf({ tenant, url }: Pick<WebhookEvent, 'tenant' | 'url'>): Line {
  const { origin, pathname } = new URL(url);
  const share = Buffer.from(digest(pathname), 'base64url')[0]! % LINES_PER_ORIGIN;
  return { tenant, line: digest(`${origin} ${share}`) };
}

export class DeliveryStore {
  constructor(private readonly redis: Redis) {}

  /** `once` leaves a known event as it is; `again` starts a new round of attempts. */
  async add(event: WebhookEvent, mode: 'once' | 'again'): Promise<Head | undefined> {
    const { id, type, url, body, lateBody, keepUntil, trace } = event;
    const bodies: [string, string] = lateBody === undefined ? [body, ''] : [lateBody, body];
    const reply = await ADD.run(
      this.redis,
      lineArguments(lineOf(event)),
      PENDING_COUNT,
      id,
      type,
      url,
      bodies,
      Math.ceil(keepUntil),
      mode,
      trace ? JSON.stringify(trace) : '',
    );
    return (JSON.parse(reply) as { head?: Head }).head;
  }

  /**
   * Holds the line's first delivery if it is due. `waitMs` tells the entry to come back instead.
   *
   * A worker that has lost its entry must take nothing, since no one would come back for it. So it sets a fence, and
   * only then checks that the entry is its own. A worker that takes the entry over after that replaces the fence, and
   * one that has yet to start will find the hold.
   */
  async take(line: Line, holder: Holder, notBefore: number): Promise<{ held?: Held; head?: Head; waitMs?: number }> {
    const fence = tenantKey(line.tenant, 'webhook-fence', holder.entryId);
    const token = randomUUID();
    await this.redis.set(fence, token, 'PX', FENCE_MS);
    if (!(await holder.isCurrent())) return { waitMs: 0 };
    const reply = await TAKE.run(this.redis, lineArguments(line), holder.entryId, fence, token, notBefore);
    return JSON.parse(reply) as object;
  }

  /** Notes an attempt and lets go of the delivery, which ends unless a retry is given. */
  async record(
    line: Line,
    { entryId }: Holder,
    { id, round, earlierAttempts }: Held,
    attempt: WebhookDelivery['attempts'][number],
    retryInMs: number | null,
  ): Promise<void> {
    const ending = attempt.error === null ? 'delivered' : 'failed';
    await RECORD.run(
      this.redis,
      lineArguments(line),
      PENDING_COUNT,
      [entryId, id, round, earlierAttempts],
      JSON.stringify(attempt),
      MAX_ATTEMPTS_KEPT,
      retryInMs === null ? [ending] : ['pending', retryInMs],
    );
  }

  async read(tenant: string, id: string): Promise<WebhookDelivery | undefined> {
    const fields = ['type', 'status', 'attempts', 'dueAt'];
    const [type, status, attempts, dueAt] = await this.redis.hmget(recordKey(tenant, id), ...fields);
    if (!status) return undefined;
    return {
      id,
      type: type!,
      status: status as WebhookDelivery['status'],
      attempts: JSON.parse(attempts ?? '[]') as WebhookDelivery['attempts'],
      nextAttemptAt: dueAt ? new Date(Number(dueAt)).toISOString() : null,
    };
  }

  async forget(tenant: string, ids: string[]): Promise<void> {
    const records = ids.map((id) => recordKey(tenant, id));
    await FORGET.run(this.redis, records);
  }

  async countPending(): Promise<number> {
    return Number(await this.redis.get(PENDING_COUNT));
  }
}

function recordKey(tenant: string, id: string): string {
  return tenantKey(tenant, 'webhook', id);
}

function lineArguments({ tenant, line }: Line): LineArguments {
  return [
    recordKey(tenant, ''),
    tenantKey(tenant, 'webhook-line', line),
    tenantKey(tenant, 'webhook-holds', line),
    CALLS_PER_LINE,
  ];
}
