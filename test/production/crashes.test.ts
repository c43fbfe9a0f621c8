import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Engine } from '../support/engine.js';
import { startGateway, type GatewayOptions } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startReceiver, type Receiver } from '../support/receiver.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { SHORT_LOCKS } from '../support/timings.js';
import { configFor, expectTryAgain, forTest, lines, openRequest, post, shouted, startOneByOneEngine } from './setup.js';

let engine: Engine;
let redis: TestRedis;
let receiver: Receiver;

beforeEach(async () => {
  engine = await forTest(startOneByOneEngine());
  redis = await forTest(startRedis());
  receiver = await forTest(startReceiver());
});

const start = (role: GatewayOptions['role'] = 'all', timings = {}) =>
  forTest(startGateway({ config: configFor(engine, { timings }), redisUrl: redis.url, role }));

/** Stops Redis in its tracks, with its connections open, until the returned function is called. */
async function freezeRedis() {
  const pid = Number(/process_id:(\d+)/.exec(await redis.client.info('server'))![1]);
  process.kill(pid, 'SIGSTOP');
  return () => void process.kill(pid, 'SIGCONT');
}

describe('kill -9', () => {
  test('a job survives the API that accepted it, and even the loss of its queue entries', async () => {
    const api = await start('api');
    const text = lines(5);
    const { id } = await api.submit({ text, webhookUrl: receiver.url });
    await api.kill();
    // As if it had died between storing the job and queueing its parts.
    for (const key of await redis.client.keys('transplice:queue:*')) await redis.client.del(key);

    const next = await start();

    expect(await next.finished(id)).toMatchObject({ status: 'completed', translations: shouted(text) });
    await receiver.waitForCalls();
    expect(engine.requests).toHaveLength(5);
  });

  test('when workers die twice on the same parts, the job ends, they count once, and nothing else is resent', async () => {
    const [api, first] = await Promise.all([start('api'), start('worker', SHORT_LOCKS)]);
    const text = lines(10);
    const release = engine.hold(4);
    const { id } = await api.submit({ text, webhookUrl: receiver.url });
    await engine.waitForRequests(6);
    await eventually(async () => expect((await api.job(id)).progress.done).toBe(4));

    await first.kill();
    const second = await start('worker', SHORT_LOCKS);
    await eventually(() => expect(engine.requests).toHaveLength(8), 30_000);
    await second.kill();
    release();
    await start('worker');

    expect(await api.finished(id)).toMatchObject({
      status: 'completed',
      translations: shouted(text),
      progress: { done: 10, total: 10 },
      usage: { sentCharacters: text.join('').length },
    });
    expect(engine.requests).toHaveLength(10 + 2 * 2);
    await receiver.waitForCalls();
  });

  test('a webhook that was cut off with its worker and Redis comes again under the same id', async () => {
    const gateway = await start('all', SHORT_LOCKS);
    receiver.replyInOrder('hang');
    await gateway.submit({ text: 'Hello', webhookUrl: receiver.url });
    await receiver.waitForCalls();

    await gateway.kill();
    await redis.restart();
    await start('worker');

    const [first, second] = await receiver.waitForCalls(2);
    expect(second).toMatchObject({ body: first.body, headers: { 'webhook-id': first.headers['webhook-id'] } });
  });

  test('the private Redis is restarted, and outlives a killed gateway with its jobs', async () => {
    const dataDir = await mkdtemp(join(tmpdir(), 'data-'));
    await forTest({ stop: () => rm(dataDir, { recursive: true }) });
    const startPrivate = () => forTest(startGateway({ config: configFor(engine), dataDir }));
    const gateway = await startPrivate();
    const text = lines(6);
    const release = engine.hold(2);
    const { id } = await gateway.submit({ text });
    await engine.waitForRequests(4);

    process.kill(Number(await readFile(join(dataDir, 'redis', 'redis.pid'), 'utf8')), 'SIGKILL');
    release();
    await eventually(async () => expect(await gateway.job(id)).toMatchObject({ status: 'completed' }));
    await gateway.kill();

    expect(await (await startPrivate()).job(id)).toMatchObject({ translations: shouted(text) });
    expect(engine.requests).toHaveLength(6);
  });
});

