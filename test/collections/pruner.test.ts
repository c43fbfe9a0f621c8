import { jest } from '@jest/globals';
import type { Redis } from 'ioredis';
import { catalogRef } from '../../src/catalogs/catalog.js';
import { CatalogReader } from '../../src/catalogs/reader.js';
import { Replicas } from '../../src/catalogs/replicas.js';
import type { CollectionRef } from '../../src/collections/cell.js';
import type { CollectionStore } from '../../src/collections/collection-store.js';
import { FillState, steps } from '../../src/collections/filler/fill-state.js';
import { collectionKey, localeKeyOf } from '../../src/collections/keys.js';
import { Pruner, type HistoryBounds } from '../../src/collections/pruner.js';
import { PAGE } from '../../src/collections/snapshot.js';
import { setTimings } from '../../src/core/timings.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { all, at, newRef, numbered, openStore, putSources, valuesOf } from './setup.js';

const keep = endedBy(afterAll);
const EXPIRED = { code: 'version_expired' };
let redis: Redis;
let store: CollectionStore;

beforeAll(async () => void ({ redis, store } = await keep(openStore((await keep(startRedis())).url))));
beforeEach(() => setTimings({ historyGraceMs: 0 }));
afterEach(() => jest.restoreAllMocks());

/** As if the filler had seen every version. */
async function prune(ref: CollectionRef, bounds: HistoryBounds) {
  await new FillState(redis, ref).apply([steps.note('version', (await store.open(ref)).version)]);
  await new Pruner(redis, store, bounds).prune(ref);
  return (await store.open(ref)).head.oldest;
}

test('the kept versions read as before, and Redis holds no more than they need', async () => {
  const ref = newRef();
  const key = collectionKey(ref);
  const states = [{}];
  for (let version = 1; version <= 12; version++) {
    await store.write(
      ref,
      (changeset) => {
        changeset.settings = { third: Math.floor(version / 3) };
        for (let unit = 0; unit < 200; unit++) {
          if ((unit + version) % 5 === 0) changeset.removeSource(at(`u${unit}`));
          else if (unit % version === 0 || unit % 2 === 1) changeset.setSource(at(`u${unit}`), `v${version}`);
        }
      },
      { create: true },
    );
    states.push(await valuesOf(await store.open(ref)));
  }
  const touched = await all((await store.open(ref)).touches(10));
  const held = await store.open(ref, 9);

  expect(await Promise.all([prune(ref, { versions: 3 }), prune(ref, { versions: 3 })])).toContain(10);
  for (const version of [10, 11, 12]) {
    const snapshot = await store.open(ref, version);
    expect([await valuesOf(snapshot), snapshot.settings]).toEqual([
      states[version],
      { third: Math.floor(version / 3) },
    ]);
  }
  const head = await store.open(ref);
  expect(await all(head.touches(10))).toEqual(touched);
  expect((await head.versions()).map(({ version }) => version)).toEqual([12, 11, 10]);
  await expect(store.open(ref, 9)).rejects.toMatchObject({ ...EXPIRED, message: expect.stringContaining('10 to 12') });
  await expect(valuesOf(held)).rejects.toMatchObject(EXPIRED);
  await expect(all(head.touches(9))).rejects.toMatchObject(EXPIRED);

  await putSources(store, ref, { last: 'word' });
  await prune(ref, { versions: 1 });
  const present = { ...states[12], last: 'word' };
  expect(await valuesOf(await store.open(ref))).toEqual(present);
  expect({
    revisions: await redis.zcard(key + localeKeyOf('')),
    lines: await redis.llen(`${key}:log`),
    versions: await redis.hlen(`${key}:versions`),
    settings: await redis.zcard(`${key}:settings`),
  }).toEqual({ revisions: Object.keys(present).length, lines: 0, versions: 1, settings: 1 });
});

test('a version expires by the time since it was replaced, but not while it may be read or filled', async () => {
  const ref = newRef();
  await putSources(store, ref, { a: '1' });
  await putSources(store, ref, { a: '2' });
  await putSources(store, ref, { a: '3' });
  expect(await prune(ref, { days: 1 })).toBe(1);
  setTimings({});
  expect(await prune(ref, { versions: 1 })).toBe(1);

  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * 86_400_000);
  const batch = { id: 'batch', version: 2, order: { locale: 'es', from: 'en', refusals: 0 } };
  await new FillState(redis, ref).apply([steps.save(batch)]);
  expect(await prune(ref, { days: 1 })).toBe(2);
  await new FillState(redis, ref).apply([steps.close(batch)]);
  await putSources(store, ref, { a: '4' });
  await new Pruner(redis, store, { days: 1 }).prune(ref);
  expect((await store.open(ref)).head.oldest).toBe(3);
});

test('a scan does not bring back a removed cell that is pruned between two of its pages', async () => {
  const ref = newRef();
  const texts = numbered(PAGE + 10);
  const lastOfPage = Object.keys(texts).sort()[PAGE - 1];
  await putSources(store, ref, texts);
  await store.write(ref, (changeset) => changeset.removeSource(at(lastOfPage)));
  const units = [];
  for await (const cells of (await store.open(ref)).scan('')) {
    units.push(...cells.map(({ unit }) => unit));
    await prune(ref, { versions: 1 });
  }
  expect(units).toEqual(
    Object.keys(texts)
      .sort()
      .toSpliced(PAGE - 1, 1),
  );
});

describe('a catalog', () => {
  const setText = (ref: CollectionRef, unit: string, text: string) =>
    store.write(
      ref,
      (changeset) => {
        changeset.settings = { sourceLocale: 'en', targetLocales: [], syntax: 'plain' };
        changeset.setSource({ unit, field: '' }, JSON.stringify({ text }));
      },
      { create: true },
    );

  test('is given whole to a reader whose cursor has expired, and keeps an old text in its history', async () => {
    const ref = catalogRef('shop', 'pruned');
    const reader = new CatalogReader(store, new Replicas(store));
    const first = await setText(ref, 'old', 'Old');
    await reader.replicas.get(ref);
    const second = await setText(ref, 'a', 'A');
    await setText(ref, 'a', 'B');
    await prune(ref, { versions: 2 });

    for (const since of [first.cursor, '1']) {
      const answer = JSON.parse(String(await reader.changes(ref, since, undefined)));
      expect(answer).toMatchObject({ full: true, version: 3, phrases: { length: 2 } });
    }
    expect(await reader.changes(ref, second.cursor, undefined)).toMatchObject({ full: false, phrases: [{ id: 'a' }] });
    expect((await reader.history(ref, 'old', {})).revisions).toMatchObject([{ text: 'Old', createdAt: undefined }]);
  });

  test('leaves the cache once nobody has read or watched it for a while', async () => {
    const replicas = new Replicas(store);
    const refs = ['idle', 'read', 'watched'].map((name) => catalogRef('shop', name));
    for (const ref of refs) await setText(ref, 'a', 'A');
    const held = await Promise.all(refs.map((ref) => replicas.get(ref)));
    await replicas.watch(refs[2], new AbortController().signal, () => undefined);

    jest.spyOn(performance, 'now').mockReturnValue(performance.now() + 3_600_000);
    await replicas.get(refs[1]);
    await replicas.checkAll();
    const now = await Promise.all(refs.map((ref) => replicas.get(ref)));
    expect(now.map((replica, index) => replica === held[index])).toEqual([false, true, true]);
    expect(now[0].phrase('a').text).toBe('A');
  });
});
