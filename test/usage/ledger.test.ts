import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { TranspliceClient } from '../../src/client/index.js';
import type { Engine } from '../support/engine.js';
import { cleanEnvironment, CLI } from '../support/gateway.js';
import { sentences, sharedGateway } from '../support/shared-gateway.js';

const SHOP = { tenant: 'shop', name: 'web', key: 'key-of-the-shop' };
const BLOG = { tenant: 'blog', key: 'key-of-the-blog' };
const OPERATOR = { tenant: 'platform', key: 'key-of-the-operator', operator: true };
const shared = sharedGateway(
  {
    main: { limits: { maxArrayLength: 4 }, settings: { pricePerMillionCharacters: 10, concurrency: 1 } },
    euro: { settings: { pricePerMillionCharacters: 20, currency: 'EUR' } },
  },
  { apiKeys: [SHOP, BLOG, OPERATOR], timings: { probeMs: 20 } },
);

const clientOf = ({ key }: { key: string }) => new TranspliceClient({ url: shared.gateway.url, apiKey: key });
const usage = async (query = '', caller: { key: string } = SHOP) =>
  (await shared.gateway.call('GET', `/v1/usage?${query}`, caller)).json;
const paidAt = (engine: Engine) => engine.paidTexts().join('').length;
const env = cleanEnvironment({ TRANSPLICE_API_KEY: SHOP.key });
const run = async (...flags: string[]) =>
  (await promisify(execFile)(process.execPath, [CLI, 'usage', '--url', shared.gateway.url, ...flags], { env })).stdout;

afterEach(async () => {
  const { client } = shared.gateway.redis;
  for (const key of await client.keys('transplice:tenant:*:usage:*')) await client.del(key);
});

test('every way in is counted as the provider counts it, by key and label, after the jobs are gone', async () => {
  const { gateway, main } = shared;
  // Enough parts for one request to follow another in its slot.
  const { id } = await gateway.translate({ text: sentences(40), label: 'pages' }, SHOP);
  await gateway.call('DELETE', `/v1/jobs/${id}`, SHOP);
  const headers = { authorization: `DeepL-Auth-Key ${SHOP.key}` };
  await gateway.call('POST', '/v2/translate', { headers, body: { text: ['Good day'], target_lang: 'DE' } });
  const context = { text: 'Good night', from: 'en', to: 'de' };
  await gateway.call('POST', '/ai/text/translate', { headers: { apikey: SHOP.key }, body: { context } });
  const catalog = clientOf(SHOP).catalog('app');
  await gateway.call('PUT', '/v1/catalogs/app', { ...SHOP, body: { sourceLocale: 'en', targetLocales: ['fr'] } });
  await gateway.call('PUT', '/v1/catalogs/app/phrases/hello', { ...SHOP, body: { text: 'Hello there' } });
  await catalog.wait();

  const { total, rows } = await usage('by=key,label,pair');
  expect(total).toMatchObject({ sentCharacters: paidAt(main), requests: main.requests.length, currency: 'USD' });
  expect(total.price).toBeCloseTo(paidAt(main) / 1e5, 6);
  expect(rows).toMatchObject([
    { key: null, label: 'catalog:app', from: 'en', to: 'fr', sentCharacters: 11 },
    { key: 'web', label: 'deepl', from: null, to: 'de', sentCharacters: 8 },
    { key: 'web', label: 'intento', from: 'en', to: 'de', sentCharacters: 10 },
    { key: 'web', label: 'pages', requests: 10 },
  ]);
  expect((await gateway.call('GET', '/v2/usage', { headers })).json.character_count).toBe(paidAt(main));
});

test('what the memory and corrections saved is counted with its price, and two currencies stay apart', async () => {
  const { gateway } = shared;
  await clientOf(SHOP).corrections.save({ from: 'en', to: 'es', source: 'Cart', target: 'Cesta' });
  for (const provider of ['main', 'main', 'euro'])
    await gateway.translate({ text: ['Ten chars.', 'Cart'], provider }, SHOP);

  expect((await usage()).total).toMatchObject({
    sentCharacters: 20,
    memoryCharacters: 10,
    correctionCharacters: 12,
    price: null,
    prices: [
      { currency: 'EUR', price: 0.0002, savedPrice: 0.00008 },
      { currency: 'USD', price: 0.0001, savedPrice: 0.00018 },
    ],
  });
  expect(
    (await gateway.call('GET', '/v1/usage?by=pair', { ...SHOP, headers: { accept: 'text/csv' } })).text.split('\r\n'),
  ).toEqual([
    expect.stringMatching(/^from,to,sentCharacters,.*,price,savedPrice,currency$/),
    'en,es,10,0,4,1,0,0,0,0.0002,0.00008,EUR',
    'en,es,10,10,8,1,0,0,0,0.0001,0.00018,USD',
    '',
  ]);
});

test('a reply for a job that was erased meanwhile is counted, and a shared request counts once', async () => {
  const { gateway, main } = shared;
  const release = main.hold();
  const erased = await gateway.submit({ text: 'Erased on its way' }, SHOP);
  await main.waitForRequests(1);
  await gateway.call('DELETE', `/v1/jobs/${erased.id}`, SHOP);
  const sharing = await Promise.all(sentences(3).map((text) => gateway.submit({ text, label: text }, SHOP)));
  release();
  await Promise.all(sharing.map(({ id }) => gateway.finished(id, SHOP)));

  expect(main.requests.map(({ texts }) => texts.length)).toEqual([1, 3]);
  expect((await usage()).total).toMatchObject({ sentCharacters: paidAt(main), requests: 2 });
});

