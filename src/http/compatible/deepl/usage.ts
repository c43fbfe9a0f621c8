import type { Redis } from 'ioredis';
import { tenantKey } from '../../../redis/keys.js';

const KEPT_SECONDS = 32 * 86_400;

/** The characters that each tenant has submitted in DeepL's format in this calendar month (UTC). */
export class MonthlyUsage {
  constructor(private readonly redis: Redis) {}

  async add(tenant: string, characters: number): Promise<void> {
    const key = keyOf(tenant);
    await this.redis.multi().incrby(key, characters).expire(key, KEPT_SECONDS).exec();
  }

  async read(tenant: string): Promise<number> {
    return Number(await this.redis.get(keyOf(tenant)));
  }
}

function keyOf(tenant: string): string {
  return tenantKey(tenant, 'deepl-usage', new Date().toISOString().slice(0, 'YYYY-MM'.length));
}
