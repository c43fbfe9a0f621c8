import { digest, tenantKey } from '../../redis/keys.js';
import type { JobStatus } from '../model/job.js';
import type { JobRef } from '../model/spec.js';

export function isJobId(text: string): boolean {
  return /^[0-9a-f-]{36}$/.test(text);
}

/** The job that an entry of the agenda or the outbox is about. */
export function jobOfEntry(entry: string): JobRef {
  const [tenant, id] = entry.split(':') as [string, string];
  return { tenant, id };
}

/** The first arguments of every job script. */
export function scriptArguments({ tenant, id }: JobRef): string[] {
  return [tenant, tenantKey(tenant), id];
}

export function jobKey({ tenant, id }: JobRef, ...suffix: [] | ['work' | 'output']): string {
  return tenantKey(tenant, 'job', id, ...suffix);
}

/** A tenant's jobs of one status, in the order of their submission. */
export function indexKey(tenant: string, status: JobStatus, label?: string): string {
  return label === undefined ? tenantKey(tenant, 'jobs', status) : tenantKey(tenant, 'jobs', digest(label), status);
}

export function idempotencyKey(tenant: string, key: string | undefined): string {
  return key === undefined ? '' : tenantKey(tenant, 'idempotency', digest(key));
}
