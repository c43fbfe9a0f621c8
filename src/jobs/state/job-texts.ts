import type { Redis } from 'ioredis';
import { GatewayError } from '../../core/errors.js';
import { countVotes } from '../../pipeline/detection/votes.js';
import { prevailing, type Outcome } from '../../pipeline/part.js';
import type { JobRecord } from '../model/record.js';
import type { JobRef } from '../model/spec.js';
import { expandJson } from './compression.js';
import { jobKey } from './keys.js';
import type { Snapshot } from './snapshot.js';

const FIELDS_PER_READ = 64;
const LANGUAGES_PER_READ = 5000;

/** Reads what a job's parts have achieved, a chunk at a time. */
export class JobTexts {
  constructor(
    private readonly redis: Redis,
    private readonly readFields = (key: string, fields: string[]) => redis.hmgetBuffer(key, ...fields),
  ) {}

  /** The same, read from a snapshot instead of Redis. */
  in({ work }: Snapshot): JobTexts {
    return new JobTexts(this.redis, (_key, names) => Promise.resolve(names.map((name) => work.get(name) ?? null)));
  }

  outcomeChunks(job: JobRef, record: JobRecord, to: string): AsyncIterable<Buffer> {
    return this.read(jobKey(job, 'work'), `outcomes:${to}`, record.outcomeChunks(to));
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

  private async *read(key: string, name: string, count: number): AsyncGenerator<Buffer> {
    for (let start = 0; start < count; start += FIELDS_PER_READ) {
      const fields = Array.from(
        { length: Math.min(FIELDS_PER_READ, count - start) },
        (_, index) => `${name}:${start + index}`,
      );
      for (const chunk of await this.readFields(key, fields)) {
        if (!chunk) throw new GatewayError('not_found', 'The job was erased while it was being read.');
        yield chunk;
      }
    }
  }
}

/** One target's outcomes, by their keys. */
export async function readOutcomes(chunks: AsyncIterable<Buffer>): Promise<Map<string, Outcome>> {
  const outcomes = new Map<string, Outcome>();
  for await (const chunk of chunks) {
    for (const outcome of expandJson<Outcome[]>(chunk)) {
      outcomes.set(outcome.key, prevailing(outcome, outcomes.get(outcome.key)));
    }
  }
  return outcomes;
}
