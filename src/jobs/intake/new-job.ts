import type { Redis } from 'ioredis';
import { timings } from '../../core/timings.js';
import { writeVotes, type Vote } from '../../pipeline/detection/votes.js';
import type { Outcome } from '../../pipeline/part.js';
import { digest } from '../../redis/keys.js';
import type { MemoryBudget } from '../../redis/memory-budget.js';
import type { ScriptArgument } from '../../redis/script.js';
import { savingsOf, type Entry } from '../../usage/entry.js';
import { usageCounter } from '../model/record.js';
import { providersFor, type JobRef, type JobSource, type JobSpec } from '../model/spec.js';
import { ticketFor } from '../scheduling/ticket.js';
import { CHUNK_LENGTH, compressJson } from '../state/compression.js';
import { chunkArguments, type Chunk } from '../state/job-blobs.js';
import type { JobSources, SourceFile } from '../state/job-sources.js';
import { scriptArguments } from '../state/keys.js';
import { CREATE, STAGE, UNSTAGE, type CreationReply } from '../state/scripts.js';
import type { JobPlan, TargetDivision } from './plan-job.js';
import type { Reservation } from './reservation.js';

const FIELDS_PER_CALL = 1000;
const BYTES_PER_CALL = 2 << 20;
/** What Redis spends on a field besides its value. */
const FIELD_OVERHEAD_BYTES = 80;
/** What the result of a binary file takes for each character: the text with its markup, compressed. */
const BYTES_PER_FILE_CHARACTER = 2;
/** Long enough for any retry of a request, and short enough not to surprise a caller who reuses keys. */
const IDEMPOTENCY_MS = 24 * 3600 * 1000;

type Place = [part: number, provider: string, held: boolean];
/**
 * A field of the job's work. A part's ticket comes with the part's place in line. The value is bytes in a Latin-1
 * string: the room that thousands of buffers took would stay with the process, and be of no use to assembly.
 */
type Field = [name: string, value: string, place?: Place];

/** What one call stores. */
interface Batch {
  work: Field[];
  chunks: Chunk[];
}

/** The first arguments of create.lua after the job's own. */
export type Admission = [idempotencyKey: string, maxBacklog: number, fingerprint: string];

export type Wake = (providers: string[]) => void;

/** A planned job, compressed and ready to be stored. Until `store` has ended well, no job exists. */
export class NewJob {
  /** What it has stored outside Redis. */
  fileBytes = 0;
  /** About what its results will take there. */
  outputFileBytes = 0;
  /** The providers whose schedulers `store` has woken. */
  woken: string[] = [];
  private readonly work: Field[] = [];
  private readonly chunks: Chunk[] = [];
  private readonly votes: Vote[] = [];
  private readonly savings: Entry[] = [];
  private readonly record: Record<string, string | number>;
  /** About what the results will take in Redis. The outcomes that are kept for review take the room that the work frees. */
  private outputBytes = 0;
  private partCount = 0;

  constructor(
    private readonly job: JobRef,
    private readonly spec: JobSpec,
    { warnings, languages }: JobPlan,
  ) {
    this.record = {
      spec: JSON.stringify(spec),
      warnings: JSON.stringify(warnings),
      deadlineMs: spec.deadlineMs,
      retentionMs: spec.retentionMs,
      webhook: Number(spec.webhookUrl !== undefined),
      hasFallback: Number(spec.to.some((to) => providersFor(spec, to).length > 1)),
      ...(spec.label !== undefined && { label: digest(spec.label) }),
    };
    for (const [item, language] of languages) this.addField(`language:${item}`, Buffer.from(language));
  }

  get hasFiles(): boolean {
    return this.fileBytes > 0;
  }

  add(division: TargetDivision): void {
    const { to, parts, outcomes, votes, memoryCharacters, correctionCharacters } = division;
    this.savings.push(...savingsOf(this.spec, division.provider, { from: this.spec.from, to }, division));
    const provider = providersFor(this.spec, to)[0]!;
    for (const vote of votes) this.votes.push(vote);
    for (const packedPart of parts) {
      const number = ++this.partCount;
      const ticket = JSON.stringify(ticketFor(packedPart, this.spec));
      this.addField(`part:${number}`, compressJson(packedPart.part));
      this.addField(`ticket:${number}`, Buffer.from(ticket), [number, provider, packedPart.held]);
    }
    let count = 0;
    for (const batch of inChunks(outcomes)) this.addField(`outcomes:${to}:${count++}`, compressJson(batch));
    this.record[`outcomes:${to}`] = count;
    for (const [name, characters] of Object.entries({ memoryCharacters, correctionCharacters })) {
      const counter = usageCounter(name, this.spec.providers.indexOf(provider));
      if (characters > 0) this.record[counter] = Number(this.record[counter] ?? 0) + characters;
    }
  }

