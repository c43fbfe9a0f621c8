import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { digest, sharedKey, tenantKey } from '../redis/keys.js';
import { Script } from '../redis/script.js';
import type { WebhookDelivery } from './delivery.js';

/*
 * A delivery is a hash. While pending it stands in its receiver's line, ordered by when it is due, or is held by the
 * queue entry that is calling with it. Only a few of a line are held at once, so a receiver that hangs ties up only those.
 */
export const CALLS_PER_LINE = 8;
export const LINES_PER_ORIGIN = 16;
const MAX_ATTEMPTS_KEPT = 30;
/** A fence is used within moments. One that lapses first only makes its entry come back. */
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
}

/** A queue entry in the hands of a worker. */
export interface Holder {
  entryId: string;
  /** Whether the queue still counts the entry as this worker's. */
  isCurrent(): Promise<boolean>;
}

const LINE = `
local records, line, holds = ARGV[1], ARGV[2], ARGV[3]
local function head()
  local first = redis.call('ZRANGE', line, 0, 0, 'WITHSCORES')
  if not first[1] or redis.call('HLEN', holds) >= ${CALLS_PER_LINE} then return nil end
  return { id = first[1], dueAt = tonumber(first[2]), waitMs = math.max(0, first[2] - now()) }
end
`;

const ADD = new Script<string>(`${LINE}
local id, type, url, body, earlyBody, keepUntil, mode = unpack(ARGV, 4)
local record = records .. id
local status = redis.call('HGET', record, 'status')
if not status or mode == 'again' then
  local time = now()
  redis.call('HSET', record, 'status', 'pending', 'type', type, 'url', url, 'body', body, 'keepUntil', keepUntil,
    'tries', 0, 'dueAt', time)
  if earlyBody ~= '' then redis.call('SET', record .. ':early', earlyBody, 'PXAT', keepUntil) end
  redis.call('HINCRBY', record, 'round', 1)
  redis.call('PERSIST', record)
  redis.call('ZADD', line, time, id)
  if status ~= 'pending' then redis.call('INCR', '${PENDING_COUNT}') end
end
return cjson.encode({ head = head() })
`);

const TAKE = new Script<string>(`${LINE}
local entry, fence, token, notBefore = unpack(ARGV, 4)
if redis.call('GET', fence) ~= token then return '{"waitMs":0}' end
redis.call('DEL', fence)
if now() < tonumber(notBefore) then return cjson.encode({ waitMs = notBefore - now() }) end

local function read(id)
  local round, tries, url, body = unpack(redis.call('HMGET', records .. id, 'round', 'tries', 'url', 'body'))
  body = redis.call('GET', records .. id .. ':early') or body
  return url and { id = id, round = tonumber(round), earlierAttempts = tonumber(tries), url = url, body = body }
end

-- An entry that was interrupted carries on with what it held, unless that has been sent again since.
local hold = redis.call('HGET', holds, entry)
if hold then
  local round, id = string.match(hold, '^(%d+):%d+:(.*)$')
  local held = read(id)
  if held and held.round == tonumber(round) then return cjson.encode({ held = held, head = head() }) end
  redis.call('HDEL', holds, entry)
end

local first = head()
if not first or first.waitMs > 0 then return cjson.encode({ head = first }) end
redis.call('ZREM', line, first.id)
local held = read(first.id)
if not held then return '{"waitMs":0}' end
redis.call('HSET', holds, entry, held.round .. ':' .. held.earlierAttempts .. ':' .. held.id)
return cjson.encode({ held = held, head = head() })
`);

const RECORD = new Script<null>(`${LINE}
local entry, id, round, tries, attempt, status, delay = unpack(ARGV, 4)
if redis.call('HGET', holds, entry) ~= round .. ':' .. tries .. ':' .. id then return end
redis.call('HDEL', holds, entry)

local record = records .. id
local stored = redis.call('HMGET', record, 'round', 'status', 'attempts', 'keepUntil')
if not stored[1] then return end
local attempts = cjson.decode(stored[3] or '[]')
table.insert(attempts, cjson.decode(attempt))
if #attempts > ${MAX_ATTEMPTS_KEPT} then table.remove(attempts, 1) end
redis.call('HSET', record, 'attempts', cjson.encode(attempts))

-- An attempt from an earlier round is shown, but decides nothing.
if stored[1] ~= round or stored[2] ~= 'pending' then return end
if status == 'pending' then
  local dueAt = now() + delay
  redis.call('HSET', record, 'tries', tries + 1, 'dueAt', dueAt)
  redis.call('ZADD', line, dueAt, id)
else
  redis.call('HSET', record, 'status', status)
  redis.call('HDEL', record, 'url', 'body', 'dueAt')
  redis.call('DEL', record .. ':early')
  redis.call('PEXPIREAT', record, stored[4])
  redis.call('DECR', '${PENDING_COUNT}')
end
`);

const FORGET = new Script<null>(`
for _, record in ipairs(ARGV) do
  redis.call('DEL', record .. ':early')
  if redis.call('HGET', record, 'status') == 'pending' then redis.call('HSET', record, 'keepUntil', 0)
  else redis.call('DEL', record) end
end
`);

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
    const { id, type, url, body, lateBody, keepUntil } = event;
    const bodies = lateBody === undefined ? [body, ''] : [lateBody, body];
    const reply = await ADD.run(this.redis, keysOf(lineOf(event)), id, type, url, bodies, Math.ceil(keepUntil), mode);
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
    const reply = await TAKE.run(this.redis, keysOf(line), holder.entryId, fence, token, notBefore);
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
    const next = retryInMs === null ? [ending] : ['pending', retryInMs];
    await RECORD.run(this.redis, keysOf(line), entryId, id, round, earlierAttempts, JSON.stringify(attempt), next);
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

function keysOf({ tenant, line }: Line): string[] {
  return [recordKey(tenant, ''), tenantKey(tenant, 'webhook-line', line), tenantKey(tenant, 'webhook-holds', line)];
}
