import type { Redis } from 'ioredis';
import { sharedKey } from '../redis/keys.js';

const USES_KEY = sharedKey('key-uses');

/** When each key was last used, by its hash. A call only notes it here, and `save` tells the other processes later. */
export class KeyUses {
  private readonly unsaved = new Map<string, number>();

  constructor(private readonly redis: Redis) {}

  note(hashed: string, time: number): void {
    this.unsaved.set(hashed, time);
  }

  async save(): Promise<void> {
    const uses = [...this.unsaved];
    if (uses.length === 0) return;
    await this.redis.zadd(USES_KEY, 'GT', ...uses.flatMap(([hashed, time]) => [time, hashed]));
    for (const [hashed, time] of uses) if (this.unsaved.get(hashed) === time) this.unsaved.delete(hashed);
  }

  /** Null for a key that was never used. */
  async read(hashes: string[]): Promise<(Date | null)[]> {
    if (hashes.length === 0) return [];
    const own = hashes.map((hashed) => this.unsaved.get(hashed) ?? 0);
    const saved = await this.redis.zmscore(USES_KEY, hashes);
    return own.map((time, index) => Math.max(time, Number(saved[index]))).map((time) => (time ? new Date(time) : null));
  }
}
