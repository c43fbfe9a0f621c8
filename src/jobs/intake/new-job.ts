import type { Redis } from 'ioredis';
import { timings } from '../../core/timings.js';
import { writeVotes, type Vote } from '../../pipeline/detection/votes.js';
import type { Division } from '../../pipeline/divide.js';
import type { Outcome } from '../../pipeline/part.js';
import { digest } from '../../redis/keys.js';
import type { MemoryBudget } from '../../redis/memory-budget.js';
import type { ScriptArgument } from '../../redis/script.js';
import { usageCounter } from '../model/record.js';
import { providersFor, type JobRef, type JobSpec } from '../model/spec.js';
import { ticketFor } from '../scheduling/ticket.js';
import { CHUNK_LENGTH, compressJson } from '../state/compression.js';
import { sourceChunks } from '../state/job-texts.js';
import { scriptArguments } from '../state/keys.js';
import { CREATE, STAGE, UNSTAGE, type CreationReply } from '../state/scripts.js';
import type { JobPlan } from './plan-job.js';
import type { SpecifiedJob } from './specify-job.js';

const FIELDS_PER_CALL = 1000;
const BYTES_PER_CALL = 2 << 20;
/** What Redis spends on a field besides its value. */
const FIELD_OVERHEAD_BYTES = 80;
/** Long enough for any retry of a request, and short enough not to surprise a caller who reuses keys. */
const IDEMPOTENCY_MS = 24 * 3600 * 1000;

/** A field of the job's work. A part's ticket comes with the part's place in line. */
type Field = [name: string, value: Buffer | string, place?: [part: number, provider: string, held: boolean]];

/** The first arguments of create.lua after the job's own. */
export type Admission = [idempotencyKey: string, maxBacklog: number, fingerprint: string];

/** A planned job, compressed and ready to be stored. Until `store` has ended well, no job exists. */
export class NewJob {
  private readonly spec: JobSpec;
  private readonly work: Field[] = [];
  private readonly votes: Vote[] = [];
  private readonly record: Record<string, string | number>;
  /** About what the results will take: the source again, for each target. */
  private readonly outputBytes: number;
  private partCount = 0;

  constructor({ spec, source }: SpecifiedJob, { warnings, languages }: JobPlan) {
    this.spec = spec;
    for (const chunk of sourceChunks(source)) this.work.push([`source:${this.work.length}`, chunk]);
    this.outputBytes = bytesOf(this.work) * spec.to.length;
    this.record = {
      outputBytes: this.outputBytes,
      spec: JSON.stringify(spec),
      warnings: JSON.stringify(warnings),
      sourceChunks: this.work.length,
      deadlineMs: spec.deadlineMs,
      retentionMs: spec.retentionMs,
      webhook: Number(spec.webhookUrl !== undefined),
      hasFallback: Number(spec.to.some((to) => providersFor(spec, to).length > 1)),
      ...(spec.label !== undefined && { label: digest(spec.label) }),
    };
    for (const [item, language] of languages) this.work.push([`language:${item}`, language]);
  }

  add(to: string, { parts, outcomes, votes, memoryCharacters }: Division): void {
    const provider = providersFor(this.spec, to)[0]!;
    for (const vote of votes) this.votes.push(vote);
    for (const packedPart of parts) {
      const number = ++this.partCount;
      const ticket = JSON.stringify(ticketFor(packedPart, this.spec));
      this.work.push([`part:${number}`, compressJson(packedPart.part)]);
      this.work.push([`ticket:${number}`, ticket, [number, provider, packedPart.held]]);
    }
    let count = 0;
    for (const batch of inChunks(outcomes)) this.work.push([`outcomes:${to}:${count++}`, compressJson(batch)]);
    this.record[`outcomes:${to}`] = count;
    const counter = usageCounter('memoryCharacters', this.spec.providers.indexOf(provider));
    this.record[counter] = Number(this.record[counter] ?? 0) + memoryCharacters;
  }

  async store(redis: Redis, memoryBudget: MemoryBudget, job: JobRef, admission: Admission): Promise<CreationReply> {
    for (const [item, votes] of Object.entries(writeVotes(this.votes))) this.work.push([`language:${item}`, votes]);
    await memoryBudget.require(job.tenant, bytesOf(this.work) + this.outputBytes);
    try {
      return await this.write(redis, job, admission);
    } catch (error) {
      // Half a job could fill Redis for an hour. If Redis is away, the caller need not wait to learn that twice.
      UNSTAGE.run(redis, scriptArguments(job)).catch(() => undefined);
      throw error;
    }
  }

  private async write(redis: Redis, job: JobRef, admission: Admission): Promise<CreationReply> {
    let fields: Field[] = [];
    let bytes = 0;
    for (const field of this.work) {
      if (bytes >= BYTES_PER_CALL || fields.length >= FIELDS_PER_CALL) {
        await stage(redis, job, fields);
        fields = [];
        bytes = 0;
      }
      fields.push(field);
      bytes += field[1].length;
    }
    const settings = [IDEMPOTENCY_MS, timings.firstReviewMs, this.work.length];
    const record = Object.entries({ ...this.record, total: this.partCount }).flat();
    // Sent together, these two share one round trip and one write to disk.
    const [, reply] = await Promise.all([
      stage(redis, job, fields),
      CREATE.run(redis, scriptArguments(job), admission, settings, record),
    ]);
    return reply;
  }
}

function stage(redis: Redis, job: JobRef, fields: readonly Field[]): Promise<void> {
  const places = fields.flatMap(([, , place]) => (place ? [place] : []));
  const values = fields.flatMap(([name, value]): ScriptArgument[] => [name, value]);
  return STAGE.run(redis, scriptArguments(job), JSON.stringify(places), values);
}

function bytesOf(fields: readonly Field[]): number {
  return fields.reduce((sum, [, value]) => sum + value.length + FIELD_OVERHEAD_BYTES, 0);
}

function* inChunks(outcomes: readonly Outcome[]): Generator<Outcome[]> {
  let start = 0;
  let length = 0;
  for (const [index, { key, translation, recipe }] of outcomes.entries()) {
    length += key.length + (translation?.length ?? recipe?.slices.reduce((sum, { text }) => sum + text.length, 0) ?? 0);
    if (length < CHUNK_LENGTH && index < outcomes.length - 1) continue;
    yield outcomes.slice(start, (start = index + 1));
    length = 0;
  }
}
