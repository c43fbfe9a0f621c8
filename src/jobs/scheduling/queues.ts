import type { Redis } from 'ioredis';
import { LazyQueue } from '../../redis/queues.js';
import type { JobRef, JobSpec } from '../model/spec.js';
import type { PartRef } from '../state/job-store.js';

/** The first try and three retries. */
export const MAX_ATTEMPTS = 4;
export const ASSEMBLY_QUEUE = 'assembly';

export type PartEntry = JobRef & PartRef;

export function partQueueName(provider: string): string {
  return `parts-${provider}`;
}

/** One queue for each provider, and one for large assemblies. Adding an entry that is already there does nothing. */
export class JobQueues {
  private readonly queues = new Map<string, LazyQueue<JobRef>>();

  constructor(
    private readonly redis: Redis,
    private readonly retryDelayMs: number,
  ) {}

  open(name: string): ReturnType<LazyQueue<JobRef>['open']> {
    let queue = this.queues.get(name);
    if (!queue) this.queues.set(name, (queue = new LazyQueue(name, this.redis)));
    return queue.open();
  }

  async addParts({ tenant, id }: JobRef, parts: readonly PartRef[], spec: JobSpec): Promise<void> {
    await Promise.all(
      parts.map(({ part, route }) => {
        const entry: PartEntry = { tenant, id, part, route };
        return this.add(partQueueName(spec.providers[route]!), `${id}-${part}`, entry);
      }),
    );
  }

  /** Gives false if a worker has the entry in hand, which then stays. */
  async removePart({ id }: JobRef, { part, route }: PartRef, spec: JobSpec): Promise<boolean> {
    const queue = await this.open(partQueueName(spec.providers[route]!));
    return (await queue.remove(`${id}-${part}`)) === 1;
  }

  addAssembly({ tenant, id }: JobRef): Promise<void> {
    return this.add(ASSEMBLY_QUEUE, id, { tenant, id });
  }

  private async add(name: string, jobId: string, entry: JobRef): Promise<void> {
    // BullMQ's jitter only shortens a wait, so the base is raised to keep the mean at the setting.
    const backoff = { type: 'exponential', delay: Math.round(this.retryDelayMs * 1.25), jitter: 0.4 };
    const queue = await this.open(name);
    await queue.add(name, entry, { jobId, attempts: MAX_ATTEMPTS, backoff });
  }
}
