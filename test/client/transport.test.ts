import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { ApiError, ConnectionError, TranspliceClient } from '../../src/client/index.js';

// The server here plays a gateway in trouble, and the proxies in front of it.

type Reply = (response: ServerResponse, request: IncomingMessage) => void;

const json =
  (status: number, body: unknown, headers = {}): Reply =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
const problem = (status: number, code: string, headers = {}) => json(status, { code, detail: `${code}!` }, headers);
const job = (status: string) => json(200, { id: 'j1', status });
const hangUp: Reply = (response) => response.destroy();
const submission = { text: 'Hello', to: 'es' };

let replies: Reply[];
let requests: { line: string; headers: IncomingMessage['headers']; body: string; at: number }[];
let url: string;
const server = createServer(async (request, response) => {
  const body = String(await buffer(request));
  requests.push({ line: `${request.method} ${request.url}`, headers: request.headers, body, at: performance.now() });
  (replies.shift() ?? problem(500, 'internal_error'))(response, request);
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
beforeEach(() => {
  requests = [];
});
afterAll(() => {
  server.closeAllConnections();
  server.close();
});

test('a submission whose answer is lost is repeated under the same key, and the next has another', async () => {
  replies = [hangUp, (response) => response.writeHead(502).end('<h1>Bad Gateway</h1>'), job('queued'), job('queued')];
  const { jobs } = new TranspliceClient({ url: `${url}/behind/proxy`, apiKey: 'secret\n' });

  await jobs.create(submission);
  await jobs.create(submission);

  const [first, ...rest] = requests.map(({ headers }) => headers['idempotency-key']);
  expect(rest.map((key) => key === first)).toEqual([true, true, false]);
  expect(requests[2]).toMatchObject({
    line: 'POST /behind/proxy/v1/jobs',
    headers: { authorization: 'Bearer secret' },
    body: JSON.stringify(submission),
  });
});

test('Retry-After is honoured and spends no retry', async () => {
  const busy = problem(503, 'overloaded', { 'retry-after': new Date(0).toUTCString() });
  replies = [problem(429, 'rate_limited', { 'retry-after': '1' }), busy, busy, job('queued')];
  const reasons: string[] = [];

  await new TranspliceClient({ url, retries: 1, onRetry: ({ code }) => reasons.push(code) }).jobs.create(submission);

  expect(reasons).toEqual(['rate_limited', 'overloaded', 'overloaded']);
  expect(requests[1].at - requests[0].at).toBeGreaterThan(990);
});

test.each([
  ['a refusal', problem(400, 'unknown_language'), 'unknown_language'],
  ['a gateway with no provider', problem(503, 'no_provider', { 'retry-after': '1' }), 'no_provider'],
  ['a wait longer than allowed', problem(429, 'backlog_full', { 'retry-after': '900' }), 'backlog_full'],
  ['a page of another server', (response) => response.end('<h1>It works</h1>'), 'unexpected_response'],
  ["another server's error", json(404, null), 'unexpected_response'],
])('%s is thrown at once, with its code', async (_, reply, code) => {
  replies = [reply];

  const error = await new TranspliceClient({ url }).jobs.create(submission).catch((error) => error);

  expect(error).toBeInstanceOf(ApiError);
  expect(error.code).toBe(code);
  expect(requests).toHaveLength(1);
});

test('a result that breaks off is fetched again, not passed off as whole', async () => {
  replies = [
    (response) => response.writeHead(200, { 'content-length': 10 }).write('Hola', () => response.destroy()),
    (response) => response.end('Hola mundo'),
  ];

  expect(await (await new TranspliceClient({ url }).jobs.result('j1')).text()).toBe('Hola mundo');
});

test('a streamed result that breaks off goes on where it stopped', async () => {
  replies = [
    (response) =>
      response.writeHead(200, { 'content-length': 10 }).write('Hola', () => setTimeout(() => response.destroy(), 50)),
    (response) => response.end('Hola mundo'),
  ];
  const chunks = [];

  for await (const chunk of new TranspliceClient({ url }).jobs.streamResult('j1')) chunks.push(chunk);

  expect(String(Buffer.concat(chunks))).toBe('Hola mundo');
});

test('retries are bounded, and a call that is not safe to repeat is made once', async () => {
  replies = [hangUp, hangUp, hangUp];
  const client = new TranspliceClient({ url, retries: 1 });

  await expect(client.providers()).rejects.toThrow(ConnectionError);
  expect(requests).toHaveLength(2);
  await expect(client.rotateWebhookSecret()).rejects.toThrow(`The gateway at ${url} cannot be reached`);
  expect(requests).toHaveLength(3);
});

test('an abort ends a wait for Retry-After, and nothing more is sent', async () => {
  replies = [problem(429, 'backlog_full', { 'retry-after': '200' })];
  const controller = new AbortController();
  const client = new TranspliceClient({ url, onRetry: () => setTimeout(() => controller.abort(new Error('Enough'))) });

  await expect(client.translate(submission, { signal: controller.signal })).rejects.toThrow('Enough');
  expect(requests).toHaveLength(1);
});

test('a job that is accepted just after an abort is still cancelled', async () => {
  const controller = new AbortController();
  replies = [(...exchange) => (controller.abort(new Error('Enough')), job('queued')(...exchange)), job('cancelled')];

  const translating = new TranspliceClient({ url }).translate(submission, { signal: controller.signal });

  await expect(translating).rejects.toThrow('Enough');
  expect(requests.map(({ line }) => line)).toEqual(['POST /v1/jobs', 'POST /v1/jobs/j1/cancel']);
});

test("a user's text never travels in the URL, and an id cannot name another resource", async () => {
  replies = [job('queued'), job('queued')];
  const { jobs } = new TranspliceClient({ url });

  await jobs.create({ document: new Blob(['Hello']), format: 'text', to: 'es', context: 'A secret launch' });
  await jobs.get('../memory?x');
  await expect(jobs.delete('..')).rejects.toThrow('is not an id');

  expect(requests.map(({ line }) => line)).toEqual(['POST /v1/jobs', 'GET /v1/jobs/..%2Fmemory%3Fx']);
});

test('a bad address or key is refused without repeating the key', () => {
  expect(() => new TranspliceClient({ url: 'localhost:8080' })).toThrow('must look like http://');
  expect(() => new TranspliceClient({ url, apiKey: 'top\nsecret' })).toThrow(/^(?!.*secret).*API key/s);
});
