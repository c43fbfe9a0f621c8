import type { Redis } from 'ioredis';
import type { Submission } from './intake/intake.js';
import type { Jobs } from './jobs.js';
import { hasEnded } from './model/job.js';
import type { JobRecord } from './model/record.js';
import type { JobRef } from './model/spec.js';
import type { JobStore } from './state/job-store.js';
import { idempotencyKey } from './state/keys.js';
import { RELEASE_KEY } from './state/scripts.js';

/** Longer than a client's pause between two attempts. */
const COMPLETED_JOB_JOINED_MS = 60_000;

/** For clients that send no idempotency key, and send the same request again when an answer is slow. */
export class RequestDeduplication {
  constructor(
    private readonly redis: Redis,
    private readonly store: JobStore,
    private readonly jobs: Jobs,
  ) {}

  /** Joins the job with this fingerprint if it is under way or has only just completed. Else submits a new one. */
  async submit(submission: Submission, fingerprint: string): Promise<JobRef> {
    const { tenant } = submission;
    const id = await this.redis.hget(idempotencyKey(tenant, fingerprint), 'job');
    if (id !== null && !mayBeJoined(await this.store.find({ tenant, id }))) {
      await this.release({ tenant, id }, fingerprint);
    }
    return this.jobs.submit({ ...submission, idempotencyKey: fingerprint });
  }

  /** The next request with this fingerprint is a new one. A job that has already taken this one's place is left. */
  async release({ tenant, id }: JobRef, fingerprint: string): Promise<void> {
    await RELEASE_KEY.run(this.redis, idempotencyKey(tenant, fingerprint), id);
  }
}

function mayBeJoined(record: JobRecord | undefined): boolean {
  if (!record) return false;
  const { status, finishedAt } = record.toJob();
  if (!hasEnded(status)) return true;
  return status === 'completed' && Date.now() - Date.parse(finishedAt!) < COMPLETED_JOB_JOINED_MS;
}
