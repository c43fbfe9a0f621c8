import { unescape } from 'node:querystring';
import { Client } from 'undici';
import { GatewayError } from '../core/errors.js';
import type { Guard } from './guard.js';

export interface Call {
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface Answer {
  status: number | null;
  /** Null if the event was delivered. Never holds the URL's path or credentials, or the receiver's words. */
  error: string | null;
  retryAfter?: string;
}

const FAILURES: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused',
  ECONNRESET: 'The receiver dropped the connection',
  UND_ERR_SOCKET: 'The receiver closed the connection without an answer',
  ENOTFOUND: 'The host name does not resolve',
  EAI_AGAIN: 'The host name could not be looked up',
};

/** Makes one attempt. `signal` ends it at any stage, from the look-up to the last header of the answer. */
export async function callReceiver(call: Call, guard: Guard, signal: AbortSignal): Promise<Answer> {
  const url = new URL(call.url);
  let client: Client | undefined;
  try {
    const addresses = await guard.addressesOf(url, signal);
    // A connection of its own, which can reach only the addresses just checked. A Client follows no redirects.
    client = new Client(url.origin, {
      connect: { signal, timeout: 0, autoSelectFamily: true, lookup: (_host, _options, done) => done(null, addresses) },
    });
    const { statusCode, headers, body } = await client.request({
      method: 'POST',
      path: url.pathname + url.search,
      headers: { 'content-type': 'application/json', 'user-agent': 'Transplice', ...basicAuth(url), ...call.headers },
      body: call.body,
      signal,
    });
    // The status says all, so the body is dropped unread.
    body.on('error', () => undefined).destroy();
    return { status: statusCode, error: describeStatus(statusCode), retryAfter: headers['retry-after']?.toString() };
  } catch (error) {
    return { status: null, error: signal.aborted ? 'The attempt timed out.' : describeFailure(error) };
  } finally {
    await client?.destroy();
  }
}

function basicAuth({ username, password }: URL): Record<string, string> {
  if (username === '' && password === '') return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}

function describeStatus(status: number): string | null {
  if (status < 300) return null;
  return `The receiver answered ${status}${status < 400 ? ', and redirects are not followed' : ''}.`;
}

function describeFailure(error: unknown): string {
  if (error instanceof GatewayError) return error.message;
  const { name, code = name } = error as NodeJS.ErrnoException;
  return `${FAILURES[code] ?? 'The call failed'} (${code}).`;
}
