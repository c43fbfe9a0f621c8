import { STATUS_CODES } from 'node:http';
import { EnvHttpProxyAgent, Pool, request, type Dispatcher } from 'undici';
import {
  ProviderError,
  type HttpCall,
  type HttpReply,
  type JsonCall,
  type ProviderErrorCode,
  type ProviderHttp,
  type Refusal,
} from '../../providers/provider.js';
import { messageOf, StartupError } from '../core/errors.js';
import { parseRetryAfterMs } from '../core/retry-after.js';
import { tryParseJson } from '../core/try-parse-json.js';
import { redact, secretsIn } from './secrets.js';

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
// The caller's signal is the one time-out: a language model may be silent for minutes.
const POOL_OPTIONS = { maxResponseSize: MAX_REPLY_BYTES, headersTimeout: 0, bodyTimeout: 0 };

/** The way out to every vendor: pooled connections, the environment's proxy, one attempt and no redirects. */
export class HttpClient implements ProviderHttp {
  readonly #dispatcher: Dispatcher;

  constructor(env: NodeJS.ProcessEnv = process.env) {
    this.#dispatcher = new EnvHttpProxyAgent({
      httpProxy: readProxy(env, 'HTTP_PROXY'),
      httpsProxy: readProxy(env, 'HTTPS_PROXY'),
      noProxy: env.no_proxy || env.NO_PROXY || '',
      // Most proxies allow CONNECT to port 443 only, so plain HTTP is forwarded instead.
      proxyTunnel: false,
      // Given through the factory, since a forwarding proxy's pool gets none of the agent's options.
      factory: (origin, options) => new Pool(origin, { ...options, ...POOL_OPTIONS }),
    });
  }

  async json<Reply = unknown>(call: JsonCall<Reply>): Promise<Reply> {
    const reply = await this.send(call);
    const json = tryParseJson(reply.text);
    if (reply.status >= 300) throw refusalError(call, { ...reply, json, reason: reasonIn(json) });
    if (json === undefined) throw new ProviderError('provider_bad_reply', 'The reply is not JSON.');
    if (!call.reply) return json as Reply;
    const checked = call.reply.safeParse(json);
    if (checked.success) return checked.data;
    const place = checked.error.issues[0]!.path.join('.') || 'its top level';
    throw new ProviderError('provider_bad_reply', `The reply does not have the documented shape, at ${place}.`);
  }

  async send({
    url,
    body,
    method = body === undefined ? 'GET' : 'POST',
    headers,
    signal,
  }: HttpCall): Promise<HttpReply> {
    let status: number | undefined;
    try {
      const reply = await request(url, {
        dispatcher: this.#dispatcher,
        method,
        headers: {
          'user-agent': 'transplice',
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value])),
        },
        body,
        signal,
      });
      status = reply.statusCode;
      return { status, headers: reply.headers, text: await reply.body.text() };
    } catch (error) {
      signal?.throwIfAborted();
      throw networkError(new URL(url).host, error, status);
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }
}

function readProxy(env: NodeJS.ProcessEnv, name: string): string {
  const value = (env[name.toLowerCase()] || env[name] || '').trim();
  if (!value) return '';
  const url = value.includes('://') ? value : `http://${value}`;
  if (URL.canParse(url)) return url;
  throw new StartupError(`${name} must be a URL such as http://proxy.example:3128.`);
}

/** `status` is that of a reply that had begun. */
function networkError(host: string, error: unknown, status: number | undefined): ProviderError {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
    return new ProviderError('provider_bad_reply', `The reply is larger than ${MAX_REPLY_BYTES / 2 ** 20} MB.`);
  }
  if (status !== undefined) {
    const message = `The reply from ${host} broke off after its status, ${status}.`;
    return new ProviderError('provider_unavailable', message, { mayBeBilled: status < 300 });
  }
  const cure = /SELF_SIGNED|UNABLE_TO_(GET|VERIFY)/.test(code)
    ? ' To trust a private CA, set NODE_EXTRA_CA_CERTS.'
    : '';
  // A connection that is lost while the reply is awaited may have delivered the whole request.
  const mayBeBilled = code === 'UND_ERR_SOCKET' || syscall === 'read';
  const message = `No answer from ${host}: ${messageOf(error) || code}.${cure}`;
  return new ProviderError('provider_unavailable', message, { mayBeBilled });
}

function refusalError(call: JsonCall<unknown>, refusal: Refusal): ProviderError {
  const { status, headers } = refusal;
  const reason = status < 400 ? 'redirects are not followed; set "url" to the final address' : refusal.reason;
  const message = [`HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim(), reason].filter(Boolean).join(': ');
  return new ProviderError(
    call.classify?.(refusal) ?? codeOfStatus(status),
    redact(message, secretsIn(call.headers ?? {})),
    {
      retryAfterMs: retryAfterMs(headers),
    },
  );
}

function codeOfStatus(status: number): ProviderErrorCode {
  if (status === 401 || status === 403 || status === 407) return 'provider_unauthorized';
  if (status === 402) return 'provider_quota_exceeded';
  if (status === 408 || status === 504) return 'provider_timeout';
  if (status === 413 || status === 414) return 'provider_request_too_large';
  if (status === 429) return 'provider_rate_limited';
  return status >= 500 ? 'provider_unavailable' : 'provider_rejected';
}

/** Vendors put their message in one of a few places. An HTML error page says no more than its status. */
function reasonIn(json: unknown): string {
  if (typeof json === 'string') return json;
  if (typeof json !== 'object' || json === null) return '';
  const { error, message, Message, detail, error_description } = json as Record<string, unknown>;
  return (
    [message, Message, detail, error_description].filter((text) => typeof text === 'string').join(' ') ||
    reasonIn(error)
  );
}

/** OpenAI and its kin also send the wait in milliseconds. */
function retryAfterMs(headers: HttpReply['headers']): number | undefined {
  const exact = Number(headers['retry-after-ms']);
  return exact >= 0 ? Math.ceil(exact) : parseRetryAfterMs(headers['retry-after']?.toString());
}
