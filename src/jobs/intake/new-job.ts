import type { Redis } from 'ioredis';
import { writeVotes, type Vote } from '../../pipeline/detection/votes.js';
import type { Division } from '../../pipeline/divide.js';
import type { Outcome } from '../../pipeline/part.js';
import { digest } from '../../redis/keys.js';
import type { MemoryBudget } from '../../redis/memory-budget.js';
import type { ScriptArgument } from '../../redis/script.js';
import { usageCounters } from '../model/record.js';
import type { JobRef } from '../model/spec.js';
import { CHUNK_LENGTH, compressJson } from '../state/compression.js';
import { sourceChunks } from '../state/job-texts.js';
import { scriptArguments } from '../state/keys.js';
import { CREATE, STAGE, UNSTAGE } from '../state/scripts.js';
import type { JobPlan } from './plan-job.js';
import type { SpecifiedJob } from './specify-job.js';

const FIELDS_PER_CALL = 1000;
const BYTES_PER_CALL = 2 << 20;
/** What Redis spends on a field besides its value. */
const FIELD_OVERHEAD_BYTES = 80;

type Field = readonly [name: string, value: Buffer | string];

/** A planned job, compressed and ready to be stored. Until `store` has ended well, no job exists. */
export class NewJob {
  private readonly ready: Buffer[] = [];
  private readonly held: Buffer[] = [];
  private readonly work: Field[] = [];
  private readonly votes: Vote[] = [];
  private readonly record: Record<string, string | number>;
  /** About what the results will take: the source again, for each target. */
  private readonly outputBytes: number;
  private memoryCharacters = 0;

  constructor({ spec, source, providers }: SpecifiedJob, { warnings, languages }: JobPlan) {
    for (const chunk of sourceChunks(source)) this.work.push([`source:${this.work.length}`, chunk]);
    this.outputBytes = bytesOf(this.work) * spec.to.length;
    this.record = {
      outputBytes: this.outputBytes,
      spec: JSON.stringify(spec),
      warnings: JSON.stringify(warnings),
      sourceChunks: this.work.length,
      provider: providers[0].name,
      deadlineMs: spec.deadlineMs,
      retentionMs: spec.retentionMs,
      webhook: Number(spec.webhookUrl !== undefined),
      ...(spec.label !== undefined && { label: digest(spec.label) }),
      ...Object.fromEntries(providers.map(({ concurrency }, route) => [`window:${route}`, concurrency])),
    };
    for (const [item, language] of languages) this.work.push([`language:${item}`, language]);
  }

  add(to: string, { parts, outcomes, votes, memoryCharacters }: Division): void {
    for (const vote of votes) this.votes.push(vote);
    for (const { part, held } of parts) (held ? this.held : this.ready).push(compressJson(part));
    let count = 0;
    for (const batch of inChunks(outcomes)) this.work.push([`outcomes:${to}:${count++}`, compressJson(batch)]);
    this.record[`outcomes:${to}`] = count;
    this.memoryCharacters += memoryCharacters;
  }

  /** `admission` is the first three arguments of the CREATE script. */
  async store(
    redis: Redis,
    memoryBudget: MemoryBudget,
    job: JobRef,
    admission: ScriptArgument[],
  ): ReturnType<typeof CREATE.run> {
    const parts = [...this.ready, ...this.held].map((part, index) => [`part:${index + 1}`, part] as const);
    const votes = Object.entries(writeVotes(this.votes)).map(([item, cast]) => [`language:${item}`, cast] as const);
    const work = [...this.work, ...votes, ...parts];
    const record = {
      ...this.record,
      ...usageCounters(0, { memoryCharacters: this.memoryCharacters }),
      total: parts.length,
      planned: parts.length,
      released: this.ready.length,
    };

    await memoryBudget.require(bytesOf(work) + this.outputBytes);
    try {
      return await this.write(redis, job, admission, work, record);
    } catch (error) {
      // Half a job could fill Redis for an hour. If Redis is away, the caller need not wait to learn that twice.
      UNSTAGE.run(redis, scriptArguments(job)).catch(() => undefined);
      throw error;
    }
  }

  private async write(
    redis: Redis,
    job: JobRef,
    admission: ScriptArgument[],
    work: readonly Field[],
    record: Record<string, string | number>,
  ): ReturnType<typeof CREATE.run> {
    let fields: ScriptArgument[] = [];
    let bytes = 0;
    for (const [name, value] of work) {
      if (bytes >= BYTES_PER_CALL || fields.length >= 2 * FIELDS_PER_CALL) {
        await STAGE.run(redis, scriptArguments(job), fields);
        fields = [];
        bytes = 0;
      }
      fields.push(name, value);
      bytes += value.length;
    }
    // Sent together, these two share one round trip and one write to disk.
    const [, reply] = await Promise.all([
      STAGE.run(redis, scriptArguments(job), fields),
      CREATE.run(redis, scriptArguments(job), admission, work.length, Object.entries(record).flat()),
    ]);
    return reply;
  }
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
