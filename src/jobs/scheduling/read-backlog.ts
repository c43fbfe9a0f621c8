import type { Redis } from 'ioredis';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { Backlog, QueueState } from '../../runtime/metrics.js';
import type { JobServices } from '../open-jobs.js';
import { indexKey } from '../state/keys.js';
import { ProviderGate } from './provider-gate.js';
import { partQueueName, type JobQueues } from './queues.js';

/** What the whole gateway has yet to do, for its metrics. */
export async function readBacklog(
  { redis, providers, queues, webhooks }: JobServices,
  tenants: readonly string[],
): Promise<Backlog> {
  const count = async (status: 'queued' | 'running'): Promise<number> => {
    const counts = await Promise.all(tenants.map((tenant) => redis.zcard(indexKey(tenant, status))));
    return counts.reduce((sum, each) => sum + each, 0);
  };
  return {
    jobs: { queued: await count('queued'), running: await count('running') },
    queues: await Promise.all(providers.all.map((provider) => readQueue(redis, queues, provider))),
    webhooks: await webhooks.depth(),
  };
}

async function readQueue(redis: Redis, queues: JobQueues, provider: ConfiguredProvider): Promise<QueueState> {
  const queue = await queues.open(partQueueName(provider.name));
  const [{ waiting = 0, active = 0, delayed = 0 }, [oldest], state] = await Promise.all([
    queue.getJobCounts('waiting', 'active', 'delayed'),
    queue.getJobs('waiting', 0, 0, true),
    new ProviderGate(redis, provider).state(),
  ]);
  const oldestSeconds = oldest ? Math.max(0, Date.now() - oldest.timestamp) / 1000 : 0;
  return { provider: provider.name, waiting, active, delayed, oldestSeconds, paused: state !== 'open' };
}
