import type { Redis } from 'ioredis';
import { timings } from '../../core/timings.js';
import { claimDue } from '../../redis/due-set.js';
import type { Outbox } from '../events/outbox.js';
import type { JobRef } from '../model/spec.js';
import type { JobQueues } from '../scheduling/queues.js';
import type { JobStore } from '../state/job-store.js';
import { DUE_JOBS_KEY, jobOfName } from '../state/keys.js';
import type { Dispatcher } from './dispatcher.js';

const JOBS_PER_CLAIM = 100;
const OVERDUE_MESSAGE =
  'The job did not end within its deadline: its provider was throttled, down or too slow. Retry it to send only what is missing, or raise "deadlineSeconds".';

/**
 * From its creation to its erasure, every job has a time at which it is next looked at. That is what enforces
 * deadlines and retention, and what finds a job whose process died before it was assembled.
 */
export class Reconciler {
  constructor(
    private readonly redis: Redis,
    private readonly store: JobStore,
    private readonly dispatcher: Dispatcher,
    private readonly queues: JobQueues,
    private readonly outbox: Outbox,
  ) {}

  async sweep(signal: AbortSignal): Promise<void> {
    // An event that cannot be posted must not keep every job from its review.
    await this.outbox.sweep().finally(() => this.reviewDue(signal));
  }

  private async reviewDue(signal: AbortSignal): Promise<void> {
    for (let more = true; more && !signal.aborted;) {
      const due = await claimDue(this.redis, DUE_JOBS_KEY, JOBS_PER_CLAIM, timings.reviewClaimMs);
      await Promise.all(due.map((name) => this.review(jobOfName(name))));
      more = due.length === JOBS_PER_CLAIM;
    }
  }

  private async review(job: JobRef): Promise<void> {
    const need = await this.store.review(job);
    // Never in place: its assembly may be what ended the last process, and only the queue counts that.
    if (need === 'assembling') await this.queues.addAssembly(job);
    if (need === 'erasing') await this.store.erase(job, 'if expired');
    if (need === 'failing') {
      await this.dispatcher.end(job, {
        status: 'failed',
        error: { code: 'deadline_exceeded', message: OVERDUE_MESSAGE },
      });
    }
  }
}
