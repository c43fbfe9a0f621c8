import pRetry from 'p-retry';
import { parseRetryAfterMs } from '../core/retry-after.js';
import { ApiError, ConnectionError, type Problem } from './errors.js';
import { pause } from './waiting.js';

export interface ClientOptions {
  /** The gateway's address, with its path prefix if a proxy gives it one. */
  url: string | URL;
  apiKey?: string;
  /** Further attempts after a broken connection or a proxy's error. Default 5. */
  retries?: number;
  /** How long one call may go on retrying, waits asked for by `Retry-After` included. Default 5 minutes. */
  maxRetryMs?: number;
  /** Called before each wait for another attempt. */
  onRetry?: (error: ApiError | ConnectionError) => void;
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export type Query = Record<string, string | number | boolean | null | undefined>;

export interface Call extends CallOptions {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  query?: Query;
  headers?: Record<string, string>;
  body?: string | Blob | FormData;
  /** False where a second arrival would do more than the first: the call is then repeated only if it was refused. */
  repeatable?: boolean;
  /** False for a stream that may differ when it is fetched again. One that breaks off then fails. */
  resumable?: boolean;
  /** Ends a wait between attempts, but not an attempt under way. Default `signal`. */
  pauseSignal?: AbortSignal;
}

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 10_000;
// Timers wrap around past 24 days, and no gateway asks for more than minutes.
const MAX_PAUSE_MS = 60 * 60 * 1000;
/** The largest text that a gateway takes. */
const MAX_COPIED_BYTES = 100 * 2 ** 20;
const BUSY_STATUSES = [429, 503];
const PROXY_STATUSES = [502, 504];

/** Makes every call of the client: the address, the key, retries and errors are handled here alone. */
export class Transport {
  private readonly base: URL;
  private readonly authorization: Record<string, string>;

  constructor(private readonly options: ClientOptions) {
    this.base = parseBase(String(options.url));
    const apiKey = options.apiKey?.trim();
    // fetch would quote the bad header, key and all.
    if (apiKey && /[^ -~]/.test(apiKey)) throw new TypeError('The API key may hold only printable ASCII characters.');
    this.authorization = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  }

  async json<Value>(path: string, call: Call = {}): Promise<Value> {
    const { status, body } = await this.send(path, call);
    try {
      return JSON.parse(await body.text()) as Value;
    } catch {
      throw new ApiError(this.unexpected(status));
    }
  }

  /** The whole body is read within the attempt, so that an answer that breaks off is fetched again too. */
  send(path: string, call: Call = {}): Promise<{ status: number; body: Blob }> {
    return this.retrying(call, async () => {
      const response = await this.request(path, call);
      return { status: response.status, body: await this.connected(call, () => response.blob()) };
    });
  }

  /** A body that never changes, as it arrives. One that breaks off is fetched again, and goes on where it stopped. */
  async *stream(path: string, call: Call = {}): AsyncGenerator<Uint8Array> {
    const { retries = 5, onRetry } = this.options;
    let given = 0;
    for (let breaks = 0; ; breaks++) {
      const { body } = await this.retrying(call, () => this.request(path, call));
      const reader = (body as ReadableStream<Uint8Array>).getReader();
      try {
        for (let received = 0; ;) {
          const { value: chunk } = await this.connected(call, () => reader.read());
          if (!chunk) return;
          const fresh = chunk.subarray(given - received);
          received += chunk.length;
          given += fresh.length;
          if (fresh.length > 0) yield fresh;
        }
      } catch (error) {
        if (!(error instanceof ConnectionError) || breaks >= retries || call.resumable === false) throw error;
        onRetry?.(error);
      } finally {
        await reader.cancel().catch(() => undefined);
      }
    }
  }

