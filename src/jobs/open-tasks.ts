import type { Redis } from 'ioredis';
import type { Blobs } from '../blobs/blobs.js';
import type { StorageSettings } from '../blobs/open-blobs.js';
import { Corrections } from '../corrections/corrections.js';
import type { ProviderRegistry } from '../engines/registry.js';
import { GlossaryStore } from '../glossaries/glossary-store.js';
import { JobGlossaries } from '../glossaries/job-glossaries.js';
import { TranslationMemory, type MemorySettings } from '../memory/translation-memory.js';
import { MemoryBudget } from '../redis/memory-budget.js';
import { Guard } from '../webhooks/guard.js';
import type { WebhookSettings } from '../webhooks/settings.js';
import { Intake } from './intake/intake.js';
import { LastRead } from './model/last-read.js';
import type { JobSettings } from './model/spec.js';
import { JobRereader } from './review/job-rereader.js';
import { Replanner } from './review/replanner.js';
import { Assembler } from './assembly/assembler.js';
import type { HeavyTasks, TenantConfig } from './run/heavy-tasks.js';
import { FileBudget } from './state/file-budget.js';
import { JobBlobs } from './state/job-blobs.js';
import { JobFiles } from './state/job-files.js';
import { JobResults } from './state/job-results.js';
import { JobSources } from './state/job-sources.js';
import { JobStore } from './state/job-store.js';
import { JobTexts } from './state/job-texts.js';

export interface JobConfig extends TenantConfig {
  jobs: JobSettings;
  memory: MemorySettings;
  webhooks: WebhookSettings;
  storage: StorageSettings;
  maxRedisBytes?: number;
}

/** What a thread needs too. It loads no queue code, so that a thread starts sooner. */
export interface OpenTasks {
  memoryBudget: MemoryBudget;
  store: JobStore;
  texts: JobTexts;
  files: JobFiles | undefined;
  results: JobResults;
  memory: TranslationMemory;
  corrections: Corrections;
  lastRead: LastRead;
  tasks: HeavyTasks;
}

export function openTasks(redis: Redis, providers: ProviderRegistry, config: JobConfig, outside?: Blobs): OpenTasks {
  const hasSeveralTenants = (): boolean => config.hasSeveralTenants;
  const memoryBudget = new MemoryBudget(redis, config.maxRedisBytes, hasSeveralTenants);
  const files = outside && new JobFiles(redis, outside, new FileBudget(redis, outside, hasSeveralTenants));
  const blobs = new JobBlobs(redis, files);
  const results = new JobResults(redis, blobs);
  const store = new JobStore(redis, files);
  const texts = new JobTexts(redis);
  const memory = new TranslationMemory(redis, config.memory);
  const corrections = new Corrections(redis, memoryBudget);
  const sources = new JobSources(blobs);
  const lastRead = new LastRead();
  const intake = new Intake(
    redis,
    blobs,
    memoryBudget,
    providers,
    memory,
    corrections,
    new JobGlossaries(new GlossaryStore(redis, memoryBudget)),
    new Guard(config.webhooks.allow),
    config.jobs,
    (tenant) => config.tenants[tenant],
    lastRead,
  );
  const assembler = new Assembler(store, texts, sources, results, providers, memory, lastRead);
  const rereader = new JobRereader(store, texts, sources, results, corrections);
  const replanner = new Replanner(store, texts, sources, corrections);
  const tasks: HeavyTasks = {
    accept: (submission) => intake.accept(submission),
    plan: (submission) => intake.plan(submission),
    assemble: (job) => assembler.assemble(job),
    locate: (query) => assembler.locate(query),
    tabulate: (target) => rereader.tabulate(target),
    correct: (target) => rereader.correct(target),
    replan: (job) => replanner.replan(job),
  };
  return { memoryBudget, store, texts, files, results, memory, corrections, lastRead, tasks };
}
