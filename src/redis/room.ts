import type { Redis } from 'ioredis';
import { GatewayError } from '../core/errors.js';
import { readInfo } from './info.js';

const FRESH_MS = 1000;
/** The rest is for accepted jobs to finish in. */
const SHARE_OF_MAXMEMORY = 0.8;
/** Rewriting its log can double what Redis takes. */
const SHARE_OF_MACHINE = 0.5;

/** How much Redis may hold before new work is turned away. */
export async function readRedisLimit(redis: Redis, configured = Infinity): Promise<number> {
  const { maxmemory, total_system_memory: machine } = await readInfo(redis, 'memory');
  if (Number(maxmemory) > 0) return Math.min(configured, SHARE_OF_MAXMEMORY * Number(maxmemory));
  return configured === Infinity && Number(machine) > 0 ? SHARE_OF_MACHINE * Number(machine) : configured;
}

/** Turns new work away while Redis is nearly full. */
export class RedisRoom {
  private free = 0;
  private readAt = -Infinity;

  constructor(
    private readonly redis: Redis,
    private readonly maxBytes: number | undefined,
  ) {}

  async require(bytes: number): Promise<void> {
    if (performance.now() - this.readAt > FRESH_MS || bytes >= this.free) {
      const [limit, { used_memory: used }] = await Promise.all([
        readRedisLimit(this.redis, this.maxBytes),
        readInfo(this.redis, 'memory'),
      ]);
      this.free = limit - Number(used);
      this.readAt = performance.now();
    }
    if (bytes >= this.free) {
      const message =
        'Redis has no room for more just now. Try again later, delete finished jobs, or give it more memory.';
      throw new GatewayError('overloaded', message, { retryAfterSeconds: 10 });
    }
    this.free -= bytes;
  }
}