  private retrying<Value>(call: Call, attempt: () => Promise<Value>): Promise<Value> {
    const { retries = 5, maxRetryMs = 300_000, onRetry } = this.options;
    const deadline = Date.now() + maxRetryMs;
    return pRetry(attempt, {
      retries,
      signal: call.signal,
      maxRetryTime: maxRetryMs,
      minTimeout: FIRST_BACKOFF_MS,
      maxTimeout: MAX_BACKOFF_MS,
      randomize: true,
      // Being asked to wait is no failure. p-retry adds no delay of its own to such an attempt.
      shouldConsumeRetry: ({ error }) => askedWaitMs(error) === undefined,
      shouldRetry: async ({ error }) => {
        const waitMs = askedWaitMs(error);
        if (!mayHeal(error, call) || Date.now() + (waitMs ?? 0) > deadline) return false;
        onRetry?.(error);
        // Jitter keeps calls that were refused together from coming back together.
        const jitterMs = FIRST_BACKOFF_MS * Math.random();
        if (waitMs !== undefined) await pause(waitMs + jitterMs, call.pauseSignal ?? call.signal);
        return true;
      },
    });
  }

  /** One attempt, up to the headers of an answer that is no refusal. */
  private async request(path: string, call: Call): Promise<Response> {
    const { method, query = {}, signal } = call;
    const url = new URL(path, this.base);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    const headers = new Headers({ ...this.authorization, ...call.headers });
    // A signal of its own, or fetch's listeners would pile up on one that is shared by thousands of calls.
    const init = {
      method,
      headers,
      body: call.body,
      signal: signal && AbortSignal.any([signal]),
      ...streaming(call.body),
    };
    const response = await this.connected(call, () => (this.options.fetch ?? fetch)(url, init));
    const { ok, status } = response;
    if (ok) return response;
    const problem = readProblem(await this.connected(call, () => response.text()), status) ?? this.unexpected(status);
    throw new ApiError(problem, parseRetryAfterMs(response.headers.get('retry-after')));
  }

  private async connected<Value>({ signal }: Call, step: () => Promise<Value>): Promise<Value> {
    try {
      return await step();
    } catch (error) {
      signal?.throwIfAborted();
      throw new ConnectionError(this.base.origin, error);
    }
  }

  private unexpected(status: number): Problem {
    const detail = `The answer from ${this.base.href} (status ${status}) is not from a Transplice gateway. Check the address, and any proxy on the way.`;
    return { status, code: 'unexpected_response', detail };
  }
}

/** The part of a call that sends a value as JSON. */
export function jsonBody(value: unknown, headers?: Call['headers']): Pick<Call, 'headers' | 'body'> {
  return { headers: { ...headers, 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

/** A caller's value as one step of a path. */
export function pathStep(value: string): string {
  // URLs resolve these even when escaped, and the call would reach another resource.
  if (/^\.{0,2}$/.test(value)) throw new TypeError(`"${value}" is not an id.`);
  return encodeURIComponent(value);
}

/** Node's fetch keeps a copy of all that it sends unless redirects are ruled out, as they are for what is too large for that. */
function streaming(body: Call['body']): RequestInit {
  const file = body instanceof FormData ? body.get('file') : body;
  return file instanceof Blob && file.size > MAX_COPIED_BYTES ? { redirect: 'error', window: null } : {};
}

function parseBase(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new TypeError("The gateway's address must look like http://127.0.0.1:8080, with no user or password in it.");
  }
  return new URL(url.pathname.replace(/\/*$/, '/'), url.origin);
}

function mayHeal(error: Error, { repeatable = true }: Call): error is ApiError | ConnectionError {
  if (!(error instanceof ApiError)) return repeatable && error instanceof ConnectionError;
  if (BUSY_STATUSES.includes(error.status)) return error.code !== 'no_provider';
  return repeatable && PROXY_STATUSES.includes(error.status);
}

function askedWaitMs(error: Error): number | undefined {
  if (!(error instanceof ApiError) || error.retryAfterMs === undefined) return undefined;
  return Math.min(error.retryAfterMs, MAX_PAUSE_MS);
}

function readProblem(text: string, status: number): Problem | undefined {
  try {
    const problem = JSON.parse(text) as Problem;
    return typeof problem.code === 'string' && typeof problem.detail === 'string' ? { ...problem, status } : undefined;
  } catch {
    return undefined;
  }
}
