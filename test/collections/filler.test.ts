import { setTimeout as sleep } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { Registry } from 'prom-client';
import type { CollectionRef } from '../../src/collections/cell.js';
import type { CollectionStore } from '../../src/collections/collection-store.js';
import { Filler } from '../../src/collections/filler/filler.js';
import type { FillKind } from '../../src/collections/filler/kind.js';
import { Snapshot } from '../../src/collections/snapshot.js';
import { configFileSchema } from '../../src/config/config.js';
import { StorageError } from '../../src/core/errors.js';
import { readProviderConfigs } from '../../src/engines/provider-config.js';
import { ProviderRegistry } from '../../src/engines/registry.js';
import { JobEvents } from '../../src/jobs/events/job-events.js';
import type { Jobs } from '../../src/jobs/jobs.js';
import { openJobs } from '../../src/jobs/open-jobs.js';
import { Spacing } from '../../src/jobs/scheduling/spacing.js';
import { Subscriber } from '../../src/redis/subscriber.js';
import { repeat } from '../../src/runtime/repeat.js';
import { JobMetrics } from '../../src/runtime/metrics.js';
import { Budgets } from '../../src/usage/budgets.js';
import { startEngine, type Engine } from '../support/engine.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { at, logger, newRef, numbered, openStore, putSources, valuesOf } from './setup.js';

const notes: FillKind<{ to: string[]; provider?: string }> = {
  name: 'notes',
  route: ({ provider }) => ({ from: 'en', provider }),
  targets: ({ to }) => to,
  expand: ({ value, refusals }) => ({
    items: value.split('|'),
    rebuild(translations) {
      if (value.includes('never') || (value.includes('once') && refusals === 0)) throw new Error('Not good enough.');
      return translations.join('|');
    },
  }),
};
const onRequest = { ...notes, name: 'manual', targets: undefined };
const SPANISH = { to: ['es'] };

const keep = endedBy(afterAll);
let engine: Engine;
let spare: Engine;
let store: CollectionStore;
let jobs: Jobs;
let filler: Filler;

beforeAll(async () => {
  const server = await keep(startRedis({ args: ['--appendfsync', 'no'] }));
  engine = await keep(startEngine());
  spare = await keep(startEngine({ translate: (text) => `spare ${text}` }));
  const opened = await keep(openStore(server.url));
  const { redis, connections } = opened;
  store = opened.store;
  const settings = { main: engine.provider({ pricePerMillionCharacters: 1e6 }), spare: spare.provider() };
  const providers = await keep(ProviderRegistry.create(readProviderConfigs(settings, {}, '.'), 'main'));
  const config = configFileSchema.parse({ jobs: { retryDelayMs: 10 } });
  // These jobs are too small to need a thread.
  const threads = { expect() {} } as never;
  const stop = new AbortController();
  const events = await JobEvents.listen(new Subscriber(connections.waiting()));
  const metrics = new JobMetrics(new Registry());
  const budgets = new Budgets(redis, {});
  const services = {
    spacing: new Spacing(),
    providers,
    budgets,
    threads,
    events,
    metrics,
    logger,
    stopping: stop.signal,
  };
  const jobSide = openJobs(redis, config, services);
  jobs = jobSide.jobs;
  await keep(openJobs(connections.waiting(), config, services).startWorkers());
  void repeat('Tending the providers', 100, stop.signal, logger, jobSide.tendProviders);
  filler = new Filler(redis, store, jobs, [notes, onRequest], () => false, 300);
  // Two of them, as in two worker processes.
  const running = Promise.all([filler.run(stop.signal, logger), filler.run(stop.signal, logger)]);
  await keep(Promise.resolve({ stop: () => (stop.abort(), running) }));
});

afterEach(async () => {
  jest.restoreAllMocks();
  for (const kind of ['notes', 'manual']) {
    for (const name of await store.names('shop', kind)) await store.delete({ tenant: 'shop', kind, name });
  }
  await jobs.eraseMemory('shop');
  engine.reset();
});

async function settled(ref: CollectionRef, locales = {}, locale = 'es') {
  await eventually(async () => expect(await filler.status(ref)).toEqual({ upToDate: true, locales }));
  return valuesOf(await store.open(ref), locale);
}

