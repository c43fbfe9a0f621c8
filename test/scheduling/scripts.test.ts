import { ProviderError } from '../../providers/provider.js';
import type { ConfiguredProvider } from '../../src/engines/configured-provider.js';
import { ProviderRegistry } from '../../src/engines/registry.js';
import { openTasks } from '../../src/jobs/open-tasks.js';
import { Receipt } from '../../src/jobs/run/receipt.js';
import { Lines, partName, type BegunRequest } from '../../src/jobs/scheduling/lines.js';
import { configFileSchema } from '../../src/config/config.js';
import { jobKey } from '../../src/jobs/state/keys.js';
import { CHARGE } from '../../src/jobs/state/scripts.js';
import { stamped } from '../../src/redis/once.js';
import { Budgets } from '../../src/usage/budgets.js';
import { Ledger } from '../../src/usage/ledger.js';
import { UsageReports } from '../../src/usage/reports.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis, type TestRedis } from '../support/redis.js';

const keep = endedBy(afterAll);
let redis: TestRedis;
let lines: Lines;
let provider: ConfiguredProvider;
let jobs: ReturnType<typeof openTasks>;

beforeAll(async () => {
  redis = await keep(startRedis());
  const settings = { name: 'main', type: 'pseudo', settings: {}, fallback: [], concurrency: 2 };
  const registry = await keep(ProviderRegistry.create([{ ...settings, limits: { maxArrayLength: 1 } }], 'main'));
  provider = registry.choose();
  lines = new Lines(redis.client);
  jobs = openTasks(redis.client, registry, configFileSchema.parse({}));
});
beforeEach(() => redis.client.flushall());

async function submit(tenant: string, ...text: string[]) {
  const request = { text, from: 'en', to: 'es' };
  return { tenant, id: (await jobs.tasks.accept({ tenant, content: { kind: 'request', request } })).id };
}

/** Takes what the free slots allow, as a worker would be given it. */
async function take(by = provider) {
  const taken = [];
  for (const { id } of (await lines.take(by)).requests) {
    const { purpose, parts } = (await lines.begin(by, id)).request as BegunRequest;
    taken.push({ id, purpose, leased: parts[0], text: parts[0]?.part.pieces[0].text });
  }
  return taken;
}

type Taken = Awaited<ReturnType<typeof take>>[number];

const commit = ({ leased: { job, number, ticket } }: Taken) =>
  jobs.store.commit(job, {
    of: { part: number, ticket },
    providerIndex: 0,
    to: 'es',
    parts: [],
    outcomes: [],
    usage: { requests: 1 },
  });

async function end(taken: Taken, sign: 'well' | 'failing', by = provider, characters = 1) {
  await lines.vacate(by, taken.id, { characters, sign });
  await lines.finish(by.name, taken.id, {});
}

test('turns go by tenant, then by job, and never to more requests than there are slots', async () => {
  await submit('shop', 'a one', 'a two', 'a three');
  await submit('shop', 'b one', 'b two');
  await submit('blog', 'c one', 'c two');
  const rounds = [];
  for (let taken = await take(); taken.length > 0; taken = await take()) {
    expect(await take()).toEqual([]);
    rounds.push(taken.map(({ text }) => text));
    for (const each of taken) await commit(each).then(() => end(each, 'well'));
  }
  expect(rounds).toEqual([['a one', 'c one'], ['b one', 'c two'], ['a two', 'b two'], ['a three']]);
  expect(await redis.client.keys('transplice:line:main:*')).toEqual([]);
});

test('a commit counts once, and not at all once its part has gone back in line', async () => {
  const job = await submit('shop', 'one', 'two');
  const [first, second] = await take();
  expect([await commit(first), await commit(first)]).toMatchObject([{ assemble: false }, { assemble: false }]);
  await end(second, 'well');
  await commit(second);
  expect((await jobs.store.find(job))!.toJob()).toMatchObject({ progress: { done: 1 }, usage: { requests: 1 } });
  expect(await commit((await take())[0])).toMatchObject({ assemble: true });
});

test('a part that is kept for a retry frees its slot, and is not given out again', async () => {
  await submit('shop', 'one', 'two', 'three');
  const [first] = await take();
  await lines.finish('main', first.id, { [partName(first.leased)]: { failures: 1 } }, partName(first.leased));
  expect((await take()).map(({ text }) => text)).toEqual(['three']);
  expect(await lines.state('main')).toMatchObject({ waiting: 0, active: 2, delayed: 1 });
});

