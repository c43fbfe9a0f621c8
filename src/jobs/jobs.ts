import type { Logger } from 'pino';
import { GatewayError, StorageError } from '../core/errors.js';
import type { TranslationMemory } from '../memory/translation-memory.js';
import type { JobMetrics } from '../runtime/metrics.js';
import { tracer, within } from '../runtime/tracing/tracer.js';
import type { Budgets } from '../usage/budgets.js';
import type { JobEvents } from './events/job-events.js';
import type { Outbox } from './events/outbox.js';
import type { Accepted, Submission } from './intake/intake.js';
import type { Uploads } from './intake/uploads.js';
import { hasEnded, type Job, type JobList, type Plan } from './model/job.js';
import type { JobRecord } from './model/record.js';
import type { JobRef } from './model/spec.js';
import type { JobReviews } from './review/job-reviews.js';
import type { Dispatcher } from './run/dispatcher.js';
import type { TaskRunner } from './run/heavy-tasks.js';
import { jobAttributes } from './run/spans.js';
import type { Lines } from './scheduling/lines.js';
import { textOf, type JobResult, type JobResults } from './state/job-results.js';
import type { JobQuery, JobStore } from './state/job-store.js';
import { isJobId } from './state/keys.js';

const RETRY_PAGE = 200;

/** Everything that a caller can do with jobs. A tenant reaches only its own. */
export class Jobs {
  constructor(
    readonly uploads: Uploads,
    readonly reviews: JobReviews,
    private readonly store: JobStore,
    private readonly results: JobResults,
    private readonly runner: TaskRunner,
    private readonly dispatcher: Dispatcher,
    private readonly lines: Lines,
    private readonly events: JobEvents,
    private readonly outbox: Outbox,
    private readonly memory: TranslationMemory,
    private readonly budgets: Budgets,
    private readonly metrics: JobMetrics,
    private readonly logger: Logger,
  ) {}

  /** Once this resolves the job is stored, and will end whatever fails. */
  async submit(submission: Submission): Promise<JobRef> {
    const { dispatcher, metrics, logger } = this;
    const { tenant } = submission;
    const { id, created } = await this.accept(submission);
    const job = { tenant, id };
    if (created) {
      metrics.jobAccepted(tenant);
      logger.info(
        { jobId: id, tenant, provider: created.spec.providers[0], characters: created.spec.sourceCharacters },
        'Job accepted',
      );
      // The job exists, so the caller must hear of it. The reconciler does what this could not.
      await dispatcher.dispatch(job, created.next, created.spec).catch(() => undefined);
    }
    return job;
  }

  plan(submission: Submission): Promise<Plan> {
    return this.runner.takeIn('plan', this.withBudget(submission));
  }

  async find(job: JobRef): Promise<JobRecord> {
    const record = isJobId(job.id) ? await this.store.find(job) : undefined;
    if (record) return record;
    throw new GatewayError('not_found', 'There is no such job. It may have been deleted, or kept past its retention.');
  }

  /** The job once it has ended, or as it is when the time is up or `signal` aborts. */
  wait(job: JobRef, waitMs: number, signal: AbortSignal): Promise<JobRecord> {
    return this.watch(job, () => this.find(job), waitMs, signal);
  }

  /** As `wait`, for the caller who has just submitted the job: told that Redis is away, they would send it again. */
  waitForNew(job: JobRef, waitMs: number, signal: AbortSignal): Promise<JobRecord> {
    let seen: JobRecord | undefined;
    return this.watch(job, async () => (seen = await this.find(job)), waitMs, signal).catch((error: unknown) => {
      if (seen && error instanceof StorageError) return seen;
      throw error;
    });
  }

  /** The job without its translations. */
  async describe(tenant: string, record: JobRecord): Promise<Job> {
    const job = record.toJob();
    // While Redis is away, a caller who has just submitted the job must still hear of it.
    if (!hasEnded(job.status))
      job.waitingFor = await this.lines.waitingFor({ tenant, id: job.id }).catch(() => undefined);
    if (record.spec.webhookUrl !== undefined) job.webhooks = await this.outbox.deliveries(tenant, record);
    return job;
  }

  async result(tenant: string, record: JobRecord, to: string): Promise<JobResult> {
    const result = record.completion?.results[to];
    if (result) return this.results.open({ tenant, id: record.id }, record, result);
    const cure = hasEnded(record.status) ? 'Retry it to finish it.' : 'Wait for it to complete, with "?wait=SECONDS".';
    throw new GatewayError('wrong_job_status', `The job is ${record.status} and has no result. ${cure}`);
  }