async function create(texts: Record<string, string>, kind = 'notes') {
  const ref = { ...newRef(), kind };
  await putSources(store, ref, texts, SPANISH);
  return ref;
}

test('sources added one by one share requests, and each is paid for once', async () => {
  const ref = await create({});
  for (const [unit, text] of Object.entries(numbered(300))) await putSources(store, ref, { [unit]: text });
  expect(await settled(ref)).toEqual(numbered(300, 'TEXT'));
  expect(engine.paidTexts()).toHaveLength(300);
  expect(engine.requests.length).toBeLessThan(30);
});

test('a change is filled without a pass over the collection, and a new target with one', async () => {
  const ref = await create({ a: 'one|two', b: 'three' });
  await settled(ref);
  const scan = jest.spyOn(Snapshot.prototype, 'scanEntries');
  await putSources(store, ref, { b: 'four' });
  expect(await settled(ref)).toEqual({ a: 'ONE|TWO', b: 'FOUR' });
  expect(scan).not.toHaveBeenCalled();
  await putSources(store, ref, {}, { to: ['es', 'fr'] });
  expect(await settled(ref, {}, 'fr')).toEqual({ a: 'ONE|TWO', b: 'FOUR' });
});

test('a batch in flight that a new release divides otherwise is sent again, not shifted onto other cells', async () => {
  const release = engine.hold();
  const ref = await create({ a: 'one|two', b: 'three' });
  await engine.waitForRequests(1);

  jest.spyOn(notes, 'expand').mockImplementation(({ value }) => ({ items: [value], rebuild: ([text]) => text }));
  release();

  expect(await settled(ref)).toEqual({ a: 'ONE|TWO', b: 'THREE' });
  expect(engine.paidTexts().filter((text) => text === 'three')).toHaveLength(1);
});

test("text in flight yields to a person's, to a new source and to a removal", async () => {
  const release = engine.hold();
  const ref = await create({ a: 'one', b: 'two', c: 'three' });
  await engine.waitForRequests(1);
  await store.write(ref, (changeset) => {
    changeset.setTranslation(at('a', 'es'), 'uno');
    changeset.setSource(at('b'), 'second');
    changeset.removeSource(at('c'));
  });
  release();
  expect(await settled(ref)).toEqual({ a: 'uno', b: 'SECOND' });
  expect(await (await store.open(ref)).history(at('b', 'es'))).toHaveLength(1);

  await putSources(store, ref, { a: 'first' });
  expect(await settled(ref)).toMatchObject({ a: 'uno' });
  expect((await store.open(ref)).coverage('es')).toMatchObject({ current: 1, stale: 1 });
});

test('text that is being collected when its terms change is translated again', async () => {
  let refilled: Promise<void> | undefined;
  jest.spyOn(jobs, 'translations').mockImplementationOnce(async () => {
    refilled = filler.refill(ref, 'es', () => true);
    // Time for a refill that does not wait for this pass to overtake it.
    await Promise.race([refilled, sleep(100)]);
    return ['with the old terms'];
  });
  const ref = await create({ a: 'one' });
  await eventually(() => expect(refilled).toBeDefined());
  await refilled;
  expect(await settled(ref)).toEqual({ a: 'ONE' });
  expect(engine.paidTexts()).toEqual(['one']);
});

test('text that a caller is waiting for when its terms change is translated again', async () => {
  const ref = await create({ a: 'one' });
  await settled(ref);
  jest.spyOn(jobs, 'translations').mockImplementationOnce(async () => {
    await filler.refill(ref, 'es', () => true);
    return ['with the old terms'];
  });
  await filler.fillNow(ref, [at('a')], { locale: 'es', waitMs: 60_000, signal: new AbortController().signal });
  expect(await settled(ref)).toEqual({ a: 'ONE' });
});

test('a filler that dies just after submitting a job does not pay for it again', async () => {
  const submit = jobs.submit.bind(jobs);
  jest.spyOn(jobs, 'submit').mockImplementationOnce(async (application) => {
    await jobs.wait(await submit(application), 30_000, new AbortController().signal);
    await jobs.eraseMemory('shop');
    throw new StorageError('unavailable', 'Connection is closed.');
  });
  expect(await settled(await create({ a: 'one' }))).toEqual({ a: 'ONE' });
  expect(engine.paidTexts()).toEqual(['one']);
});

