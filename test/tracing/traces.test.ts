import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { configFor, forFile, forTest, lines } from '../production/setup.js';
import { startEngine, type Engine } from '../support/engine.js';
import { startGateway, type Gateway, type GatewayOptions } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';
import { startRedis } from '../support/redis.js';

const CALLER_SPAN = '00f067aa0ba902b7';

type Attribute = { key: string; value: object };
type SentSpan = Record<'traceId' | 'spanId' | 'parentSpanId' | 'name', string> & {
  attributes: Attribute[];
  links: { traceId: string; spanId: string }[];
  status: { code: number };
};
const valuesOf = (attributes: Attribute[]) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** Takes OTLP over HTTP, or over gRPC, and keeps what it was sent. */
async function startCollector(protocol = 'http/json', { hangs = false } = {}) {
  const exports: { path?: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const server =
    protocol === 'grpc'
      ? createHttp2Server(async (request, response) => {
          exports.push({ path: request.url, headers: request.headers, body: await buffer(request) });
          response.setHeader('content-type', 'application/grpc');
          response.addTrailers({ 'grpc-status': '0' });
          response.end(Buffer.alloc(5));
        })
      : createServer(async (request, response) => {
          exports.push({ path: request.url, headers: request.headers, body: await buffer(request) });
          if (!hangs) response.end();
        });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const spans = () =>
    exports
      .flatMap(({ body }) => JSON.parse(String(body)).resourceSpans)
      .flatMap(({ resource, scopeSpans }) =>
        (scopeSpans[0].spans as SentSpan[]).map((span) => ({
          ...span,
          facts: valuesOf([...resource.attributes, ...span.attributes]),
        })),
      );
  return {
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
      OTEL_EXPORTER_OTLP_HEADERS: 'x-team=platform',
    },
    exports,
    spansOf: (traceId: string, name?: string) =>
      spans().filter((span) => span.traceId === traceId && span.name === (name ?? span.name)),
    close: () => void server.close(),
  };
}

function newTrace(flags = '01') {
  const id = randomBytes(16).toString('hex');
  return { id, headers: { traceparent: `00-${id}-${CALLER_SPAN}-${flags}`, tracestate: 'shop=1' } };
}

let engine: Engine;

beforeAll(async () => void (engine = await forFile(startEngine({ limits: { maxArrayLength: 3 } }))));
beforeEach(() => engine.reset());

describe('an API and a worker', () => {
  let collector: Awaited<ReturnType<typeof startCollector>>;
  let api: Gateway;

  beforeAll(async () => {
    collector = await forFile(startCollector());
    const options = {
      config: configFor(engine, { concurrency: 1, apiKeys: [{ name: 'private name', key: 'private-key' }] }),
      env: { ...collector.env, OTEL_SERVICE_NAME: 'translator', OTEL_BSP_SCHEDULE_DELAY: '20' },
      redisUrl: (await forFile(startRedis())).url,
      key: 'private-key',
    };
    [api] = await Promise.all((['api', 'worker'] as const).map((role) => forFile(startGateway({ ...options, role }))));
  });

  const waitFor = (traceId: string, name: string, count = 1) =>
    eventually(() => {
      const spans = collector.spansOf(traceId, name);
      expect(spans).toHaveLength(count);
      return spans;
    }, 15_000);

  test("one trace follows a job from the caller's span, through a retry, to the webhook", async () => {
    const receiver = await forTest(startReceiver());
    receiver.replyInOrder(500);
    engine.replyInOrder(503);
    const trace = newTrace();
    const { id } = await api.translate({ text: lines(6), webhookUrl: receiver.url }, trace);

    const hooks = await waitFor(trace.id, 'call webhook', 2);
    await waitFor(trace.id, 'POST /v1/jobs');
    await waitFor(trace.id, 'translate part', 3);
    const spans = collector.spansOf(trace.id);
    const nameOf = (spanId: string) =>
      spanId === CALLER_SPAN ? 'caller' : spans.find((span) => span.spanId === spanId)?.name;
    const outline = spans.map(({ name, parentSpanId, facts }) =>
      [facts['transplice.role'], `${nameOf(parentSpanId)} > ${name}`, facts['error.type']].filter(Boolean).join(': '),
    );
    expect(outline.sort()).toEqual([
      'api: POST /v1/jobs > accept job',
      'api: caller > POST /v1/jobs',
      'worker: accept job > assemble job',
      'worker: accept job > call webhook',
      'worker: accept job > call webhook: 500',
      'worker: accept job > job',
      'worker: accept job > translate part',
      'worker: accept job > translate part',
      'worker: accept job > translate part: provider_unavailable',
      'worker: translate part > call provider',
      'worker: translate part > call provider',
      'worker: translate part > call provider: provider_unavailable',
    ]);
    expect(collector.spansOf(trace.id, 'job')[0]!.facts).toMatchObject({
      'service.name': 'translator',
      'transplice.job.id': id,
      'transplice.job.status': 'completed',
    });
    expect(receiver.calls.map(({ headers }) => headers)).toMatchObject(
      hooks.map(({ spanId }) => ({ traceparent: `00-${trace.id}-${spanId}-01`, tracestate: 'shop=1' })),
    );
  });

  test('a request that two jobs share lies in one trace, and is linked with the other', async () => {
    const release = engine.hold();
    await api.submit({ text: lines(1) });
    await engine.waitForRequests(1);
    const [first, second] = [newTrace(), newTrace()];
    for (const trace of [first, second]) await api.submit({ text: lines(1) }, trace);
    release();

    const parts = (await Promise.all([first, second].map(({ id }) => waitFor(id, 'translate part')))).flat();
    const requests = [first, second].flatMap(({ id }) => collector.spansOf(id, 'call provider'));
    const other = parts.find(({ traceId }) => traceId !== requests[0]!.traceId)!;
    expect(requests).toMatchObject([{ facts: { 'transplice.parts': 2 }, links: [{ spanId: other.spanId }] }]);
    expect(other.links).toMatchObject([{ spanId: requests[0]!.spanId }]);
  });

  test('a job that is read on a thread, and one in the format of DeepL, join the trace too', async () => {
    const [large, dropIn] = [newTrace(), newTrace()];
    await api.translate({ text: 'The same sentence.\n\n'.repeat(8000) }, large);
    const headers = { ...dropIn.headers, authorization: 'DeepL-Auth-Key private-key' };
    await api.call('POST', '/v2/translate', {
      body: { text: lines(1), source_lang: 'EN', target_lang: 'ES' },
      headers,
    });

    for (const { id } of [large, dropIn]) await waitFor(id, 'assemble job');
  });

  test("a caller's choice not to sample is kept, and still reaches the webhook", async () => {
    const receiver = await forTest(startReceiver());
    const [unsampled, later] = [newTrace('00'), newTrace()];
    await api.translate({ text: lines(1), webhookUrl: receiver.url }, unsampled);
    const [call] = await receiver.waitForCalls();
    await api.translate({ text: lines(1) }, later);

    await Promise.all([waitFor(later.id, 'job'), waitFor(later.id, 'accept job')]);
    expect(collector.spansOf(unsampled.id)).toEqual([]);
    expect(call!.headers.traceparent).toMatch(new RegExp(`^00-${unsampled.id}-\\w{16}-00$`));
  });

  test('no span holds text, a key, a label or a URL, even where an error quotes them', async () => {
    const receiver = await forTest(startReceiver());
    engine.replyAlways({ status: 401, body: '{"error":"private words"}' });
    const trace = newTrace();
    const webhookUrl = `${receiver.url.replace('//', '//private:private@')}/private?private`;
    const job = {
      text: 'private words',
      label: 'private',
      filename: 'private.txt',
      metadata: { private: 1 },
      webhookUrl,
    };
    await api.translate(job, trace);
    await api.call('GET', '/v1/jobs/private?private=1', trace);

    await Promise.all([waitFor(trace.id, 'call webhook'), waitFor(trace.id, 'GET /v1/jobs/:id')]);
    expect(await waitFor(trace.id, 'job')).toMatchObject([{ status: { code: 2 } }]);
    await waitFor(trace.id, 'translate part');
    expect(collector.exports.map(({ body }) => body).join()).not.toMatch(/private|127\.0\.0\.1/);
  });
});

