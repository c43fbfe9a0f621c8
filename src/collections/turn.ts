import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { timings } from '../core/timings.js';
import { Script } from '../redis/script.js';

const RENEWALS_PER_LEASE = 5;
const LONGEST_POLL_MS = 100;

/** Lua for scripts that act under a turn. */
export const TURNS = `
local function holds(line, token) return redis.call('LINDEX', line, 0) == token end
local function leave(line, token)
  redis.call('LREM', line, 1, token)
  redis.call('HDEL', line .. ':leases', token)
end
`;

const EXTEND = `
local function extend(line, token, lease)
  redis.call('HSET', line .. ':leases', token, now() + lease)
  redis.call('PEXPIRE', line, 6 * lease)
  redis.call('PEXPIRE', line .. ':leases', 6 * lease)
end
`;

const ASK = new Script<number>(`${TURNS}${EXTEND}
local line, token, waits = ARGV[1], ARGV[2], ARGV[3] == '1'
local first = redis.call('LINDEX', line, 0)
while first and first ~= token and tonumber(redis.call('HGET', line .. ':leases', first) or 0) < now() do
  leave(line, first)
  first = redis.call('LINDEX', line, 0)
end
if (waits or not first) and not redis.call('LPOS', line, token) then
  redis.call('RPUSH', line, token)
  extend(line, token, ARGV[4])
end
return holds(line, token) and 1 or 0`);

const RENEW = new Script<null>(`${EXTEND}
if redis.call('LPOS', ARGV[1], ARGV[2]) then extend(ARGV[1], ARGV[2], ARGV[3]) end`);

const LEAVE = new Script<null>(`${TURNS} leave(ARGV[1], ARGV[2])`);

/** Thrown by work whose turn has passed to another process. Nothing of it took effect. */
export class TurnLost extends Error {
  override readonly name = 'TurnLost';
}

/**
 * A lock that processes get in the order they asked. One that stops renewing loses its place, so the lock alone
 * proves nothing: each script that writes checks `holds` for itself.
 */
export class Turn {
  readonly token = randomUUID();
  private readonly renewal: NodeJS.Timeout;

  private constructor(
    private readonly redis: Redis,
    private readonly line: string,
  ) {
    const renew = (): void => void RENEW.run(redis, line, this.token, timings.turnLeaseMs).catch(() => undefined);
    this.renewal = setInterval(renew, timings.turnLeaseMs / RENEWALS_PER_LEASE).unref();
  }

  static async wait<Result>(redis: Redis, line: string, work: (turn: Turn) => Promise<Result>): Promise<Result> {
    const turn = new Turn(redis, line);
    try {
      const start = performance.now();
      while (!(await ASK.run(redis, line, turn.token, 1, timings.turnLeaseMs))) {
        await sleep(Math.min(LONGEST_POLL_MS, 1 + (performance.now() - start) / 10));
      }
      return await work(turn);
    } finally {
      await turn.end();
    }
  }

  /** Does nothing if another process has the turn. */
  static async ifFree(redis: Redis, line: string, work: (turn: Turn) => Promise<void>): Promise<void> {
    const turn = new Turn(redis, line);
    try {
      if (await ASK.run(redis, line, turn.token, 0, timings.turnLeaseMs)) await work(turn);
    } finally {
      await turn.end();
    }
  }

  private async end(): Promise<void> {
    clearInterval(this.renewal);
    // If Redis is away, the lease runs out instead.
    await LEAVE.run(this.redis, this.line, this.token).catch(() => undefined);
  }
}
