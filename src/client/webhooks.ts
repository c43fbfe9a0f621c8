import type { Job } from '../jobs/model/job.js';
import type { Budget } from '../usage/schemas.js';
import { WebhookError } from './errors.js';

interface EventOf<Type, Data> {
  /** The `webhook-id` header. It is the same on every attempt, so use it to drop repeats. */
  id: string;
  type: Type;
  /** When it happened. Events may overtake each other, so order them by this. */
  timestamp: string;
  data: Data;
}

type JobEnded<Status extends string> = EventOf<`job.${Status}`, Omit<Job, 'translations'> & { status: Status }>;

export type JobEvent = JobEnded<'completed'> | JobEnded<'failed'> | JobEnded<'cancelled'>;
export type BudgetEvent = EventOf<'budget.warning', Budget> | EventOf<'budget.exceeded', Budget>;
export type WebhookEvent = JobEvent | BudgetEvent;

/** The headers of a `fetch` request, or of Node's, Express's or Lambda's. */
export type WebhookHeaders =
  { get(name: string): string | null | undefined } | Readonly<Record<string, string | readonly string[] | undefined>>;

export interface VerifyOptions {
  /** How far the time of the call may be from now, which bounds replays. Default 300. */
  toleranceSeconds?: number;
}

const SECRET_PREFIX = 'whsec_';
const SIGNATURE_PREFIX = 'v1,';
const HMAC = { name: 'HMAC', hash: 'SHA-256' };

/**
 * Resolves with the event if the gateway signed this call with one of the secrets, and else rejects with a
 * `WebhookError`. `body` is the request's, as it arrived and not yet parsed. See https://www.standardwebhooks.com.
 */
export async function verifyWebhook(
  body: string | Uint8Array | ArrayBuffer,
  headers: WebhookHeaders,
  secret: string | readonly string[],
  { toleranceSeconds = 300 }: VerifyOptions = {},
): Promise<WebhookEvent> {
  const secrets = [secret].flat().map(decodeSecret);
  const payload = rawBody(body);
  const id = requiredHeader(headers, 'webhook-id');
  const sentAt = requiredHeader(headers, 'webhook-timestamp');
  const signatures = requiredHeader(headers, 'webhook-signature')
    .split(' ')
    .filter((signature) => signature.startsWith(SIGNATURE_PREFIX))
    .flatMap((signature) => decodeBase64(signature.slice(SIGNATURE_PREFIX.length)) ?? []);

  const isRecent = Math.abs(Date.now() / 1000 - Number(sentAt)) <= toleranceSeconds;
  if (!isRecent) throw new WebhookError(`The call's time is not within ${toleranceSeconds} seconds of now.`);

  const content = await new Blob([`${id}.${sentAt}.`, payload]).arrayBuffer();
  for (const bytes of secrets) {
    const key = await crypto.subtle.importKey('raw', bytes, HMAC, false, ['sign']);
    // One hash for each secret, however many signatures a stranger lists.
    const expected = new Uint8Array(await crypto.subtle.sign(HMAC, key, content));
    if (signatures.some((signature) => equalInConstantTime(signature, expected))) {
      return { ...(JSON.parse(await payload.text()) as WebhookEvent), id };
    }
  }
  throw new WebhookError('No signature matches. Check the secret, and that the body is exactly as it arrived.');
}

function rawBody(body: string | Uint8Array | ArrayBuffer): Blob {
  // A request without a body leaves Express's `body` undefined, which is the sender's fault.
  if (body === undefined || body === null) throw new WebhookError('The call has no body.');
  if (typeof body === 'string' || typeof body.byteLength === 'number') return new Blob([body]);
  throw new TypeError("A webhook's body must be its raw text or bytes. Verify it before any JSON parser reads it.");
}

function requiredHeader(headers: WebhookHeaders, name: string): string {
  const value =
    typeof headers.get === 'function'
      ? headers.get(name)
      : (Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] as string | string[] | undefined);
  if (!value) throw new WebhookError(`The call has no ${name} header.`);
  return [value].flat().join(' ');
}

function decodeSecret(secret: string | undefined): Uint8Array {
  const bytes = decodeBase64((secret ?? '').trim().replace(SECRET_PREFIX, ''));
  if (bytes?.length) return bytes;
  throw new TypeError(`A webhook secret is "${SECRET_PREFIX}" and Base64, as GET /v1/webhooks/secret gives it.`);
}

function decodeBase64(text: string): Uint8Array | undefined {
  try {
    return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  } catch {
    return undefined;
  }
}

function equalInConstantTime(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.reduce((difference, byte, index) => difference | (byte ^ b[index]!), 0) === 0;
}
