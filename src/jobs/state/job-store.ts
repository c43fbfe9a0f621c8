import type { Redis } from 'ioredis';
import { writeVotes, type Vote } from '../../pipeline/detection/votes.js';
import type { NewPart, Outcome, Part } from '../../pipeline/part.js';
import { Script } from '../../redis/script.js';
import { JOB_STATUSES, type JobError, type JobStatus } from '../model/job.js';
import { JobRecord, usageCounters, type Completion, type Usage } from '../model/record.js';
import type { JobRef, JobSpec } from '../model/spec.js';
import { compressJson, expandJson } from './compression.js';
import { outputArguments, type OutputChunk } from './job-texts.js';
import { indexKey, jobKey, scriptArguments } from './keys.js';
import * as scripts from './scripts.js';

/** A part in a provider's queue. */
export interface PartRef {
  part: number;
  route: number;
}

/** What a job needs after a change: parts put in their queues, or its result put together. */
export interface Next {
  parts: PartRef[];
  assemble: boolean;
}

export interface BegunPart {
  spec: JobSpec;
  /** The first of the job's providers that is not spent. */
  jobRoute: number;
  /** The sum of `Change.unseparated` at this part's provider. */
  unseparated: number;
  /** Absent if the part is done, or has moved to another provider. */
  stored?: { part: Part; revision: number };
}

/** All that one run of a part achieved. It is stored whole or not at all, and only once. */
export interface Change {
  /** The part that this finishes, unless there is a `remainder`. */
  of?: { part: number; revision: number };
  route: number;
  to: string;
  outcomes: Outcome[];
  followUps: NewPart[];
  /** What the part must try again. */
  remainder?: Part;
  votes?: Vote[];
  /** How many more of the array elements that held several pieces failed to come apart again than did. */
  unseparated?: number;
  usage: Usage;
}

export interface Assembly {
  completion: Completion;
  output: OutputChunk[];
  /** How often the job had ended when assembly began. A further ending drops the output that was stored so far. */
  endings: number;
}

export type Ending =
  ({ status: 'completed' } & Assembly) | { status: 'failed'; error: JobError } | { status: 'cancelled' };

export interface JobQuery {
  label?: string;
  status?: JobStatus;
  limit: number;
  cursor?: number;
}

export interface JobPage {
  records: JobRecord[];
  counts: Record<JobStatus, number>;
  nextCursor?: number;
}

// Not a transaction, which a full Redis refuses just when someone needs to find jobs to delete.
const LIST = new Script<[sizes: number[], idsAndSequences: string[][]]>(`
local only, before, count = unpack(ARGV)
local sizes, entries = {}, {}
for _, index in ipairs({ unpack(ARGV, 4) }) do
  table.insert(sizes, redis.call('ZCARD', index))
  if only == '' or only == index then
    table.insert(entries, redis.call('ZREVRANGEBYSCORE', index, before, '-inf', 'WITHSCORES', 'LIMIT', 0, count))
  end
end
return { sizes, entries }
`);

/** Job records and their changes of state. The record, not any queue, is the truth about a job. */
export class JobStore {
  constructor(private readonly redis: Redis) {}

  async find(job: JobRef): Promise<JobRecord | undefined> {
    const fields = await this.redis.hgetall(jobKey(job));
    if (!fields.spec) return undefined;
    const record = new JobRecord(job.id, fields);
    return (record.expiresAt ?? Infinity) > Date.now() ? record : undefined;
  }

  async status(job: JobRef): Promise<JobStatus | null> {
    return (await this.redis.hget(jobKey(job), 'status')) as JobStatus | null;
  }

  async list(tenant: string, { label, status, limit, cursor }: JobQuery): Promise<JobPage> {
    const [sizes, entries] = await LIST.run(
      this.redis,
      status ? indexKey(tenant, status, label) : '',
      cursor === undefined ? '+inf' : `(${cursor}`,
      limit + 1,
      JOB_STATUSES.map((each) => indexKey(tenant, each, label)),
    );
    const counts = Object.fromEntries(JOB_STATUSES.map((each, index) => [each, sizes[index]]));
    const newest = pairsOf(entries.flat())
      .map(([id, sequence]) => ({ id, sequence: Number(sequence) }))
      .sort((one, other) => other.sequence - one.sequence);
    const records = await Promise.all(newest.slice(0, limit).map(({ id }) => this.find({ tenant, id })));
    return {
      records: records.filter((record) => record !== undefined),
      counts: counts as JobPage['counts'],
      nextCursor: newest.length > limit ? newest[limit - 1]!.sequence : undefined,
    };
  }

