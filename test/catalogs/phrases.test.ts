import { TranspliceClient } from '../../src/client/index.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { newCatalog, refusal } from './setup.js';

const shared = sharedGateway({ engine: {} });

test('the same text and context give the same id, so a retry adds nothing', async () => {
  const catalog = await newCatalog(shared.gateway);
  const first = await catalog.addPhrase({ text: 'Book', context: 'A verb' });
  await catalog.settled();
  expect(await catalog.addPhrase({ text: 'Book', context: 'A verb' })).toEqual(first);
  expect((await catalog.addPhrase('Book')).id).not.toBe(first.id);
  expect((await catalog.status()).phrases).toBe(2);
});

test('thousands of phrases are one version, and one bad phrase refuses them all by its id', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: [], syntax: 'icu' });
  const phrases = Array.from({ length: 3000 }, (_, n) => ({ id: `p${n}`, text: `Text ${n}` }));
  await expect(catalog.addPhrases([...phrases, { id: 'bad', text: 'Hi {' }])).rejects.toMatchObject(
    refusal('invalid_message', '"bad"'),
  );
  expect(await catalog.status()).toMatchObject({ phrases: 0, version: 1 });
  expect(await catalog.addPhrases(phrases)).toEqual({ ids: phrases.map(({ id }) => id), version: 2 });
});

test.each(['__proto__', 'constructor', 'a.b/c d?e#f%', 'translate', 'ключ 🙂\n'])(
  'the id %j is an id like any other',
  async (id) => {
    const catalog = await newCatalog(shared.gateway);
    await expect(catalog.getPhrase(id)).rejects.toMatchObject({ code: 'not_found' });
    await catalog.addPhrase({ id, text: 'Hello' });
    await catalog.settled();
    expect(await catalog.getPhrase(id, { locale: 'es' })).toMatchObject({ id, text: 'HELLO' });
    expect(Object.entries(await catalog.bundle('es'))).toEqual([[id, 'HELLO']]);
    const copy = await catalog.localCopy({ locale: 'es', events: false });
    await copy.close();
    expect([copy.t(id), copy.t('toString')]).toEqual(['HELLO', 'toString']);
    await catalog.deletePhrase(id);
    expect(await catalog.bundle('es')).toEqual({});
  },
);

test('a phrase with singular and plural forms is read with them, and has a key for each category in a bundle', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: ['ru'] });
  await catalog.addPhrase({ id: 'night', text: 'Nights', singular: '{count} night', plural: '{count} nights' });
  await catalog.settled();
  const [one, other] = ['{count} NIGHT', '{count} NIGHTS'];
  expect(await catalog.getPhrase('night', { locale: 'ru' })).toMatchObject({
    ...{ id: 'night', locale: 'ru', text: 'NIGHTS', singular: one, plural: other },
    ...{ forms: { one, few: other, many: other, other }, origin: 'machine', stale: false, version: 3 },
  });
  expect(await catalog.bundle('ru')).toEqual({
    night: 'NIGHTS',
    night_one: one,
    night_few: other,
    night_many: other,
    night_other: other,
  });
  await expect(catalog.addPhrase({ id: 'night_few', text: 'x' })).rejects.toMatchObject({ code: 'catalog_conflict' });
});

test('an i18next bundle never lacks _few, and never holds an empty string', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: ['ru'], syntax: 'i18next' });
  const release = shared.engine.hold();
  await catalog.addPhrase({ id: 'cat', singular: '{{count}} cat', plural: '{{count}} cats' });
  expect((await catalog.bundle('ru')).cat_few).toBe('{{count}} cats');
  const forms = { one: '{{count}} кот', other: '{{count}} кота' };
  await expect(catalog.setTranslation('cat', 'ru', { forms: { ...forms, few: '' } })).rejects.toMatchObject(
    refusal('invalid_message', 'empty'),
  );
  await catalog.setTranslation('cat', 'ru', { forms });
  expect((await catalog.bundle('ru')).cat_few).toBe('{{count}} кота');
  release();
  await catalog.settled();
});

test('the locale "cn" is refused with a hint, and zh-TW is never served zh-CN', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: ['zh_cn'] });
  await catalog.addPhrase({ id: 'hi', text: 'Hello' });
  await catalog.settled();
  const hint = refusal('unknown_language', 'Did you mean "zh"');
  await expect(catalog.getPhrase('hi', { locale: 'cn' })).rejects.toMatchObject(hint);
  await expect(catalog.configure({ sourceLocale: 'en', targetLocales: ['cn'] })).rejects.toMatchObject(hint);
  expect(await catalog.getPhrase('hi', { locale: 'zh-SG' })).toMatchObject({ locale: 'zh-CN', text: 'HELLO' });
  expect(await catalog.getPhrase('hi', { locale: 'zh-TW' })).toMatchObject({ locale: 'en', text: 'Hello' });
  expect(await catalog.bundle('zh-TW')).toEqual({ hi: 'Hello' });
});

