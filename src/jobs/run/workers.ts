import { DelayedError, type Job as QueueEntry, type Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { timings } from '../../core/timings.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { openWorker } from '../../redis/queues.js';
import { THREAD_COUNT } from '../../runtime/threads/threads.js';
import type { JobRef } from '../model/spec.js';
import { ASSEMBLY_QUEUE, requestQueueName, type JobQueues } from '../scheduling/queues.js';
import type { Dispatcher } from './dispatcher.js';
import type { Faults } from './faults.js';
import { MAX_DEATHS, type Disposition, type RequestRunner } from './request-run.js';

const LATER_MS = 500;
/** The scheduler bounds the requests in flight. An entry outlives its slot, while its reply is being stored. */
const ENTRIES_PER_SLOT = 3;

/** The BullMQ workers of one process. */
export class Workers {
  private readonly workers: Worker[] = [];

  /** `redis` must be a connection that waits. */
  constructor(
    private readonly redis: Redis,
    private readonly faults: Faults,
    private readonly logger: Logger,
  ) {}

  async runRequests({ name, concurrency }: ConfiguredProvider, runner: RequestRunner): Promise<void> {
    await this.open(requestQueueName(name), ENTRIES_PER_SLOT * concurrency, (entry) =>
      runner.run(entry.id!, entry.stalledCounter),
    );
  }

  async runAssemblies(dispatcher: Dispatcher, queues: JobQueues): Promise<void> {
    // One thread is left for submissions.
    await this.open<JobRef>(ASSEMBLY_QUEUE, THREAD_COUNT - 1, async (entry) => {
      const { data: job, stalledCounter, attemptsMade } = entry;
      try {
        await queues.beginAssembly(job, entry.opts.priority ?? 0);
        if (stalledCounter >= MAX_DEATHS) await this.faults.failAsDeadly(job, stalledCounter);
        else await dispatcher.assembleStored(job);
        return 'done';
      } catch (error) {
        return (await this.faults.report(job, error, attemptsMade + 1)) ? 'retry' : 'done';
      }
    });
  }

  /** Finishes the steps that are under way. */
  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
  }

  private async open<Data>(
    queue: string,
    concurrency: number,
    step: (entry: QueueEntry<Data>) => Promise<Disposition>,
  ): Promise<void> {
    const worker = openWorker<Data>(queue, this.redis, concurrency, this.logger, async (entry, token) => {
      if (entry.stalledCounter > 1) await scatter(entry, token);
      const disposition = await step(entry).catch((error: unknown): Disposition => {
        if (this.faults.isInterruption(error)) return 'later';
        this.logger.error({ queue, err: error }, 'A queue entry failed');
        return 'retry';
      });
      // BullMQ stores an error's message with the entry, so this says nothing of the job.
      if (disposition === 'retry') throw new Error('The attempt failed.');
      if (disposition === 'later') await postpone(entry, token, LATER_MS);
    });
    this.workers.push(worker);
    await worker.waitUntilReady();
  }
}

/** Steps that died together start again at different times, so that the harmless ones do not die with the cause again. */
async function scatter(entry: QueueEntry, token: string | undefined): Promise<void> {
  if (entry.progress === entry.stalledCounter) return;
  await entry.updateProgress(entry.stalledCounter);
  await postpone(entry, token, Math.round(Math.random() * timings.scatterMs));
}

async function postpone(entry: QueueEntry, token: string | undefined, waitMs: number): Promise<never> {
  await entry.moveToDelayed(Date.now() + waitMs, token);
  throw new DelayedError();
}
