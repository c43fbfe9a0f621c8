import { readFileSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { TranspliceClient } from '../../src/client/index.js';
import { ORCHARD, upload } from '../datasets/setup.js';
import { startEngine, type Engine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';
import { startRedis } from '../support/redis.js';
import { completion, openai } from '../support/vendors/openai.js';
import { startVendor, type Vendor } from '../support/vendors/vendor.js';

const LIMIT = 1000;
const tenants = {
  shop: { charactersPerMonth: LIMIT },
  alerted: { charactersPerMonth: LIMIT },
  // 1,000 characters at `main`, and 100 at `dear`.
  money: { pricePerMonth: { USD: 1 } },
};
const [SHOP, ALERTED, MONEY] = Object.keys(tenants).map((tenant) => ({ tenant, key: `key-of-${tenant}` }));
const keep = endedBy(afterAll);
let main: Engine;
let dear: Engine;
let model: Vendor;
let redis: Awaited<ReturnType<typeof startRedis>>;
let receiver: Awaited<ReturnType<typeof startReceiver>>;
let apis: Gateway[];
let startWorker: () => Promise<Gateway>;
let worker: Gateway;

beforeAll(async () => {
  [main, dear, model, redis, receiver] = await Promise.all([
    keep(startEngine({ limits: { maxArrayLength: 1 } })),
    keep(startEngine()),
    keep(startVendor(openai)),
    keep(startRedis()),
    keep(startReceiver()),
  ]);
  const config = {
    defaultProvider: 'main',
    providers: {
      main: main.provider({ pricePerMillionCharacters: 1000, concurrency: 4 }),
      dear: dear.provider({ pricePerMillionCharacters: 10_000 }),
      model: { ...model.entry, pricePerMillionInputTokens: 100, pricePerMillionOutputTokens: 1000, concurrency: 1 },
    },
    apiKeys: [SHOP, ALERTED, MONEY],
    tenants: { ...tenants, alerted: { ...tenants.alerted, budgetWebhookUrl: receiver.url } },
    jobs: { retryDelayMs: 10 },
    webhooks: { allow: ['127.0.0.1'] },
  };
  const start = (role: 'api' | 'worker', env = {}) =>
    keep(startGateway({ config, redisUrl: redis.url, role, key: SHOP.key, env }));
  // Its jobs each have a trace of their own. No span is sampled, so none is sent.
  const traced = { OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url, OTEL_TRACES_SAMPLER: 'always_off' };
  startWorker = () => start('worker');
  [worker, ...apis] = await Promise.all([startWorker(), start('api'), start('api', traced)]);
});

afterEach(async () => {
  // However its jobs ended, a test leaves nothing reserved.
  await eventually(async () => expect([(await budget()).reserved, (await budget(MONEY)).reserved]).toEqual([0, 0]));
  expect(await redis.client.keys('transplice:tenant:*:budget:[rh]*')).toEqual([]);
  for (const engine of [main, dear]) engine.reset();
  for (const key of await redis.client.keys('transplice:*')) {
    if (/:(usage|memory|budget):|:provider:/.test(key)) await redis.client.del(key);
  }
});

/** Distinct texts of 100 characters each. */
const hundreds = (count: number, word = 'text') =>
  Array.from({ length: count }, (_, index) => `The ${word} ${index} goes `.padEnd(100, 'o'));
const post = (job: object, { key } = SHOP, api = apis[0]) =>
  api.call('POST', '/v1/jobs?wait=100', { key, body: { from: 'en', to: 'es', ...job } });
const budget = async ({ key } = SHOP) => (await apis[0].call('GET', '/v1/usage', { key })).json.budgets[0];
const received = () => main.requests.flatMap(({ texts }) => texts).join('').length;
const month = new Date().toISOString().slice(0, 7);

async function beginNewMonth() {
  await redis.client.rename(`transplice:tenant:shop:usage:${month}`, 'transplice:tenant:shop:usage:1999-12');
}

test.each([SHOP, MONEY])('50 jobs posted at once to two APIs stop at the budget of $tenant', async (caller) => {
  const answers = await Promise.all(hundreds(50).map((text, index) => post({ text }, caller, apis[index % 2])));

  expect(answers.filter(({ json }) => json.status === 'completed')).toHaveLength(10);
  expect(answers.filter(({ status, json }) => status === 402 && json.code === 'budget_exceeded')).toHaveLength(40);
  expect(received()).toBe(LIMIT);
  expect(await budget(caller)).toMatchObject({ left: 0, exceeded: true });
});

test('50 equal jobs pay once, and so all fit', async () => {
  const text = hundreds(7);
  const answers = await Promise.all(
    Array.from({ length: 50 }, (_, index) => post({ text, label: `copy ${index}` }, SHOP, apis[index % 2])),
  );

  expect(new Set(answers.map(({ json }) => json.status))).toEqual(new Set(['completed']));
  expect(received()).toBe(700);
});

test('a second opinion does not take what its job has reserved, and so never fails it', async () => {
  const dose = 'Take 2 tablets a day with a full glass of water, and never on an empty stomach.'.padEnd(100, '.');
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  main.replyAlways(({ texts }) => (texts[0] === dose ? [dose.toUpperCase().replace('2', '20')] : released));
  const answering = post({ text: [dose, ...hundreds(9)], fallback: ['dear'] });

  await eventually(async () => expect(dear.requests.length > 0 || (await budget()).exceeded).toBe(true));
  release();

  expect((await answering).json).toMatchObject({ status: 'completed', warnings: [{ item: 0 }] });
  expect(dear.requests).toEqual([]);
});

test('a refusal says when the budget renews, in each format, and what costs nothing is still served', async () => {
  const [api] = apis;
  await post({ text: hundreds(10) });
  await api.call('POST', '/v1/corrections', { body: { from: 'en', to: 'es', source: 'Cart', target: 'Cesta' } });
  const now = new Date();
  const renewsAt = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1)).toISOString();
  const message = expect.stringContaining(`renews at ${renewsAt}`);

  const refusal = await post({ text: 'More' });
  expect(refusal).toMatchObject({ status: 402, json: { code: 'budget_exceeded', renewsAt, detail: message } });
  expect(Number(refusal.headers.get('retry-after')) - (Date.parse(renewsAt) - now.getTime()) / 1000).toBeCloseTo(0, -2);
  const headers = { authorization: `DeepL-Auth-Key ${SHOP.key}` };
  expect(
    await api.call('POST', '/v2/translate', { headers, body: { text: ['More'], target_lang: 'ES' } }),
  ).toMatchObject({ status: 456, json: { message } });
  expect((await api.call('GET', '/v2/usage', { headers })).json).toEqual({
    character_count: LIMIT,
    character_limit: LIMIT,
  });
  expect(
    await api.call('POST', '/ai/text/translate', {
      headers: { apikey: SHOP.key },
      body: { context: { text: 'More', to: 'es' } },
    }),
  ).toMatchObject({ status: 429, json: { error: { message } } });

  const plan = async (text: string[]) =>
    (await api.call('POST', '/v1/plans', { body: { text, from: 'en', to: 'es' } })).json;
  expect(await plan(['More'])).toMatchObject({ fitsBudget: false, warnings: [{ code: 'budget_exceeded', message }] });
  expect(await plan(hundreds(2))).toMatchObject({ fitsBudget: true, warnings: [], currency: 'USD' });
  expect((await post({ text: [...hundreds(3), 'Cart'] })).json.status).toBe('completed');
  expect(received()).toBe(LIMIT);
});

