import type { Redis } from 'ioredis';
import { GatewayError } from '../../core/errors.js';
import { countVotes } from '../../pipeline/detection/votes.js';
import type { Outcome } from '../../pipeline/part.js';
import type { JobRecord } from '../model/record.js';
import type { JobRef, JobSource } from '../model/spec.js';
import { compressInChunks, expand, expandJson } from './compression.js';
import { jobKey, scriptArguments } from './keys.js';
import { WRITE_OUTPUT } from './scripts.js';

const FIELDS_PER_READ = 64;
const LANGUAGES_PER_READ = 5000;
const MAX_UNWRITTEN_BYTES = 128 * 1024;

export type OutputChunk = [field: string, bytes: Uint8Array];

/** A buffer that has come from a thread is only a Uint8Array, which ioredis would send as digits. */
export function outputArguments(chunks: readonly OutputChunk[]): (string | Buffer)[] {
  return chunks.flatMap(([field, bytes]) => [field, Buffer.from(bytes)]);
}

/** A line of JSON that describes the items, then the items one after another, so that no copy of them is made. */
export function sourceChunks({ items, ...options }: JobSource): Iterable<Buffer> {
  const header = JSON.stringify({ ...options, lengths: items.map((item) => item.length) });
  return compressInChunks([`${header}\n`, ...items]);
}

/** Reads and writes the large values of a job, a chunk at a time. */
export class JobTexts {
  constructor(
    private readonly redis: Redis,
    private readonly readFields = (key: string, fields: string[]) => redis.hmgetBuffer(key, ...fields),
  ) {}

  /** For a small job: all its work is fetched in one round trip, and read from that copy. */
  async preloaded(job: JobRef): Promise<JobTexts> {
    const work = await this.redis.hgetallBuffer(jobKey(job, 'work'));
    return new JobTexts(this.redis, (_key, fields) => Promise.resolve(fields.map((field) => work[field] ?? null)));
  }

  async source(job: JobRef, record: JobRecord): Promise<JobSource> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.read(jobKey(job, 'work'), 'source', record.sourceChunks, 4))
      chunks.push(expand(chunk));
    const text = Buffer.concat(chunks.splice(0)).toString();
    let position = text.indexOf('\n') + 1;
    const { lengths, ...options } = JSON.parse(text.slice(0, position)) as Omit<JobSource, 'items'> & {
      lengths: number[];
    };
    return { ...options, items: lengths.map((length) => text.slice(position, (position += length))) };
  }

  async outcomes(job: JobRef, record: JobRecord, to: string): Promise<Map<string, Outcome>> {
    const outcomes = new Map<string, Outcome>();
    for await (const chunk of this.read(
      jobKey(job, 'work'),
      `outcomes:${to}`,
      record.outcomeChunks(to),
      FIELDS_PER_READ,
    )) {
      for (const outcome of expandJson<Outcome[]>(chunk)) {
        const earlier = outcomes.get(outcome.key);
        // A sample that was outvoted is translated again, from its item's language.
        if (earlier?.translation === undefined || earlier.from !== undefined) outcomes.set(outcome.key, outcome);
      }
    }
    return outcomes;
  }

  /** For those of the items whose language has been detected. */
  async languages(job: JobRef, items: readonly number[]): Promise<Map<number, string>> {
    const languages = new Map<number, string>();
    for (let start = 0; start < items.length; start += LANGUAGES_PER_READ) {
      const batch = items.slice(start, start + LANGUAGES_PER_READ);
      const found = await this.readFields(
        jobKey(job, 'work'),
        batch.map((item) => `language:${item}`),
      );
      found.forEach(
        (language, index) => language !== null && languages.set(batch[index]!, countVotes(language.toString())),
      );
    }
    return languages;
  }

  /** Gives the number of chunks. The last few stay in `unwritten`, to be stored with the job's end. */
  async writeOutput(job: JobRef, to: string, slices: Iterable<string>, unwritten: OutputChunk[]): Promise<number> {
    let count = 0;
    for (const chunk of compressInChunks(slices)) {
      unwritten.push([`${to}:${count++}`, chunk]);
      if (unwritten.reduce((sum, [, bytes]) => sum + bytes.length, 0) < MAX_UNWRITTEN_BYTES) continue;
      await WRITE_OUTPUT.run(this.redis, scriptArguments(job), outputArguments(unwritten.splice(0)));
    }
    return count;
  }

  /** One item as it is, or an array as JSON. */
  async *output(job: JobRef, to: string, chunks: number): AsyncGenerator<string> {
    for await (const chunk of this.read(jobKey(job, 'output'), to, chunks, 1)) yield expand(chunk).toString();
  }

  private async *read(key: string, name: string, count: number, perRead: number): AsyncGenerator<Buffer> {
    for (let start = 0; start < count; start += perRead) {
      const fields = Array.from({ length: Math.min(perRead, count - start) }, (_, index) => `${name}:${start + index}`);
      for (const chunk of await this.readFields(key, fields)) {
        if (!chunk) throw new GatewayError('not_found', 'The job was erased while it was being read.');
        yield chunk;
      }
    }
  }
}
