import type { Redis } from 'ioredis';
import { timings } from '../../core/timings.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { Part } from '../../pipeline/part.js';
import { claimDue } from '../../redis/due-set.js';
import { sharedKey } from '../../redis/keys.js';
import type { LineState } from '../../runtime/metrics.js';
import type { WaitingFor } from '../model/job.js';
import type { JobRef, JobSpec } from '../model/spec.js';
import { expandJson } from '../state/compression.js';
import { jobOfName } from '../state/keys.js';
import { policyOf } from './policy.js';
import * as scripts from './scripts.js';
import type { Ticket } from './ticket.js';

/** A wrong Retry-After must not shut a provider for days. */
const MAX_PAUSE_MS = 3_600_000;

/** A request that has a slot, and must now be put in BullMQ. */
export interface TakenRequest {
  id: string;
  failures: number;
  /** How many parts its job has in all. */
  jobParts: number;
}

/** A part in a worker's hands. */
export interface LeasedPart {
  job: JobRef;
  number: number;
  ticket: Ticket;
  part: Part;
  spec: JobSpec;
  /** How many more of the job's shared array elements failed to come apart at this provider than did. */
  unseparated: number;
}

export interface BegunRequest {
  /** While the circuit breaker is open, a `probe` has a waiting part and a `test` has none. */
  purpose: 'work' | 'probe' | 'test';
  isProviderDown: boolean;
  parts: LeasedPart[];
}

/** What a request showed of its provider. Only a request that failed may be `throttled` or `failing`. */
export type HealthSign = 'well' | 'failing' | 'throttled' | 'none';

export interface Spending {
  /** In the unit of `charactersPerMinute`. 0 if no request was made. */
  characters: number;
  sign: HealthSign;
  retryAfterMs?: number;
}

/** Null removes a field. */
export type TicketChange = { [Name in keyof Ticket]?: Ticket[Name] | null };

/** The providers' lines in Redis: who waits, who has a slot, and how each provider is doing. */
export class Lines {
  constructor(private readonly redis: Redis) {}

  async take(provider: ConfiguredProvider): Promise<{ requests: TakenRequest[]; waitMs: number; shouldMove: boolean }> {
    const [requests, waitMs, shouldMove] = await scripts.TAKE.run(this.redis, withPolicy(provider));
    return {
      requests: requests.map(([id, failures, jobParts]) => ({ id, failures, jobParts })),
      waitMs,
      shouldMove: shouldMove === 1,
    };
  }

  /** `later` keeps the request for another try. If it has `ended`, any parts that it had are back in line. */
  async begin(
    provider: ConfiguredProvider,
    id: string,
  ): Promise<{ request: BegunRequest | 'later' | 'ended'; joined: string[] }> {
    const reply = await scripts.BEGIN.runForBytes(this.redis, withPolicy(provider), id);
    const [state, lines, purpose, down, tenant, parts] = reply;
    const joined = lines.map(String);
    if (!parts) return { request: String(state) as 'later' | 'ended', joined };
    const request = {
      purpose: String(purpose) as BegunRequest['purpose'],
      isProviderDown: down === 1,
      parts: parts.map((part) => readLeasedPart(String(tenant), part)),
    };
    return { request, joined };
  }

  /** The job's next part, for the request `id` to send after its own, if the job has the provider to itself. */
  async takeFollower(provider: ConfiguredProvider, id: string, job: JobRef): Promise<LeasedPart | undefined> {
    const reply = await scripts.TAKE_FOLLOWER.runForBytes(this.redis, withPolicy(provider), id, job.tenant, job.id);
    return reply ? readLeasedPart(job.tenant, reply) : undefined;
  }

  async mayFollow(provider: ConfiguredProvider, id: string, job: JobRef, receipt = ''): Promise<boolean> {
    return (await scripts.MAY_FOLLOW.run(this.redis, withPolicy(provider), id, job.tenant, job.id, receipt)) === 1;
  }

