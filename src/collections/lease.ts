import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { timings } from '../core/timings.js';
import { ACQUIRE_LEASE, RELEASE_LEASE, RENEW_LEASE, type LeaseTerms } from './scripts.js';

const RENEWALS_PER_LEASE = 5;
/** The keys expire after this many times the lease's duration, so that dead processes leave nothing behind. */
const KEYS_TTL_IN_LEASES = 6;
const LONGEST_POLL_MS = 100;

/** Thrown by work whose lease has passed to another process. Nothing of it took effect. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

/**
 * A lock that processes get in the order they asked. One that stops renewing loses its place, so the lock alone
 * proves nothing: each script that writes checks `holds` for itself.
 */
export class Lease {
  readonly token = randomUUID();
  private readonly renewal: NodeJS.Timeout;

  private constructor(
    private readonly redis: Redis,
    private readonly key: string,
  ) {
    const renew = (): void => void RENEW_LEASE.run(redis, this.terms).catch(() => undefined);
    this.renewal = setInterval(renew, timings.collectionLeaseMs / RENEWALS_PER_LEASE).unref();
  }

  static async wait<Result>(redis: Redis, key: string, work: (lease: Lease) => Promise<Result>): Promise<Result> {
    const lease = new Lease(redis, key);
    try {
      const start = performance.now();
      while (!(await ACQUIRE_LEASE.run(redis, lease.terms, 1))) {
        // The longer it has waited, the less often it asks.
        await sleep(Math.min(LONGEST_POLL_MS, 1 + (performance.now() - start) / 10));
      }
      return await work(lease);
    } finally {
      await lease.end();
    }
  }

  /** Does nothing if another process holds the lease. */
  static async ifFree(redis: Redis, key: string, work: (lease: Lease) => Promise<void>): Promise<void> {
    const lease = new Lease(redis, key);
    try {
      if (await ACQUIRE_LEASE.run(redis, lease.terms, 0)) await work(lease);
    } finally {
      await lease.end();
    }
  }

  private get terms(): LeaseTerms {
    const durationMs = timings.collectionLeaseMs;
    return [this.key, this.token, durationMs, KEYS_TTL_IN_LEASES * durationMs];
  }

  private async end(): Promise<void> {
    clearInterval(this.renewal);
    // If Redis is away, the lease runs out instead.
    await RELEASE_LEASE.run(this.redis, this.key, this.token).catch(() => undefined);
  }
}