  /** Undefined if the job has ended or is gone. */
  async begin(job: JobRef, { part, route }: PartRef): Promise<BegunPart | undefined> {
    const reply = await scripts.BEGIN.runForBytes(this.redis, scriptArguments(job), part, route);
    if (!reply) return undefined;
    const [spec, jobRoute, stored, revision = 0, unseparated = 0] = reply;
    return {
      spec: JSON.parse(spec.toString()) as JobSpec,
      jobRoute,
      unseparated,
      stored: stored && { part: expandJson<Part>(stored), revision },
    };
  }

  async commit(job: JobRef, change: Change): Promise<Next> {
    const { of, route, to, outcomes, followUps, remainder, votes = [], unseparated, usage } = change;
    const counters = usageCounters(route, usage);
    if (unseparated) counters[`stuck:${route}`] = unseparated;
    const held = followUps.map((followUp) => followUp.held);
    const reply = await scripts.COMMIT.run(
      this.redis,
      scriptArguments(job),
      JSON.stringify({ ...of, route, to, held, votes: writeVotes(votes), counters }),
      outcomes.length > 0 ? compressJson(outcomes) : '',
      remainder ? compressJson(remainder) : '',
      followUps.map(({ part }) => compressJson(part)),
    );
    return readNext(reply);
  }

  async count(job: JobRef, route: number, usage: Usage): Promise<void> {
    await scripts.COUNT.run(this.redis, scriptArguments(job), Object.entries(usageCounters(route, usage)).flat());
  }

  async reroute(job: JobRef, { part, route }: PartRef, wholeJob: boolean): Promise<Next> {
    return readNext(await scripts.REROUTE.run(this.redis, scriptArguments(job), part, route, Number(wholeJob)));
  }

  /** Everything that should be in a queue now, for when it may not have got there. */
  async advance(job: JobRef): Promise<Next> {
    return readNext(await scripts.ADVANCE.run(this.redis, scriptArguments(job)));
  }

  /** Undefined if the job had already ended. `event` names its entry in the outbox, if it has a webhook. */
  async end(job: JobRef, ending: Ending): Promise<{ event?: string } | undefined> {
    const { status, output, endings, ...details } = { output: [], endings: '', ...ending };
    const fields = Object.entries(details).flatMap(([name, value]) => [name, JSON.stringify(value)]);
    const event = await scripts.END.run(
      this.redis,
      scriptArguments(job),
      status,
      endings,
      fields.length,
      fields,
      outputArguments(output),
    );
    return event === null ? undefined : { event: event || undefined };
  }

  /** Undefined unless the job had failed or been cancelled. */
  async resume(job: JobRef): Promise<Next | undefined> {
    const reply = await scripts.RESUME.run(this.redis, scriptArguments(job));
    return reply ? readNext(reply) : undefined;
  }

  /** Only a job that has ended is erased. Gives whether it is gone. */
  async erase(job: JobRef, when: 'now' | 'if expired'): Promise<boolean> {
    return (await scripts.ERASE.run(this.redis, scriptArguments(job), Number(when === 'if expired'))) === 1;
  }

  review(job: JobRef, againInMs: number): Promise<'expired' | 'overdue' | 'active' | 'kept'> {
    return scripts.REVIEW.run(this.redis, scriptArguments(job), againInMs);
  }
}

export function readNext([ready, partsAndRoutes]: scripts.AdvanceReply): Next {
  const parts = pairsOf(partsAndRoutes.map(Number)).map(([part, route]) => ({ part, route }));
  return { parts: parts.sort((one, other) => one.part - other.part), assemble: ready === 1 };
}

/** Redis gives hashes and scored members as one flat list. */
export function pairsOf<Value>(flat: readonly Value[]): [Value, Value][] {
  return Array.from({ length: flat.length / 2 }, (_, index) => [flat[2 * index]!, flat[2 * index + 1]!]);
}
