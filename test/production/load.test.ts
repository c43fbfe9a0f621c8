import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { startEngine, type Engine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import {
  configFor,
  expectTryAgain,
  forFile,
  forTest,
  lines,
  openRequest,
  post,
  readMetric,
  startOneByOneEngine,
} from './setup.js';

const CONCURRENCY = 4;

let engine: Engine;

beforeAll(async () => void (engine = await forFile(startOneByOneEngine())));
beforeEach(() => engine.reset());

const sent = (name: string) => engine.requests.filter(({ texts }) => texts[0].startsWith(name));

describe('a gateway and a second worker', () => {
  let gateway: Gateway;

  beforeAll(async () => {
    const options = {
      config: configFor(engine, { concurrency: CONCURRENCY }),
      redisUrl: (await forFile(startRedis())).url,
    };
    [gateway] = await Promise.all([
      forFile(startGateway(options)),
      forFile(startGateway({ ...options, role: 'worker' })),
    ]);
  });

  const drained = () =>
    eventually(async () => {
      for (const state of ['waiting', 'active', 'delayed'])
        expect(await readMetric(gateway, `queue_depth{provider="main",state="${state}"}`)).toBe(0);
    });

  async function cancel(...jobs: { id: string }[]) {
    for (const { id } of jobs) await gateway.call('POST', `/v1/jobs/${id}/cancel`);
  }

  afterEach(drained);

  test('a one-line job behind a job of 5,000 parts takes one of the next free slots', async () => {
    const release = engine.hold(40);
    const big = await gateway.submit({ text: lines(5000, 'big') });
    await engine.waitForRequests(40 + CONCURRENCY);

    const small = await gateway.submit({ text: 'small' });
    release();

    await gateway.finished(small.id);
    await cancel(big);
    expect(big.progress.total).toBe(5000);
    expect(engine.requests.indexOf(sent('small')[0])).toBeLessThan(40 + 3 * CONCURRENCY);
    expect(engine.mostInFlight).toBe(CONCURRENCY);
  });

  test('a running job gets its turns in a stream of new jobs, small and large', async () => {
    const release = engine.hold();
    const running = await gateway.submit({ text: lines(30, 'running') });
    const large = await gateway.submit({ text: lines(2000, 'large') });
    let streaming = true;
    const streams = Array.from({ length: 2 * CONCURRENCY }, async () => {
      while (streaming) await gateway.translate({ text: lines(1, 'new') });
    });
    await eventually(async () => expect(await readMetric(gateway, 'jobs_unfinished{status="queued"}')).toBe(9));
    release();

    await gateway.finished(running.id);
    streaming = false;
    await cancel(large);
    await Promise.all(streams);
    // Ten jobs take turns, so a fair share is one request in ten.
    expect(engine.requests.indexOf(sent('running').at(-1)!)).toBeLessThan(30 * 10);
    expect(sent('new').length).toBeGreaterThan(2 * CONCURRENCY);
  });

  test('when a job of 200 parts is cancelled after 5, the rest are not sent', async () => {
    const release = engine.hold(5);
    const job = await gateway.submit({ text: lines(200) });
    await engine.waitForRequests(5 + CONCURRENCY);

    await cancel(job);
    release();

    await drained();
    expect(engine.requests).toHaveLength(5 + CONCURRENCY);
  });

  test('when a job of 200 parts fails after 5, the rest are not sent', async () => {
    const release = engine.hold(5);
    engine.replyInOrder(400);

    expect(await gateway.translate({ text: lines(200) })).toMatchObject({ status: 'failed' });
    release();

    await drained();
    expect(engine.requests.length).toBeLessThanOrEqual(5 + CONCURRENCY);
  });
});

test('20 MB of HTML holds up no small job, and lets no lock lapse', async () => {
  const roomy = await forTest(startEngine());
  const gateway = await forTest(startGateway({ config: configFor(roomy, { concurrency: CONCURRENCY }) }));
  let release!: () => void;
  roomy.replyInOrder(() => new Promise<void>((resolve) => (release = resolve)));
  const held = await gateway.submit({ text: 'This request is in flight all along' });
  await roomy.waitForRequests(1);
  const page = lines(100_000)
    .map((line) => `<div class="row ${'wide '.repeat(30)}"><p>This is ${line}</p></div>`)
    .join('\n');
  const smallJobs = { reading: 0, translating: 0 };
  let phase: keyof typeof smallJobs | undefined = 'reading';
  const stream = (async () => {
    for (; phase; phase && smallJobs[phase]++) await gateway.translate({ text: lines(1) });
  })();

  const { json } = await gateway.call('POST', '/v1/jobs?from=en&to=es', {
    body: page,
    headers: { 'content-type': 'text/html' },
  });
  phase = 'translating';
  const result = await gateway.call('GET', `/v1/jobs/${json.id}/result?wait=110`);
  phase = undefined;
  await stream;
  release();

  expect(page.length).toBeGreaterThan(20_000_000);
  expect(result.text === page.replace(/(?<=<p>)[^<]+/g, (prose) => prose.toUpperCase())).toBe(true);
  expect(Math.min(smallJobs.reading, smallJobs.translating)).toBeGreaterThan(10);
  expect(await gateway.finished(held.id)).toMatchObject({ status: 'completed' });
  expect(new Set(roomy.paidTexts()).size).toBe(roomy.paidTexts().length);
  expect(gateway.log()).not.toMatch(/"level":"(warn|error)"/);
});

describe('past a limit', () => {
  const again = { headers: { 'idempotency-key': 'again' } };

  test('of the backlog, new jobs get 429, even at the same moment, and accepted ones finish', async () => {
    const gateway = await forTest(startGateway({ config: configFor(engine, { jobs: { maxBacklog: 5 } }) }));
    const release = engine.hold();
    const first = await gateway.submit({ text: 'Hello' }, again);

    const answers = await Promise.all(lines(10).map((text) => post(gateway, { text })));

    const accepted = answers.filter(({ status }) => status === 202);
    expect(accepted).toHaveLength(4);
    for (const answer of answers) if (!accepted.includes(answer)) expectTryAgain(answer, 429, 'backlog_full');
    expect((await gateway.submit({ text: 'Hello' }, again)).id).toBe(first.id);
    release();
    for (const { json } of accepted) expect(await gateway.finished(json.id)).toMatchObject({ status: 'completed' });
    expect(await gateway.translate({ text: 'Room again' })).toMatchObject({ status: 'completed' });
  });

  test('of uploads in progress, large ones get 503 until one ends or breaks off, and small ones pass', async () => {
    const http = { maxBodyBytes: 300_000, maxUploadBytes: 400_000 };
    const gateway = await forTest(startGateway({ config: configFor(engine, { http }) }));
    const large = { text: '1 '.repeat(100_000) };
    const { outgoing } = openRequest(`${gateway.url}/v1/jobs?from=en&to=es`, {
      method: 'POST',
      headers: { 'content-type': 'text/plain', 'content-length': 300_000, expect: '100-continue' },
    });
    await once(outgoing, 'continue');

    expectTryAgain(await post(gateway, large), 503, 'overloaded');
    expect(await gateway.translate({ text: 'Hello' })).toMatchObject({ status: 'completed' });
    expect(await post(gateway, { text: '1 '.repeat(200_000) })).toMatchObject({ status: 413 });
    outgoing.destroy();

    await eventually(() => gateway.submit(large));
    for (let round = 0; round < 3; round++) await gateway.submit(large);
  });

  describe("of Redis's memory", () => {
    const TARGETS = ['es', 'de', 'fr', 'it', 'nl', 'pl', 'sv', 'tr', 'cs', 'uk'];
    const noise = (bytes: number) => randomBytes(bytes).toString('base64');

    async function startOnSmallRedis() {
      const redis = await forTest(startRedis({ args: ['--maxmemory', '16mb'] }));
      const start = () => forTest(startGateway({ config: configFor(engine), redisUrl: redis.url }));
      return { redis, start, gateway: await start() };
    }

    test('new jobs get 503 while there is still room for the results of accepted ones', async () => {
      const { gateway } = await startOnSmallRedis();
      const release = engine.hold();
      const accepted = [await gateway.submit({ text: 'Hello' }, again)];
      // Each result is ten times its source.
      const page = () => ({ text: `<!--${noise(90_000)}--><p>${lines(1)}</p>`, format: 'html', to: TARGETS });

      let answer;
      while ((answer = await post(gateway, page())).status === 202) accepted.push(answer.json);

      expectTryAgain(answer, 503, 'overloaded');
      expect(accepted.length).toBeGreaterThan(3);
      release();
      for (const { id } of accepted) {
        expect((await gateway.call('GET', `/v1/jobs/${id}?wait=20&translations=false`)).json.status).toBe('completed');
      }
      for (const { id } of accepted) await gateway.call('DELETE', `/v1/jobs/${id}`);
      await eventually(() => gateway.submit(page()), 10_000);
    });

    test('a job that would not fit is refused whole, and leaves nothing in the way of others', async () => {
      const { gateway, redis } = await startOnSmallRedis();
      const text = Array.from({ length: 100 }, () => noise(24_000).replace(/.{8}/g, '$& '));

      expectTryAgain(await post(gateway, { text, to: TARGETS }), 503, 'overloaded');

      expect(await redis.client.keys('*:work')).toEqual([]);
      expect(await gateway.translate({ text: 'Hello' })).toMatchObject({ status: 'completed' });
    });

    test('a job whose language is being detected still completes when Redis fills up', async () => {
      const { gateway, redis } = await startOnSmallRedis();
      const release = engine.hold();
      const { id } = await gateway.submit({ text: 'Nobody said which language this is.', from: null });
      await engine.waitForRequests(1, ({ texts }) => texts[0].startsWith('Nobody'));

      await redis.client.config('SET', 'maxmemory', '1');
      release();

      await eventually(
        async () => expect((await gateway.call('GET', `/v1/jobs/${id}`)).json.status).toBe('completed'),
        10_000,
      );
    });

    test('a Redis that is quite full still lets a gateway start, answer a repeat, and erase jobs', async () => {
      const { gateway, redis, start } = await startOnSmallRedis();
      const kept = await gateway.translate({ text: 'Hello' }, again);
      await gateway.kill('SIGTERM');
      const api = await forTest(startGateway({ config: configFor(engine), redisUrl: redis.url, role: 'api' }));
      const expiring = await api.translate({ text: '1', retentionSeconds: 2 });
      await redis.client.config('SET', 'maxmemory', '1');

      // This one still believes that there is room, and hears otherwise from Redis.
      expectTryAgain(await post(api), 503, 'overloaded');
      const next = await start();

      expectTryAgain(await post(next), 503, 'overloaded');
      expect((await next.submit({ text: 'Hello' }, again)).id).toBe(kept.id);
      expect((await next.call('GET', '/v1/jobs')).json.jobs).toContainEqual(expect.objectContaining({ id: kept.id }));
      expect((await next.call('DELETE', `/v1/jobs/${kept.id}`)).status).toBe(204);
      await eventually(async () => expect(await redis.client.keys(`*${expiring.id}*`)).toEqual([]), 10_000);
      await redis.client.config('SET', 'maxmemory', '16mb');
      expect(await eventually(() => next.translate({ text: lines(3) }))).toMatchObject({ status: 'completed' });
    });
  });
});
