import type { Logger } from 'pino';
import type { JobMetrics } from '../../runtime/metrics.js';
import { OutOfMemory } from '../../runtime/threads/thread-pool.js';
import type { Outbox } from '../events/outbox.js';
import type { JobRef, JobSpec } from '../model/spec.js';
import { isLight, workOf } from '../model/work-estimate.js';
import type { JobQueues } from '../scheduling/queues.js';
import type { Ending, JobStore, Next } from '../state/job-store.js';
import type { Input, Output, TaskRunner } from './heavy-tasks.js';

export interface DispatcherContext {
  store: JobStore;
  queues: JobQueues;
  outbox: Outbox;
  runner: TaskRunner;
  metrics: JobMetrics;
  logger: Logger;
}

/** Does what a job's record calls for. Each step can be repeated from the record alone, should its process die. */
export class Dispatcher {
  constructor(private readonly context: DispatcherContext) {}

  async dispatch(job: JobRef, { parts, assemble }: Next, spec: JobSpec): Promise<void> {
    const { queues } = this.context;
    if (!assemble) return queues.addParts(job, parts, spec);
    if (!isLight(workOf(spec))) return queues.addAssembly(job);
    // A trip through a queue would double a small job's time, so only a failure takes it, for its retries.
    await this.assemble(job, spec).catch(() => queues.addAssembly(job));
  }

  /** Queues again whatever should be in a queue. */
  async revive(job: JobRef): Promise<void> {
    const { store } = this.context;
    const [record, next] = await Promise.all([store.find(job), store.advance(job)]);
    if (!record) return;
    // Its assembly may be what ended the last process, and only the queue counts that.
    await (next.assemble ? this.context.queues.addAssembly(job) : this.dispatch(job, next, record.spec));
  }

  async assemble({ tenant, id }: JobRef, spec: JobSpec): Promise<void> {
    const job = { tenant, id, spec };
    const assembled = await this.context.runner.run('assemble', job, spec).catch(async (error: unknown) => {
      if (!(error instanceof OutOfMemory)) throw error;
      // Another try would end the same way.
      await this.end(job, { status: 'failed', error: { code: error.code, message: error.message, attempts: 1 } });
    });
    if (!assembled) return;
    if ('next' in assembled) return this.dispatch(job, assembled.next, spec);
    // It may have been cancelled and resumed meanwhile.
    if (!(await this.end(job, { status: 'completed', ...assembled }))) await this.assemble(job, spec);
  }

  locate(query: Input<'locate'>, spec: JobSpec): Promise<Output<'locate'>> {
    return this.context.runner.run('locate', query, spec);
  }

  /** Gives false if the job had already ended. */
  async end(job: JobRef, ending: Ending): Promise<boolean> {
    const { store, outbox, metrics, logger } = this.context;
    const ended = await store.end(job, ending);
    if (!ended) return false;
    metrics.jobEnded(ending.status);
    const code = ending.status === 'failed' ? ending.error.code : undefined;
    logger[code ? 'warn' : 'info']({ jobId: job.id, tenant: job.tenant, code }, `Job ${ending.status}`);
    if (ended.event) await outbox.post(ended.event);
    return true;
  }
}
