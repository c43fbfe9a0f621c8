import type { Redis } from 'ioredis';
import { GatewayError } from '../core/errors.js';
import { isWithinShare } from '../core/fair-share.js';
import { readInfo } from './info.js';
import { sharedKey } from './keys.js';

/** The bytes that unfinished jobs have yet to write. */
const RESERVED_KEY = sharedKey('reserved-bytes');
/** By tenant, the bytes that its jobs take or have yet to write. */
const STORED_KEY = sharedKey('stored');

const FRESH_MS = 1000;
/** Other processes are spending the same free memory. */
const SHARE_PER_READING = 1 / 16;
/** The rest is for buffers, and for translations that are longer than their source. */
const SHARE_OF_MAXMEMORY = 0.8;
/** Rewriting its log can double what Redis takes. */
const SHARE_OF_MACHINE = 0.5;

/** How much Redis may hold before new work is turned away. */
export async function readRedisLimit(redis: Redis, configured = Infinity): Promise<number> {
  const { maxmemory, total_system_memory: machine } = await readInfo(redis, 'memory');
  if (Number(maxmemory) > 0) return Math.min(configured, SHARE_OF_MAXMEMORY * Number(maxmemory));
  return configured === Infinity && Number(machine) > 0 ? SHARE_OF_MACHINE * Number(machine) : configured;
}

export function noRoom(): GatewayError {
  const message = 'Redis has no room for this just now. Try again later, delete finished jobs, or give it more memory.';
  return new GatewayError('overloaded', message, { retryAfterSeconds: 10 });
}

export function shareUsedUp(): GatewayError {
  const message =
    'Your jobs take as much storage as one tenant may have. Delete finished jobs, give new ones a shorter "retentionSeconds", or try again later.';
  return new GatewayError('overloaded', message, { retryAfterSeconds: 10 });
}

/** Turns new work away while Redis is nearly full, and first that of the tenants who fill it. */
export class MemoryBudget {
  private free = 0;
  private held = new Map<string, number>();
  private readAgainBelow = 0;
  private readAt = -Infinity;
  private reading: Promise<void> | undefined;

  constructor(
    private readonly redis: Redis,
    private readonly maxBytes: number | undefined,
    private readonly hasSeveralTenants: () => boolean,
  ) {}

  async require(tenant: string, bytes: number): Promise<void> {
    const isStale = performance.now() - this.readAt > FRESH_MS || this.free - bytes <= this.readAgainBelow;
    if (isStale || !this.isWithinShare(tenant, bytes)) {
      // Callers at the same moment share one reading, or each would be promised the same bytes.
      await (this.reading ??= this.read().finally(() => (this.reading = undefined)));
    }
    if (bytes >= this.free) throw noRoom();
    if (!this.isWithinShare(tenant, bytes)) throw shareUsedUp();
    this.free -= bytes;
    this.held.set(tenant, (this.held.get(tenant) ?? 0) + bytes);
  }

  private isWithinShare(tenant: string, wanted: number): boolean {
    return !this.hasSeveralTenants() || isWithinShare({ held: this.held.get(tenant) ?? 0, wanted, free: this.free });
  }

  private async read(): Promise<void> {
    const [limit, { used_memory: used }, reserved, stored] = await Promise.all([
      readRedisLimit(this.redis, this.maxBytes),
      readInfo(this.redis, 'memory'),
      this.redis.get(RESERVED_KEY),
      this.redis.hgetall(STORED_KEY),
    ]);
    this.held = new Map(Object.entries(stored).map(([tenant, bytes]) => [tenant, Number(bytes)]));
    this.free = limit - Number(used) - Number(reserved);
    this.readAgainBelow = Math.max(0, this.free * (1 - SHARE_PER_READING));
    this.readAt = performance.now();
  }
}