test('a cancelled job gives back all but its requests in flight, and its retry must fit again', async () => {
  const release = main.hold();
  const { id } = await apis[0].submit({ text: hundreds(10) });
  await main.waitForRequests(4);
  await apis[0].call('POST', `/v1/jobs/${id}/cancel`);

  expect(await budget()).toMatchObject({ spent: 0, reserved: 400 });
  const refusal = await post({ text: hundreds(7, 'other') });
  expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([402, '60']);
  release();
  await post({ text: hundreds(1, 'other') });
  expect((await apis[0].call('POST', `/v1/jobs/${id}/retry`)).json.code).toBe('budget_exceeded');

  await eventually(async () => expect(await budget()).toMatchObject({ spent: 500, reserved: 0 }));
  await beginNewMonth();
  expect((await apis[0].call('POST', `/v1/jobs/${id}/retry?wait=100`)).json.status).toBe('completed');
  expect(await budget()).toMatchObject({ spent: 600 });
});

test('a refused request costs nothing, and text that was paid for is not sent again past the budget', async () => {
  main.replyInOrder(500, 429);
  expect((await post({ text: hundreds(9) })).json.status).toBe('completed');
  main.replyInOrder('reset');
  const { json: job } = await post({ text: hundreds(1, 'other') });

  expect(job).toMatchObject({ status: 'failed', error: { code: 'budget_exceeded' } });
  expect(await budget()).toMatchObject({ spent: LIMIT });
  expect((await apis[0].call('POST', `/v1/jobs/${job.id}/retry`)).status).toBe(402);
});

test('a dearer fallback is used only as far as the money goes', async () => {
  main.replyAlways({ status: 403, body: '{"error":{"code":403001,"message":"Free quota exceeded"}}' });
  const { json: job } = await post({ text: hundreds(3), fallback: ['dear'] }, MONEY);

  expect(job.error.code).toBe('budget_exceeded');
  await eventually(async () => expect((await budget(MONEY)).reserved).toBe(0));
  expect(dear.requests.flatMap(({ texts }) => texts).length).toBeLessThanOrEqual(1);
});