  /** A result that is text, in slices. */
  async *output(tenant: string, record: JobRecord, to: string): AsyncGenerator<string> {
    yield* textOf(await this.result(tenant, record, to));
  }

  /** One target's translation of each item, all in memory. */
  async translations(tenant: string, record: JobRecord, to: string): Promise<string[]> {
    let text = '';
    for await (const slice of this.output(tenant, record, to)) text += slice;
    return record.spec.array ? (JSON.parse(text) as string[]) : [text];
  }

  async list(tenant: string, query: JobQuery): Promise<JobList> {
    const { records, counts, nextCursor } = await this.store.list(tenant, query);
    const jobs = await Promise.all(records.map((record) => this.describe(tenant, record)));
    return { jobs, counts, nextCursor: nextCursor?.toString() ?? null };
  }

  async cancel(job: JobRef): Promise<JobRecord> {
    await this.find(job);
    await this.dispatcher.end(job, { status: 'cancelled' });
    const record = await this.find(job);
    if (record.status !== 'completed' && record.status !== 'failed') return record;
    throw new GatewayError('wrong_job_status', `The job has already ${record.status}, so there is nothing to cancel.`);
  }

  async retry(job: JobRef): Promise<void> {
    const record = await this.find(job);
    if (await this.resume(job.tenant, record)) return;
    throw new GatewayError(
      'wrong_job_status',
      `The job is ${record.status}. Only a failed or cancelled job can be retried.`,
    );
  }

  /** Gives how many jobs were resumed. Those that do not fit the budget are left, and refused only if none did. */
  async retryFailed(tenant: string, label: string): Promise<number> {
    let retried = 0;
    let refusal: GatewayError | undefined;
    const leave = (error: unknown): void => {
      if (!(error instanceof GatewayError && error.code === 'budget_exceeded')) throw error;
      refusal = error;
    };
    let cursor: number | undefined;
    do {
      const page = await this.store.list(tenant, { label, status: 'failed', limit: RETRY_PAGE, cursor });
      const resumed = await Promise.all(page.records.map((record) => this.resume(tenant, record).catch(leave)));
      retried += resumed.filter(Boolean).length;
      cursor = page.nextCursor;
    } while (cursor !== undefined);
    if (refusal && retried === 0) throw refusal;
    return retried;
  }

  /** An unfinished job is cancelled first, so that its webhook still tells of an ending. */
  async delete(job: JobRef): Promise<void> {
    const { dispatcher, store, outbox } = this;
    let record = await this.find(job);
    do {
      await dispatcher.end(job, { status: 'cancelled' });
      record = (await store.find(job)) ?? record;
    } while (!(await store.erase(job, 'now')));
    await outbox.forget(job.tenant, record);
  }

  async resendWebhook(job: JobRef): Promise<JobRecord> {
    const record = await this.find(job);
    if (record.spec.webhookUrl === undefined || !hasEnded(record.status)) {
      throw new GatewayError(
        'wrong_job_status',
        'Only a job that has a "webhookUrl" and has ended has a webhook to send.',
      );
    }
    await this.outbox.resend(job.tenant, record);
    return record;
  }

  eraseMemory(tenant: string): Promise<void> {
    return this.memory.erase(tenant);
  }

  private accept(submission: Submission): Promise<Accepted> {
    const span = tracer?.start('accept job', { kind: 'PRODUCER', parent: submission.trace });
    return within(span, async () => {
      const accepted = await this.runner.takeIn('accept', { ...this.withBudget(submission), trace: span?.context });
      span?.set({
        ...jobAttributes({ tenant: submission.tenant, id: accepted.id }),
        'transplice.format': accepted.created?.spec.format,
        'transplice.source_characters': accepted.created?.spec.sourceCharacters,
        'transplice.repeated': !accepted.created,
      });
      return accepted;
    });
  }

  /** A thread has only the settings that it started with. */
  private withBudget(submission: Submission): Submission {
    return { ...submission, limits: this.budgets.limitsOf(submission.tenant) };
  }

  private watch(job: JobRef, look: () => Promise<JobRecord>, waitMs: number, signal: AbortSignal): Promise<JobRecord> {
    return waitMs === 0 ? look() : this.events.watch(job.id, look, waitMs, signal);
  }

  private async resume(tenant: string, record: JobRecord): Promise<boolean> {
    const { id, spec } = record;
    await this.reviews.takeCorrections(tenant, record);
    const next = await this.store.resume({ tenant, id }, this.budgets.limitsOf(tenant));
    if (next) await this.dispatcher.dispatch({ tenant, id }, next, spec);
    return next !== undefined;
  }
}