describe('while Redis is away', () => {
  test.each([
    ['dead', () => redis.kill().then(() => redis.restart)],
    ['frozen', freezeRedis],
  ])('%s, the API answers 503, and afterwards no reply that came meanwhile is paid for again', async (_, takeAway) => {
    const gateway = await start();
    const text = lines(8);
    const release = engine.hold(2);
    const { id } = await gateway.submit({ text, webhookUrl: receiver.url });
    await engine.waitForRequests(4);

    const bringBack = await takeAway();
    release();
    const get = (path: string) => gateway.call('GET', path);
    const [health, metrics, ...refusals] = await Promise.all([
      ...['/healthz', '/metrics', '/readyz', '/v1/jobs', `/v1/jobs/${id}?wait=100`].map(get),
      post(gateway, { text: '1' }),
      post(gateway, { text: '1 '.repeat(100_000) }),
    ]);
    expect([health.status, metrics.status]).toEqual([200, 200]);
    for (const refusal of refusals) expectTryAgain(refusal, 503, 'storage_unavailable');
    await bringBack();

    await receiver.waitForCalls();
    expect(await eventually(() => gateway.job(id))).toMatchObject({ translations: shouted(text) });
    expect(engine.requests).toHaveLength(8);
    expect((await get('/readyz')).status).toBe(200);
    expect(gateway.log()).not.toContain('"level":"error"');
  });

  test('a caller who is waiting on a new job is told its id, not to send it again', async () => {
    const gateway = await start();
    engine.hold();
    const waiting = gateway.translate({ text: 'Hello' });
    await engine.waitForRequests(1);

    await redis.kill();

    const { id } = await waiting;
    await redis.restart();
    expect(await eventually(() => gateway.job(id))).toMatchObject({ status: 'running' });
  });

  test('a Redis that comes back empty is used, with the concurrency still shared between workers', async () => {
    const [gateway] = await Promise.all([start(), start('worker')]);
    await redis.client.flushall();
    await redis.restart();
    await eventually(async () => expect((await gateway.call('GET', '/readyz')).status).toBe(200));
    await eventually(() => gateway.translate({ text: lines(10) }));
    engine.reset();
    engine.replyAlways(() => new Promise((resolve) => setTimeout(resolve, 30)));

    await Promise.all(lines(40).map((text) => gateway.translate({ text })));

    expect(engine.mostInFlight).toBe(2);
  });
});

describe('SIGTERM', () => {
  test('a worker finishes its requests in flight and exits, and none is sent twice', async () => {
    const [api, worker] = await Promise.all([start('api'), start('worker')]);
    const text = lines(10);
    const release = engine.hold();
    const { id } = await api.submit({ text });
    await engine.waitForRequests(2);

    const exited = worker.kill('SIGTERM');
    await eventually(() => expect(worker.call('GET', '/healthz')).rejects.toThrow());
    release();

    expect(await exited).toBe(0);
    expect((await api.job(id)).progress.done).toBe(2);
    await start('worker');
    expect(await api.finished(id)).toMatchObject({ translations: shouted(text) });
    expect(engine.requests).toHaveLength(10);
  });

  test('a worker does not sit out a pause of its provider', async () => {
    const gateway = await start();
    engine.replyAlways({ status: 429, headers: { 'retry-after': '600' } });
    await gateway.submit({ text: 'Hello' });
    await eventually(() => expect(gateway.log()).toContain('provider_rate_limited'));

    expect(await gateway.kill('SIGTERM')).toBe(0);
  });

  test('an API accepts the upload in progress, answers those who wait, and exits', async () => {
    const api = await start('api');
    const waiting = api.translate({ text: 'Hello' });
    await eventually(() => expect(api.log()).toContain('Job accepted'));
    const { outgoing, answer } = openRequest(`${api.url}/v1/jobs?from=en&to=es`, {
      method: 'POST',
      headers: { 'content-type': 'text/plain', expect: '100-continue' },
    });
    await new Promise((resolve) => outgoing.once('continue', resolve));

    const exited = api.kill('SIGTERM');

    expect(await waiting).toMatchObject({ status: 'queued' });
    outgoing.end('A long text. '.repeat(20_000));
    expect(await answer()).toMatchObject({ status: 202 });
    expect(await exited).toBe(0);
  });

  test.each([
    ['dead', () => redis.kill()],
    ['frozen', freezeRedis],
  ])(
    'a gateway exits although Redis is %s',
    async (_, takeAway) => {
      const gateway = await start('all', { redisPatienceMs: 1000 });
      const release = engine.hold();
      await gateway.submit({ text: 'Hello' });
      await engine.waitForRequests(1);
      await takeAway();
      release();

      expect(await gateway.kill('SIGTERM')).toBe(0);
    },
    40_000,
  );
});