test('tokens count at their real price, and nothing more is sent once that has spent the budget', async () => {
  const costing = (tokens: number) =>
    completion({ items: [{ id: 1, text: 'Hola' }] }, 'stop', { prompt_tokens: 100, completion_tokens: tokens });
  model.replyInOrder(costing(10), costing(2000));
  await post({ text: 'Hello', provider: 'model' }, MONEY);
  expect(await budget(MONEY)).toMatchObject({ spent: 0.02, reserved: 0 });

  const { json: job } = await post({ text: 'Hello', to: ['de', 'fr', 'it'], provider: 'model' }, MONEY);
  expect([job.error.code, model.requests.length]).toEqual(['budget_exceeded', 2]);
  const { total } = (await apis[0].call('GET', '/v1/usage', MONEY)).json;
  expect(total).toMatchObject({ inputTokens: 200, outputTokens: 2010, price: 2.03 });
});

test("every day of two centuries falls in its calendar's month", async () => {
  const lua = `${readFileSync('src/usage/lua/calendar.lua', 'utf8')}
    local months = {} for day = 0, 73000 do months[day + 1] = monthOf(day) end return table.concat(months, ' ')`;
  const months = Array.from({ length: 73_001 }, (_, day) => new Date(day * 86_400_000).toISOString().slice(0, 7));
  expect(await redis.client.eval(lua, 0)).toBe(months.join(' '));
});

test('a catalog uses what is left, says why it waits, and goes on when there is budget again', async () => {
  const [api] = apis;
  await post({ text: hundreds(7) });
  await api.call('PUT', '/v1/catalogs/app', { body: { sourceLocale: 'en', targetLocales: ['es'] } });
  const texts = [...hundreds(8, 'phrase'), ...hundreds(2)];
  await Promise.all(
    texts.map((text, index) => api.call('PUT', `/v1/catalogs/app/phrases/p${index}`, { body: { text } })),
  );
  const status = async () => (await api.call('GET', '/v1/catalogs/app')).json;

  await eventually(async () => expect((await status()).coverage.es).toMatchObject({ current: 5, failed: 5 }));
  const [failure] = (await status()).failures;
  expect(failure).toMatchObject({ code: 'budget_exceeded', message: expect.stringContaining('renews at') });
  expect(Date.parse(failure.retryAt) - Date.now()).toBeGreaterThan(3_000_000);
  expect(received()).toBe(LIMIT);

  await beginNewMonth();
  await eventually(async () => expect((await status()).coverage.es).toMatchObject({ current: 10, failed: 0 }));
});

test('a dataset uses what is left, says why it waits, and goes on when there is budget again', async () => {
  const { datasets } = new TranspliceClient({ url: apis[0].url, apiKey: SHOP.key });
  const fruit = hundreds(12).map((name, index) => `fruit${index},TRUE,${name},\n`);
  await datasets.import('orchard', upload({ ...ORCHARD, 'fruit.csv': ORCHARD['fruit.csv'] + fruit.join('') }));
  const { usage } = await datasets.translate('orchard', { to: 'de', dryRun: true });
  await datasets.translate('orchard', { to: 'de' });

  const { failures } = await datasets.wait('orchard', 'de');
  expect(failures[0]).toMatchObject({ code: 'budget_exceeded', message: expect.stringContaining('It renews at') });
  expect(received()).toBeGreaterThan(LIMIT - 100);
  expect(received()).toBeLessThanOrEqual(LIMIT);
  expect(await budget()).toMatchObject({ spent: received() });

  await beginNewMonth();
  await eventually(async () => expect(await datasets.wait('orchard', 'de')).toMatchObject({ pending: 0, failed: 0 }));
  expect(received()).toBe(usage!.sentCharacters);
});

test('a signed webhook warns once before the budget runs out, also after one large job was turned away', async () => {
  const { secret } = (await apis[0].call('GET', '/v1/webhooks/secret', ALERTED)).json;
  const events = () => receiver.calls.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
  // No month would have had room for the first.
  await post({ text: hundreds(11) }, ALERTED);
  await post({ text: hundreds(1, 'first') }, ALERTED);
  await post({ text: hundreds(10) }, ALERTED);
  await eventually(() => expect(events()).toMatchObject([{ type: 'budget.exceeded', data: { left: 900 } }]));

  await post({ text: hundreds(7) }, ALERTED);
  await eventually(() => expect(events()).toMatchObject([{}, { type: 'budget.warning', data: { left: 200 } }]));

  for (const word of ['one', 'other']) await post({ text: hundreds(3, word) }, ALERTED);
  await eventually(() =>
    expect(events()).toMatchObject([{}, {}, { type: 'budget.exceeded', data: { tenant: 'alerted', spent: 800 } }]),
  );
});

test('a job that fills the budget still completes when its worker is killed', async () => {
  const release = main.hold();
  const { id } = await apis[0].submit({ text: hundreds(10) });
  await main.waitForRequests(4);
  await worker.kill();
  release();
  worker = await startWorker();

  expect((await apis[0].finished(id)).status).toBe('completed');
  expect(await budget()).toMatchObject({ spent: LIMIT });
});