test.each([400, 500])('a text that the provider answers with %i holds back no other', async (status) => {
  engine.replyAlways(({ texts }) => (texts.includes('poison') ? status : undefined));
  const ref = await create({ ...numbered(3), bad: 'poison' });
  expect(await settled(ref, { es: { pending: 0, failed: 1 } })).toEqual(numbered(3, 'TEXT'));
  expect(await filler.failures(ref)).toMatchObject([{ unit: 'bad', locale: 'es', alone: true }]);
  await putSources(store, ref, { bad: 'cured' });
  expect(await settled(ref)).toMatchObject({ bad: 'CURED' });
});

test('a refused key shows as a failure of the whole batch, which is tried again later', async () => {
  engine.replyAlways(401);
  const ref = await create(numbered(8));
  await settled(ref, { es: { pending: 0, failed: 8 } });
  expect(await filler.failures(ref, { limit: 1 })).toMatchObject([{ code: 'provider_unauthorized' }]);
  engine.replyAlways(undefined);
  expect(await settled(ref)).toEqual(numbered(8, 'TEXT'));
  expect(engine.requests.every(({ texts }) => texts.length === 8)).toBe(true);
});

test("a refused translation gets a second round, then shows with the reason until a person's replaces it", async () => {
  const ref = await create({ a: 'once', b: 'never', c: 'fine' });
  expect(await settled(ref, { es: { pending: 0, failed: 1 } })).toEqual({ a: 'ONCE', c: 'FINE' });
  expect(await filler.failures(ref)).toMatchObject([{ unit: 'b', message: 'Not good enough.' }]);
  await store.write(ref, (changeset) => changeset.setTranslation(at('b', 'es'), 'nunca'));
  await settled(ref);
});

test('work waiting for one provider moves to the one that replaces it', async () => {
  const release = engine.hold();
  const ref = await create({ a: 'one' });
  await engine.waitForRequests(1);
  await putSources(store, ref, {}, { ...SPANISH, provider: 'spare' });
  expect(await settled(ref)).toEqual({ a: 'spare one' });
  release();
});

test('a waiting caller can choose the provider and the language to start from', async () => {
  const ref = await create({ a: 'one', b: 'two', c: 'three' }, 'manual');
  await store.write(ref, (changeset) => {
    changeset.setTranslation(at('a', 'fr'), 'un');
    changeset.setTranslation(at('c', 'es'), 'tres');
  });
  const options = { locale: 'es', from: 'fr', provider: 'spare', waitMs: 60_000, signal: new AbortController().signal };
  expect(await filler.fillNow(ref, [at('a'), at('b'), at('c')], options)).toMatchObject([{ unit: 'b' }]);
  expect(await settled(ref)).toEqual({ a: 'spare un', c: 'tres' });
  expect(spare.requests.at(-1)).toMatchObject({ from: 'fr', texts: ['un'] });
});

test('a request costs what its estimate said, even when it is made twice', async () => {
  const ref = await create({ a: 'one', b: 'three' }, 'manual');
  expect(await filler.estimate(ref, { locale: 'es' })).toMatchObject({ cells: 2, price: 8, usage: { requests: 1 } });
  const release = engine.hold();
  expect(await filler.request(ref, { locale: 'es' })).toBe(2);
  await engine.waitForRequests(1);
  await filler.request(ref, { locale: 'es' });
  release();
  expect(await settled(ref)).toEqual({ a: 'ONE', b: 'THREE' });
  expect(engine.paidTexts()).toEqual(['one', 'three']);
  await expect(filler.request(ref, { locale: 'sw' })).rejects.toMatchObject({ code: 'unsupported_language_pair' });
});

test('a request that keeps failing can be given up', async () => {
  engine.replyAlways(401);
  const ref = await create({ a: 'one' }, 'manual');
  await filler.request(ref, { locale: 'es' });
  await settled(ref, { es: { pending: 0, failed: 1 } });
  await filler.stop(ref, 'es');
  expect(await settled(ref)).toEqual({});
});
