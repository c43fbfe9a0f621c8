import { startEngine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { sentences, sharedGateway } from '../support/shared-gateway.js';

describe('a provider in trouble', () => {
  const apiKeys = ['shop', 'blog'].map((tenant) => ({ tenant, key: `${tenant}-key-0123456789abcdef` }));
  const [shop, blog] = apiKeys.map(({ key }) => ({ key }));
  const shared = sharedGateway(
    {
      engine: { limits: { maxArrayLength: 1 }, settings: { concurrency: 2 } },
      batching: { settings: { concurrency: 2 } },
      spare: {},
      metered: { settings: { charactersPerMinute: 1000 } },
    },
    { apiKeys, timings: { probeMs: 100 } },
  );
  const waitsFor = (id: string, waitingFor: object) =>
    eventually(async () => expect((await shared.gateway.job(id, shop)).waitingFor).toMatchObject(waitingFor));

  test.each(['engine', 'batching'] as const)(
    'that fails 40 texts of one tenant and is otherwise well fails those after their retries, and serves others: %s',
    async (provider) => {
      const { gateway } = shared;
      shared[provider].replyAlways(({ texts }) => (texts.some((text) => text.includes('cursed')) ? 500 : undefined));
      const cursed = Promise.all(sentences(40, 'cursed').map((text) => gateway.translate({ text, provider }, shop)));
      await shared[provider].waitForRequests(10);
      const others = await Promise.all(sentences(5).map((text) => gateway.translate({ text, provider }, blog)));
      expect(others.map(({ status }) => status)).toEqual(Array(5).fill('completed'));
      expect((await cursed).map(({ error }) => error?.attempts)).toEqual(Array(40).fill(4));
    },
  );

  test('that is down keeps jobs waiting and says so, while one with a fallback passes them at once', async () => {
    const { gateway, engine } = shared;
    engine.replyAlways(503);
    const backlog = [];
    for (const text of sentences(40)) backlog.push(await gateway.submit({ text }, shop));
    await waitsFor(backlog.at(-1)!.id, { reason: 'provider_down', provider: 'engine' });

    const passing = await gateway.translate({ text: sentences(20, 'passing'), fallback: ['spare'] }, shop);
    expect(passing).toMatchObject({
      status: 'completed',
      usageByProvider: { spare: { requests: expect.any(Number) } },
    });
    expect((await gateway.job(backlog.at(-1)!.id, shop)).status).not.toBe('failed');

    engine.replyAlways(undefined);
    const ended = await Promise.all(backlog.map(({ id }) => gateway.finished(id, shop)));
    expect(ended.filter(({ status }) => status === 'failed').length).toBeLessThanOrEqual(7);
  });

  test('that asks for a pause has its jobs say until when, and none of them holds a place in the queue', async () => {
    const { gateway, engine } = shared;
    engine.replyInOrder({ status: 429, headers: { 'retry-after': '600' } });
    const { id } = await gateway.submit({ text: 'Tea' }, shop);
    await waitsFor(id, { reason: 'provider_throttled', provider: 'engine' });
    expect(Date.parse((await gateway.job(id, shop)).waitingFor!.until!) - Date.now()).toBeGreaterThan(500_000);
    await eventually(async () => expect(await gateway.redis.client.keys('transplice:queue:*:active')).toEqual([]));
    await gateway.call('DELETE', `/v1/jobs/${id}`, shop);
  });

  test("a minute's budget is taken on sending, so a cancelled job leaves the next one what it did not send", async () => {
    const { gateway, metered } = shared;
    const text = Array.from({ length: 20 }, (_, index) => `${sentences(25, `p${index}`).join(' ').slice(0, 699)}.`);
    const large = await gateway.submit({ text, provider: 'metered' }, shop);
    await waitsFor(large.id, { reason: 'rate_limit', provider: 'metered' });
    await gateway.call('POST', `/v1/jobs/${large.id}/cancel`, shop);
    const next = await gateway.translate({ text: 'Tea', provider: 'metered', deadlineSeconds: 30 }, shop);
    expect(next.status).toBe('completed');
    expect(metered.paidTexts().join('').length).toBeLessThanOrEqual(1000);
  });
});

describe('a provider that is removed from the configuration', () => {
  const keep = endedBy(afterEach);

  test('hands its parts to their fallback, and a job without one fails with that reason', async () => {
    const [redis, old, spare] = await Promise.all([keep(startRedis()), keep(startEngine()), keep(startEngine())]);
    const start = (providers: object, role: 'api' | 'all') =>
      keep(startGateway({ config: { providers, timings: { providerGoneMs: 1500 } }, role, redisUrl: redis.url }));
    const before = await start({ old: old.provider({ concurrency: 1 }), spare: spare.provider() }, 'api');
    const jobs = [];
    for (const fallback of [['spare'], [], ['spare']])
      jobs.push(await before.submit({ text: `Tea ${jobs.length}`, provider: 'old', fallback }));
    await before.kill();

    const after = await start({ spare: spare.provider() }, 'all');
    expect(await Promise.all(jobs.map(({ id }) => after.finished(id)))).toMatchObject([
      { translations: { es: 'TEA 0' } },
      {
        error: { code: 'unknown_provider', provider: 'old', message: expect.stringContaining('no longer configured') },
      },
      { translations: { es: 'TEA 2' } },
    ]);
  });
});
