import type { Redis } from 'ioredis';
import type { ProviderRegistry } from '../engines/registry.js';
import { TranslationMemory, type MemorySettings } from '../memory/translation-memory.js';
import { MemoryBudget } from '../redis/memory-budget.js';
import { Guard } from '../webhooks/guard.js';
import type { WebhookSettings } from '../webhooks/settings.js';
import { Intake } from './intake/intake.js';
import type { JobSettings } from './model/spec.js';
import { Assembler } from './run/assembler.js';
import type { HeavyTasks } from './run/heavy-tasks.js';
import { JobStore } from './state/job-store.js';
import { JobTexts } from './state/job-texts.js';

export interface JobConfig {
  jobs: JobSettings;
  memory: MemorySettings;
  webhooks: WebhookSettings;
  maxRedisBytes?: number;
  hasSeveralTenants: boolean;
}

/** What a thread needs too. It loads no queue code, so that a thread starts sooner. */
export interface OpenTasks {
  memoryBudget: MemoryBudget;
  store: JobStore;
  texts: JobTexts;
  memory: TranslationMemory;
  tasks: HeavyTasks;
}

export function openTasks(redis: Redis, providers: ProviderRegistry, config: JobConfig): OpenTasks {
  const memoryBudget = new MemoryBudget(redis, config.maxRedisBytes, config.hasSeveralTenants);
  const store = new JobStore(redis);
  const texts = new JobTexts(redis);
  const memory = new TranslationMemory(redis, config.memory);
  const intake = new Intake(redis, memoryBudget, providers, memory, new Guard(config.webhooks.allow), config.jobs);
  const assembler = new Assembler(store, texts, providers, memory);
  const tasks: HeavyTasks = {
    accept: (submission) => intake.accept(submission),
    plan: (submission) => intake.plan(submission),
    assemble: (job) => assembler.assemble(job),
    locate: (query) => assembler.locate(query),
  };
  return { memoryBudget, store, texts, memory, tasks };
}
