import type { Redis } from 'ioredis';
import type { WebhookEvent, Webhooks } from '../../webhooks/webhooks.js';
import type { JobError } from '../model/job.js';
import type { JobRecord } from '../model/record.js';
import { jobOfName, OUTBOX_KEY } from '../state/keys.js';
import { readRecordCopy } from '../state/snapshot.js';

const SHOWN_ENDINGS = 10;
const ERASED = "The job has been erased, and the provider's words with it.";

/** The ids of a job's latest events, oldest first. */
function eventIds(record: JobRecord, most = SHOWN_ENDINGS): string[] {
  return endingsOf(record)
    .slice(-most)
    .map((ending) => `evt_${record.id}_${ending}`);
}

function endingsOf({ endings, spec }: JobRecord): number[] {
  return Array.from({ length: spec.webhookUrl === undefined ? 0 : endings }, (_, index) => index + 1);
}

/** The event for the ending that a record shows. */
function eventOf(tenant: string, record: JobRecord): WebhookEvent {
  const data = record.toJob();
  const type = `job.${record.status}`;
  const bodyWith = (error: JobError | null): string =>
    JSON.stringify({ type, timestamp: data.finishedAt, data: { ...data, error } });
  return {
    id: eventIds(record).at(-1)!,
    tenant,
    url: record.spec.webhookUrl!,
    type,
    body: bodyWith(data.error),
    // A provider's own words may quote the text.
    lateBody: data.error?.reason ? bodyWith({ ...data.error, message: ERASED, reason: undefined }) : undefined,
    keepUntil: record.expiresAt!,
    trace: record.spec.trace,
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
    const { tenant, id } = jobOfName(entry);
    await this.webhooks.send(eventOf(tenant, readRecordCopy(id, copy)!));
    await this.redis.hdel(OUTBOX_KEY, entry);
  }

  resend(tenant: string, record: JobRecord): Promise<void> {
    return this.webhooks.resend(eventOf(tenant, record));
  }

  deliveries(tenant: string, record: JobRecord): ReturnType<Webhooks['deliveries']> {
    return this.webhooks.deliveries(tenant, eventIds(record));
  }

  /** For a job that has been erased. Its events that are still owed go out, and nothing is kept of them afterwards. */
  async forget(tenant: string, record: JobRecord): Promise<void> {
    for (const ending of endingsOf(record)) await this.post(`${tenant}:${record.id}:${ending}`);
    await this.webhooks.forget(tenant, eventIds(record, Infinity));
  }

  /** Takes up what a dead process left. */
  async sweep(): Promise<void> {
    const entries = (await this.redis.hrandfield(OUTBOX_KEY, 200)) as string[];
    await Promise.all(entries.map((entry) => this.post(entry)));
  }
}
