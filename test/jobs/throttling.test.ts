import { startGateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

const keep = endedBy(afterAll);
const limits = { maxArrayLength: 1 };
const shared = sharedGateway(
  {
    engine: { limits },
    threeAtOnce: { limits, latencyMs: 30, settings: { concurrency: 3 } },
    twoAtOnce: { limits, settings: { concurrency: 2 } },
    perSecond: { limits, settings: { requestsPerSecond: 10 } },
    perMinute: { settings: { charactersPerMinute: 300 } },
  },
  { jobs: { retryDelayMs: 300 }, timings: { throttleMs: 100 } },
);

// A second process that works, on the same Redis.
beforeAll(() => keep(startGateway({ config: shared.config, role: 'worker', redisUrl: shared.gateway.redis.url })));

test("a provider's concurrency holds over all workers", async () => {
  const { gateway, threeAtOnce: engine } = shared;
  await Promise.all(
    ['a', 'b', 'c', 'd'].map((word) => gateway.translate({ text: sentences(12, word), provider: 'threeAtOnce' })),
  );
  expect(engine.mostInFlight).toBe(3);
});

test('requests per second hold over all workers', async () => {
  const { gateway, perSecond: engine } = shared;
  await gateway.call('GET', '/v1/providers');
  const start = performance.now();
  await Promise.all(['a', 'b'].map((word) => gateway.translate({ text: sentences(10, word), provider: 'perSecond' })));
  expect(engine.requests.filter(({ at }, index) => at - start < index * 100)).toEqual([]);
});

test("parts are sized to the minute's budget, and one that does not fit what is left of it waits", async () => {
  const { gateway, perMinute: engine } = shared;
  const job = await gateway.translate({ text: sentences(40).join(' '), provider: 'perMinute', deadlineSeconds: 3 });
  expect(job).toMatchObject({ status: 'failed', error: { code: 'deadline_exceeded' }, usage: { requests: 1 } });
  expect(engine.paidTexts().join('').length).toBeLessThanOrEqual(300);
});

test.each([
  ['with', { 'retry-after': '1' }],
  ['without', undefined],
])('eight 429s in a row, %s Retry-After, spend no retry', async (_, headers) => {
  const { gateway, engine } = shared;
  engine.replyInOrder(...Array(8).fill({ status: 429, headers }), 500, 500, 500);
  expect(await gateway.translate({ text: 'Tea' })).toMatchObject({ status: 'completed', usage: { requests: 12 } });
  const waits = engine.requests.slice(1, 9).map(({ at }, index) => at - engine.requests[index].at);
  expect(Math.min(...waits)).toBeGreaterThan(headers ? 990 : 95);
});

test('a 429 pauses the provider for every job and worker, and a deadline bounds the wait', async () => {
  const { gateway, engine } = shared;
  engine.replyInOrder({ status: 429, headers: { 'retry-after': '600' } });
  await gateway.submit({ text: 'Tea' });
  await eventually(async () =>
    expect((await gateway.call('GET', '/metrics')).text).toContain('transplice_provider_paused{provider="engine"} 1'),
  );
  const jobs = await Promise.all(sentences(12).map((text) => gateway.translate({ text, deadlineSeconds: 2 })));
  expect(new Set(jobs.map(({ error }) => error?.code))).toEqual(new Set(['deadline_exceeded']));
  expect(engine.requests).toHaveLength(1);
});

test('an outage fails at most the jobs in flight: the provider is probed, and the backlog completes when it is back', async () => {
  const { gateway, twoAtOnce: engine } = shared;
  const text = sentences(60);
  engine.replyAlways(503);
  const submitted = await Promise.all(
    text.map((sentence) => gateway.submit({ text: sentence, provider: 'twoAtOnce' })),
  );
  // Left alone, every job would have spent its four attempts within three seconds.
  await engine.waitForRequests(1, ({ at }) => at - engine.requests[0].at > 5000);
  expect(engine.requests.length).toBeLessThan(35);

  engine.replyAlways(undefined);
  const ended = await Promise.all(submitted.map(({ id }) => gateway.finished(id)));
  expect(ended.filter(({ status }) => status === 'failed').length).toBeLessThanOrEqual(7);
  expect(
    ended.filter((job, index) => job.status === 'completed' && job.translations!.es !== inCapitals(text)[index]),
  ).toEqual([]);
});
