import dns, { type LookupAddress } from 'node:dns';
import { isIP } from 'node:net';
import { GatewayError } from '../core/errors.js';
import { withoutBrackets } from '../core/hosts.js';
import { mayCall } from './address-rules.js';

const FIELD = { field: 'webhookUrl' };
const SUBMISSION_LOOKUP_MS = 1000;

/** Decides where webhooks may go: once at submission, and again for each connection. */
export class Guard {
  private readonly lookups = new Map<string, Promise<LookupAddress[]>>();

  constructor(private readonly allow: readonly string[]) {}

  /** A name that does not resolve in time passes: it may do so later, and every attempt is checked. */
  async checkTarget(text: string): Promise<void> {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
      throw new GatewayError('invalid_request', '"webhookUrl" is not valid: expected an http or https URL.', FIELD);
    }
    await this.addressesOf(url, AbortSignal.timeout(SUBMISSION_LOOKUP_MS)).catch((error: unknown) => {
      if (error instanceof GatewayError) throw error;
    });
  }

  /** The host's addresses that may be called. Connect to these, for a second look-up could give others. */
  async addressesOf(url: URL, signal: AbortSignal): Promise<LookupAddress[]> {
    const host = withoutBrackets(url.hostname);
    const family = isIP(host);
    const found = family === 0 ? await this.lookUp(host, signal) : [{ address: host, family }];
    const permitted = found.filter(({ address }) => mayCall(host, address, this.allow));
    if (permitted.length > 0) return permitted;
    // What a name resolves to inside this network is not the caller's to learn.
    throw new GatewayError(
      'webhook_target_refused',
      `"webhookUrl" leads to a private, loopback or reserved address. To call it, add "${host}" to the setting webhooks.allow.`,
      FIELD,
    );
  }

  /** A look-up cannot be stopped and holds one of Node's few threads, so callers of one name share it. */
  private lookUp(host: string, signal: AbortSignal): Promise<LookupAddress[]> {
    const lookup =
      this.lookups.get(host) ?? dns.promises.lookup(host, { all: true }).finally(() => this.lookups.delete(host));
    this.lookups.set(host, lookup);
    return new Promise((resolve, reject) => {
      lookup.then(resolve, reject);
      signal.addEventListener('abort', () => reject(signal.reason as Error));
    });
  }
}
