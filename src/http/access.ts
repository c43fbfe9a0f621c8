import type { IncomingMessage } from 'node:http';
import { DEFAULT_TENANT } from '../config/config.js';
import { GatewayError } from '../core/errors.js';
import type { ApiKey } from '../keys/api-key.js';
import type { KeyRing } from '../keys/key-ring.js';
import type { Scope } from '../keys/settings.js';
import { isLoopback } from '../runtime/loopback.js';

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-real-ip', 'via'];

export interface Caller {
  /** Empty on a public route. */
  tenant: string;
  /** Absent on a gateway without keys. */
  keyName?: string;
  keyId?: string;
  isOperator?: boolean;
  /** Their key has the scope `submit`. */
  isLimited?: boolean;
  /** Aborts, with the refusal as its reason, when their key is removed or expires. */
  revoked?: AbortSignal;
}

export interface CatalogRead {
  catalog: string;
  /** EventSource cannot send a header. */
  keyInQuery: boolean;
}

/** Who may call, as which tenant, and how often. */
export class Access {
  constructor(
    private readonly keys: KeyRing,
    /** `*` among them stands for any. */
    private readonly origins: readonly string[],
  ) {}

  /**
   * Without keys, being on this machine is the only credential, and a browser lends it to any web page: through a
   * request from another origin, or through a foreign name that is made to resolve to loopback.
   */
  checkOrigin({ headers: { host = '', origin } }: IncomingMessage, readsCatalog = false): void {
    if (!this.keys.isEmpty) return;
    const cure = 'A gateway without API keys answers only its own machine. Set TRANSPLICE_API_KEYS to serve others.';
    if (!isLoopback(host.replace(/:\d+$/, '')))
      throw new GatewayError('forbidden', `The Host is not a loopback name. ${cure}`, { field: 'Host' });
    if (origin === undefined || origin === `http://${host}` || (readsCatalog && this.readersOrigin(origin))) return;
    const remedy = readsCatalog ? 'List its origin under "catalogs.allowedOrigins".' : cure;
    throw new GatewayError('forbidden', `The request comes from another site's page. ${remedy}`, { field: 'Origin' });
  }

  /** The value of Access-Control-Allow-Origin for a page that reads a catalog, if it may. */
  readersOrigin(origin: string): string | undefined {
    // A browser never adds a key by itself, so where keys are asked for, a page gains nothing by its origin.
    if (!this.keys.isEmpty && this.origins.length === 0) return '*';
    return this.origins.includes('*') ? '*' : this.origins.find((allowed) => allowed === origin);
  }

  /** Whose a key is. It is refused unless it has the scope that the call needs, or may read the call's catalog. */
  async callerOf(key: string | undefined, need: Scope | CatalogRead): Promise<Caller> {
    if (this.keys.isEmpty) return { tenant: DEFAULT_TENANT, isOperator: true, revoked: this.keys.closedToKeyless };
    const known = this.keys.find(key);
    const refusal = refusalOf(known, need);
    if (refusal) throw new GatewayError('forbidden', refusal, { field: 'Authorization' });
    await this.keys.countCall(known);
    const { tenant, id, name, operator, scope, revocation } = known;
    const isLimited = scope === 'submit';
    return { tenant, keyId: id, keyName: name, isOperator: operator, isLimited, revoked: revocation.signal };
  }

  /** Whether a request comes from this machine through no proxy, or has an operator's key. */
  async isFromOperator(request: IncomingMessage): Promise<boolean> {
    const isForwarded = PROXY_HEADERS.some((header) => header in request.headers);
    if (!isForwarded && isLoopback(request.socket.remoteAddress ?? '')) return true;
    const key = bearerKey(request);
    return key !== undefined && ((await this.callerOf(key, 'submit').catch(() => undefined))?.isOperator ?? false);
  }
}

function refusalOf({ scope, readCatalogs }: ApiKey, need: Scope | CatalogRead): string | undefined {
  const read = typeof need === 'string' ? undefined : need;
  if (readCatalogs) {
    if (read && readCatalogs.includes(read.catalog)) return undefined;
    return 'This key can only read the phrases of the catalogs under its "readCatalogs".';
  }
  if (read?.keyInQuery)
    return 'URLs end up in logs, so only a read-only key may be in one. Send this key as "Authorization: Bearer KEY".';
  if (need === 'full' && scope === 'submit')
    return 'This key has "scope: submit", so it can only submit jobs and read. Use a key with the full scope.';
  return undefined;
}

export function bearerKey(request: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}
