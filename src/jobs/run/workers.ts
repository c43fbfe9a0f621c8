import { DelayedError, UnrecoverableError, type Job as QueueEntry, type Worker } from 'bullmq';
import { messageOf } from '../../core/errors.js';
import { timings } from '../../core/timings.js';
import { isRedisUnavailable } from '../../redis/connections.js';
import { openWorker } from '../../redis/queues.js';
import { THREAD_COUNT } from '../../runtime/threads/threads.js';
import type { JobRef } from '../model/spec.js';
import type { JobServices } from '../open-jobs.js';
import { ProviderGate } from '../scheduling/provider-gate.js';
import { ASSEMBLY_QUEUE, MAX_ATTEMPTS, partQueueName, type PartEntry } from '../scheduling/queues.js';
import { Stagger } from '../scheduling/stagger.js';
import { runPart, type Disposition } from './part-run.js';

const LATER_MS = 500;
/** A step that was running when this many processes died is taken for the cause. */
const MAX_DEATHS = 5;

/** `services` must be on a connection that waits. `stopping` ends waiting; closing finishes the requests in flight. */
export async function startJobWorkers(
  services: JobServices,
  stopping: AbortSignal,
): Promise<{ close(): Promise<void> }> {
  const { redis, providers, queues, store, dispatcher, logger } = services;

  function work<Entry extends JobRef>(
    name: string,
    concurrency: number,
    step: (entry: Entry, attempt: number) => Promise<Disposition>,
  ): Worker {
    return openWorker<Entry>(name, redis, concurrency, logger, async (entry, token) => {
      const attempt = entry.attemptsMade + 1;
      if (entry.stalledCounter >= MAX_DEATHS) return dispose(entry, token, await failAsDeadly(entry.data));
      if (entry.stalledCounter > 1) await scatter(entry, token);
      const disposition = await step(entry.data, attempt).catch((error: unknown) =>
        recover(entry.data, attempt, error),
      );
      await dispose(entry, token, disposition);
    });
  }

  /** For a failure that is not the provider's. */
  async function recover(job: JobRef, attempt: number, error: unknown): Promise<Disposition> {
    if (stopping.aborted || isRedisUnavailable(error)) return 'later';
    if ((await store.status(job)) === null) return 'done';
    logger.error({ jobId: job.id, attempt, err: error }, 'A step of a job failed');
    if (attempt < MAX_ATTEMPTS) return 'retry';
    const message = "The gateway failed while working on the job. Its log has the cause under the job's id.";
    await dispatcher.end(job, { status: 'failed', error: { code: 'internal_error', message, attempts: attempt } });
    return 'failed';
  }

  async function failAsDeadly(job: JobRef): Promise<Disposition> {
    const message = `A process died ${MAX_DEATHS} times while it worked on one step of this job. It may have run out of memory: give the gateway more, or send less in one job.`;
    await dispatcher.end(job, { status: 'failed', error: { code: 'internal_error', message } });
    return 'failed';
  }

  async function shareConcurrency(): Promise<void> {
    try {
      for (const { name, concurrency } of providers.all) {
        const queue = await queues.open(partQueueName(name));
        await queue.setGlobalConcurrency(concurrency);
      }
    } catch (error) {
      // Redis is full, say. The process must start all the same, for it can make room.
      logger.warn({ reason: messageOf(error) }, "The providers' concurrency was not stored; the earlier setting holds");
    }
  }

  await shareConcurrency();
  // A Redis that comes back may have lost it.
  redis.on('ready', () => void shareConcurrency());
  const workers = providers.all.map((provider) => {
    const context = {
      ...services,
      provider,
      gate: new ProviderGate(redis, provider),
      stagger: new Stagger(provider.concurrency),
      stopping,
    };
    return work<PartEntry>(partQueueName(provider.name), provider.concurrency, (entry, attempt) =>
      runPart(context, entry, attempt),
    );
  });
  // One thread is left for submissions.
  const assembly = work(ASSEMBLY_QUEUE, THREAD_COUNT - 1, async (job) => {
    const record = await store.find(job);
    if (record) await dispatcher.assemble(job, record.spec);
    return 'done';
  });
  workers.push(assembly);
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  return { close: async () => void (await Promise.all(workers.map((worker) => worker.close()))) };
}

/** Steps that died together start again at different times, so that the harmless ones do not die with the cause again. */
async function scatter(entry: QueueEntry, token: string | undefined): Promise<void> {
  if (entry.progress === entry.stalledCounter) return;
  await entry.updateProgress(entry.stalledCounter);
  await entry.moveToDelayed(Date.now() + Math.round(Math.random() * timings.scatterMs), token);
  throw new DelayedError();
}

/** BullMQ stores an error's message with the entry, so these say nothing of the job. */
async function dispose(entry: QueueEntry, token: string | undefined, disposition: Disposition): Promise<void> {
  if (disposition === 'retry') throw new Error('The attempt failed.');
  if (disposition === 'failed') throw new UnrecoverableError('The job failed.');
  if (disposition === 'later') {
    await entry.moveToDelayed(Date.now() + LATER_MS, token);
    throw new DelayedError();
  }
}
