import type { Redis } from 'ioredis';
import { scriptsIn } from './script.js';

const CLAIM_DUE = scriptsIn(new URL('./lua/', import.meta.url))<string[]>('claim-due');

/** Takes up to `count` members whose time has come from a sorted set. Unless dealt with, each is due again in `claimMs`. */
export function claimDue(redis: Redis, key: string, count: number, claimMs: number): Promise<string[]> {
  return CLAIM_DUE.run(redis, key, count, claimMs);
}
