import { createParser } from 'eventsource-parser';
import { TranspliceClient } from '../../src/client/index.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { newCatalog } from './setup.js';

const keep = endedBy(afterAll);
let redis: TestRedis;
let writer: Gateway;
let reader: Gateway;

// Without a worker nothing is translated, so each version is one that a test made.
beforeAll(async () => {
  redis = await keep(startRedis());
  [writer, reader] = await Promise.all([0, 1].map(() => keep(startGateway({ redisUrl: redis.url, role: 'api' }))));
});

async function listen(path: string, headers = {}) {
  const hangUp = new AbortController();
  const response = await fetch(`${reader.url}${path}/events`, { headers, signal: hangUp.signal });
  const events: { id?: string; event?: string; version?: number }[] = [];
  const parser = createParser({ onEvent: ({ id, event, data }) => events.push({ id, event, ...JSON.parse(data) }) });
  const ended = response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: parser.feed }))
    .catch(() => undefined);
  return keep(Promise.resolve({ events, ended, close: () => hangUp.abort() }));
}

test("a bundle's ETag holds until its own texts change, whichever process is told", async () => {
  const catalog = await newCatalog(writer, { targetLocales: ['es', 'de'] });
  await catalog.addPhrase({ id: 'a', text: 'Hello' });
  const { headers } = await reader.call('GET', `${catalog.base}/bundles/es`);
  const revalidate = (gateway: Gateway) =>
    gateway.call('GET', `${catalog.base}/bundles/es`, { headers: { 'if-none-match': `W/${headers.get('etag')}` } });
  await catalog.setTranslation('a', 'de', 'Hallo');
  expect((await revalidate(writer)).status).toBe(304);
  await catalog.setTranslation('a', 'es', 'Hola');
  await eventually(async () => expect(await revalidate(reader)).toMatchObject({ status: 200, json: { a: 'Hola' } }));
});

test('a cache catches up when an announcement is lost', async () => {
  const catalog = await newCatalog(writer);
  await reader.call('GET', `${catalog.base}/bundles/es`);
  // Dropped subscribers cannot subscribe again, while the write can still publish.
  await redis.client.acl('SETUSER', 'default', '-subscribe');
  await redis.client.client('KILL', 'TYPE', 'PUBSUB');
  await catalog.addPhrase({ id: 'a', text: 'Hello' });
  await eventually(async () =>
    expect((await reader.call('GET', `${catalog.base}/bundles/es`)).json).toEqual({ a: 'Hello' }),
  );
  await redis.client.acl('SETUSER', 'default', '+subscribe');
});

test('changes give the writes and deletions since a cursor, and only in the locales asked for', async () => {
  const catalog = await newCatalog(writer, { targetLocales: ['es', 'de'] });
  await catalog.addPhrases(['a', 'b', 'c', 'd'].map((id) => ({ id, text: id })));
  const { cursor, full, phrases } = await catalog.changes();
  expect([full, phrases.length]).toEqual([true, 4]);
  await catalog.setTranslation('a', 'es', 'á');
  await catalog.setTranslation('b', 'de', 'ß');
  await catalog.deletePhrase('c');
  const delta = await catalog.changes({ since: cursor, locales: ['es-MX'] });
  expect(delta).toMatchObject({ full: false, deleted: ['c'] });
  expect(delta.phrases).toEqual([{ id: 'a', messages: { en: { text: 'a' }, es: { text: 'á' } } }]);
  expect(await catalog.changes({ since: delta.cursor })).toMatchObject({ full: false, phrases: [], deleted: [] });
});

test('a cursor from another store, or from before a change of locales, forces a full load', async () => {
  let catalog = await newCatalog(writer);
  await catalog.addPhrase({ id: 'old', text: 'Old' });
  const old = await catalog.changes();
  await catalog.delete();
  catalog = await newCatalog(writer, { name: catalog.name });
  await catalog.addPhrase({ id: 'new', text: 'New' });
  const { cursor, ...fresh } = await catalog.changes({ since: old.cursor });
  expect(fresh).toMatchObject({ version: old.version, full: true, phrases: [{ id: 'new' }] });
  await catalog.configure({ sourceLocale: 'en', targetLocales: ['de'] });
  expect((await catalog.changes({ since: cursor })).full).toBe(true);
});

test('events announce versions, resume after the last one heard, and end when the catalog is deleted', async () => {
  const catalog = await newCatalog(writer);
  const first = await listen(catalog.base);
  await eventually(() => expect(first.events).toMatchObject([{ event: 'version', version: 1 }]));
  const current = await listen(catalog.base, { 'last-event-id': first.events[0].id });
  first.close();
  await catalog.addPhrase('Hello');
  await eventually(() => expect(current.events).toMatchObject([{ version: 2 }]));
  const resumed = await listen(catalog.base, { 'last-event-id': first.events[0].id });
  await eventually(() => expect(resumed.events).toMatchObject([{ version: 2 }]));
  await catalog.delete();
  await resumed.ended;
  expect(resumed.events.at(-1)!.event).toBe('deleted');
});

test('reads keep answering while Redis is away, and follow changes once it is back', async () => {
  const catalog = await newCatalog(writer, { targetLocales: ['es', 'de'] });
  await catalog.addPhrase({ id: 'a', text: 'Hello' });
  await catalog.setTranslation('a', 'de', 'Hallo');
  const cached = new TranspliceClient({ url: reader.url, maxRetryMs: 0 }).catalog(catalog.name);
  const { cursor } = await cached.changes();
  await redis.kill();
  await eventually(async () => expect((await reader.call('GET', '/readyz')).status).toBe(503));
  expect(await cached.bundle('de')).toEqual({ a: 'Hallo' });
  expect(await cached.getPhrase('a', { locale: 'de' })).toMatchObject({ text: 'Hallo' });
  expect(await cached.changes({ since: cursor })).toMatchObject({ full: false, phrases: [] });
  expect(await cached.changes()).toMatchObject({ full: true, phrases: [{ id: 'a' }] });
  await redis.restart();
  await catalog.setTranslation('a', 'de', 'Moin');
  await eventually(async () => expect(await cached.bundle('de')).toEqual({ a: 'Moin' }));
});

test('an open event stream does not hold up a gateway that is stopping', async () => {
  const { ended } = await listen((await newCatalog(writer)).base);
  expect(await reader.kill('SIGTERM')).toBe(0);
  await ended;
});
