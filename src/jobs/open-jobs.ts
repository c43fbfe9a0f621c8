import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { ProviderRegistry } from '../engines/registry.js';
import type { JobMetrics } from '../runtime/metrics.js';
import type { Threads } from '../runtime/threads/threads.js';
import { Webhooks } from '../webhooks/webhooks.js';
import { Outbox } from './events/outbox.js';
import { openJobBasics, type JobBasics, type JobConfig } from './open-tasks.js';
import { Dispatcher, type DispatcherContext } from './run/dispatcher.js';
import { TaskRunner } from './run/heavy-tasks.js';
import { JobQueues } from './scheduling/queues.js';

/** The objects that work on jobs, all on one connection. */
export interface JobServices extends JobBasics, DispatcherContext {
  threads: Threads;
  webhooks: Webhooks;
  dispatcher: Dispatcher;
}

export function openJobServices(
  redis: Redis,
  config: JobConfig,
  shared: { providers: ProviderRegistry; threads: Threads; metrics: JobMetrics; logger: Logger },
): JobServices {
  const webhooks = new Webhooks(redis);
  const basics = openJobBasics(redis, shared.providers, config);
  const context = {
    ...basics,
    runner: new TaskRunner(basics.tasks, shared.threads),
    ...shared,
    webhooks,
    queues: new JobQueues(redis, config.jobs.retryDelayMs),
    outbox: new Outbox(redis, webhooks),
  };
  return { ...context, dispatcher: new Dispatcher(context) };
}
