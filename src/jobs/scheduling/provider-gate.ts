import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { sharedKey } from '../../redis/keys.js';
import { Script } from '../../redis/script.js';

/** Parts of this many jobs failing with no success between them is an outage, not bad luck or one bad document. */
const JOBS_FAILING_WHEN_DOWN = 5;
const MAX_PROBE_INTERVAL_MS = 10_000;
// A wrong Retry-After must not shut a provider for days.
const MAX_PAUSE_MS = 3_600_000;
const CHECK_INTERVAL_MS = 250;
/** Another worker's news takes about this long to matter anyway, so under load Redis is not asked more often. */
const FRESH_MS = 10;
// Requests do not arrive as evenly as they leave.
const PACING_MARGIN = 1.03;

const PRELUDE = `
local health, failing, time = ARGV[1], ARGV[1] .. ':failing', now()
local function number(name) return tonumber(redis.call('HGET', health, name) or 0) end
local function keep()
  for _, key in ipairs({ health, failing }) do redis.call('PEXPIREAT', key, math.max(time, number('pausedUntil')) + 60000) end
end
`;

const CHECK = new Script<['open' | 'probe' | 'paused' | 'down', waitMs: number]>(`${PRELUDE}
if number('pausedUntil') > time then return { 'paused', number('pausedUntil') - time } end
if redis.call('SCARD', failing) < ${JOBS_FAILING_WHEN_DOWN} or ARGV[2] == 'retry' then return { 'open', 0 } end
if number('probeAt') > time then return { 'down', number('probeAt') - time } end
if ARGV[2] == 'look' then return { 'down', 0 } end
local probes = redis.call('HINCRBY', health, 'probes', 1)
redis.call('HSET', health, 'probeAt', time + math.min(${MAX_PROBE_INTERVAL_MS}, 1000 * probes))
keep()
return { 'probe', 0 }
`);

const SUCCEED = new Script<void>(`${PRELUDE}
if redis.call('EXISTS', health) == 0 then return end
redis.call('DEL', failing)
redis.call('HDEL', health, 'failures', 'probes', 'probeAt', 'throttles')
`);

const FAIL = new Script<number>(`${PRELUDE}
if redis.call('SCARD', failing) < ${JOBS_FAILING_WHEN_DOWN} then
  redis.call('SADD', failing, ARGV[2])
  redis.call('HSET', health, 'probeAt', time + 1000)
end
local failures = redis.call('HINCRBY', health, 'failures', 1)
keep()
return failures
`);

// Requests that were in flight together are refused together, and count as one step of the backoff.
const PAUSE = new Script<void>(`${PRELUDE}
if number('pausedUntil') <= time then redis.call('HINCRBY', health, 'throttles', 1) end
local waitMs = tonumber(ARGV[2]) or math.min(30000, 500 * 1.5 ^ math.min(20, number('throttles') - 1))
redis.call('HSET', health, 'pausedUntil', math.max(number('pausedUntil'), time + math.ceil(waitMs)))
keep()
`);

/**
 * Books the earliest moment at which a request keeps within both rates, first come first served, and gives the wait.
 * Requests are evenly spaced; characters are counted over a sliding minute.
 */
const RESERVE = new Script<number>(`
local pace, log, time = ARGV[1] .. ':pace', ARGV[1] .. ':minute', now()
local intervalMs, budget, characters = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local at = math.max(time, tonumber(redis.call('HGET', pace, 'next') or 0))
if budget then
  while tonumber(redis.call('HGET', pace, 'characters') or 0) + characters > budget do
    local oldest = redis.call('LPOP', log)
    if not oldest then break end
    local frees, amount = string.match(oldest, '(%d+):(%d+)')
    redis.call('HINCRBY', pace, 'characters', -amount)
    at = math.max(at, tonumber(frees))
  end
  redis.call('HINCRBY', pace, 'characters', characters)
  redis.call('RPUSH', log, string.format('%.0f:%d', at + 61000, characters))
end
redis.call('HSET', pace, 'next', string.format('%.3f', at + intervalMs))
for _, key in ipairs({ pace, log }) do redis.call('PEXPIREAT', key, math.ceil(at + intervalMs) + 61000) end
return math.ceil(at - time)
`);

