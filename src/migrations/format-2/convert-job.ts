import type { Redis } from 'ioredis';
import {
  atLeastHeavy,
  expand,
  hasEnded,
  jobKey,
  type JobRef,
  type JobSpec,
  type JobStatus,
  type StoredBlob,
  type StoredResult,
} from '../../jobs/index.js';
import { issueTickets } from './issue-tickets.js';
import { FINISH_JOB, MOVE_SOURCE } from './scripts.js';

/** The fields of a format 1 record that format 2 does without. */
const OLD_FIELD = /^(?:provider|route|sourceChunks|planned|released|taken|(?:window|stuck):\d+)$/;

/** Converts a job whose keys take-jobs.lua has renamed. Gives false if another process was first. */
export async function convertJob(redis: Redis, job: JobRef): Promise<boolean> {
  const old = await redis.hgetall(jobKey(job));
  // Without this field, the record has lapsed or been converted meanwhile.
  const added = old.provider === undefined ? {} : await convert(redis, job, old);
  const removed = Object.keys(old).filter((name) => OLD_FIELD.test(name));
  return (await FINISH_JOB.run(redis, job.tenant, job.id, removed.length, removed, Object.entries(added).flat())) === 1;
}

/** Gives the record's new fields. */
async function convert(
  redis: Redis,
  job: JobRef,
  old: Record<string, string>,
): Promise<Record<string, string | number>> {
  const spec = JSON.parse(old.spec!) as JobSpec;
  // Nothing is known of its markup, so it may be any amount of work.
  spec.work = atLeastHeavy(spec.sourceCharacters * spec.to.length);
  const fields: Record<string, string | number> = {
    spec: JSON.stringify(spec),
    hasFallback: Number(spec.providers.length > 1),
  };

  if (old.status === 'completed') {
    const { chunks, ...completion } = JSON.parse(old.completion!) as { chunks: Record<string, number> };
    const results: Record<string, StoredResult> = {};
    for (const [to, count] of Object.entries(chunks))
      results[to] = { bytes: await describeBlob(redis, job, to, count) };
    return { ...fields, completion: JSON.stringify({ ...completion, results }) };
  }

  const sourceChunks = Number(old.sourceChunks);
  for (let index = 0; index < sourceChunks; index++) await MOVE_SOURCE.run(redis, job.tenant, job.id, index);
  fields.source = JSON.stringify(await describeBlob(redis, job, 'source', sourceChunks));
  for (const [route, provider] of spec.providers.entries()) {
    const unseparated = old[`stuck:${route}`];
    if (unseparated) fields[`unseparated:${provider}`] = unseparated;
  }
  await issueTickets(redis, job, spec, {
    total: Number(old.total),
    planned: Number(old.planned),
    released: Number(old.released),
    route: Number(old.route ?? 0),
    hasEnded: hasEnded(old.status as JobStatus),
  });
  return fields;
}

/** The chunks of format 1 serve as they are. Only their sizes were not kept. */
async function describeBlob(redis: Redis, job: JobRef, name: string, count: number): Promise<StoredBlob> {
  const chunkEnds: number[] = [];
  let size = 0;
  for (let index = 0; index < count; index++) {
    const chunk = await redis.hgetBuffer(jobKey(job, 'blobs'), `${name}:${index}`);
    // The chunks lapse with the record.
    chunkEnds.push((size += chunk ? expand(chunk).length : 0));
  }
  return { name, size, chunkEnds };
}