  async addSource(sources: JobSources, source: JobSource, file: SourceFile | undefined): Promise<void> {
    const blobs = await sources.put(this.job, source, file, (chunk) => this.chunks.push(chunk));
    for (const [name, blob] of Object.entries(blobs)) {
      if (!blob) continue;
      this.record[name] = JSON.stringify(blob);
      if (!blob.chunkEnds) this.fileBytes += blob.size;
    }
    // A result takes what its source does, but for a binary file's, which holds little besides the text.
    const most = source.file ? BYTES_PER_FILE_CHARACTER * this.spec.sourceCharacters : Infinity;
    this.outputBytes = Math.min(most, bytesOf(this.chunks)) * this.spec.to.length;
    this.outputFileBytes = Math.min(most, this.fileBytes) * this.spec.to.length;
    if (this.hasFiles) this.record.outputFileBytes = this.outputFileBytes;
  }

  async store(
    redis: Redis,
    memoryBudget: MemoryBudget,
    admission: Admission,
    reservation?: Reservation,
    wake?: Wake,
  ): Promise<CreationReply> {
    const { job } = this;
    for (const [item, votes] of Object.entries(writeVotes(this.votes)))
      this.addField(`language:${item}`, Buffer.from(votes));
    await memoryBudget.require(job.tenant, bytesOf(this.work) + bytesOf(this.chunks) + this.outputBytes);
    try {
      return await this.write(redis, admission, reservation, wake);
    } catch (error) {
      // Half a job could fill Redis for an hour. If Redis is away, the caller need not wait to learn that twice.
      UNSTAGE.run(redis, scriptArguments(job)).catch(() => undefined);
      throw error;
    }
  }

  private addField(name: string, bytes: Buffer, place?: Place): void {
    this.work.push([name, bytes.toString('latin1'), place]);
  }

  private async write(
    redis: Redis,
    admission: Admission,
    reservation?: Reservation,
    wake?: Wake,
  ): Promise<CreationReply> {
    const job = scriptArguments(this.job);
    const batches = this.batches();
    const last = batches.pop()!;
    for (const batch of batches) await STAGE.run(redis, job, argumentsOf(batch));
    const stagedFields = batches.reduce((sum, { work, chunks }) => sum + work.length + chunks.length, 0);
    const settings = [IDEMPOTENCY_MS, timings.firstReviewMs, stagedFields, Number(this.hasFiles)];
    const record = Object.entries({ ...this.record, outputBytes: this.outputBytes, total: this.partCount }).flat();
    const account = JSON.stringify({ savings: this.savings, reservation });
    const creating = CREATE.run(redis, job, admission, settings, account, record.length, record, argumentsOf(last));
    if (wake) {
      // Redis runs commands in order, so the schedulers already find the job, and it waits one trip less.
      this.woken = [...new Set(this.work.flatMap(([, , place]) => (place && !place[2] ? [place[1]] : [])))];
      wake(this.woken);
    }
    return creating;
  }

  private batches(): Batch[] {
    const batches: Batch[] = [{ work: [], chunks: [] }];
    let fields = 0;
    let bytes = 0;
    const batchFor = ([, value]: Field | Chunk): Batch => {
      if (bytes >= BYTES_PER_CALL || fields >= FIELDS_PER_CALL) {
        batches.push({ work: [], chunks: [] });
        fields = bytes = 0;
      }
      fields++;
      bytes += value.length;
      return batches.at(-1)!;
    };
    for (const chunk of this.chunks) batchFor(chunk).chunks.push(chunk);
    for (const field of this.work) batchFor(field).work.push(field);
    return batches;
  }
}

/** Those of `stage` in staging.lua. */
function argumentsOf({ work, chunks }: Batch): ScriptArgument[] {
  const places = work.flatMap(([, , place]) => (place ? [place] : []));
  const values = work.flatMap(([name, value]): ScriptArgument[] => [name, Buffer.from(value, 'latin1')]);
  return [JSON.stringify(places), values.length, ...values, ...chunkArguments(chunks)];
}

function bytesOf(fields: readonly (Field | Chunk)[]): number {
  return fields.reduce((sum, [, value]) => sum + value.length + FIELD_OVERHEAD_BYTES, 0);
}

function* inChunks(outcomes: readonly Outcome[]): Generator<Outcome[]> {
  let start = 0;
  let length = 0;
  for (const [index, { key, translation, recipe, corrected }] of outcomes.entries()) {
    length += key.length + (translation?.length ?? recipe?.slices.reduce((sum, { text }) => sum + text.length, 0) ?? 0);
    if (corrected) length += JSON.stringify(corrected).length;
    if (length < CHUNK_LENGTH && index < outcomes.length - 1) continue;
    yield outcomes.slice(start, (start = index + 1));
    length = 0;
  }
}