export interface Turn {
  characters: number;
  /** A part that has begun its attempts finishes them even in an outage, so that a hopeless job still ends. */
  isRetry: boolean;
  /** Whether the part would rather go elsewhere than wait out an outage. */
  hasFallback: () => Promise<boolean>;
  /** Asked during a long wait. */
  isWanted: () => Promise<boolean>;
  signal: AbortSignal;
}

/** A `probe` is the one request let through to a provider that is down; its failure costs the part nothing. */
export type Admission = 'open' | 'probe' | 'down' | 'unwanted';

/**
 * Decides when a request may go to a provider, for all workers together. A part waits here in its queue slot: while
 * the provider is paused no other part could use the slot either.
 */
export class ProviderGate {
  private readonly key: string;
  private openUntil = 0;
  private healthyUntil = 0;
  /** Counts this process's own failures, so that an answer given before one is not trusted after it. */
  private setbacks = 0;

  constructor(
    private readonly redis: Redis,
    private readonly provider: ConfiguredProvider,
  ) {
    this.key = sharedKey('provider', provider.name);
  }

  async admit(turn: Turn): Promise<Admission> {
    const { requestsPerSecond, charactersPerMinute } = this.provider;
    for (;;) {
      const [state, waitMs] = await this.check(turn.isRetry);
      if (state === 'down' && (await turn.hasFallback())) return 'down';
      if (state === 'down' || state === 'paused') {
        if (!(await this.wait(state === 'down' ? Math.min(waitMs, CHECK_INTERVAL_MS) : waitMs, turn)))
          return 'unwanted';
        continue;
      }
      if (requestsPerSecond === undefined && charactersPerMinute === undefined) return state;
      const intervalMs = (1000 * PACING_MARGIN) / (requestsPerSecond ?? Infinity);
      const pacingMs = await RESERVE.run(this.redis, this.key, intervalMs, charactersPerMinute ?? '', turn.characters);
      if (pacingMs <= 0) return state;
      if (!(await this.wait(pacingMs, turn))) return 'unwanted';
      if ((await this.state()) !== 'paused') return state;
    }
  }

  async state(): Promise<'open' | 'paused' | 'down'> {
    const [state] = await CHECK.run(this.redis, this.key, 'look');
    return state as 'open' | 'paused' | 'down';
  }

  async succeeded(): Promise<void> {
    if (performance.now() < this.healthyUntil) return;
    this.healthyUntil = performance.now() + FRESH_MS;
    await SUCCEED.run(this.redis, this.key);
  }

  /** Gives how many requests have now failed in a row. */
  failed(jobId: string): Promise<number> {
    this.forget();
    return FAIL.run(this.redis, this.key, jobId);
  }

  /** A pause is only ever extended. */
  async pause(retryAfterMs: number | undefined): Promise<void> {
    this.forget();
    await PAUSE.run(this.redis, this.key, retryAfterMs ? Math.min(retryAfterMs, MAX_PAUSE_MS) : '');
  }

  private async check(isRetry: boolean): ReturnType<typeof CHECK.run> {
    const [askedAt, setbacks] = [performance.now(), this.setbacks];
    if (askedAt < this.openUntil) return ['open', 0];
    const answer = await CHECK.run(this.redis, this.key, isRetry ? 'retry' : 'first');
    if (answer[0] === 'open' && !isRetry && setbacks === this.setbacks) this.openUntil = askedAt + FRESH_MS;
    return answer;
  }

  private forget(): void {
    this.openUntil = this.healthyUntil = 0;
    this.setbacks++;
  }

  /** Gives whether the part is still wanted. */
  private async wait(waitMs: number, { isWanted, signal }: Turn): Promise<boolean> {
    const until = performance.now() + waitMs;
    do {
      await sleep(Math.min(until - performance.now(), 4 * CHECK_INTERVAL_MS), undefined, { signal });
      if (!(await isWanted())) return false;
    } while (performance.now() < until);
    return true;
  }
}
