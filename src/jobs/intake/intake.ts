import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { GatewayError } from '../../core/errors.js';
import type { Corrections } from '../../corrections/corrections.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import type { JobGlossaries } from '../../glossaries/job-glossaries.js';
import { JobMemory } from '../../memory/job-memory.js';
import type { TranslationMemory } from '../../memory/translation-memory.js';
import type { StyleSettings } from '../../pipeline/briefs/style.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import type { MemoryBudget } from '../../redis/memory-budget.js';
import { isSmall } from '../../runtime/threads/thread-calls.js';
import type { TraceContext } from '../../runtime/tracing/tracer.js';
import type { Amounts } from '../../usage/amounts.js';
import { TRY_RESERVATION } from '../../usage/scripts.js';
import { budgetExceeded } from '../../usage/shortfall.js';
import type { Guard } from '../../webhooks/guard.js';
import type { Plan } from '../model/job.js';
import type { LastRead } from '../model/last-read.js';
import type { JobRequest } from '../model/request.js';
import type { JobSettings, JobSpec } from '../model/spec.js';
import { isLight, requireLight, TooHeavy } from '../model/work-estimate.js';
import type { JobBlobs } from '../state/job-blobs.js';
import { JobSources, UPLOAD_BLOB } from '../state/job-sources.js';
import { readNext, type Next } from '../state/job-store.js';
import { idempotencyKey, scriptArguments } from '../state/keys.js';
import { ADMIT, type CreationReply, type Refusal } from '../state/scripts.js';
import { describePlan, overBudget } from './describe-plan.js';
import { NewJob, type Admission, type Wake } from './new-job.js';
import { planJob, type JobPlan, type OpenProvider } from './plan-job.js';
import {
  fingerprintOf,
  readSubmission,
  sizeOfSubmission,
  type ReadSubmission,
  type SubmissionContent,
} from './read-submission.js';
import { Reservation } from './reservation.js';
import { specifyJob, type SpecifiedJob } from './specify-job.js';
import { withStoredTerms } from './stored-terms.js';

