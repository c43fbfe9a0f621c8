import type { Redis } from 'ioredis';
import { jobOfName } from '../../jobs/index.js';
import { sharedKey, tenantKey } from '../../redis/keys.js';
import { convertJob } from './convert-job.js';
import { BEGIN, CLOSE_FORMAT_1, FENCE, TAKE_JOBS } from './scripts.js';

const JOBS_PER_STEP = 50;
const KEYS_PER_STEP = 1000;
const COLLECTION_HEAD = /^transplice:tenant:[^:]+:collections:[^:]+:[^:]+$/;
const OLD_QUEUE = /^transplice:(?:queue:(?:parts-[^:]+|assembly)|busy):/;

/**
 * Every step is short, atomic and harmless twice, so there is no lock: any number of processes may run this, and any
 * may be killed. A process of 0.1.0 may be running all the while. Gives how many jobs this process converted.
 */
export async function migrateToFormat2(redis: Redis, tenants: readonly string[]): Promise<number> {
  await BEGIN.run(redis, [...tenants]);
  // Before any job moves, or an old filler would miss its batch's job and have the batch sent again.
  for await (const heads of keysLike(redis, tenantKey('*', 'collections', '*'), COLLECTION_HEAD)) {
    await FENCE.run(
      redis,
      heads.flatMap((head) => [`${head}:writers`, `${head}:fillers`]),
    );
  }
  let converted = 0;
  do {
    const names = await TAKE_JOBS.run(redis, JOBS_PER_STEP);
    const results = await Promise.all(names.map((name) => convertJob(redis, jobOfName(name))));
    converted += results.filter(Boolean).length;
  } while (!(await CLOSE_FORMAT_1.run(redis)));
  for await (const keys of keysLike(redis, sharedKey('*'), OLD_QUEUE)) await redis.unlink(keys);
  await redis.del(sharedKey('migration'));
  return converted;
}

async function* keysLike(redis: Redis, match: string, pattern: RegExp): AsyncGenerator<string[]> {
  for await (const page of redis.scanStream({ match, count: KEYS_PER_STEP }) as AsyncIterable<string[]>) {
    const keys = page.filter((key) => pattern.test(key));
    if (keys.length > 0) yield keys;
  }
}
