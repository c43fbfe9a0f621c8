import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Engine } from '../support/engine.js';
import { startEngine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { configFor, expectTryAgain, forFile, forTest, lines, openRequest, post } from './setup.js';

const apiKeys = Array.from({ length: 100 }, (_, index) => ({
  tenant: `t${index}`,
  key: `key-${index}-0123456789abcdef`,
}));
const [GREEDY, MODEST] = apiKeys;

let engine: Engine;

beforeAll(async () => void (engine = await forFile(startEngine())));
beforeEach(() => engine.reset());

async function startShared(config = {}, redisArgs: string[] = []) {
  const redis = await forTest(startRedis({ args: redisArgs }));
  const start = (more = {}) =>
    forTest(startGateway({ config: configFor(engine, { apiKeys, ...config }), redisUrl: redis.url, ...more }));
  return { redis: redis.client, start };
}

describe('the translation memory, with 100 tenants', () => {
  // Room for about 440 of these texts.
  const memory = { maxBytes: 100_000 };

  test('one tenant may use all of it, and gives way when another comes', async () => {
    const gateway = await (await startShared({ memory })).start();
    const sentFor = async (text: string[], tenant: object) =>
      (await gateway.translate({ text }, tenant)).usage.sentCharacters;
    const [many, few] = [lines(400), lines(100)];

    await sentFor(many, GREEDY);
    expect(await sentFor(many, GREEDY)).toBe(0);

    await sentFor(few, MODEST);
    expect(await sentFor(many, GREEDY)).toBeGreaterThan(0);
    await sentFor(lines(1000), GREEDY);
    expect(await sentFor(few, MODEST)).toBe(0);
  });

  test('entries that 0.1.0 stored are found and counted, and erased ones free their room', async () => {
    const { redis, start } = await startShared({ memory });
    const bytesOf = async ({ tenant }) => Number(await redis.get(`transplice:tenant:${tenant}:memory:bytes`));
    const [old, fresh] = [lines(400), lines(400)];
    const earlier = await start();
    await earlier.translate({ text: old }, GREEDY);
    await earlier.kill();
    // 0.1.0 wrote each tenant's keys as they are today, and no shared ones.
    expect(await redis.del('transplice:memory:sizes', 'transplice:memory:total')).toBe(2);

    const gateway = await start();
    await eventually(async () => expect(await redis.exists('transplice:memory:total')).toBe(1));
    await gateway.translate({ text: fresh }, MODEST);

    expect((await bytesOf(GREEDY)) + (await bytesOf(MODEST))).toBeLessThanOrEqual(memory.maxBytes);
    const plan = await gateway.call('POST', '/v1/plans', { body: { text: old, from: 'en', to: 'es' }, ...GREEDY });
    expect(plan.json.usage.memoryCharacters).toBeGreaterThan(0);

    await gateway.call('DELETE', '/v1/memory', GREEDY);
    await gateway.translate({ text: fresh }, MODEST);
    expect((await gateway.translate({ text: fresh }, MODEST)).usage.sentCharacters).toBe(0);
  });
});

test('the tenant whose jobs fill Redis gets most of it and is refused first, also for jobs never counted', async () => {
  const { redis, start } = await startShared({}, ['--maxmemory', '16mb']);
  const to = ['es', 'de', 'fr', 'it'];
  const page = () => ({ text: `<!--${randomBytes(40_000).toString('base64')}--><p>Hi</p>`, format: 'html', to });
  let gateway = await start();
  const accepted: string[] = [];

  let answer;
  while ((answer = await post(gateway, page(), GREEDY)).status < 300) {
    accepted.push((await gateway.finished(answer.json.id, GREEDY)).id);
  }

  expectTryAgain(answer, 503, 'overloaded');
  expect(answer.json.detail).toMatch(/one tenant may have/);
  expect(Number(/used_memory:(\d+)/.exec(await redis.info('memory'))![1])).toBeGreaterThan(0.7 * 0.8 * 16 * 2 ** 20);
  for (let count = 0; count < 3; count++) await gateway.translate(page(), MODEST);

  await gateway.kill();
  expect(await redis.del('transplice:stored', 'transplice:tenant:t0:jobs:bytes')).toBe(2);
  gateway = await start();
  await eventually(async () => expect(await redis.hlen('transplice:tenant:t0:jobs:bytes')).toBe(accepted.length));
  expectTryAgain(await post(gateway, page(), GREEDY), 503, 'overloaded');
  expect(await gateway.translate({ text: 'Hello' }, MODEST)).toMatchObject({ status: 'completed' });

  for (const id of accepted) await gateway.call('DELETE', `/v1/jobs/${id}`, GREEDY);
  expect(await redis.hget('transplice:stored', 't0')).toBeNull();
  expect(await gateway.translate(page(), GREEDY)).toMatchObject({ status: 'completed' });
});

describe('uploads that declare 100 MiB', () => {
  async function declare(url: string, { key }: { key: string }, bytes = 100 * 2 ** 20) {
    const { outgoing, answer } = openRequest(`${url}/v1/jobs?from=en&to=es`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${key}`,
        'content-type': 'text/plain',
        'content-length': bytes,
        expect: '100-continue',
      },
    });
    await forTest({ close: () => outgoing.destroy() });
    const answered = answer().catch(() => undefined);
    const isAdmitted = await Promise.race([once(outgoing, 'continue').then(() => true), answered.then(() => false)]);
    return { outgoing, answered, isAdmitted };
  }

  test('and stall get their own tenant refused, and no other', async () => {
    const gateway = await (await startShared()).start();
    const stalled = [];
    for (let count = 0; count < 4; count++) stalled.push(await declare(gateway.url, GREEDY));

    expect(stalled.map(({ isAdmitted }) => isAdmitted)).toEqual([true, true, true, false]);
    expect(await stalled[3].answered).toMatchObject({ status: 503, json: { code: 'overloaded' } });
    expect(await declare(gateway.url, MODEST)).toMatchObject({ isAdmitted: true });
    // Now the room is full.
    expect(await gateway.translate({ text: '1 '.repeat(100_000) }, apiKeys[2])).toMatchObject({ status: 'completed' });
    expect(await stalled[0].answered).toMatchObject({ status: 503 });
  });

  test('are ended if they stall or only trickle, and a slow one that keeps coming is not', async () => {
    const gateway = await (await startShared({ timings: { uploadStallMs: 1500 } })).start();
    const chunk = '1 '.repeat(10_000);
    let chunksLeft = 30;
    const [stalled, trickling] = [await declare(gateway.url, GREEDY), await declare(gateway.url, GREEDY)];
    const slow = await declare(gateway.url, MODEST, chunksLeft * chunk.length);
    const sending = setInterval(() => {
      trickling.outgoing.write('1');
      if (chunksLeft-- > 0) slow.outgoing.write(chunk);
    }, 100);
    await forTest({ close: () => clearInterval(sending) });

    for (const { answered } of [stalled, trickling])
      expect(await answered).toMatchObject({ status: 408, json: { code: 'upload_stalled' } });
    expect((await slow.answered)!.status).toBeLessThan(300);
  });
});

test("a large job is not assembled behind all of another tenant's", async () => {
  const { start } = await startShared();
  const api = await start({ role: 'api' });
  // Nothing here needs a provider, so each job waits only for a worker to assemble it.
  const large = { text: `<!--${'padding '.repeat(40_000)}-->`, format: 'html' };
  const backlog = [];
  for (let count = 0; count < 30; count++) backlog.push(await api.submit(large, GREEDY));
  const { id } = await api.submit(large, MODEST);

  await start({ role: 'worker' });

  const endOf = async (job: string, tenant: object) => (await api.finished(job, tenant)).finishedAt!;
  const end = await endOf(id, MODEST);
  const ends = await Promise.all(backlog.map((job) => endOf(job.id, GREEDY)));
  expect(ends.filter((each) => each > end).length).toBeGreaterThan(15);
});