test('a resumed job has its parts back with all their attempts', async () => {
  const job = await submit('shop', 'one');
  const [first] = await take();
  await jobs.store.end(job, { status: 'cancelled' });
  await lines.finish('main', first.id, { [partName(first.leased)]: { failures: 3 } });
  expect(await take()).toEqual([]);
  await jobs.store.resume(job);
  expect((await lines.take(provider)).requests).toMatchObject([{ failures: 0 }]);
});

test('after five failures in a row a test sentence goes alone, and its success opens the line again', async () => {
  const alone = { ...provider, concurrency: 1 };
  await submit('shop', 'one', 'two');
  for (let failures = 0; failures < 5; failures++) await end((await take(alone))[0], 'failing');
  const probes = await take();
  expect(probes).toMatchObject([{ purpose: 'test', leased: undefined }]);
  await end(probes[0], 'well');
  expect(await take()).toMatchObject([{ purpose: 'work' }, { purpose: 'work' }]);
});

test("characters that were not sent go back to the minute's budget", async () => {
  const metered = { ...provider, charactersPerMinute: 10 };
  await submit('shop', 'seven a', 'seven b');
  const [first, ...more] = await take(metered);
  expect([more, (await lines.take(metered)).waitMs > 55_000]).toEqual([[], true]);
  await commit(first);
  await end(first, 'well', metered, 0);
  expect(await take(metered)).toMatchObject([{ text: 'seven b' }]);
});

/** What a script is given for a request that was refused. */
function receiptOfRefusal({ leased }: Taken) {
  const request = { texts: ['one'], markup: false, to: 'es', options: {} };
  const refusal = new ProviderError('provider_rejected', 'No.');
  const passenger = { leased: { ...leased, spec: { ...leased.spec, maxCharacters: 3 } }, request, pair: request };
  return new Receipt(provider, [passenger], refusal, new AbortController().signal);
}

test('a full Redis still takes the count of a request that failed, so its failure is dealt with', async () => {
  const job = await submit('shop', 'one');
  const receipt = receiptOfRefusal((await take())[0]);
  const charge = () => jobs.store.charge(job, { part: '1', characters: 3, allowance: 3 });
  expect([await charge(), await charge()]).toEqual([['charged'], ['over allowance']]);
  await redis.client.config('SET', 'maxmemory', 1);
  try {
    await receipt.deliverWith((json) => lines.countFailure(json));
    expect(await charge()).toEqual(['charged']);
  } finally {
    await redis.client.config('SET', 'maxmemory', 0);
  }
  expect((await jobs.store.find(job))!.toJob().usage.requests).toBe(1);
});

test('a count that is sent again after a reconnect is taken once', async () => {
  const job = await submit('shop', 'one');
  const receipt = receiptOfRefusal((await take())[0]);
  const twice = (send: () => Promise<unknown>) => send().then(send);
  await stamped((stamp) => twice(() => CHARGE.run(redis.client, job.tenant, job.id, stamp, '1', 3, 100)));
  expect(await redis.client.hget(jobKey(job), 'charged')).toBe('3');
  await receipt.deliverWith((json) => twice(() => lines.countFailure(json)));
  expect(await redis.client.hmget(jobKey(job), 'charged', 'requests:0')).toEqual(['0', '1']);
  const reports = new UsageReports(new Ledger(redis.client), new Budgets(redis.client, {}));
  expect((await reports.report({})).total).toMatchObject({ requests: 1, failedRequests: 1, sentCharacters: 0 });
});

test('parts that assembly adds are added once, however often it runs', async () => {
  const job = await submit('shop', 'one');
  const [taken] = await take();
  await commit(taken);
  const { part, ticket } = taken.leased;
  const parts = [{ part, ticket: { ...ticket, request: undefined } }];
  const change = { providerIndex: 0, to: 'es', parts, outcomes: [], usage: {} };

  await jobs.store.commit(job, change);
  await jobs.store.commit(job, change);

  expect((await jobs.store.find(job))!.toJob().progress).toEqual({ done: 1, total: 2 });
});

test('a reply that comes after its job has ended expires with the job', async () => {
  const job = await submit('shop', 'one');
  const [{ leased }] = await take();
  await jobs.store.end(job, { status: 'cancelled' });
  const of = { part: leased.number, ticket: leased.ticket };
  const outcomes = [{ key: '=one', translation: 'uno' }];

  await jobs.store.commit(job, { of, providerIndex: 0, to: 'es', parts: [], outcomes, usage: {} });

  expect(await redis.client.pexpiretime(jobKey(job, 'work'))).toBe((await jobs.store.find(job))!.expiresAt);
});
