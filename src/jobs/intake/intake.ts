import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { GatewayError } from '../../core/errors.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import { JobMemory } from '../../memory/job-memory.js';
import type { TranslationMemory } from '../../memory/translation-memory.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import type { MemoryBudget } from '../../redis/memory-budget.js';
import { isSmall } from '../../runtime/threads/thread-calls.js';
import type { Guard } from '../../webhooks/guard.js';
import type { Plan } from '../model/job.js';
import type { JobRequest } from '../model/request.js';
import type { JobSettings, JobSpec } from '../model/spec.js';
import { requireLight } from '../model/work-estimate.js';
import { readNext, type Next } from '../state/job-store.js';
import { idempotencyKey, scriptArguments } from '../state/keys.js';
import { ADMIT, type Refusal } from '../state/scripts.js';
import { describePlan, overBudget } from './describe-plan.js';
import { NewJob, type Admission } from './new-job.js';
import { planJob, type JobPlan } from './plan-job.js';
import { fingerprintOf, readSubmission, sizeOfSubmission, type SubmissionContent } from './read-submission.js';
import { specifyJob, type SpecifiedJob } from './specify-job.js';

export interface Submission {
  tenant: string;
  content: SubmissionContent;
  idempotencyKey?: string;
  /** This is the main thread, so a job that proves to be much work is given up with `TooHeavy`. */
  inPlace?: boolean;
}

/** `created` is absent when the idempotency key named an earlier job. */
export interface Accepted {
  id: string;
  created?: { spec: JobSpec; next: Next };
}

/** Turns a submission into a stored job, or into a plan. Whatever can be refused is refused here, before a job exists. */
export class Intake {
  constructor(
    private readonly redis: Redis,
    private readonly memoryBudget: MemoryBudget,
    private readonly providers: ProviderRegistry,
    private readonly memory: TranslationMemory,
    private readonly webhookGuard: Guard,
    private readonly settings: JobSettings,
  ) {}

  async accept({ tenant, content, idempotencyKey: key, inPlace }: Submission): Promise<Accepted> {
    const request = await readSubmission(content);
    if (inPlace) requireLight(request);
    const job = { tenant, id: randomUUID() };
    const fingerprint = key === undefined ? '' : fingerprintOf(request);
    const admission: Admission = [idempotencyKey(tenant, key), this.settings.maxBacklog, fingerprint];
    // Storing checks all this again. Asking first finds a repeated job, and spares a large one the wait for a refusal.
    if (key !== undefined || !isSmall(sizeOfSubmission(content))) {
      const early = await ADMIT.run(this.redis, scriptArguments(job), admission);
      if (early[0] !== 'open') return this.earlierJob(early, fingerprint);
    }
    await this.memoryBudget.require(tenant, 0);

    const [specified, plan] = await this.prepare(tenant, request);
    const newJob = new NewJob(specified, plan);
    let characters = 0;
    for await (const division of plan.divisions) {
      if (request.maxCharacters !== undefined) {
        for (const { maker, packed } of division.parts) characters += charactersIn(maker.request(packed));
      }
      newJob.add(division.to, division);
    }
    checkBudget(characters, request);

    const reply = await newJob.store(this.redis, this.memoryBudget, job, admission);
    if (reply[0] === 'created') return { id: job.id, created: { spec: specified.spec, next: readNext(reply[1]) } };
    if (reply[0] !== 'lost') return this.earlierJob(reply, fingerprint);
    const message = 'Redis restarted while the job was being stored, and no job was made. Send it again.';
    throw new GatewayError('storage_unavailable', message, { retryAfterSeconds: 1 });
  }

  async plan({ tenant, content, inPlace }: Submission): Promise<Plan> {
    const request = await readSubmission(content);
    if (inPlace) requireLight(request);
    const [{ spec }, plan] = await this.prepare(tenant, request);
    return describePlan(spec, plan);
  }

  private async prepare(tenant: string, request: JobRequest): Promise<[SpecifiedJob, JobPlan]> {
    const specified = await specifyJob(request, this.providers, this.settings);
    const { spec, source } = specified;
    if (spec.webhookUrl !== undefined) await this.webhookGuard.checkTarget(spec.webhookUrl);
    const plan = await planJob(source, spec, (name) => {
      const provider = this.providers.choose(name);
      return { provider, memory: new JobMemory(this.memory, tenant, spec, provider) };
    });
    return [specified, plan];
  }

  private earlierJob(reply: Refusal, fingerprint: string): Accepted {
    if (reply[0] === 'full') {
      const message = `You have ${this.settings.maxBacklog} unfinished jobs, the most that "jobs.maxBacklog" allows. Send this one when some have ended.`;
      throw new GatewayError('backlog_full', message, { retryAfterSeconds: 5 });
    }
    if (reply[2] === fingerprint) return { id: reply[1] };
    const message = 'This Idempotency-Key was used for a different job. Use a new key for each job.';
    throw new GatewayError('idempotency_key_reused', message, { field: 'Idempotency-Key' });
  }
}

function checkBudget(characters: number, { maxCharacters = Infinity }: JobRequest): void {
  if (characters <= maxCharacters) return;
  throw new GatewayError('max_characters_exceeded', overBudget(characters, maxCharacters), { field: 'maxCharacters' });
}
