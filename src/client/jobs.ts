import type { Job, JobList, JobStatus, Plan } from '../jobs/model/job.js';
import type { SegmentList } from '../jobs/model/segment.js';
import { JobFailedError } from './errors.js';
import { encodeSubmission, type Submission } from './submission.js';
import { pathStep, type Call, type CallOptions, type Transport } from './transport.js';
import { pause, withGrace } from './waiting.js';

export interface ReadOptions extends CallOptions {
  /** Hold the answer until the job ends, for at most this long (300 at most). */
  waitSeconds?: number;
  /** False leaves `translations` out, for a caller who fetches `result` instead. */
  translations?: boolean;
}

export interface CreateOptions extends ReadOptions {
  /** Random unless given. Give your own to make a submission safe to repeat across restarts of your program. */
  idempotencyKey?: string;
}

export interface WaitOptions extends Omit<ReadOptions, 'waitSeconds'> {
  /** Called about once a second, and when the job has ended. */
  onProgress?: (job: Job) => void;
}

export type TranslateOptions = WaitOptions & Pick<CreateOptions, 'idempotencyKey'>;

export type JobFilter = { label?: string; status?: JobStatus; limit?: number; cursor?: string };

export type SegmentFilter = {
  to?: string;
  q?: string;
  order?: 'document' | 'doubtful';
  limit?: number;
  cursor?: string;
};

// Under the idle time-out of common proxies.
const LONG_POLL_SECONDS = 25;
const PROGRESS_POLL_SECONDS = 1;
// A gateway that is shutting down answers a poll at once.
const POLL_GAP_MS = 50;
const CANCEL_GRACE_MS = 5000;

export class Jobs {
  constructor(private readonly transport: Transport) {}

  /** Resolves once the job is accepted. */
  create(submission: Submission, options: CreateOptions = {}): Promise<Job> {
    return this.submit(submission, options, { signal: options.signal });
  }

  /** What the job would send and cost. Nothing is sent. */
  async plan(submission: Submission, { signal }: CallOptions = {}): Promise<Plan> {
    return this.transport.json('v1/plans', { method: 'POST', ...encodeSubmission(submission), signal });
  }

  /** Submits a job and resolves with it completed, or throws `JobFailedError`. Aborting cancels the job. */
  async run(submission: Submission, options: TranslateOptions = {}): Promise<Job> {
    const { signal, onProgress } = options;
    signal?.throwIfAborted();
    // A submission under way may finish after an abort, since only its answer tells which job to cancel.
    let job = await withGrace(signal, CANCEL_GRACE_MS, (late) =>
      this.submit(submission, options, { signal: late, pauseSignal: signal }),
    );
    try {
      onProgress?.(job);
      if (isUnderWay(job)) job = await this.wait(job.id, options);
    } catch (error) {
      // The job may have ended meanwhile, and the caller is owed the abort in any case.
      if (signal?.aborted) await this.cancel(job.id, { signal: AbortSignal.timeout(CANCEL_GRACE_MS) }).catch(() => {});
      throw error;
    }
    if (job.status !== 'completed') throw new JobFailedError(job);
    return job;
  }

  async get(id: string, { waitSeconds, translations, signal }: ReadOptions = {}): Promise<Job> {
    return this.transport.json(pathOf(id), { query: { wait: waitSeconds, translations }, signal });
  }

  /** Resolves with the job once it has ended, in whichever way. Aborting leaves the job running. */
  async wait(id: string, options: WaitOptions = {}): Promise<Job> {
    const waitSeconds = options.onProgress ? PROGRESS_POLL_SECONDS : LONG_POLL_SECONDS;
    for (;;) {
      const job = await this.get(id, { ...options, waitSeconds });
      options.onProgress?.(job);
      if (!isUnderWay(job)) return job;
      await pause(POLL_GAP_MS, options.signal);
    }
  }

  /**
   * The translated document, byte for byte. `to` may be left out for a job with one target.
   * With `corrected`, it has the corrections that were made since.
   */
  async result(
    id: string,
    { to, corrected, signal }: CallOptions & { to?: string; corrected?: boolean } = {},
  ): Promise<Blob> {
    return (await this.transport.send(`${pathOf(id)}/result`, { query: { to, corrected }, signal })).body;
  }

  /** As `result`, in chunks as they arrive, for a file that is too large to hold. */
  streamResult(id: string, { to, signal }: CallOptions & { to?: string } = {}): AsyncIterable<Uint8Array> {
    return this.transport.stream(`${pathOf(id)}/result`, { query: { to }, signal });
  }

  /** One page of the job's segments, each beside its translation. Pass its `cursor` for the next. */
  async segments(id: string, filter: SegmentFilter = {}, { signal }: CallOptions = {}): Promise<SegmentList> {
    return this.transport.json(`${pathOf(id)}/segments`, { query: filter, signal });
  }

  /** The segments as a file for a translator. `corrections.import` takes it back. */
  async xliff(id: string, { to, signal }: CallOptions & { to?: string } = {}): Promise<Blob> {
    return (await this.transport.send(`${pathOf(id)}/xliff`, { query: { to }, signal })).body;
  }

  /** One page, newest first. Pass its `nextCursor` as `cursor` for the next. */
  list(filter: JobFilter = {}, { signal }: CallOptions = {}): Promise<JobList> {
    return this.transport.json('v1/jobs', { query: filter, signal });
  }

  async cancel(id: string, { signal }: CallOptions = {}): Promise<Job> {
    return this.transport.json(`${pathOf(id)}/cancel`, { method: 'POST', signal });
  }

  /** Finishes a failed or cancelled job, sending only what is missing. */
  async retry(id: string, { signal }: CallOptions = {}): Promise<Job> {
    return this.transport.json(`${pathOf(id)}/retry`, { method: 'POST', repeatable: false, signal });
  }

  /** Resumes every failed job with this label. */
  retryFailed(label: string, { signal }: CallOptions = {}): Promise<{ retried: number }> {
    return this.transport.json('v1/jobs/retry', { method: 'POST', query: { label }, repeatable: false, signal });
  }

  /** Sends the job's last webhook event again. */
  async resendWebhook(id: string, { signal }: CallOptions = {}): Promise<Job> {
    return this.transport.json(`${pathOf(id)}/webhook`, { method: 'POST', signal });
  }

  async delete(id: string, { signal }: CallOptions = {}): Promise<void> {
    await this.transport.send(pathOf(id), { method: 'DELETE', signal });
  }

  private async submit(submission: Submission, options: CreateOptions, signals: Call): Promise<Job> {
    const { idempotencyKey = randomKey(), waitSeconds, translations } = options;
    const { query, headers, body } = encodeSubmission(submission);
    return this.transport.json('v1/jobs', {
      method: 'POST',
      query: { ...query, wait: waitSeconds, translations },
      headers: { ...headers, 'idempotency-key': idempotencyKey },
      body,
      ...signals,
    });
  }
}

function pathOf(id: string): string {
  return `v1/jobs/${pathStep(id)}`;
}

function isUnderWay({ status }: Job): boolean {
  return status === 'queued' || status === 'running';
}

/** Browsers withhold `crypto.randomUUID` from pages served over plain HTTP. */
function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
