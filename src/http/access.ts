import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Redis } from 'ioredis';
import { RateLimiterMemory, RateLimiterRedis, RateLimiterRes } from 'rate-limiter-flexible';
import { DEFAULT_TENANT, type ApiKey } from '../config/config.js';
import { GatewayError } from '../core/errors.js';
import { digest, tenantKey } from '../redis/keys.js';
import { isLoopback } from '../runtime/loopback.js';

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-real-ip', 'via'];

interface KnownKey extends ApiKey {
  hashed: Buffer;
  limiter?: RateLimiterRedis;
}

export interface Caller {
  /** Empty on a public route. */
  tenant: string;
  /** Absent on a gateway without keys. */
  keyName?: string;
  isOperator?: boolean;
}

export interface CatalogRead {
  catalog: string;
  /** EventSource cannot send a header. */
  keyInQuery: boolean;
}

/** Who may call, as which tenant, and how often. */
export class Access {
  private readonly keys: KnownKey[];
  /** `*` among them stands for any. */
  private readonly origins: readonly string[];

  constructor(apiKeys: readonly ApiKey[], redis: Redis, allowedOrigins: readonly string[] = []) {
    // A browser never adds a key by itself, so where keys are asked for, a page gains nothing by its origin.
    this.origins = apiKeys.length > 0 && allowedOrigins.length === 0 ? ['*'] : allowedOrigins;
    this.keys = apiKeys.map((apiKey) => ({
      ...apiKey,
      hashed: hashOf(apiKey.key),
      limiter: limiterFor(apiKey, redis),
    }));
  }

  /**
   * Without keys, being on this machine is the only credential, and a browser lends it to any web page: through a
   * request from another origin, or through a foreign name that is made to resolve to loopback.
   */
  checkOrigin({ headers: { host = '', origin } }: IncomingMessage, readsCatalog = false): void {
    if (this.keys.length > 0) return;
    const cure = 'A gateway without API keys answers only its own machine. Set TRANSPLICE_API_KEYS to serve others.';
    if (!isLoopback(host.replace(/:\d+$/, '')))
      throw new GatewayError('forbidden', `The Host is not a loopback name. ${cure}`, { field: 'Host' });
    if (origin === undefined || origin === `http://${host}` || (readsCatalog && this.readersOrigin(origin))) return;
    const remedy = readsCatalog ? 'List its origin under "catalogs.allowedOrigins".' : cure;
    throw new GatewayError('forbidden', `The request comes from another site's page. ${remedy}`, { field: 'Origin' });
  }

  /** The value of Access-Control-Allow-Origin for a page that reads a catalog, if it may. */
  readersOrigin(origin: string): string | undefined {
    return this.origins.includes('*') ? '*' : this.origins.find((allowed) => allowed === origin);
  }

  /** Whose a key is. A read-only key is refused unless the call is a read of one of its catalogs. */
  async callerOf(key: string | undefined, read?: CatalogRead): Promise<Caller> {
    if (this.keys.length === 0) return { tenant: DEFAULT_TENANT, isOperator: true };
    const hashed = hashOf(key ?? '');
    // Every key is compared, so that the time taken says nothing of which one came close.
    const [known] = this.keys.filter((candidate) => timingSafeEqual(candidate.hashed, hashed));
    if (!known) {
      const message = key ? 'The API key is not known.' : 'An API key is needed.';
      throw new GatewayError('unauthorized', `${message} Send yours as "Authorization: Bearer KEY".`, {
        field: 'Authorization',
      });
    }
    checkScope(known, read);
    await known.limiter?.consume('requests').catch((refusal: unknown) => {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const retryAfterSeconds = Math.max(1, refusal.msBeforeNext / 1000);
      throw new GatewayError('rate_limited', `This key may make ${known.requestsPerMinute} requests a minute.`, {
        retryAfterSeconds,
      });
    });
    return { tenant: known.tenant, keyName: known.name, isOperator: known.operator };
  }

  /** Whether a request comes from this machine through no proxy, or has an operator's key. */
  async isFromOperator(request: IncomingMessage): Promise<boolean> {
    const isForwarded = PROXY_HEADERS.some((header) => header in request.headers);
    if (!isForwarded && isLoopback(request.socket.remoteAddress ?? '')) return true;
    const key = bearerKey(request);
    return key !== undefined && ((await this.callerOf(key).catch(() => undefined))?.isOperator ?? false);
  }
}

function checkScope({ readCatalogs }: ApiKey, read: CatalogRead | undefined): void {
  if (readCatalogs ? read && readCatalogs.includes(read.catalog) : !read?.keyInQuery) return;
  const message = readCatalogs
    ? 'This key can only read the phrases of the catalogs under its "readCatalogs".'
    : 'URLs end up in logs, so only a read-only key may be in one. Send this key as "Authorization: Bearer KEY".';
  throw new GatewayError('forbidden', message, { field: 'Authorization' });
}

export function bearerKey(request: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

/** Hashes have one length, which a constant-time comparison needs. */
function hashOf(key: string): Buffer {
  return hash('sha256', key, 'buffer');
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
