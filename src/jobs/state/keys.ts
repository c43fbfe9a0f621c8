import { digest, sharedKey, tenantKey } from '../../redis/keys.js';
import type { JobStatus } from '../model/job.js';
import type { JobRef } from '../model/spec.js';

// The scripts in lua/ spell these too.
export const DUE_JOBS_KEY = sharedKey('due-jobs');
export const OUTBOX_KEY = sharedKey('job-outbox');
export const ENDINGS_CHANNEL = sharedKey('endings');

export function isJobId(text: string): boolean {
  return /^[0-9a-f-]{36}$/.test(text);
}

/** The job that a name such as `tenant:id` or `tenant:id:ending` is about. */
export function jobOfName(name: string): JobRef {
  const [tenant, id] = name.split(':') as [string, string];
  return { tenant, id };
}

/** The first arguments of every job script. */
export function scriptArguments({ tenant, id }: JobRef): string[] {
  return [tenant, id];
}

export function jobKey({ tenant, id }: JobRef, ...suffix: [] | ['work' | 'blobs']): string {
  return tenantKey(tenant, 'job', 'v2', id, ...suffix);
}

/** A tenant's jobs of one status, in the order of their submission. */
export function indexKey(tenant: string, status: JobStatus, label?: string): string {
  return label === undefined ? tenantKey(tenant, 'index', status) : tenantKey(tenant, 'index', digest(label), status);
}

export function idempotencyKey(tenant: string, key: string | undefined): string {
  return key === undefined ? '' : tenantKey(tenant, 'idempotency', digest(key));
}