  async vacate(
    provider: ConfiguredProvider,
    id: string,
    { characters, sign, retryAfterMs }: Spending,
    receipt = '',
  ): Promise<void> {
    const pauseMs = retryAfterMs ? Math.min(retryAfterMs, MAX_PAUSE_MS) : '';
    await scripts.VACATE.run(this.redis, withPolicy(provider), id, characters, sign, pauseMs, receipt);
  }

  countFailure(receipt: string): Promise<void> {
    return scripts.COUNT_FAILURE.run(this.redis, receipt);
  }

  /** Gives the lines joined. `changes` and `retried` name parts as `partName` does. */
  finish(provider: string, id: string, changes: Record<string, TicketChange>, retried = ''): Promise<string[]> {
    return scripts.FINISH.run(this.redis, provider, id, JSON.stringify(changes), retried);
  }

  /** Requests that may have lost their queue entries. */
  dueRequests(provider: string): Promise<string[]> {
    return claimDue(this.redis, lineKey(provider, 'requests'), 500, timings.firstReviewMs);
  }

  /** A job is given once, until another of its parts joins the line. */
  async takeMovableJob(provider: string): Promise<JobRef | undefined> {
    const name = await this.redis.spop(lineKey(provider, 'movable'));
    return name ? jobOfName(name) : undefined;
  }

  async waitingParts(
    { tenant, id }: JobRef,
    provider: string,
    skip: number,
    count: number,
  ): Promise<{ place: string; ticket: Ticket }[]> {
    const parts = await scripts.LIST_WAITING.run(this.redis, tenant, id, provider, skip, count);
    return parts.map(([place, ticket]) => ({ place, ticket: JSON.parse(ticket) as Ticket }));
  }

  move({ tenant, id }: JobRef, moves: readonly [place: string, provider: string][]): Promise<string[]> {
    return scripts.MOVE.run(this.redis, tenant, id, moves.flat());
  }

  /** Says that these providers have a worker. Gives those with a line that have had none for `unservedMs`. */
  checkIn(providers: string[], unservedMs: number): Promise<string[]> {
    return scripts.CHECK_IN.run(this.redis, unservedMs, providers);
  }

  /** Gives some of the jobs that still wait for a provider that is gone. With the last of them its line goes too. */
  async close(provider: string, count: number): Promise<JobRef[]> {
    return (await scripts.CLOSE_LINE.run(this.redis, provider, count)).map(jobOfName);
  }

  async waitingFor({ tenant, id }: JobRef): Promise<WaitingFor | undefined> {
    const reply = await scripts.WAITING_FOR.run(this.redis, tenant, id);
    if (!reply) return undefined;
    const [reason, provider, until] = reply;
    return {
      reason: reason as WaitingFor['reason'],
      provider: provider || undefined,
      until: until ? new Date(until).toISOString() : undefined,
    };
  }

  async isDown(provider: string): Promise<boolean> {
    return (await this.redis.hget(sharedKey('provider', provider), 'down')) === '1';
  }

  async state(provider: string): Promise<LineState> {
    const [waiting, active, delayed, oldestMs, paused] = await scripts.READ_LINE.run(this.redis, provider);
    return { provider, waiting, active, delayed, oldestSeconds: oldestMs / 1000, paused: paused === 1 };
  }
}

/** It exists for as long as the request does, which is what makes a claim in the translation memory hold. */
export function requestKey(provider: string, id: string): string {
  return lineKey(provider, 'request', id);
}

export function partName({ job, number }: LeasedPart): string {
  return `${job.id}:${number}`;
}

function lineKey(provider: string, ...parts: string[]): string {
  return sharedKey('line', provider, ...parts);
}

function withPolicy(provider: ConfiguredProvider): string[] {
  return [provider.name, JSON.stringify(policyOf(provider))];
}

function readLeasedPart(tenant: string, reply: scripts.BegunPartReply): LeasedPart {
  const [id, number, ticket, data, spec, unseparated] = reply;
  return {
    job: { tenant, id: String(id) },
    number,
    ticket: JSON.parse(String(ticket)) as Ticket,
    part: expandJson<Part>(data),
    spec: JSON.parse(String(spec)) as JobSpec,
    unseparated,
  };
}
