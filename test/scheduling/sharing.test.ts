import type { Engine } from '../support/engine.js';
import { eventually } from '../support/lifetime.js';
import { sentences, sharedGateway } from '../support/shared-gateway.js';

const apiKeys = ['shop', 'blog'].map((tenant) => ({ tenant, key: `${tenant}-key-0123456789abcdef` }));
const [shop, blog] = apiKeys.map(({ key }) => ({ key }));
const one = { concurrency: 1 };
const shared = sharedGateway(
  {
    engine: { settings: one },
    byItems: { limits: { maxArrayLength: 7 }, settings: one },
    byTotal: { limits: { maxTotalLength: 200 }, settings: one },
    byBytes: { limits: { maxRequestLength: 300 }, settings: one },
    apart: { settings: { ...one, shareRequests: false } },
    single: { limits: { maxArrayLength: 1 }, settings: { concurrency: 2 } },
  },
  { apiKeys },
);
type Name = Exclude<keyof typeof shared, 'gateway' | 'config'>;
type Post = Record<string, unknown> & { by?: { key: string } };

/** Lets jobs gather behind one that has the provider's only slot. Gives them once they have ended. */
async function behindAnother(provider: Name, posts: Post[], reply?: Parameters<Engine['replyAlways']>[0]) {
  const { gateway, [provider]: engine } = shared;
  const release = engine.hold();
  await gateway.submit({ text: 'First in line', provider }, shop);
  await engine.waitForRequests(1);
  const jobs = [];
  for (const { by = shop, ...job } of posts) jobs.push({ by, ...(await gateway.submit({ ...job, provider }, by)) });
  engine.requests.length = 0;
  engine.replyAlways(reply);
  release();
  return Promise.all(jobs.map(({ id, by }) => gateway.finished(id, by)));
}

const oneLiners = (count: number, word?: string) => sentences(count, word).map((text) => ({ text }));

test('waiting jobs fill one request, and each gets its own text and its own share of the usage', async () => {
  const posts = oneLiners(30);
  const jobs = await behindAnother('engine', posts);
  expect(shared.engine.requests.map(({ texts }) => texts)).toEqual([posts.map(({ text }) => text)]);
  expect(jobs).toMatchObject(
    posts.map(({ text }) => ({ translations: { es: text.toUpperCase() }, usage: { sentCharacters: text.length } })),
  );
});

test.each(['byItems', 'byTotal', 'byBytes'] as const)(
  'a shared request is full and within its limit: %s',
  async (name) => {
    const jobs = await behindAnother(name, oneLiners(28, 'n°'));
    expect(jobs.filter(({ status }) => status !== 'completed')).toEqual([]);
    expect(shared[name].oversized).toEqual([]);
    expect(shared[name].requests).toHaveLength(4);
  },
);

test('only parts of one tenant, with the same languages and form, travel together', async () => {
  const kinds: Post[] = [{}, { by: blog }, { to: 'fr' }, { from: 'de' }, { format: 'html' }];
  await behindAnother(
    'engine',
    ['Tea', 'Milk'].flatMap((word) => kinds.map((kind, index) => ({ ...kind, text: `${word} ${index}` }))),
  );
  const expected = kinds.map((_, index) => [`Tea ${index}`, `Milk ${index}`]);
  expect(shared.engine.requests.map(({ texts }) => texts).sort()).toEqual(expected);
});

test('with shareRequests: false each job has a request of its own', async () => {
  await behindAnother('apart', oneLiners(5));
  expect(shared.apart.requests).toHaveLength(5);
});

test.each([500, 400])('a text that draws a %i fails its own job, and none that shared its request', async (status) => {
  const posts = oneLiners(16);
  const bad = posts[5].text;
  const jobs = await behindAnother('engine', posts, ({ texts }) => (texts.includes(bad) ? status : undefined));
  expect(jobs.map((job) => job.status)).toEqual(posts.map(({ text }) => (text === bad ? 'failed' : 'completed')));
  expect(jobs[5].error).toMatchObject({ attempts: status === 500 ? 4 : 1 });
  expect(shared.engine.requests.length).toBeLessThan(16);
});