const start = (env: GatewayOptions['env']) =>
  forTest(startGateway({ config: configFor(engine, { timings: { traceFlushMs: 1500 } }), env }));

test.each([
  ['http/protobuf', '/v1/traces'],
  ['grpc', '/opentelemetry.proto.collector.trace.v1.TraceService/Export'],
])('a stopping process sends its last spans by %s', async (protocol, path) => {
  const collector = await forTest(startCollector(protocol));
  const gateway = await start({ ...collector.env, OTEL_BSP_SCHEDULE_DELAY: '600000' });
  const trace = newTrace();
  await gateway.translate({ text: lines(1) }, trace);

  expect(await gateway.kill('SIGTERM')).toBe(0);
  expect(collector.exports).toMatchObject([{ path, headers: { 'x-team': 'platform' } }]);
  for (const bytes of [Buffer.from(trace.id, 'hex'), 'assemble job'])
    expect(collector.exports[0]!.body.includes(bytes)).toBe(true);
});

test('a collector that hangs holds up neither jobs nor a stop', async () => {
  const collector = await forTest(startCollector('http/json', { hangs: true }));
  const forEver = { OTEL_EXPORTER_OTLP_TIMEOUT: '600000', OTEL_BSP_EXPORT_TIMEOUT: '600000' };
  const gateway = await start({ ...collector.env, ...forEver, OTEL_BSP_SCHEDULE_DELAY: '1' });
  await gateway.translate({ text: lines(1) });
  await eventually(() => expect(collector.exports).not.toEqual([]));

  expect(await gateway.translate({ text: lines(1) })).toMatchObject({ status: 'completed' });
  expect(await gateway.kill('SIGTERM')).toBe(0);
});

test('without the variables no package of OpenTelemetry is loaded, and no trace is passed on', async () => {
  const listModules = "process.on('exit',()=>console.error('Loaded:',Object.keys(require('module')._cache).join()))";
  const preload = `import{createRequire}from'node:module';const require=createRequire('/');${listModules}`;
  const gateway = await start({ NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(preload)}` });
  const receiver = await forTest(startReceiver());
  await gateway.translate({ text: lines(1), webhookUrl: receiver.url }, newTrace());
  const [call] = await receiver.waitForCalls();
  await gateway.kill('SIGTERM');

  expect(call!.headers.traceparent).toBeUndefined();
  await eventually(() => expect(gateway.log()).toMatch(/Loaded:.*piscina/), 5000);
  expect(gateway.log()).not.toContain('opentelemetry');
});
