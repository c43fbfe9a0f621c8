import { once } from 'node:events';
import fc from 'fast-check';
import { onAnnouncement } from '../../src/collections/announcements.js';
import { CollectionStore } from '../../src/collections/collection-store.js';
import { collectionKey } from '../../src/collections/keys.js';
import { Subscriber } from '../../src/redis/subscriber.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { all, at, newRef, numbered, openStore, putSources, valuesOf } from './setup.js';

const keep = endedBy(afterAll);
let server: TestRedis;
let store: CollectionStore;

beforeAll(async () => {
  server = await keep(startRedis({ args: ['--appendfsync', 'no'] }));
  ({ store } = await keep(openStore(server.url)));
});

/** A store that calls `hook` before each step of a large write, once the first is staged. */
async function interrupted(hook: () => Promise<unknown>) {
  const { redis } = await keep(openStore(server.url));
  let steps = 0;
  return new CollectionStore(redis, { require: async () => void (steps++ > 0 && (await hook())) } as never);
}

test('every version, its changes and its coverage read as a plain model says, whatever the names', async () => {
  const name = fc.constantFrom('', 'a', 'ab', 'a\0', 'a\x01', 'a\x01\x01', '~', 'é', '__proto__');
  const edit = fc.tuple(name, fc.constantFrom('', 'f\0'), fc.constantFrom('', '', 'es', 'fr'), fc.option(name));
  const property = fc.asyncProperty(fc.array(fc.array(edit, { maxLength: 12 }), { minLength: 1 }), async (writes) => {
    const ref = newRef();
    let model = new Map<string, { value: string; from?: string }>();
    const models = new Map([[0, model]]);
    const sourceKey = (key: string) => JSON.stringify([...JSON.parse(key).slice(0, 2), '']);
    for (const edits of writes) {
      const next = new Map(model);
      const last = new Map(edits.map(([unit, field, locale, value]) => [JSON.stringify([unit, field, locale]), value]));
      for (const [key, value] of last) {
        if (value === null) next.delete(key);
        else next.set(key, { value });
      }
      for (const [key, cell] of next) {
        if (!next.has(sourceKey(key))) next.delete(key);
        else if (last.has(key)) next.set(key, { value: cell.value, from: next.get(sourceKey(key))!.value });
      }
      const { version } = await store.write(
        ref,
        (changeset) => {
          for (const [unit, field, locale, value] of edits) {
            const address = { unit, field, locale };
            if (value === null) changeset[locale ? 'removeTranslation' : 'removeSource'](address);
            else changeset[locale ? 'setTranslation' : 'setSource'](address, value);
          }
        },
        { create: true },
      );
      models.set(version, (model = next));
    }
    const head = await store.open(ref);
    const plain = (cells: typeof model) => new Map([...cells].map(([key, { value }]) => [key, value]));
    const keyOf = ({ unit, field, locale }: ReturnType<typeof at>) => JSON.stringify([unit, field, locale]);
    for (const [version, expected] of models) {
      const replica = plain(expected);
      const touches = await all(head.touches(version));
      for (const [index, cell] of (await head.cells(touches)).entries()) {
        if (cell) replica.set(keyOf(touches[index]), cell.value);
        else replica.delete(keyOf(touches[index]));
      }
      expect(replica).toEqual(plain(model));
      if (version === 0) continue;
      const snapshot = await store.open(ref, version);
      const cells = (await Promise.all(['', 'es', 'fr'].map((locale) => all(snapshot.scan(locale))))).flat();
      expect(new Map(cells.map((cell) => [keyOf(cell), cell.value]))).toEqual(plain(expected));
    }
    const spanish = [...model].filter(([key]) => key.endsWith('"es"]'));
    const stale = spanish.filter(([key, { from }]) => from !== model.get(sourceKey(key))!.value).length;
    const missing = [...model.keys()].filter((key) => key === sourceKey(key)).length - spanish.length;
    expect(head.coverage('es')).toMatchObject({ current: spanish.length - stale, stale, missing });
  });
  await fc.assert(property, { seed: 8, numRuns: 60 });
});

test('a write that changes nothing, or that throws, makes no version', async () => {
  const ref = newRef();
  await putSources(store, ref, { a: 'one' }, { locales: ['es'], from: 'en' });
  expect(await putSources(store, ref, { a: 'one' }, { from: 'en', locales: ['es'] })).toMatchObject({ changed: false });
  const failing = store.write(ref, (changeset) => {
    changeset.setSource(at('a'), 'two');
    changeset.setSource(at('b'), '\ud83d');
  });
  await expect(failing).rejects.toMatchObject({ code: 'invalid_encoding' });
  expect((await store.open(ref)).version).toBe(1);
});

test('settings and cells keep their history', async () => {
  const ref = newRef();
  await putSources(store, ref, { a: 'one' }, { provider: 'first' });
  await putSources(store, ref, { a: 'two' });
  await store.write(ref, (changeset) => {
    changeset.settings = { provider: 'second' };
    changeset.removeSource(at('a'));
  });
  const head = await store.open(ref);
  expect((await store.open(ref, 2)).settings).toEqual({ provider: 'first' });
  expect(head.settings).toEqual({ provider: 'second' });
  expect((await head.history(at('a'))).map(({ cell }) => cell?.value)).toEqual([undefined, 'two', 'one']);
  expect(await head.history(at('a'), { before: 3, limit: 1 })).toMatchObject([{ version: 2 }]);
  expect(await head.versions({ limit: 2 })).toMatchObject([
    { version: 3, settingsChanged: true, tallies: { '': { removed: 1 } } },
    { version: 2, settingsChanged: false, tallies: { '': { changed: 1 } } },
  ]);
  await expect(store.open(ref, 4)).rejects.toThrow('from 1 to 3');
});

