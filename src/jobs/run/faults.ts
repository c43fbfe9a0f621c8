import type { Logger } from 'pino';
import { StorageError } from '../../core/errors.js';
import type { JobRef } from '../model/spec.js';
import { MAX_ATTEMPTS } from '../scheduling/queues.js';
import type { JobStore } from '../state/job-store.js';
import type { Dispatcher } from './dispatcher.js';

/** Deals with the failures of a job's steps that are the gateway's own, not the provider's. */
export class Faults {
  constructor(
    private readonly store: JobStore,
    private readonly dispatcher: Dispatcher,
    private readonly logger: Logger,
    private readonly stopping: AbortSignal,
  ) {}

  /** Such an error is no fault of the step, and costs it no attempt. */
  isInterruption(error: unknown): boolean {
    return this.stopping.aborted || error instanceof StorageError;
  }

  /** Gives whether the step should be tried again; if not, its job has ended. An interruption is thrown on. */
  async report(job: JobRef, error: unknown, attempt: number): Promise<boolean> {
    if (this.isInterruption(error)) throw error;
    if ((await this.store.status(job)) === null) return false;
    this.logger.error({ jobId: job.id, attempt, err: error }, 'A step of a job failed');
    if (attempt < MAX_ATTEMPTS) return true;
    const message = "The gateway failed while working on the job. Its log has the cause under the job's id.";
    await this.dispatcher.end(job, { status: 'failed', error: { code: 'internal_error', message, attempts: attempt } });
    return false;
  }

  async failAsDeadly(job: JobRef, deaths: number): Promise<void> {
    const message = `A process died ${deaths} times while it worked on one step of this job. It may have run out of memory: give the gateway more, or send less in one job.`;
    await this.dispatcher.end(job, { status: 'failed', error: { code: 'internal_error', message } });
  }
}
