import type { Redis } from 'ioredis';
import { timings } from '../../core/timings.js';
import { writeVotes, type Vote } from '../../pipeline/detection/votes.js';
import type { Outcome, Part } from '../../pipeline/part.js';
import { stamped } from '../../redis/once.js';
import type { Amounts } from '../../usage/amounts.js';
import type { Entry } from '../../usage/entry.js';
import { budgetExceeded } from '../../usage/shortfall.js';
import { JOB_STATUSES, type JobError, type JobStatus } from '../model/job.js';
import { JobRecord, usageCounter, type Completion, type Usage } from '../model/record.js';
import type { JobRef } from '../model/spec.js';
import type { Ticket } from '../scheduling/ticket.js';
import { compressJson } from './compression.js';
import { chunkArguments, type Chunk } from './job-blobs.js';
import type { JobFiles } from './job-files.js';
import { indexKey, jobKey, scriptArguments } from './keys.js';
import * as scripts from './scripts.js';
import { pairsOf, readSnapshot, type Snapshot } from './snapshot.js';

/** What a job needs after a change: the schedulers of some providers woken, or its result put together. */
export interface Next {
  joined: string[];
  assemble: boolean;
  snapshot?: Snapshot;
}

export interface NewPart {
  part: Part;
  /** If it names a `request`, the part stays with that one instead of joining the line. */
  ticket: Ticket;
  /** Waits until every other part is done. */
  held?: boolean;
  /** The key of a request whose end it waits for. */
  after?: string;
}

/** All that one run of a part achieved. It is stored whole or not at all, and only once. */
export interface Change {
  /** The part that this finishes, or replaces with `parts`. */
  of?: { part: number; ticket: Ticket };
  /** The place, in the job's list, of the provider that `usage` is counted for. */
  providerIndex: number;
  to: string;
  parts: NewPart[];
  outcomes: Outcome[];
  votes?: Vote[];
  /** See `LeasedPart`. */
  unseparated?: number;
  usage: Usage;
  /** For the ledger. What is sent goes there by its receipt. */
  savings?: Entry[];
  /** Only while the job stands failed or cancelled. */
  dropsWaitingParts?: boolean;
  /** In case this change leaves the job ready to assemble. */
  wantsSnapshot?: boolean;
}

/** A part that is about to be sent. */
export interface Charge {
  part: string;
  characters: number;
  /** The job's `maxCharacters`. */
  allowance?: number;
  /** The amounts are held for the request with this key. One that the job can do without must fit beside its reservation. */
  budget?: { limits: Amounts; amounts: Amounts; request: string; isNeeded: boolean };
}

export interface Assembly {
  completion: Completion;
  output: Chunk[];
  /** How often the job had ended when assembly began. While it stood ended, Redis took none of its output. */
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

/** Job records and their changes of state. The record, not any queue, is the truth about a job. */
export class JobStore {
  constructor(
    private readonly redis: Redis,
    private readonly files?: JobFiles,
  ) {}

  async find(job: JobRef): Promise<JobRecord | undefined> {
    const fields = await this.redis.hgetall(jobKey(job));
    if (!fields.spec) return undefined;
    const record = new JobRecord(job.id, fields);
    return (record.expiresAt ?? Infinity) > Date.now() ? record : undefined;
  }

  async snapshot(job: JobRef): Promise<Snapshot | undefined> {
    return readSnapshot(job.id, await scripts.READ_SNAPSHOT.runForBytes(this.redis, scriptArguments(job)));
  }

  async status(job: JobRef): Promise<JobStatus | null> {
    return (await this.redis.hget(jobKey(job), 'status')) as JobStatus | null;
  }

  async list(tenant: string, { label, status, limit, cursor }: JobQuery): Promise<JobPage> {
    const [sizes, entries] = await scripts.LIST.run(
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

  async countUnfinished(tenants: readonly string[]): Promise<{ queued: number; running: number }> {
    const count = async (status: JobStatus): Promise<number> => {
      const counts = await Promise.all(tenants.map((tenant) => this.redis.zcard(indexKey(tenant, status))));
      return counts.reduce((sum, each) => sum + each, 0);
    };
    return { queued: await count('queued'), running: await count('running') };
  }

  async commit(job: JobRef, change: Change): Promise<Next> {
    const { of, providerIndex, to, parts, outcomes, votes = [], unseparated, usage } = change;
    const counters = countersOf(usage, providerIndex);
    if (of && unseparated) counters[`unseparated:${of.ticket.provider}`] = unseparated;
    const described = {
      ...(of && { part: of.part, request: of.ticket.request, revision: of.ticket.revision }),
      to,
      parts: parts.map(({ ticket, held, after }) => ({ ticket, held, after })),
      votes: writeVotes(votes),
      counters,
      savings: change.savings,
      dropsWaitingParts: change.dropsWaitingParts,
      wantsSnapshot: change.wantsSnapshot,
      reviewMs: timings.firstReviewMs,
    };
    const reply = await scripts.COMMIT.runForBytes(
      this.redis,
      scriptArguments(job),
      JSON.stringify(described),
      outcomes.length > 0 ? compressJson(outcomes) : '',
      parts.map(({ part }) => compressJson(part)),
    );
    return readNext(job, reply);
  }

  charge(job: JobRef, { part, characters, allowance, budget }: Charge): Promise<scripts.ChargeReply> {
    const limits = [allowance ?? '', ...(budget ? [JSON.stringify(budget)] : [])];
    return stamped((stamp) => scripts.CHARGE.run(this.redis, scriptArguments(job), stamp, part, characters, limits));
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
      chunkArguments(output),
    );
    return event === null ? undefined : { event: event || undefined };
  }

  /** Undefined unless the job had failed or been cancelled. */
  async resume(job: JobRef, limits: Amounts = {}): Promise<Next | undefined> {
    const reply = await scripts.RESUME.run(
      this.redis,
      scriptArguments(job),
      timings.firstReviewMs,
      JSON.stringify(limits),
    );
    if (typeof reply === 'string') throw budgetExceeded(reply, 'The rest of the job');
    return reply ? readNext(job, reply) : undefined;
  }

  /** Only a job that has ended is erased. Gives whether it is gone. */
  async erase(job: JobRef, when: 'now' | 'if expired'): Promise<boolean> {
    const reply = await scripts.ERASE.run(this.redis, scriptArguments(job), Number(when === 'if expired'));
    // If this fails, the sweep erases them later.
    if (reply === 'has files') await this.files?.discard(job).catch(() => undefined);
    return reply !== 'kept';
  }

  review(job: JobRef): Promise<scripts.Need> {
    return scripts.REVIEW.run(this.redis, scriptArguments(job), timings.jobReviewMs);
  }
}

export function readNext({ id }: JobRef, [isReady, joined, snapshot]: scripts.AdvanceReply): Next {
  return { joined: joined.map(String), assemble: isReady === 1, snapshot: snapshot && readSnapshot(id, snapshot) };
}

export function countersOf(usage: Usage, providerIndex: number): Record<string, number> {
  return Object.fromEntries(Object.entries(usage).map(([name, amount]) => [usageCounter(name, providerIndex), amount]));
}
