import type { Redis } from 'ioredis';
import type { WebhookEvent, Webhooks } from '../webhooks/webhooks.js';
import { JobRecord } from './job-record.js';
import { OUTBOX_KEY } from './job-scripts.js';
import { pairsOf } from './job-store.js';

const SHOWN_ENDINGS = 10;

/** The ids of a job's latest events, oldest first. */
export function eventIds({ id, endings, spec }: JobRecord): string[] {
  const count = spec.webhookUrl === undefined ? 0 : Math.min(endings, SHOWN_ENDINGS);
  return Array.from({ length: count }, (_, index) => `evt_${id}_${endings - count + index + 1}`);
}

/** The event for the ending that a record shows. */
export function eventOf(tenant: string, record: JobRecord): WebhookEvent {
  const data = record.toJob();
  const type = `job.${record.status}`;
  return {
    id: eventIds(record).at(-1)!,
    tenant,
    url: record.spec.webhookUrl!,
    type,
    body: JSON.stringify({ type, timestamp: data.finishedAt, data }),
    keepUntil: record.expiresAt!,
  };
}

/** The script that ends a job also leaves a copy of its record here, so no crash can come between the two. */
export class Outbox {
  constructor(
    private readonly redis: Redis,
    private readonly webhooks: Webhooks,
  ) {}

  async post(entry: string): Promise<void> {
    const copy = await this.redis.hget(OUTBOX_KEY, entry);
    if (copy === null) return;
    const [tenant, id] = entry.split(':') as [string, string];
    const record = new JobRecord(id, Object.fromEntries(pairsOf(JSON.parse(copy) as string[])));
    await this.webhooks.send(eventOf(tenant, record));
    await this.redis.hdel(OUTBOX_KEY, entry);
  }

  /** Takes up what a dead process left. */
  async sweep(): Promise<void> {
    const entries = (await this.redis.hrandfield(OUTBOX_KEY, 200)) as string[];
    await Promise.all(entries.map((entry) => this.post(entry)));
  }
}
