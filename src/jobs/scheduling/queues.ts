import type { Redis } from 'ioredis';
import { sharedKey } from '../../redis/keys.js';
import { LazyQueue } from '../../redis/queues.js';
import { scriptsIn } from '../../redis/script.js';
import type { JobRef } from '../model/spec.js';
import type { TakenRequest } from './lines.js';

/** The first try and three retries. */
export const MAX_ATTEMPTS = 4;
export const ASSEMBLY_QUEUE = 'assemblies';

const ROUNDS_KEY = sharedKey('assembly-rounds');
/** BullMQ's limit. */
const MAX_PRIORITY = 2 ** 21 - 1;

const load = scriptsIn(new URL('./lua/', import.meta.url));
const NEXT_ROUND = load<number>('next-round');
const BEGIN_ROUND = load<void>('begin-round');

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
  addRequest(provider: string, { id, failures }: Pick<TakenRequest, 'id' | 'failures'>): Promise<void> {
    return this.add(requestQueueName(provider), id, {}, failures);
  }

  /** Assemblies run in rounds, with one of each tenant in a round. The round is the entry's priority. */
  async addAssembly({ tenant, id }: JobRef): Promise<void> {
    if (await (await this.queueOf(ASSEMBLY_QUEUE).open()).getJob(id)) return;
    const round = await NEXT_ROUND.run(this.redis, ROUNDS_KEY, tenant, MAX_PRIORITY);
    await this.add(ASSEMBLY_QUEUE, id, { tenant, id }, 0, round);
  }

  beginAssembly({ tenant }: JobRef, round: number): Promise<void> {
    return BEGIN_ROUND.run(this.redis, ROUNDS_KEY, tenant, round);
  }

  private async add(name: string, jobId: string, data: object, failures: number, priority?: number): Promise<void> {
    // BullMQ's jitter only shortens a wait, so the base is raised to keep the mean at the setting.
    const delay = Math.round(this.retryDelayMs * 1.25 * 2 ** failures);
    const options = { jobId, attempts: MAX_ATTEMPTS - failures, backoff: { type: 'exponential', delay, jitter: 0.4 } };
    await (await this.queueOf(name).open()).add(name, data, { ...options, priority });
  }

  private queueOf(name: string): LazyQueue<object> {
    let queue = this.queues.get(name);
    if (!queue) this.queues.set(name, (queue = new LazyQueue(name, this.redis)));
    return queue;
  }
}