test('a refused request costs no characters, and one that may be billed does', async () => {
  shared.main.replyInOrder(500, 'reset');
  const job = await shared.gateway.translate({ text: 'Ten chars.' }, SHOP);

  expect(job.usage).toMatchObject({ sentCharacters: 20, requests: 3 });
  expect((await usage()).total).toMatchObject({ sentCharacters: 20, requests: 3, failedRequests: 2 });
});

test("the circuit breaker's test sentences are no tenant's, and the operator sees them", async () => {
  const { gateway, main } = shared;
  main.replyAlways(() => (main.requests.some(({ texts }) => texts[0] === 'The house is big.') ? undefined : 500));
  const jobs = await Promise.all(sentences(12).map((text) => gateway.submit({ text: sentences(4, text) }, BLOG)));
  await Promise.all(jobs.map(({ id }) => gateway.finished(id, BLOG)));

  const { total, rows } = await usage('by=tenant', OPERATOR);
  expect(total).toMatchObject({ sentCharacters: paidAt(main), requests: main.requests.length });
  expect(rows).toMatchObject([{ tenant: '(gateway)', sentCharacters: 17 }, { tenant: 'blog' }]);
});

test("a tenant sees its own usage, and an operator everyone's, in reports and in metrics", async () => {
  const { gateway } = shared;
  await gateway.translate({ text: 'Of the shop' }, SHOP);
  await gateway.translate({ text: 'Blog' }, BLOG);

  expect((await usage('by=tenant,key', BLOG)).rows).toMatchObject([
    { tenant: 'blog', key: expect.stringMatching(/^key-[0-9a-f]{8}$/), sentCharacters: 4 },
  ]);
  expect(await usage('tenant=shop', BLOG)).toMatchObject({ status: 403, field: 'tenant' });
  expect((await usage('', OPERATOR)).total.sentCharacters).toBe(15);
  expect((await usage('tenant=shop', OPERATOR)).total.sentCharacters).toBe(11);
  const scrape = async ({ key }: { key: string }) =>
    (await gateway.call('GET', '/metrics', { key, headers: { 'x-forwarded-for': '203.0.113.7' } })).text;
  expect(await scrape(OPERATOR)).toMatch(/^transplice_tenant_characters_total\{tenant="shop",provider="main"\} \d+$/m);
  expect(await scrape(BLOG)).not.toContain('shop');
  expect(await scrape(BLOG)).toMatch(/^# Metrics with a tenant label are left out.*operator: true/m);
});

test('an empty parameter is as none, and a bad date is told what a good one looks like', async () => {
  expect(await usage('since=&until=&by=')).toEqual(await usage());
  for (const date of ['yesterday', '2027-02-30', '2027-13'])
    expect((await usage(`since=${date}`)).detail).toContain('a day such as 2027-03-31');
});

test('past a thousand rows in a day, new labels are added up as "(other)"', async () => {
  const { gateway } = shared;
  const day = `transplice:tenant:shop:usage:day:${Math.floor(Date.now() / 86_400_000)}`;
  await gateway.translate({ text: 'First', label: 'known \ud800' }, SHOP);
  const rows = Array.from({ length: 999 }, (_, index) => [`main\t\t\ten\tes\t"${index}"`, '{}']);
  await gateway.redis.client.hset(day, Object.fromEntries(rows));
  for (const label of ['new', 'newer', 'known \ud800'])
    await gateway.translate({ text: 'Again', label, memory: false }, SHOP);

  const used = (await usage('by=label')).rows.filter(({ requests }: { requests: number }) => requests > 0);
  expect(used).toMatchObject([
    { label: '(other)', sentCharacters: 10 },
    { label: 'known \ud800', sentCharacters: 10 },
  ]);
});

test("an erased label is nowhere in its tenant's ledger, and no figure changes", async () => {
  const { gateway } = shared;
  const { client } = gateway.redis;
  const label = 'anna@example.com\t"é"';
  const jobs = [
    [label, SHOP],
    [label, BLOG],
    [`to ${label}`, SHOP],
    ['gone', SHOP],
  ] as const;
  for (const [label, caller] of jobs) await gateway.translate({ text: 'Ten chars.', label, memory: false }, caller);
  const today = Math.floor(Date.now() / 86_400_000);
  const [now, longAgo] = [today, today - 399].map((day) => `transplice:tenant:shop:usage:day:${day}`);
  await client.copy(now, longAgo);
  const { total } = await usage('since=2000-01');

  await clientOf(SHOP).usage.eraseLabel(label);
  await run('--erase-label', 'gone');

  expect(await usage('since=2000-01&by=label,key')).toMatchObject({
    total,
    rows: [
      { label: '(other)', key: 'web', sentCharacters: 40 },
      { label: `to ${label}`, sentCharacters: 20 },
    ],
  });
  expect(await client.ttl(now)).toBeGreaterThan(0);
  expect((await usage('by=label', BLOG)).rows).toMatchObject([{ label }]);
});

test('the command prints a table, JSON and CSV', async () => {
  await shared.gateway.translate({ text: 'Ten chars.', label: '=1+1' }, SHOP);
  const [table, json, csv] = await Promise.all([run('--by', 'pair,key'), run('--json'), run('--csv', '--by', 'label')]);

  expect(table).toMatch(/^en to es +web +10 +1 +0\.0001 USD$/m);
  expect(JSON.parse(json).rows).toMatchObject([{ day: new Date().toISOString().slice(0, 10), sentCharacters: 10 }]);
  expect(csv).toContain("\r\n'=1+1,10,");
});
