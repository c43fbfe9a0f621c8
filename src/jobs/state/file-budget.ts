import type { Redis } from 'ioredis';
import type { Blobs } from '../../blobs/blobs.js';
import { isWithinShare } from '../../core/fair-share.js';
import { sharedKey } from '../../redis/keys.js';
import { shareUsedUp } from '../../redis/memory-budget.js';

// The scripts in lua/ keep these.
const STORED_KEY = sharedKey('stored-files');
const RESERVED_KEY = sharedKey('reserved-file-bytes');

/** Keeps one tenant's files from filling a disk that others share. */
export class FileBudget {
  constructor(
    private readonly redis: Redis,
    private readonly blobs: Blobs,
    private readonly hasSeveralTenants: () => boolean,
  ) {}

  /** For a job that does not exist yet, of whose files `written` bytes are stored and `wanted` are to come. */
  async require(tenant: string, written: number, wanted: number): Promise<void> {
    if (!this.hasSeveralTenants()) return;
    const [available, held, reserved] = await Promise.all([
      this.blobs.freeBytes?.() ?? Infinity,
      this.redis.hget(STORED_KEY, tenant),
      this.redis.get(RESERVED_KEY),
    ]);
    const free = available - Number(reserved);
    if (!isWithinShare({ held: Number(held) + written, wanted, free })) throw shareUsedUp();
  }
}
