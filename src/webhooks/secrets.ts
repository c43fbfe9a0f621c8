import { randomBytes } from 'node:crypto';
import type { Redis } from 'ioredis';
import { tenantKey } from '../redis/keys.js';
import { Script } from '../redis/script.js';

const OVERLAP_MS = 24 * 60 * 60 * 1000;
const MAX_RETIRED = 4;

const READ = new Script<[string, ...string[]]>(`
local current, retired, fresh = unpack(ARGV)
if redis.call('EXISTS', current) == 0 then redis.call('SET', current, fresh) end
return { redis.call('GET', current), unpack(redis.call('ZREVRANGEBYSCORE', retired, '+inf', now())) }
`);

// Several retired secrets are kept, so that a rotation sent twice does not drop the one that receivers still hold.
const ROTATE = new Script<null>(`
local current, retired, fresh = unpack(ARGV)
local old = redis.call('SET', current, fresh, 'GET')
if not old or old == fresh then return end
redis.call('ZADD', retired, now() + ${OVERLAP_MS}, old)
redis.call('ZREMRANGEBYRANK', retired, 0, -${MAX_RETIRED + 1})
redis.call('PEXPIRE', retired, ${OVERLAP_MS})
`);

/** The tenant's secret, made on first use, and then those that it replaced within the last day. */
export function signingSecrets(redis: Redis, tenant: string): Promise<[string, ...string[]]> {
  return READ.run(redis, keysOf(tenant), makeSecret());
}

export async function rotateSecret(redis: Redis, tenant: string): Promise<string> {
  const secret = makeSecret();
  await ROTATE.run(redis, keysOf(tenant), secret);
  return secret;
}

function keysOf(tenant: string): string[] {
  return [tenantKey(tenant, 'webhook-secret'), tenantKey(tenant, 'webhook-secret', 'retired')];
}

function makeSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}
