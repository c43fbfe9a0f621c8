import { webcrypto } from 'node:crypto';
import { Sha256 } from '@aws-crypto/sha256-js';
import { SignatureV4 } from '@smithy/signature-v4';
import pRetry from 'p-retry';
import { SaxesParser } from 'saxes';
import { EnvHttpProxyAgent, request, type Dispatcher } from 'undici';
import { messageOf } from '../core/errors.js';
import { timings } from '../core/timings.js';
import type { S3Settings } from './s3-settings.js';

export const RETRIES = 3;
const SILENCE_MS = 30_000;
/** These come with a status that would otherwise mean "do not try again". */
const PASSING_CODES = ['RequestTimeout', 'InternalError', 'SlowDown', 'OperationAborted'];

export interface S3Call {
  method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  /** Absent for a call on the bucket. */
  key?: string;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Buffer;
}

/** A refusal by the server, under its own code, or a failure to reach it. */
export class S3Error extends Error {
  override readonly name = 'S3Error';

  constructor(
    readonly code: string,
    detail: string,
    readonly mayPass: boolean,
  ) {
    super(`${code}: ${detail}`);
  }
}

/** The texts of a reply's elements by their path below the root, such as `Contents/Key`. */
export type Fields = Record<string, string[] | undefined>;

/** Signed calls to one bucket, each tried again if its failure may pass. */
export class S3Client {
  private readonly bucketUrl: string;
  private readonly signer: SignatureV4;
  private readonly dispatcher = new EnvHttpProxyAgent({ proxyTunnel: false });

  constructor(settings: S3Settings) {
    const { region, accessKeyId, secretAccessKey, sessionToken } = settings;
    this.bucketUrl = urlOfBucket(settings);
    const credentials = accessKeyId
      ? { accessKeyId, secretAccessKey: secretAccessKey!, sessionToken }
      : credentialChain(region);
    // Unlike other services, S3 signs a path as it is sent.
    this.signer = new SignatureV4({ service: 's3', region, credentials, sha256: Sha256, uriEscapePath: false });
  }

  /** For a reply that is XML or empty. */
  call(call: S3Call): Promise<{ fields: Fields; etag: string }> {
    return retrying(async () => {
      const { headers, body } = await this.attempt(call);
      const fields = readFields(await body.text().catch(unreachable));
      // Completing an upload can fail after the status 200 has been sent.
      if (fields.Code) throw refusal(200, fields);
      return { fields, etag: String(headers.etag) };
    });
  }

  /** The caller must read or destroy the body. */
  stream(call: S3Call): Promise<Dispatcher.ResponseData> {
    return retrying(() => this.attempt(call));
  }

  private async attempt({ method, key, query = {}, headers, body }: S3Call): Promise<Dispatcher.ResponseData> {
    const url = new URL(this.bucketUrl + (key === undefined ? '' : `/${key.split('/').map(encode).join('/')}`));
    url.search = Object.entries(query)
      .map(([name, value]) => `${name}=${encode(value)}`)
      .join('&');
    // The server checks the body against this, so bytes damaged on the way are never stored.
    const digest = Buffer.from(await webcrypto.subtle.digest('SHA-256', body ?? new Uint8Array())).toString('hex');
    const signed = await this.signer.sign({
      method,
      protocol: url.protocol,
      hostname: url.hostname,
      path: url.pathname,
      query,
      headers: { ...headers, host: url.host, 'x-amz-content-sha256': digest },
    });
    const reply = await request(url, {
      dispatcher: this.dispatcher,
      method,
      headers: signed.headers,
      // The time for a reply includes that for sending a part.
      headersTimeout: body ? 4 * SILENCE_MS : SILENCE_MS,
      bodyTimeout: SILENCE_MS,
      body,
    }).catch(unreachable);
    if (reply.statusCode < 300) return reply;
    throw refusal(reply.statusCode, readFields(await reply.body.text().catch(unreachable)));
  }
}

function urlOfBucket({ bucket, region, url }: S3Settings): string {
  if (url) return `${url}/${bucket}`;
  const host = `s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`;
  // Amazon's certificate does not cover a host name with further dots.
  return /^[a-z\d-]+$/.test(bucket) ? `https://${bucket}.${host}` : `https://${host}/${bucket}`;
}

export function networkFailure(error: unknown): S3Error {
  return new S3Error((error as NodeJS.ErrnoException).code ?? 'NetworkError', messageOf(error), true);
}

function unreachable(error: unknown): never {
  throw networkFailure(error);
}

function retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
  return pRetry(attempt, {
    retries: RETRIES,
    minTimeout: timings.bucketRetryMs,
    randomize: true,
    shouldRetry: ({ error }) => error instanceof S3Error && error.mayPass,
  });
}

function refusal(status: number, { Code, Message }: Fields): S3Error {
  const code = Code?.[0] ?? `HTTP ${status}`;
  const mayPass = status >= 500 || status === 429 || PASSING_CODES.includes(code);
  return new S3Error(status === 416 ? 'InvalidRange' : code, Message?.[0] ?? 'no reason was given', mayPass);
}

/** AWS's usual search: variables, profile, web identity, then the container's or machine's role. */
function credentialChain(region: string): () => Promise<{ accessKeyId: string; secretAccessKey: string }> {
  const loading = import('@aws-sdk/credential-provider-node').then(({ defaultProvider }) =>
    defaultProvider({ clientConfig: { region } }),
  );
  return async () =>
    (await loading)().catch((error: unknown) => {
      throw new S3Error('NoCredentials', messageOf(error), false);
    });
}

/** As the signature spells it, which escapes more than `encodeURIComponent` does. */
function encode(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** A proxy's error page is no XML, and gives no fields that matter. */
function readFields(xml: string): Fields {
  const fields = Object.create(null) as Fields;
  const path: string[] = [];
  const parser = new SaxesParser();
  parser.on('error', () => undefined);
  parser.on('opentag', ({ name }) => void path.push(name));
  parser.on('closetag', () => void path.pop());
  parser.on('text', (text) => void (fields[path.slice(1).join('/')] ??= []).push(text));
  parser.write(xml.trimStart()).close();
  return fields;
}