test('a phrase is read at any version, and has a history, also once it is deleted', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: [] });
  const { version } = await catalog.addPhrase({ id: 'a', text: 'First' });
  await shared.gateway.call('PUT', `${catalog.base}/phrases/a`, { body: { text: 'Second' } });
  await catalog.deletePhrase('a');
  expect(await catalog.getPhrase('a', { version })).toMatchObject({ text: 'First', version });
  await expect(catalog.getPhrase('a')).rejects.toMatchObject({ code: 'not_found' });
  await expect(catalog.getPhrase('a', { version: 99 })).rejects.toMatchObject(refusal('not_found', 'no version 99'));
  expect((await catalog.history('a')).revisions).toMatchObject([
    { version: 4, deleted: true },
    { text: 'Second' },
    { text: 'First' },
  ]);
});

test("a person's translation is refused with the reason if it does not parse or its placeholders differ", async () => {
  const catalog = await newCatalog(shared.gateway, { syntax: 'icu' });
  await catalog.addPhrase({ id: 'hi', text: 'Hi {name}' });
  await expect(catalog.setTranslation('hi', 'es', 'Hola {nombre}')).rejects.toMatchObject(
    refusal('invalid_message', 'it lacks {name}'),
  );
  await expect(catalog.setTranslation('hi', 'es', 'Hola {name')).rejects.toMatchObject(
    refusal('invalid_message', 'not valid ICU'),
  );
  await expect(catalog.setTranslation('hi', 'fr', 'Salut {name}')).rejects.toMatchObject(
    refusal('invalid_request', 'no locale "fr"'),
  );
  await catalog.settled();
});

test('phrases are listed in pages, searched in any language, and filtered by status', async () => {
  const catalog = await newCatalog(shared.gateway);
  await catalog.addPhrases(['a', 'b', 'c'].map((id) => ({ id, text: `Text ${id}` })));
  await catalog.settled();
  const release = shared.engine.hold();
  await catalog.setTranslation('b', 'es', 'Año');
  await catalog.addPhrases([
    { id: 'b', text: 'Changed' },
    { id: 'd', text: 'New' },
  ]);
  const idsOf = async (filter: object) => (await catalog.listPhrases(filter)).phrases.map(({ id }) => id).join('');
  const filters = [
    { q: 'AÑO' },
    { status: 'missing', locale: 'es' },
    { status: 'stale' },
    { status: 'machine' },
    { limit: 2, cursor: 'a' },
  ];
  expect(await Promise.all(filters.map(idsOf))).toEqual(['b', 'd', 'b', 'ac', 'bc']);
  expect(await catalog.listPhrases({ limit: 2 })).toMatchObject({ total: 4, nextCursor: 'b' });
  expect((await catalog.status()).coverage.es).toMatchObject({
    current: 2,
    stale: 1,
    missing: 1,
    person: 1,
    machine: 2,
  });
  release();
  await catalog.settled();
});

test('a catalog with phrases keeps its source locale and syntax, and an unknown provider is refused', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: [], syntax: 'icu' });
  await catalog.addPhrase('Hello');
  const configure = (settings: object) => catalog.configure({ sourceLocale: 'en', targetLocales: [], ...settings });
  await expect(configure({ sourceLocale: 'de' })).rejects.toMatchObject({ code: 'catalog_conflict' });
  await expect(configure({ syntax: 'plain' })).rejects.toMatchObject({ code: 'catalog_conflict' });
  await expect(configure({ provider: 'nobody' })).rejects.toMatchObject({ code: 'unknown_provider' });
  expect((await configure({})).syntax).toBe('icu');
});

test('a deleted catalog is gone from the list and from the cache', async () => {
  const catalog = await newCatalog(shared.gateway);
  const names = async () => (await new TranspliceClient(shared.gateway).catalogs()).map(({ name }) => name);
  await catalog.bundle('es');
  expect(await names()).toContain(catalog.name);
  await catalog.delete();
  expect(await names()).not.toContain(catalog.name);
  await expect(catalog.bundle('es')).rejects.toMatchObject({ code: 'not_found' });
});
