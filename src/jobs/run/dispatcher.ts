import type { Logger } from 'pino';
import { GatewayError } from '../../core/errors.js';
import { timings } from '../../core/timings.js';
import type { JobMetrics } from '../../runtime/metrics.js';
import { OutOfMemory } from '../../runtime/threads/thread-pool.js';
import { tracer, within } from '../../runtime/tracing/tracer.js';
import type { JobEvents } from '../events/job-events.js';
import type { Outbox } from '../events/outbox.js';
import type { JobRef, JobSpec } from '../model/spec.js';
import { isLight } from '../model/work-estimate.js';
import type { JobQueues } from '../scheduling/queues.js';
import type { Scheduler } from '../scheduling/scheduler.js';
import type { Ending, JobStore, Next } from '../state/job-store.js';
import type { Snapshot } from '../state/snapshot.js';
import type { Input, Output, TaskRunner } from './heavy-tasks.js';
import { startAssemblySpan, writeJobSpan } from './spans.js';

/** Faults of assembly that lie in the job's stored files or translations, so another try would end the same way. */
const FINAL_FAULTS = ['file_missing', 'translation_failed'];

/** Does what a job's record calls for. Each step can be repeated from the record alone, should its process die. */
export class Dispatcher {
  constructor(
    private readonly store: JobStore,
    private readonly scheduler: Scheduler,
    private readonly queues: JobQueues,
    private readonly runner: TaskRunner,
    private readonly events: JobEvents,
    private readonly outbox: Outbox,
    private readonly metrics: JobMetrics,
    private readonly logger: Logger,
  ) {}

  async dispatch(job: JobRef, { joined, assemble, snapshot }: Next, spec: JobSpec): Promise<void> {
    this.scheduler.wake(joined);
    if (!assemble) return;
    if (!isLight(spec.work)) return this.queues.addAssembly(job);
    // A trip through a queue would double a small job's time, so only a failure takes it, for its retries.
    await this.assemble(job, spec, snapshot).catch(() => this.queues.addAssembly(job));
  }

  async assembleStored(job: JobRef): Promise<void> {
    const record = await this.store.find(job);
    if (record) await this.assemble(job, record.spec);
  }

  locate(query: Input<'locate'>, spec: JobSpec): Promise<Output<'locate'>> {
    return this.runner.run('locate', query, spec);
  }

  /** Gives false if the job had already ended. */
  async end(job: JobRef, ending: Ending): Promise<boolean> {
    const storing = this.store.end(job, ending);
    // Redis runs commands in order, so this already finds the job ended.
    this.events.handOver(job.id, async () => {
      const [record, ended] = await Promise.all([this.store.find(job), storing]);
      if (record && ended && ending.status === 'completed') record.heldChunks = new Map(ending.output);
      return record;
    });
    const ended = await storing;
    if (!ended) return false;
    this.metrics.jobEnded(job.tenant, ending.status);
    const code = ending.status === 'failed' ? ending.error.code : undefined;
    this.logger[code ? 'warn' : 'info']({ jobId: job.id, tenant: job.tenant, code }, `Job ${ending.status}`);
    if (ended.event) await this.outbox.post(ended.event);
    if (tracer) await this.traceEnd(job, ending);
    return true;
  }

  private async traceEnd(job: JobRef, ending: Ending): Promise<void> {
    const record = await this.store.find(job).catch(() => undefined);
    if (record) writeJobSpan(job, record, ending);
  }

  private async assemble({ tenant, id }: JobRef, spec: JobSpec, snapshot?: Snapshot): Promise<void> {
    const job = { tenant, id };
    const assembling = within(startAssemblySpan(job, spec), () =>
      this.runner.run('assemble', { ...job, spec, snapshot }, spec),
    );
    const assembled = await assembling.catch(async (error: unknown) => {
      if (!(error instanceof GatewayError)) throw error;
      if (error.code === 'storage_unavailable') {
        this.logger.warn({ jobId: id, tenant, reason: error.message }, 'A job cannot use its files');
        // The reconciler has it assembled again at its next review.
        if (await this.hasTimeLeft(job)) return;
      } else if (!(error instanceof OutOfMemory || FINAL_FAULTS.includes(error.code))) throw error;
      await this.end(job, { status: 'failed', error: { code: error.code, message: error.message, attempts: 1 } });
    });
    if (!assembled) return;
    if ('next' in assembled) return this.dispatch(job, assembled.next, spec);
    // It may have been cancelled and resumed meanwhile.
    if (!(await this.end(job, { status: 'completed', ...assembled }))) await this.assemble(job, spec);
  }

  /** Whether another try is sure to come before the deadline, at which the job would fail without naming this cause. */
  private async hasTimeLeft(job: JobRef): Promise<boolean> {
    const record = await this.store.find(job);
    return record !== undefined && record.deadline - Date.now() > 2 * timings.jobReviewMs;
  }
}
