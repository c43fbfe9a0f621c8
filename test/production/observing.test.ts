import type { Engine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';
import { configFor, forTest, lines, post, readMetric, startOneByOneEngine } from './setup.js';

const KEY = 'hush-key-0123456789abcdef';

let engine: Engine;
let gateway: Gateway;

beforeEach(async () => {
  engine = await forTest(startOneByOneEngine());
  const config = configFor(engine, { apiKeys: [{ tenant: 'shop', key: KEY }], logLevel: 'debug' });
  gateway = await forTest(startGateway({ config, key: KEY }));
});

test('the log is JSON with request and job ids, and holds no text and no key, whatever goes wrong', async () => {
  const receiver = await forTest(startReceiver());
  receiver.replyInOrder(500);
  const webhookUrl = `${receiver.url.replace('//', '//hush:hush@')}/hush?token=hush`;
  const job = { text: 'hush now', context: 'hush', label: 'hush', metadata: { hush: 'hush' }, webhookUrl };
  const { id } = await gateway.translate(job, { headers: { 'x-request-id': 'trace-1', 'idempotency-key': 'hush' } });
  await receiver.waitForCalls(2);
  engine.replyAlways({ status: 500, body: '{"error":{"message":"hush engine-secret"}}' });
  await gateway.translate({ text: 'hush again' });
  await post(gateway, { text: '<hush>hush</hushed>', format: 'xml' });
  await post(gateway, { to: 'hush hush', hush: 1 });
  await post(gateway, {}, { key: 'hush-wrong' });
  await gateway.call('POST', '/v1/jobs', { body: '{"text": hush', headers: { 'content-type': 'application/json' } });
  for (const path of ['/hush', '/v1/jobs/hush', '/v1/jobs?label=hush', '/v1/jobs/%hush'])
    await gateway.call('GET', path);
  const { secret } = (await gateway.call('GET', '/v1/webhooks/secret')).json;
  await gateway.redis.kill();
  await post(gateway, { text: 'hush at last' });
  await eventually(() => expect(gateway.log()).toContain('storage_unavailable'));

  const entries = gateway
    .log()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const expected of [
    { msg: 'Request', requestId: 'trace-1', jobId: id, tenant: 'shop', status: 200 },
    { msg: 'Job accepted', jobId: id },
    { msg: 'Job completed', jobId: id },
    { msg: 'Job failed', level: 'warn', code: 'provider_unavailable' },
  ])
    expect(entries).toContainEqual(expect.objectContaining(expected));
  expect(gateway.log()).not.toMatch(/hush|engine-secret/i);
  expect(gateway.log()).not.toContain(secret);
});

test('metrics count jobs, queues, requests, errors, characters and webhooks', async () => {
  const expectMetrics = (expected: Record<string, number>) =>
    eventually(async () => {
      for (const [series, value] of Object.entries(expected))
        expect([series, await readMetric(gateway, series)]).toEqual([series, value]);
    }, 15_000);
  const receiver = await forTest(startReceiver());
  receiver.replyInOrder(500);
  engine.replyInOrder(503);
  const release = engine.hold();
  const text = lines(3);
  await gateway.submit({ text: text.slice(0, 2), webhookUrl: receiver.url });
  await engine.waitForRequests(3);
  await gateway.submit({ text: text[2] });

  await expectMetrics({
    'jobs_unfinished{status="running"}': 1,
    'jobs_unfinished{status="queued"}': 1,
    'queue_depth{provider="main",state="active"}': 2,
    'queue_depth{provider="main",state="waiting"}': 1,
  });
  expect(await readMetric(gateway, 'queue_oldest_age_seconds{provider="main"}')).toBeGreaterThan(0);
  release();

  await expectMetrics({
    jobs_accepted_total: 2,
    'jobs_ended_total{status="completed"}': 2,
    // A series that only appears with its first failure would hide that failure from rate().
    'jobs_ended_total{status="failed"}': 0,
    'webhook_attempts_total{outcome="failed"}': 0,
    'provider_request_seconds_count{provider="main"}': 4,
    'provider_errors_total{provider="main",code="provider_unavailable"}': 1,
    'provider_characters_total{provider="main"}': text.join('').length,
    'queue_oldest_age_seconds{provider="main"}': 0,
    'webhook_attempts_total{outcome="retrying"}': 1,
    'webhook_attempts_total{outcome="delivered"}': 1,
    webhooks_pending: 0,
  });
});
