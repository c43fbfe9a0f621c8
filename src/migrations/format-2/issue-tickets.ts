import type { Redis } from 'ioredis';
import { expandJson, jobKey, unmeasuredTicket, type JobRef, type JobSpec } from '../../jobs/index.js';
import type { Part } from '../../pipeline/part.js';
import { ISSUE_TICKETS } from './scripts.js';

const PARTS_PER_STEP = 100;
const ENTRIES_PER_STEP = 5000;

/** Where a job of format 1 stood. A route is a place in its list of providers. */
interface OldProgress {
  total: number;
  /** The parts after `released`, up to `planned`, waited for their items' languages. */
  planned: number;
  released: number;
  /** Above 0 once the whole job has gone to a fallback. */
  route: number;
  hasEnded: boolean;
}

/** Gives each unsent part a ticket and a place at the provider that it had reached. */
export async function issueTickets(redis: Redis, job: JobRef, spec: JobSpec, old: OldProgress): Promise<void> {
  const pending = await readRoutes(redis, `${jobKey(job)}:old-pending`);
  const held = await readRoutes(redis, `${jobKey(job)}:old-held`);
  for (let first = 1; first <= old.total; first += PARTS_PER_STEP) {
    const numbers = Array.from(
      { length: Math.min(PARTS_PER_STEP, old.total - first + 1) },
      (_, index) => first + index,
    );
    const [parts, queued] = await Promise.all([
      redis.hmgetBuffer(jobKey(job, 'work'), ...numbers.map((number) => `part:${number}`)),
      redis.hmget(`${jobKey(job)}:old-queued`, ...numbers.map(String)),
    ]);
    const issued = numbers.flatMap((number, index) => {
      const part = parts[index];
      if (!part) return [];
      const ownRoute = Number(queued[index] ?? pending.get(number) ?? held.get(number) ?? 0);
      // A job that is resumed starts again with its first provider.
      const route = old.hasEnded ? 0 : Math.max(old.route, ownRoute);
      const ticket = unmeasuredTicket(expandJson<Part>(part), spec.providers[route]!, spec);
      return [{ number, ticket, held: held.has(number) || (number > old.released && number <= old.planned) }];
    });
    if (issued.length > 0) await ISSUE_TICKETS.run(redis, job.tenant, job.id, JSON.stringify(issued));
  }
}

/** From a list of `part:route`. */
async function readRoutes(redis: Redis, key: string): Promise<Map<number, number>> {
  const routes = new Map<number, number>();
  for (let start = 0; ; start += ENTRIES_PER_STEP) {
    const entries = await redis.lrange(key, start, start + ENTRIES_PER_STEP - 1);
    for (const entry of entries) routes.set(...(entry.split(':').map(Number) as [number, number]));
    if (entries.length < ENTRIES_PER_STEP) return routes;
  }
}
