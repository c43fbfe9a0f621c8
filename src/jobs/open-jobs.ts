import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Blobs } from '../blobs/blobs.js';
import type { Corrections } from '../corrections/corrections.js';
import type { ProviderRegistry } from '../engines/registry.js';
import { JobMemory } from '../memory/job-memory.js';
import type { MemoryBudget } from '../redis/memory-budget.js';
import type { Backlog, JobMetrics } from '../runtime/metrics.js';
import type { Threads } from '../runtime/threads/threads.js';
import type { Budgets } from '../usage/budgets.js';
import { Webhooks } from '../webhooks/webhooks.js';
import type { JobEvents } from './events/job-events.js';
import { Outbox } from './events/outbox.js';
import { Uploads } from './intake/uploads.js';
import { Jobs } from './jobs.js';
import { openTasks, type JobConfig } from './open-tasks.js';
import { RequestDeduplication } from './request-deduplication.js';
import { JobReviews } from './review/job-reviews.js';
import { Dispatcher } from './run/dispatcher.js';
import { examplesFrom } from './run/examples.js';
import { Faults } from './run/faults.js';
import { TaskRunner } from './run/heavy-tasks.js';
import { PartJob } from './run/part-job.js';
import { PartRouter } from './run/part-router.js';
import { PartRun } from './run/part-run.js';
import { Reconciler } from './run/reconciler.js';
import { RemovedProviders } from './run/removed-providers.js';
import { RequestRunner, type StartPart } from './run/request-run.js';
import { Workers } from './run/workers.js';
import { Failover } from './scheduling/failover.js';
import { Lines } from './scheduling/lines.js';
import { JobQueues } from './scheduling/queues.js';
import { Scheduler } from './scheduling/scheduler.js';
import type { Spacing } from './scheduling/spacing.js';
import type { JobFiles } from './state/job-files.js';
import { measureJobs } from './state/measure-jobs.js';

/** What a process has one of, however many connections it has to Redis. */
export interface ProcessServices {
  providers: ProviderRegistry;
  /** Absent where large files stay in Redis. */
  blobs?: Blobs;
  budgets: Budgets;
  threads: Threads;
  events: JobEvents;
  spacing: Spacing;
  metrics: JobMetrics;
  logger: Logger;
  stopping: AbortSignal;
}

export interface OpenJobs {
  jobs: Jobs;
  corrections: Corrections;
  deduplication: RequestDeduplication;
  webhooks: Webhooks;
  memoryBudget: MemoryBudget;
  /** Absent where all is kept in Redis. */
  files?: JobFiles;
  /** For every process to run. */
  reconcile: () => Promise<void>;
  /** Corrects the count of what each tenant stores. */
  recount: (tenants: readonly string[]) => Promise<void>;
  /** For a worker to run, on a connection that fails fast. */
  tendProviders: () => Promise<void>;
  readBacklog: (tenants: readonly string[]) => Promise<Backlog>;
  /** Needs a connection that waits. */
  startWorkers: () => Promise<Workers>;
}

/** Builds the objects that work on jobs, all on one connection. */
export function openJobs(redis: Redis, config: JobConfig, services: ProcessServices): OpenJobs {
  const { providers, budgets, threads, events, metrics, logger, stopping } = services;
  const { store, texts, files, results, memory, memoryBudget, corrections, tasks } = openTasks(
    redis,
    providers,
    config,
    services.blobs,
  );
  const webhooks = new Webhooks(redis);
  const outbox = new Outbox(redis, webhooks);
  const lines = new Lines(redis);
  const queues = new JobQueues(redis, config.jobs.retryDelayMs);
  const failover = new Failover(providers, store, lines);
  const scheduler = new Scheduler(providers, lines, queues, failover, services.spacing, logger);
  const runner = new TaskRunner(tasks, threads, scheduler, providers, config);
  const dispatcher = new Dispatcher(store, scheduler, queues, runner, events, outbox, metrics, logger);
  const reconciler = new Reconciler(redis, store, dispatcher, queues, outbox);
  const removedProviders = new RemovedProviders(providers, lines, failover, dispatcher);
  const faults = new Faults(store, dispatcher, logger, stopping);
  const jobs = new Jobs(
    new Uploads(files),
    new JobReviews(runner, results, corrections),
    store,
    results,
    runner,
    dispatcher,
    lines,
    events,
    outbox,
    memory,
    budgets,
    metrics,
    logger,
  );

  const startPart: StartPart = (leased, provider, claims) => {
    runner.expect(leased.spec);
    return new PartRun(
      leased,
      claims,
      provider,
      new JobMemory(memory, leased.job.tenant, leased.spec, provider, claims),
      new PartRouter(leased, texts, failover, scheduler),
      new PartJob(leased, store, dispatcher, faults, budgets, stopping),
      examplesFrom(corrections, leased.job.tenant),
    );
  };

  return {
    jobs,
    corrections,
    deduplication: new RequestDeduplication(redis, store, jobs),
    webhooks,
    memoryBudget,
    files,
    reconcile: () => reconciler.sweep(stopping),
    async recount(tenants) {
      await memory.recount(tenants);
      for (const tenant of tenants) await measureJobs(redis, tenant, stopping);
    },
    tendProviders: () => scheduler.sweep().finally(() => removedProviders.sweep()),
    readBacklog: async (tenants) => ({
      jobs: await store.countUnfinished(tenants),
      lines: await Promise.all(providers.all.map(({ name }) => lines.state(name))),
      webhooks: await webhooks.depth(),
    }),
    async startWorkers() {
      const workers = new Workers(redis, faults, logger);
      const requests = providers.all.map((provider) =>
        workers.runRequests(
          provider,
          new RequestRunner(provider, lines, scheduler, memory, startPart, metrics, logger, stopping),
        ),
      );
      await Promise.all([...requests, workers.runAssemblies(dispatcher, queues)]);
      return workers;
    },
  };
}