test('a scan can start after a unit, and keep to a prefix or to one unit', async () => {
  const ref = newRef();
  await putSources(store, ref, { a: '', b: '', 'b\0': '', bé: '', c: '' });
  const head = await store.open(ref);
  const units = async (range: object) => (await all(head.scan('', range))).map(({ unit }) => unit);
  expect(await units({ prefix: 'b' })).toEqual(['b', 'b\0', 'bé']);
  expect(await units({ unit: 'b' })).toEqual(['b']);
  expect(await units({ prefix: 'b', after: { unit: 'b' } })).toEqual(['b\0', 'bé']);
  expect(await units({ after: at('bé') })).toEqual(['c']);
});

test('writers in several processes all get their turn, and none overwrites another', async () => {
  const ref = newRef();
  await putSources(store, ref, { count: '0' });
  const stores = await Promise.all([1, 2, 3].map(async () => (await keep(openStore(server.url))).store));
  await Promise.all(
    Array.from({ length: 150 }, (_, index) =>
      stores[index % 3].write(ref, async (changeset) => {
        const [cell] = await changeset.base!.cells([at('count')]);
        changeset.setSource(at('count'), String(Number(cell!.value) + 1));
      }),
    ),
  );
  expect(await valuesOf(await store.open(ref))).toEqual({ count: '150' });
});

test('a large write is unseen until it is whole', async () => {
  const ref = newRef();
  await putSources(store, ref, { u1: 'old' });
  const seen: unknown[] = [];
  const watched = await interrupted(async () => seen.push(await valuesOf(await store.open(ref))));
  await putSources(watched, ref, numbered(1600));
  expect(seen).toEqual([{ u1: 'old' }, { u1: 'old' }, { u1: 'old' }]);
  expect(await valuesOf(await store.open(ref))).toEqual(numbered(1600));
});

test('what a broken write had staged never shows in a later version', async () => {
  const ref = newRef();
  await putSources(store, ref, { u1: 'old' });
  const dying = await interrupted(() => Promise.reject(new Error('died')));
  await expect(putSources(dying, ref, numbered(1600))).rejects.toThrow('died');
  await putSources(store, ref, { other: 'new' });
  const head = await store.open(ref);
  expect(await valuesOf(head)).toEqual({ u1: 'old', other: 'new' });
  expect(await all(head.touches(1))).toMatchObject([{ unit: 'other' }]);
});

test('a writer whose lock lapses starts again after the one that took over', async () => {
  const ref = newRef();
  await putSources(store, ref, { u1: 'old' });
  let lapsed = false;
  const slow = await interrupted(async () => {
    if (lapsed) return;
    lapsed = true;
    await server.client.del(`${collectionKey(ref)}:writing:leases`);
    await putSources(store, ref, { other: 'new' });
  });
  expect(await putSources(slow, ref, numbered(1600))).toMatchObject({ version: 3 });
  expect(await valuesOf(await store.open(ref, 2))).toEqual({ u1: 'old', other: 'new' });
  expect(await valuesOf(await store.open(ref))).toEqual({ ...numbered(1600), other: 'new' });
});

test('a cursor from before a deletion or from a lost future is recognised', async () => {
  const ref = newRef();
  const first = await putSources(store, ref, { a: 'one' });
  const keys = await server.client.keys(`${collectionKey(ref)}*`);
  const backup = await Promise.all(keys.map((key) => server.client.dumpBuffer(key)));
  const lost = await putSources(store, ref, { a: 'two' });
  await Promise.all(keys.map((key, index) => server.client.restore(key, 0, backup[index], 'REPLACE')));
  await putSources(store, ref, { a: 'three' });
  const head = await store.open(ref);
  expect(await head.versionOf(first.cursor)).toBe(1);
  for (const cursor of [lost.cursor, '9.x', '0.', '']) expect(await head.versionOf(cursor)).toBeUndefined();

  await store.delete(ref);
  await putSources(store, ref, { a: 'one' });
  expect(await (await store.open(ref)).versionOf(first.cursor)).toBeUndefined();
});

test("deleting leaves nothing behind, fails a reader in progress, and spares another tenant's namesake", async () => {
  const ref = { ...newRef(), tenant: 'leaving' };
  await putSources(store, ref, { a: 'one' }, { some: 'settings' });
  await putSources(store, { ...ref, tenant: 'staying' }, { a: 'one' });
  const reader = await store.open(ref);
  expect([await store.delete(ref), await store.delete(ref)]).toEqual([true, false]);
  await expect(valuesOf(reader)).rejects.toMatchObject({ code: 'not_found' });
  expect(await server.client.keys('*:leaving:*')).toEqual([]);
  expect(await store.names('staying', ref.kind)).toEqual([ref.name]);
});

test('another process hears of versions and deletions, also after its connection has dropped', async () => {
  const connection = (await keep(openStore(server.url))).connections.waiting();
  const subscriber = new Subscriber(connection);
  const heard: unknown[] = [];
  const heardElsewhere: string[] = [];
  await onAnnouncement(subscriber, (announcement) => heard.push(announcement));
  await subscriber.subscribe('elsewhere', (message) => heardElsewhere.push(message));
  const ref = newRef();

  const { cursor } = await putSources(store, ref, { a: '1' });
  await eventually(() => expect(heard).toEqual([{ ref, head: { version: 1, cursor } }]));
  connection.disconnect(true);
  await once(connection, 'ready');
  await connection.ping();
  await store.delete(ref);
  await server.client.publish('elsewhere', 'hello');

  await eventually(() => expect(heardElsewhere).toEqual(['hello']));
  expect(heard.slice(1)).toEqual([{ ref }]);
});