test('a shared request that fails costs no job an attempt', async () => {
  let failures = 0;
  const jobs = await behindAnother('engine', oneLiners(2), ({ texts }) =>
    texts.length > 1 || (texts[0].includes('0') && ++failures <= 3) ? 503 : undefined,
  );
  expect(jobs).toMatchObject([
    { status: 'completed', usage: { requests: 5 } },
    { status: 'completed', usage: { requests: 2 } },
  ]);
});

test('a job that is cancelled while it waits is left out of the request', async () => {
  const { gateway, engine } = shared;
  const release = engine.hold();
  const jobs = [];
  for (const text of ['First', 'Kept', 'Cancelled', 'Also kept']) jobs.push(await gateway.submit({ text }, shop));
  await gateway.call('POST', `/v1/jobs/${jobs[2].id}/cancel`, shop);
  release();
  await gateway.finished(jobs[3].id, shop);
  expect(engine.paidTexts()).toEqual(['First', 'Kept', 'Also kept']);
});

test("a one-liner behind another tenant's many jobs, or behind its own tenant's large one, goes within two rounds", async () => {
  const { gateway, single } = shared;
  const release = single.hold();
  const post = (text: string | string[], by: { key: string }) => gateway.submit({ text, provider: 'single' }, by);
  const backlog = await Promise.all(sentences(100).map((text) => post(text, shop)));
  const large = await post(sentences(100, 'of the large job'), blog);
  const small = await post('A one-liner', blog);
  expect(small.waitingFor).toEqual({ reason: 'turn', provider: 'single' });
  release();
  await gateway.finished(small.id, blog);
  expect(single.requests.findIndex(({ texts }) => texts[0] === 'A one-liner')).toBeLessThan(2 + 2 * 2 + 1);
  await gateway.call('POST', `/v1/jobs/${large.id}/cancel`, blog);
  await Promise.all(backlog.map(({ id }) => gateway.finished(id, shop)));
});

describe('a large job that has its provider to itself', () => {
  const text = sentences(200, 'of the lone job');
  /** Holds the answers from the eleventh request on, by when each slot has its next part ready. */
  async function underWay() {
    const release = shared.single.hold(10);
    const job = await shared.gateway.submit({ text, provider: 'single' }, shop);
    await shared.single.waitForRequests(12);
    return { job, release };
  }

  test('sends nothing more once it is cancelled, and each text once when it is resumed', async () => {
    const { gateway, single } = shared;
    const { job, release } = await underWay();
    await gateway.call('POST', `/v1/jobs/${job.id}/cancel`, shop);
    release();
    await eventually(async () =>
      expect(await gateway.redis.client.keys('transplice:line:single:request*')).toEqual([]),
    );
    expect(single.requests).toHaveLength(12);
    expect((await gateway.call('POST', `/v1/jobs/${job.id}/retry?wait=100`, shop)).json.status).toBe('completed');
    expect([single.paidTexts().sort(), single.mostInFlight]).toEqual([text.toSorted(), 2]);
  });

  test('gives a newcomer one of the next turns', async () => {
    const { gateway, single } = shared;
    const { job, release } = await underWay();
    const small = await gateway.submit({ text: 'A one-liner', provider: 'single' }, blog);
    release();
    await Promise.all([gateway.finished(small.id, blog), gateway.finished(job.id, shop)]);
    expect(single.requests.findIndex(({ texts }) => texts[0] === 'A one-liner')).toBeLessThan(12 + 4);
  });

  test('gives a part that fails far into it all three retries', async () => {
    let failures = 0;
    shared.single.replyAlways(({ texts }) => (texts[0] === text[50] && ++failures <= 3 ? 500 : undefined));
    const job = await shared.gateway.translate({ text, provider: 'single' }, shop);
    expect(job).toMatchObject({ status: 'completed', usage: { requests: 203 } });
  });
});

test('jobs whose shared request gets one answer for all each end with their own', async () => {
  const posts = ['Good morning', 'Where is the station?', 'Thank you'].map((text) => ({ text }));
  const jobs = await behindAnother('engine', posts, ({ texts }) => texts.map(() => texts[0].toUpperCase()));
  expect(jobs).toMatchObject(posts.map(({ text }) => ({ translations: { es: text.toUpperCase() }, warnings: [] })));
});
