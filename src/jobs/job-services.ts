import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { ProviderRegistry } from '../../providers/registry.js';
import { RedisRoom } from '../redis/room.js';
import type { WebhookSettings } from '../webhooks/settings.js';
import { Webhooks } from '../webhooks/webhooks.js';
import { Assembler } from './assembler.js';
import { Dispatcher, type DispatcherContext } from './dispatcher.js';
import type { HeavyTasks, Threads } from './heavy-work.js';
import { Intake } from './intake.js';
import { JobQueues } from './job-queues.js';
import type { JobSettings } from './job-spec.js';
import { JobStore } from './job-store.js';
import { JobTexts } from './job-texts.js';
import { Memory, type MemorySettings } from './memory.js';
import type { JobMetrics } from './metrics.js';
import { Outbox } from './outbox.js';

export interface JobConfig {
  jobs: JobSettings;
  memory: MemorySettings;
  webhooks: WebhookSettings;
  maxRedisBytes?: number;
}

/** What a thread needs too. */
export interface JobBasics {
  redis: Redis;
  room: RedisRoom;
  providers: ProviderRegistry;
  store: JobStore;
  texts: JobTexts;
  memory: Memory;
  webhooks: Webhooks;
  tasks: HeavyTasks;
}

/** The objects that work on jobs, all on one connection. */
export interface JobServices extends JobBasics, DispatcherContext {
  dispatcher: Dispatcher;
}

export function openJobBasics(redis: Redis, providers: ProviderRegistry, config: JobConfig): JobBasics {
  const room = new RedisRoom(redis, config.maxRedisBytes);
  const store = new JobStore(redis);
  const texts = new JobTexts(redis);
  const memory = new Memory(redis, config.memory);
  const webhooks = new Webhooks(redis, config.webhooks);
  const intake = new Intake(redis, room, providers, memory, webhooks, config.jobs);
  const assembler = new Assembler(store, texts, providers, memory);
  const tasks: HeavyTasks = {
    accept: (application) => intake.accept(application),
    plan: (application) => intake.plan(application),
    assemble: (job) => assembler.assemble(job),
  };
  return { redis, room, providers, store, texts, memory, webhooks, tasks };
}

export function openJobServices(
  redis: Redis,
  config: JobConfig,
  shared: { providers: ProviderRegistry; threads: Threads; metrics: JobMetrics; logger: Logger },
): JobServices {
  const basics = openJobBasics(redis, shared.providers, config);
  const context = {
    ...basics,
    ...shared,
    queues: new JobQueues(redis, config.jobs.retryDelayMs),
    outbox: new Outbox(redis, basics.webhooks),
  };
  return { ...context, dispatcher: new Dispatcher(context) };
}
