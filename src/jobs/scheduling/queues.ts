import type { Redis } from 'ioredis';
import { LazyQueue } from '../../redis/queues.js';
import type { JobRef } from '../model/spec.js';
import type { TakenRequest } from './lines.js';

/** The first try and three retries. */
export const MAX_ATTEMPTS = 4;
export const ASSEMBLY_QUEUE = 'assembly';

export function requestQueueName(provider: string): string {
  return `requests-${provider}`;
}

/** One BullMQ queue for each provider, and one for large assemblies. Adding an entry that is there does nothing. */
export class JobQueues {
  private readonly queues = new Map<string, LazyQueue<object>>();

  constructor(
    private readonly redis: Redis,
    private readonly retryDelayMs: number,
  ) {}

  /** The entry is only the request's id. A part that has failed before keeps its count, and its longer waits. */
  addRequest(provider: string, { id, failures }: TakenRequest): Promise<void> {
    return this.add(requestQueueName(provider), id, {}, failures);
  }

  addAssembly({ tenant, id }: JobRef): Promise<void> {
    return this.add(ASSEMBLY_QUEUE, id, { tenant, id }, 0);
  }

  private async add(name: string, jobId: string, data: object, failures: number): Promise<void> {
    // BullMQ's jitter only shortens a wait, so the base is raised to keep the mean at the setting.
    const delay = Math.round(this.retryDelayMs * 1.25 * 2 ** failures);
    let queue = this.queues.get(name);
    if (!queue) this.queues.set(name, (queue = new LazyQueue(name, this.redis)));
    const options = { jobId, attempts: MAX_ATTEMPTS - failures, backoff: { type: 'exponential', delay, jitter: 0.4 } };
    await (await queue.open()).add(name, data, options);
  }
}
