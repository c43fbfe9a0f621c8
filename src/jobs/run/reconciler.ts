import type { Redis } from 'ioredis';
import { timings } from '../../core/timings.js';
import { Script } from '../../redis/script.js';
import type { Outbox } from '../events/outbox.js';
import type { JobRef } from '../model/spec.js';
import type { JobStore } from '../state/job-store.js';
import { jobOfEntry } from '../state/keys.js';
import { AGENDA_KEY } from '../state/scripts.js';
import type { Dispatcher } from './dispatcher.js';

const JOBS_PER_CLAIM = 100;

const CLAIM = new Script<string[]>(`
local due = redis.call('ZRANGEBYSCORE', ARGV[1], '-inf', now(), 'LIMIT', 0, ${JOBS_PER_CLAIM})
for _, entry in ipairs(due) do
  -- With a removal first, even a full Redis runs this, and retention can make room in it.
  redis.call('ZREM', ARGV[1], entry)
  redis.call('ZADD', ARGV[1], now() + ARGV[2], entry)
end
return due
`);

/**
 * Every job is on the agenda from its creation to its erasure, with the time at which it is next looked at. That is
 * what enforces deadlines and retention, and what closes any gap that a crash leaves between a record and a queue.
 */
export class Reconciler {
  constructor(
    private readonly redis: Redis,
    private readonly store: JobStore,
    private readonly dispatcher: Dispatcher,
    private readonly outbox: Outbox,
  ) {}

  async sweep(signal: AbortSignal): Promise<void> {
    // An event that cannot be posted must not keep every job from its review.
    await this.outbox.sweep().finally(() => this.reviewDue(signal));
  }

  private async reviewDue(signal: AbortSignal): Promise<void> {
    for (let more = true; more && !signal.aborted;) {
      const due = await CLAIM.run(this.redis, AGENDA_KEY, timings.reviewClaimMs);
      await Promise.all(due.map((entry) => this.review(jobOfEntry(entry))));
      more = due.length === JOBS_PER_CLAIM;
    }
  }

  private async review(job: JobRef): Promise<void> {
    const state = await this.store.review(job, timings.jobReviewMs);
    if (state === 'active') await this.dispatcher.revive(job);
    if (state === 'expired') await this.store.erase(job, 'if expired');
    if (state === 'overdue') {
      const message =
        'The job did not end within its deadline: its provider was throttled, down or too slow. Retry it to send only what is missing, or raise "deadlineSeconds".';
      await this.dispatcher.end(job, { status: 'failed', error: { code: 'deadline_exceeded', message } });
    }
  }
}
