import type { Redis } from 'ioredis';
import { tenantKey } from '../../redis/keys.js';
import { scriptsIn } from '../../redis/script.js';
import { JOB_STATUSES } from '../model/job.js';
import { indexKey } from './keys.js';
import { pairsOf } from './snapshot.js';

const JOBS_PER_CALL = 100;

const load = scriptsIn(new URL('./lua/', import.meta.url));
const COUNT_UNMEASURED = load<number>('count-unmeasured');
const MEASURE = load<void>('measure');

/** A job's bytes are counted by the script that begins or ends it. This counts the rest, such as migrated ones. */
export async function measureJobs(redis: Redis, tenant: string, signal: AbortSignal): Promise<void> {
  const indexes = JOB_STATUSES.map((status) => indexKey(tenant, status));
  if ((await COUNT_UNMEASURED.run(redis, tenantKey(tenant, 'jobs', 'bytes'), indexes)) <= 0) return;
  for (const index of indexes) {
    for await (const scored of redis.zscanStream(index, { count: JOBS_PER_CALL }) as AsyncIterable<string[]>) {
      if (signal.aborted) return;
      await MEASURE.run(
        redis,
        tenant,
        index,
        pairsOf(scored).map(([id]) => id),
      );
    }
  }
}
