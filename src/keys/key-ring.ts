import { hash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Redis } from 'ioredis';
import { RateLimiterMemory, RateLimiterRedis, RateLimiterRes } from 'rate-limiter-flexible';
import { GatewayError } from '../core/errors.js';
import { digest, tenantKey } from '../redis/keys.js';
import { hasExpired, idOfKey, scopeOf, type ApiKey } from './api-key.js';
import { KeyUses } from './key-uses.js';
import type { KeySummary } from './schemas.js';

export interface KnownKey extends ApiKey {
  id: string;
  hashed: string;
  limiter?: RateLimiterRedis;
  /** Aborts, with the refusal as its reason, once the calls that this key has open may not go on. */
  revocation: AbortController;
}

/** The keys in force. Every call asks here, so `replace` takes effect at once. */
export class KeyRing {
  /** By hash, so that the time a look-up takes says nothing of how close a guess came. */
  private keys = new Map<string, KnownKey>();
  private readonly uses: KeyUses;
  private readonly keyless = newRevocation();

  constructor(
    apiKeys: readonly ApiKey[],
    private readonly redis: Redis,
  ) {
    this.uses = new KeyUses(redis);
    this.replace(apiKeys);
  }

  get isEmpty(): boolean {
    return this.keys.size === 0;
  }

  /** Aborts when the gateway gets its first key. */
  get closedToKeyless(): AbortSignal {
    return this.keyless.signal;
  }

  replace(apiKeys: readonly ApiKey[]): void {
    const before = this.keys;
    this.keys = new Map();
    for (const apiKey of apiKeys) {
      const hashed = hashOf(apiKey.key);
      const old = before.get(hashed);
      const goesOn = old && !old.revocation.signal.aborted && readsAllOf(apiKey, old);
      const revocation = goesOn ? old.revocation : newRevocation();
      const limiter = limiterFor(apiKey, this.redis);
      this.keys.set(hashed, { ...apiKey, id: idOfKey(apiKey.key), hashed, limiter, revocation });
    }
    for (const [hashed, { revocation }] of before) {
      if (this.keys.get(hashed)?.revocation !== revocation)
        revocation.abort(unauthorized('The API key has been removed or changed.'));
    }
    if (!this.isEmpty) this.keyless.abort(unauthorized('An API key is needed.'));
  }

  /** Refuses a key that is unknown or has expired. */
  find(key: string | undefined): KnownKey {
    const known = this.keys.get(hashOf(key ?? ''));
    if (!known) throw unauthorized(key ? 'The API key is not known.' : 'An API key is needed.');
    const now = Date.now();
    if (hasExpired(known, now)) throw expired(known);
    this.uses.note(known.hashed, now);
    return known;
  }

  /** Counts one call against the key's rate. */
  async countCall({ limiter, requestsPerMinute }: KnownKey): Promise<void> {
    await limiter?.consume('requests').catch((refusal: unknown) => {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const retryAfterSeconds = Math.max(1, refusal.msBeforeNext / 1000);
      throw new GatewayError('rate_limited', `This key may make ${requestsPerMinute} requests a minute.`, {
        retryAfterSeconds,
      });
    });
  }

  /** Ends the open calls of keys that have expired, and saves the last uses. */
  sweep(): Promise<void> {
    for (const known of this.keys.values()) {
      if (hasExpired(known) && !known.revocation.signal.aborted) known.revocation.abort(expired(known));
    }
    return this.uses.save();
  }

  async describe(isShown: (key: KnownKey) => boolean, currentId?: string): Promise<KeySummary[]> {
    const keys = [...this.keys.values()].filter(isShown);
    const uses = await this.uses.read(keys.map(({ hashed }) => hashed));
    return keys.map((known, index) => ({
      id: known.id,
      name: known.name,
      tenant: known.tenant,
      scope: scopeOf(known),
      readCatalogs: known.readCatalogs,
      operator: known.operator ?? false,
      requestsPerMinute: known.requestsPerMinute ?? null,
      expiresAt: known.expiresAt ?? null,
      expired: hasExpired(known),
      lastUsedAt: uses[index]?.toISOString() ?? null,
      current: known.id === currentId,
    }));
  }
}

/** Whether a key may still read whatever it could before. */
function readsAllOf({ tenant, readCatalogs }: ApiKey, before: ApiKey): boolean {
  if (tenant !== before.tenant) return false;
  return !readCatalogs || (before.readCatalogs?.every((name) => readCatalogs.includes(name)) ?? false);
}

function newRevocation(): AbortController {
  const revocation = new AbortController();
  setMaxListeners(0, revocation.signal);
  return revocation;
}

function unauthorized(cause: string): GatewayError {
  const message = `${cause} Send yours as "Authorization: Bearer KEY".`;
  return new GatewayError('unauthorized', message, { field: 'Authorization' });
}

function expired({ expiresAt }: ApiKey): GatewayError {
  const message = `The API key expired at ${expiresAt}. Ask the gateway's operator for a new one.`;
  return new GatewayError('key_expired', message, { field: 'Authorization' });
}

function hashOf(key: string): string {
  return hash('sha256', key, 'base64url');
}

function limiterFor({ tenant, key, requestsPerMinute }: ApiKey, redis: Redis): RateLimiterRedis | undefined {
  if (requestsPerMinute === undefined) return undefined;
  const rate = { points: requestsPerMinute, duration: 60 };
  return new RateLimiterRedis({
    ...rate,
    storeClient: redis,
    keyPrefix: tenantKey(tenant, 'rate', digest(key)),
    // While Redis is away each process counts for itself, and what it can answer from its cache it still does.
    insuranceLimiter: new RateLimiterMemory(rate),
  });
}
