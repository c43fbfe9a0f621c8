import { createHash, createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

const ACCOUNT = { region: 'eu-north-1', accessKeyId: 'TESTKEY', secretAccessKey: 'test/secret+key' };
const BUCKET = 'files';
const MIN_PART_BYTES = 5 * 2 ** 20;
/** Small, so that every listing has pages. */
const PAGE_SIZE = 2;

export interface S3Request {
  method: string;
  key: string;
  query: URLSearchParams;
}
/** A status in place of the work, the work without its reply or with half of it, or an error under the status 200. */
export type S3Fault = number | 'lose reply' | 'cut reply' | 'late error' | undefined;
type Reply = { status?: number; headers?: Record<string, string>; body?: string | Buffer };

const sha256 = (bytes: string | Buffer) => createHash('sha256').update(bytes).digest('hex');
const etagOf = (bytes: Buffer) => `"${createHash('md5').update(bytes).digest('hex')}"`;
const element = (name: string, ...content: unknown[]) => `<${name}>${content.join('')}</${name}>`;
const xml = (name: string, ...content: string[]) => ({ body: `<?xml version="1.0"?>\n${element(name, ...content)}` });
const refuse = (status: number, code: string) => ({
  status,
  ...xml('Error', element('Code', code), element('Message', 'Refused.')),
});
const escape = (text: string) =>
  text.replace(/[^\w.~-]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);

/** Signature Version 4, worked out from its specification, so that it shares no code with the signer. */
function isSigned({ method, headers }: IncomingMessage, path: string, query: URLSearchParams) {
  const [, names, signature] = /SignedHeaders=(\S+), Signature=(\w+)$/.exec(headers.authorization ?? '') ?? [];
  const signed = names?.split(';') ?? [];
  const required = ['host', ...Object.keys(headers).filter((name) => name.startsWith('x-amz-'))];
  const time = String(headers['x-amz-date']);
  const scope = [time.slice(0, 8), ACCOUNT.region, 's3', 'aws4_request'];
  const canonical = [
    method,
    path.split('/').map(escape).join('/'),
    [...query]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map((pair) => pair.map(escape).join('='))
      .join('&'),
    signed.map((name) => `${name}:${headers[name]}\n`).join(''),
    names,
    headers['x-amz-content-sha256'],
  ].join('\n');
  const expected = [...scope, ['AWS4-HMAC-SHA256', time, scope.join('/'), sha256(canonical)].join('\n')].reduce(
    (key, text) => createHmac('sha256', key).update(text).digest(),
    Buffer.from(`AWS4${ACCOUNT.secretAccessKey}`),
  );
  return (
    required.every((name) => signed.includes(name)) &&
    headers.authorization!.includes(`Credential=${ACCOUNT.accessKeyId}/${scope.join('/')},`) &&
    signature === expected.toString('hex')
  );
}

/** One bucket that is as strict as S3 about signatures, digests, parts and ranges. */
export async function startS3() {
  const objects = new Map<string, Buffer>();
  const uploads = new Map<string, { key: string; parts: Map<number, Buffer> }>();
  let faultOf: (request: S3Request) => S3Fault = () => undefined;

  function list(query: URLSearchParams): Reply {
    const prefix = query.get('prefix') ?? '';
    if (query.has('uploads')) {
      // Some servers find an upload only by its exact key.
      const found = [...uploads].filter(([, { key }]) => key === prefix);
      const entries = found.map(([id, { key }]) => element('Upload', element('Key', key), element('UploadId', id)));
      return xml('ListMultipartUploadsResult', ...entries);
    }
    const folded = (key: string) =>
      (query.has('delimiter') && key.slice(0, key.indexOf('/', prefix.length) + 1)) || key;
    const names = [...new Set([...objects.keys()].filter((key) => key.startsWith(prefix)).map(folded))].sort();
    const rest = names.filter((name) => name > atob(query.get('continuation-token') ?? ''));
    const page = rest.slice(0, PAGE_SIZE);
    return xml(
      'ListBucketResult',
      element('Name', BUCKET),
      element('IsTruncated', rest.length > PAGE_SIZE),
      rest.length > PAGE_SIZE ? element('NextContinuationToken', btoa(page.at(-1)!)) : '',
      ...page.map((name) =>
        name.endsWith('/')
          ? element('CommonPrefixes', element('Prefix', name))
          : element('Contents', element('Key', name)),
      ),
    );
  }

  function read(key: string, range: string | undefined): Reply {
    const bytes = objects.get(key);
    if (!bytes) return refuse(404, 'NoSuchKey');
    if (!range) return { body: bytes };
    const [start, end] = (/^bytes=(\d+)-(\d+)$/.exec(range) ?? []).slice(1).map(Number);
    if (!(start <= end && start < bytes.length)) return refuse(416, 'InvalidRange');
    const body = bytes.subarray(start, end + 1);
    const headers = { 'content-range': `bytes ${start}-${start + body.length - 1}/${bytes.length}` };
    return { status: 206, headers, body };
  }

  function continueUpload({ method, key, query }: S3Request, body: Buffer): Reply {
    const id = query.get('uploadId')!;
    const upload = uploads.get(id);
    if (upload?.key !== key) return refuse(404, 'NoSuchUpload');
    if (method === 'PUT') {
      upload.parts.set(Number(query.get('partNumber')), body);
      return { headers: { etag: etagOf(body) } };
    }
    if (method === 'POST') {
      const listed = [...String(body).matchAll(/<PartNumber>(\d+)<\/PartNumber><ETag>(.*?)<\/ETag>/g)];
      const parts = listed.map(([, number]) => upload.parts.get(Number(number))!);
      if (parts.length === 0 || parts.some((part, index) => !part || etagOf(part) !== listed[index][2]))
        return refuse(400, 'InvalidPart');
      if (parts.slice(0, -1).some(({ length }) => length < MIN_PART_BYTES)) return refuse(400, 'EntityTooSmall');
      objects.set(key, Buffer.concat(parts));
    }
    uploads.delete(id);
    return method === 'POST' ? xml('CompleteMultipartUploadResult', element('Key', key)) : { status: 204 };
  }

  function work(request: S3Request, range: string | undefined, body: Buffer): Reply {
    const { method, key, query } = request;
    if (query.has('uploadId')) return continueUpload(request, body);
    if (method === 'GET') return key ? read(key, range) : list(query);
    if (method === 'DELETE') return (objects.delete(key), { status: 204 });
    if (method === 'PUT') return (objects.set(key, body), { headers: { etag: etagOf(body) } });
    if (!query.has('uploads')) return refuse(405, 'MethodNotAllowed');
    const id = `${randomUUID()}+/=`;
    uploads.set(id, { key, parts: new Map() });
    return xml('InitiateMultipartUploadResult', element('UploadId', id));
  }

  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const { pathname, searchParams: query } = new URL(incoming.url!, 'http://s3');
    // As S3 does, it reads a bare plus as a space.
    const path = decodeURIComponent(pathname.replaceAll('+', ' '));
    const [, bucket, ...steps] = path.split('/');
    const request = { method: incoming.method!, key: steps.join('/'), query };
    const fault = faultOf(request);
    const answer = (): Reply => {
      if (!isSigned(incoming, path, query)) return refuse(403, 'SignatureDoesNotMatch');
      if (incoming.headers['transfer-encoding']) return refuse(411, 'MissingContentLength');
      if (incoming.headers['x-amz-content-sha256'] !== sha256(body)) return refuse(400, 'XAmzContentSHA256Mismatch');
      if (bucket !== BUCKET) return refuse(404, 'NoSuchBucket');
      if (typeof fault === 'number') return refuse(fault, 'ServiceUnavailable');
      return fault === 'late error' ? refuse(200, 'InternalError') : work(request, incoming.headers.range, body);
    };
    const { status = 200, headers, body: sent = '' } = answer();
    if (fault === 'lose reply') return void response.destroy();
    response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(sent) });
    if (fault === 'cut reply') response.write(sent.slice(0, sent.length / 2), () => response.destroy());
    else response.end(sent);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    /** For `storage.s3`. With these credentials, none are looked for elsewhere. */
    settings: { ...ACCOUNT, bucket: BUCKET, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
    objects,
    uploads,
    failWith: (choose: typeof faultOf) => void (faultOf = choose),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type S3 = Awaited<ReturnType<typeof startS3>>;
