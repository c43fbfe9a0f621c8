import { randomBytes } from 'node:crypto';
import type { Redis } from 'ioredis';
import { tenantKey } from '../redis/keys.js';
import { READ_SECRETS, ROTATE_SECRET, type SecretKeys } from './scripts.js';

const OVERLAP_MS = 24 * 60 * 60 * 1000;
/** Several are kept, so that a rotation sent twice does not drop the secret that receivers still hold. */
const MAX_RETIRED = 4;

/** The tenant's secret, made on first use, and then those that it replaced within the last day. */
export function signingSecrets(redis: Redis, tenant: string): Promise<[string, ...string[]]> {
  return READ_SECRETS.run(redis, keysOf(tenant), makeSecret());
}

export async function rotateSecret(redis: Redis, tenant: string): Promise<string> {
  const secret = makeSecret();
  await ROTATE_SECRET.run(redis, keysOf(tenant), secret, OVERLAP_MS, MAX_RETIRED);
  return secret;
}

function keysOf(tenant: string): SecretKeys {
  return [tenantKey(tenant, 'webhook-secret'), tenantKey(tenant, 'webhook-secret', 'retired')];
}

function makeSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}