export interface Submission {
  tenant: string;
  content: SubmissionContent;
  idempotencyKey?: string;
  /** Of the caller's API key. */
  keyName?: string;
  /** That key may submit, but not replace anything that is stored. */
  isLimited?: boolean;
  /** The span under which the job is traced. */
  trace?: TraceContext;
  /** Those of the tenant's budget, which `Jobs` adds. */
  limits?: Amounts;
  /** This is the main thread, so a job that proves to be much work is given up with `TooHeavy`. */
  inPlace?: boolean;
  /** Wakes some providers' schedulers. Only the main thread can. */
  wake?: Wake;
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
    private readonly blobs: JobBlobs,
    private readonly memoryBudget: MemoryBudget,
    private readonly providers: ProviderRegistry,
    private readonly memory: TranslationMemory,
    private readonly corrections: Corrections,
    private readonly glossaries: JobGlossaries,
    private readonly webhookGuard: Guard,
    private readonly settings: JobSettings,
    private readonly styleOf: (tenant: string) => StyleSettings | undefined,
    private readonly lastRead: LastRead,
  ) {}

  async accept(submission: Submission): Promise<Accepted> {
    const { tenant, content, idempotencyKey: key } = submission;
    const upload = content.kind === 'document' && 'jobId' in content.file ? content.file : undefined;
    const job = { tenant, id: upload?.jobId ?? randomUUID() };
    const read = await this.read(submission);
    const { request } = read;
    const fingerprint = key === undefined ? '' : fingerprintOf(read, content);
    const admission: Admission = [idempotencyKey(tenant, key), this.settings.maxBacklog, fingerprint];
    // Storing checks all this again. Asking first finds a repeated job, and spares a large one the wait for a refusal.
    if (key !== undefined || !isSmall(sizeOfSubmission(content))) {
      const early = await ADMIT.run(this.redis, scriptArguments(job), admission);
      if (early[0] !== 'open') return this.earlierJob(early, fingerprint);
    }
    await this.memoryBudget.require(tenant, 0);

    const [specified, plan, reservation] = await this.prepare(submission, read);
    const newJob = new NewJob(job, specified.spec, plan);
    let characters = 0;
    for await (const division of plan.divisions) {
      if (request.maxCharacters !== undefined) {
        for (const { maker, packed } of division.parts) characters += charactersIn(maker.request(packed));
      }
      reservation?.add(division);
      newJob.add(division);
    }
    checkMaxCharacters(characters, request);

    let reply: CreationReply | undefined;
    try {
      await newJob.addSource(new JobSources(this.blobs), specified.source, read.file);
      if (newJob.hasFiles) await this.blobs.files!.budget?.require(tenant, newJob.fileBytes, newJob.outputFileBytes);
      reply = await newJob.store(this.redis, this.memoryBudget, admission, reservation, submission.wake);
    } finally {
      // If this fails, the sweep erases them later.
      if (reply?.[0] !== 'created' && newJob.hasFiles) await this.blobs.files!.discard(job).catch(() => undefined);
    }
    if (reply[0] === 'created') {
      this.lastRead.keep(job.id, specified);
      const next = readNext(job, reply[1]);
      next.joined = next.joined.filter((provider) => !newJob.woken.includes(provider));
      return { id: job.id, created: { spec: specified.spec, next } };
    }
    if (reply[0] === 'over budget') throw budgetExceeded(reply[1], 'The job', reservation!.freeCharacters);
    if (reply[0] !== 'lost') return this.earlierJob(reply, fingerprint);
    const message = 'Redis restarted while the job was being stored, and no job was made. Send it again.';
    throw new GatewayError('storage_unavailable', message, { retryAfterSeconds: 1 });
  }

  async plan(submission: Submission): Promise<Plan> {
    const [{ spec }, plan, reservation] = await this.prepare(submission, await this.read(submission));
    const described = await describePlan(spec, plan, reservation);
    const shortfall =
      reservation && (await TRY_RESERVATION.run(this.redis, submission.tenant, JSON.stringify(reservation)));
    if (!shortfall) return described;
    const { code, message } = budgetExceeded(shortfall);
    return { ...described, fitsBudget: false, warnings: [...described.warnings, { code, message }] };
  }

  private async read({ tenant, content, inPlace }: Submission): Promise<ReadSubmission> {
    const read = await readSubmission(content, async ({ jobId: id, size }) => {
      const stored = { name: UPLOAD_BLOB, size };
      return { stored, bytes: await this.blobs.open({ tenant, id }, stored) };
    });
    if (inPlace) requireLight(read.request);
    return read;
  }

  private async prepare(
    submission: Submission,
    { request, file }: ReadSubmission,
  ): Promise<[SpecifiedJob, JobPlan, Reservation?]> {
    const { tenant, keyName, limits } = submission;
    if (submission.isLimited && request.memory === 'refresh') {
      const message =
        'This key has "scope: submit", so it cannot replace what the memory holds. Set "memory" to false.';
      throw new GatewayError('forbidden', message, { field: 'memory' });
    }
    const binaryFile = file?.text ? undefined : file?.bytes;
    let specified = await specifyJob(request, this.providers, this.settings, binaryFile, this.styleOf(tenant));
    if (submission.inPlace && specified.spec.briefed && !isLight(specified.spec.work))
      throw new TooHeavy(specified.spec.work);
    if (request.glossaries?.length) specified = await withStoredTerms(specified, request, this.glossaries, submission);
    const { spec } = specified;
    spec.keyName = keyName;
    spec.trace = submission.trace;
    const reservation = limits && new Reservation(specified, limits);
    if (spec.webhookUrl !== undefined) await this.webhookGuard.checkTarget(spec.webhookUrl);
    const open: OpenProvider = (name) => {
      const provider = this.providers.choose(name);
      return { provider, memory: new JobMemory(this.memory, tenant, spec, provider) };
    };
    return [specified, await planJob(specified, open, this.corrections.forJob(tenant)), reservation];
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

function checkMaxCharacters(characters: number, { maxCharacters = Infinity }: JobRequest): void {
  if (characters <= maxCharacters) return;
  throw new GatewayError('max_characters_exceeded', overBudget(characters, maxCharacters), { field: 'maxCharacters' });
}
