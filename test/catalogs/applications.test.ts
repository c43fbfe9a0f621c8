import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInstance, type InitOptions } from 'i18next';
import Backend from 'i18next-http-backend';
import { LocalCopy, TranspliceClient } from '../../src/client/index.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { freePort } from '../support/redis.js';
import { newCatalog } from './setup.js';

const keep = endedBy(afterAll);
const folder = mkdtempSync(join(tmpdir(), 'snapshots-'));
const NEVER = 2 ** 30;
let gateway: Gateway;

beforeAll(async () => {
  gateway = await keep(startGateway({ config: { defaultProvider: 'apertium' } }));
});
afterAll(() => rmSync(folder, { recursive: true }));

async function i18nextFor(name: string, options: InitOptions) {
  const base = `${gateway.url}/v1/catalogs/{{ns}}`;
  const backend = {
    loadPath: `${base}/bundles/{{lng}}`,
    addPath: `${base}/missing`,
    queryStringParams: { v: '1.3' },
    reloadInterval: false,
  };
  const i18next = createInstance().use(Backend);
  await i18next.init({ ns: name, defaultNS: name, fallbackLng: 'en', backend, ...options });
  return i18next;
}

test("an English phrase reaches a connected client and real i18next in Apertium's Spanish", async () => {
  const catalog = await newCatalog(gateway, { syntax: 'i18next' });
  const copy = await keep(catalog.localCopy({ locale: 'es', pollMs: NEVER }));
  await catalog.addPhrases([
    { id: 'home.title', text: 'The red house of {{name}}' },
    { id: 'nights', singular: '{{count}} night', plural: '{{count}} nights' },
  ]);
  await eventually(() => expect(copy.t('nights', { count: 3 })).toBe('3 noches'));
  const i18next = await i18nextFor(catalog.name, { lng: 'es-MX' });
  for (const t of [copy.t, i18next.t as typeof copy.t]) {
    expect([t('home.title', { name: 'Ana' }), t('nights', { count: 1 }), t('nights', { count: 1_000_000 })]).toEqual([
      'La casa roja de Ana',
      '1 noche',
      '1000000 noches',
    ]);
  }
});

test("i18next's saveMissing adds phrases and plurals, and replaces none", async () => {
  const catalog = await newCatalog(gateway, { syntax: 'i18next' });
  const i18next = await i18nextFor(catalog.name, { lng: 'ru', saveMissing: true, saveMissingTo: 'all' });
  await catalog.addPhrase({ id: 'kept', text: 'The first' });
  i18next.t('kept', 'The second');
  i18next.t('menu.dog', 'The dog');
  i18next.t('cats', { count: 2, defaultValue_one: '{{count}} cat', defaultValue: '{{count}} cats' });
  const source = { kept: 'The first', 'menu.dog': 'The dog', cats_one: '{{count}} cat', cats_other: '{{count}} cats' };
  await eventually(async () => expect(await catalog.bundle('en')).toEqual(source));
  await eventually(async () =>
    expect(await catalog.getPhrase('cats', { locale: 'es' })).toMatchObject({
      singular: '{{count}} gato',
      plural: '{{count}} gatos',
    }),
  );
});

test('a client starts from its snapshot with no server, and catches up on the edits and deletions that it missed', async () => {
  const catalog = await newCatalog(gateway);
  const options = { locale: 'es', snapshot: join(folder, 'new', 'app.json') };
  await catalog.addPhrases([
    { id: 'edited', text: 'The dog' },
    { id: 'deleted', text: 'The cat' },
    { id: 'kept', text: 'The house' },
  ]);
  await catalog.settled();
  await (await catalog.localCopy(options)).close();
  await catalog.setTranslation('edited', 'es', 'El can');
  await catalog.deletePhrase('deleted');

  let online = false;
  const deltas: boolean[] = [];
  const flaky: typeof fetch = async (url, init) => {
    if (!online) throw new Error('No network');
    const response = await fetch(url, init);
    if (String(url).includes('/changes')) deltas.push(!((await response.clone().json()) as { full: boolean }).full);
    return response;
  };
  const copy = await keep(
    new TranspliceClient({ url: gateway.url, fetch: flaky }).catalog(catalog.name).localCopy(options),
  );
  const texts = ({ t }: LocalCopy) => ['edited', 'deleted', 'kept'].map((id) => t(id));
  expect(texts(copy)).toEqual(['El perro', 'El gato', 'La casa']);
  online = true;
  await eventually(() => expect(texts(copy)).toEqual(['El can', 'deleted', 'La casa']));
  await copy.close();
  expect(deltas).not.toContain(false);
  expect(texts(await LocalCopy.open(options))).toEqual(['El can', 'deleted', 'La casa']);
});

test('polling keeps a copy in step where events do not get through', async () => {
  const catalog = await newCatalog(gateway, { targetLocales: [] });
  const noEvents: typeof fetch = async (url, init) =>
    String(url).endsWith('/events') ? new Response('', { status: 502 }) : fetch(url, init);
  const copy = await keep(
    new TranspliceClient({ url: gateway.url, fetch: noEvents }).catalog(catalog.name).localCopy({ pollMs: 20 }),
  );
  await catalog.addPhrase({ id: 'a', text: 'Hello' });
  await eventually(() => expect(copy.t('a')).toBe('Hello'));
});

test('with no server and a damaged snapshot, a copy starts from the bundles shipped with the app', async () => {
  const snapshot = join(folder, 'damaged.json');
  writeFileSync(snapshot, '{"scope": "app');
  const catalog = new TranspliceClient({ url: `http://127.0.0.1:${await freePort()}` }).catalog('app');
  const bundles = {
    en: { hi: 'Hi', n_one: '{{count}} night', n_other: '{{count}} nights' },
    es: { n_one: '{{count}} noche', n_other: '{{count}} noches' },
  };
  const errors: unknown[] = [];
  const copy = await keep(
    catalog.localCopy({
      locale: 'es-AR',
      snapshot,
      bundles,
      syntax: 'i18next',
      onError: (error) => errors.push(error),
    }),
  );
  expect([copy.t('n', { count: 2 }), copy.t('hi'), copy.t('n', { count: 1 }, 'not a locale')]).toEqual([
    '2 noches',
    'Hi',
    '1 night',
  ]);
  expect(errors).not.toEqual([]);
  await expect(catalog.localCopy()).rejects.toMatchObject({ code: 'connection_failed' });
});

test('a snapshot that was made for fewer locales is loaded afresh', async () => {
  const catalog = await newCatalog(gateway);
  const snapshot = join(folder, 'narrow.json');
  await catalog.addPhrase({ id: 'a', text: 'The dog' });
  await catalog.settled();
  await (await catalog.localCopy({ snapshot, locales: ['en'] })).close();
  const copy = await keep(catalog.localCopy({ snapshot, locale: 'es' }));
  await copy.sync();
  expect(copy.t('a')).toBe('El perro');
});

test('a copy reads a plural whose forms were added as phrases of their own', async () => {
  const catalog = await newCatalog(gateway, { syntax: 'i18next', targetLocales: [] });
  await catalog.addPhrases([
    { id: 'cat_one', text: 'One cat' },
    { id: 'cat_other', text: '{{count}} cats' },
  ]);
  const { t } = await keep(catalog.localCopy());
  expect([t('cat', { count: 1 }), t('cat', { count: 2 })]).toEqual(['One cat', '2 cats']);
});
