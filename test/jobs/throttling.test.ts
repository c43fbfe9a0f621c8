import { startEngine, type EngineOptions } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { inCapitals, sentences } from '../support/shared-gateway.js';

const keep = endedBy(afterEach);

/** Two processes that both work, on one Redis. */
async function twoWorkers(settings: Record<string, unknown>, options: EngineOptions = {}) {
  const [redis, engine] = await Promise.all([
    keep(startRedis()),
    keep(startEngine({ limits: { maxArrayLength: 1 }, ...options })),
  ]);
  const config = {
    providers: { engine: engine.provider(settings) },
    jobs: { retryDelayMs: 300 },
    timings: { throttleMs: 100 },
  };
  const [gateway] = await Promise.all(
    (['all', 'worker'] as const).map((role) => keep(startGateway({ config, role, redisUrl: redis.url }))),
  );
  return { gateway, engine };
}

test("a provider's concurrency holds over all workers", async () => {
  const { gateway, engine } = await twoWorkers({ concurrency: 3 }, { latencyMs: 30 });
  await Promise.all(['a', 'b', 'c', 'd'].map((word) => gateway.translate({ text: sentences(12, word) })));
  expect(engine.mostInFlight).toBe(3);
});

test('requests per second hold over all workers', async () => {
  const { gateway, engine } = await twoWorkers({ requestsPerSecond: 10 });
  await gateway.call('GET', '/v1/providers');
  const start = performance.now();
  await Promise.all(['a', 'b'].map((word) => gateway.translate({ text: sentences(10, word) })));
  expect(engine.requests.filter(({ at }, index) => at - start < index * 100)).toEqual([]);
});

test("parts are sized to the minute's budget, and one that does not fit what is left of it waits", async () => {
  const { gateway, engine } = await twoWorkers({ charactersPerMinute: 300 }, { limits: {} });
  const job = await gateway.translate({ text: sentences(40).join(' '), deadlineSeconds: 3 });
  expect(job).toMatchObject({ status: 'failed', error: { code: 'deadline_exceeded' }, usage: { requests: 1 } });
  expect(engine.paidTexts().join('').length).toBeLessThanOrEqual(300);
});

test.each([
  ['with', { 'retry-after': '1' }],
  ['without', undefined],
])('eight 429s in a row, %s Retry-After, spend no retry', async (_, headers) => {
  const { gateway, engine } = await twoWorkers({});
  engine.replyInOrder(...Array(8).fill({ status: 429, headers }), 500, 500, 500);
  expect(await gateway.translate({ text: 'Tea' })).toMatchObject({ status: 'completed', usage: { requests: 12 } });
  const waits = engine.requests.slice(1, 9).map(({ at }, index) => at - engine.requests[index].at);
  expect(Math.min(...waits)).toBeGreaterThan(headers ? 990 : 95);
});

test('a 429 pauses the provider for every job and worker, and a deadline bounds the wait', async () => {
  const { gateway, engine } = await twoWorkers({});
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
  const { gateway, engine } = await twoWorkers({ concurrency: 2 });
  const text = sentences(60);
  engine.replyAlways(503);
  const submitted = await Promise.all(text.map((sentence) => gateway.submit({ text: sentence })));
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
