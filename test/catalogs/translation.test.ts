import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_TIMINGS } from '../../src/core/timings.js';
import { startEngine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { SHORT_LOCKS } from '../support/timings.js';
import { deepl } from '../support/vendors/deepl.js';
import { startVendor } from '../support/vendors/vendor.js';
import { newCatalog, refusal } from './setup.js';

const shared = sharedGateway({
  engine: { limits: { maxArrayLength: 100 } },
  other: { translate: (text) => `${text}!` },
});
const keep = endedBy(afterEach);
const { fillBufferMs } = DEFAULT_TIMINGS;
const NIGHTS = '{n, plural, =0{No nights} one{# night} other{# nights}}';

describe('with the default buffer', () => {
  const shared = sharedGateway({ engine: { limits: { maxArrayLength: 100 } } }, { timings: { fillBufferMs } });

  test('1,000 phrases added one by one make tens of requests, also with contexts that the provider cannot use', async () => {
    const catalog = await newCatalog(shared.gateway);
    for (let n = 0; n < 1000; n++) await catalog.addPhrase({ text: `Phrase number ${n}`, context: `Screen ${n}` });
    expect((await catalog.settled()).coverage.es).toMatchObject({ current: 1000, missing: 0 });
    expect(shared.engine.requests.length).toBeLessThan(100);
  });

  test('a phrase that is translated on demand as soon as it is added is paid for once', async () => {
    const catalog = await newCatalog(shared.gateway);
    // A provider slower than the buffer.
    shared.engine.replyAlways(() => sleep(2 * fillBufferMs));
    await catalog.addPhrase({ id: 'a', text: 'Hello' });
    expect(await catalog.translate('a', { to: 'es' })).toMatchObject({ text: 'HELLO' });
    await catalog.addPhrase({ id: 'b', text: 'Bye' });
    await shared.engine.waitForRequests(1, ({ texts }) => texts.includes('Bye'));
    expect(await catalog.translate('b', { to: 'es' })).toMatchObject({ text: 'BYE' });
    await catalog.settled();
    expect(shared.engine.requests.flatMap(({ texts }) => texts)).toEqual(['Hello', 'Bye']);
  });
});

test("a phrase's context reaches a provider that takes it, and the memory tells two meanings apart", async () => {
  const vendor = await keep(startVendor(deepl));
  const catalog = await newCatalog(await keep(startGateway({ config: { providers: { main: vendor.entry } } })));
  for (const context of ['A verb', 'A noun', undefined]) {
    await catalog.addPhrase({ text: 'Book', context });
    await catalog.settled();
  }
  expect(vendor.requests.map(({ body }) => JSON.parse(body)).map(({ text, context }) => [text, context])).toEqual([
    [['Book'], 'A verb'],
    [['Book'], 'A noun'],
    [['Book'], undefined],
  ]);
});

test('a new locale is translated by itself, with its own plural categories', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: [], syntax: 'icu' });
  await catalog.addPhrase({ id: 'n', text: NIGHTS });
  await catalog.configure({ sourceLocale: 'en', targetLocales: ['ru', 'ar', 'ja'] });
  await catalog.settled();
  expect(await Promise.all(['ru', 'ar', 'ja'].map(async (locale) => (await catalog.bundle(locale)).n))).toEqual([
    '{n, plural, =0 {NO NIGHTS} one {# NIGHT} few {# NIGHTS} many {# NIGHTS} other {# NIGHTS}}',
    '{n, plural, =0 {NO NIGHTS} zero {NO NIGHTS} one {# NIGHT} two {# NIGHTS} few {# NIGHTS} many {# NIGHTS} other {# NIGHTS}}',
    '{n, plural, =0 {NO NIGHTS} other {# NIGHTS}}',
  ]);
});

test('a sample number that the engine spells out is asked for again another way, and nothing is paid for twice', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: ['ru'], syntax: 'icu' });
  shared.engine.translate = (text) => ({ '3 nights': 'три ночи', '22 nights': '22 ночи' })[text] ?? text;
  await catalog.addPhrase({ id: 'n', text: NIGHTS });
  await catalog.settled();
  expect((await catalog.bundle('ru')).n).toContain('few {# ночи}');
  expect(new Set(shared.engine.paidTexts()).size).toBe(shared.engine.paidTexts().length);
});

test('"Hi {a}" and "Hi {b}" are paid for once, and each gets its own placeholder back', async () => {
  const catalog = await newCatalog(shared.gateway, { syntax: 'icu' });
  for (const id of ['a', 'b']) {
    await catalog.addPhrase({ id, text: `Hi {${id}}` });
    await catalog.settled();
  }
  expect(await catalog.bundle('es')).toEqual({ a: 'HI {a}', b: 'HI {b}' });
  expect(shared.engine.paidTexts()).toHaveLength(1);
});

test('tags move with their words, and code, line breaks and URLs stay as they are', async () => {
  const catalog = await newCatalog(shared.gateway, { syntax: 'i18next' });
  const text = 'Run <code>make</code> & see <1>the {{kind}} page</1><br/>at https://a.example/{{id}}/edit\n  now';
  await catalog.addPhrase({ id: 'a', text });
  await catalog.settled();
  expect((await catalog.bundle('es')).a).toBe(
    'RUN <code>make</code> & SEE <1>THE {{kind}} PAGE</1><br/>AT https://a.example/{{id}}/edit\n  NOW',
  );
});

test("a person's correction stays when it is made while the machine's translation is in flight", async () => {
  const catalog = await newCatalog(shared.gateway);
  const release = shared.engine.hold();
  await catalog.addPhrases([
    { id: 'a', text: 'Hello' },
    { id: 'b', text: 'Bye' },
  ]);
  await shared.engine.waitForRequests(1);
  await catalog.setTranslation('a', 'es', 'Buenas');
  release();
  await catalog.settled();
  expect(await catalog.bundle('es')).toEqual({ a: 'Buenas', b: 'BYE' });
  expect(await catalog.translate('a', { to: 'es' })).toMatchObject({ text: 'Buenas', origin: 'person' });
});

test.each([
  ['text', { text: 'Hello again' }],
  ['context', { text: 'Hello', context: 'On the phone' }],
])(
  "when the source's %s changes, machine text is redone, and a person's is kept and flagged stale",
  async (_, change) => {
    const catalog = await newCatalog(shared.gateway, { targetLocales: ['es', 'de'] });
    await catalog.addPhrase({ id: 'a', text: 'Hello' });
    await catalog.setTranslation('a', 'de', 'Hallo');
    await catalog.settled();
    const { version } = await catalog.addPhrase({ id: 'a', ...change });
    await catalog.settled();
    const spanish = await catalog.getPhrase('a', { locale: 'es' });
    expect(spanish).toMatchObject({ text: change.text.toUpperCase(), stale: false });
    expect(spanish.version).toBeGreaterThan(version);
    expect(await catalog.getPhrase('a', { locale: 'de' })).toMatchObject({
      text: 'Hallo',
      origin: 'person',
      stale: true,
    });
    expect(await catalog.bundle('de')).toEqual({ a: 'Hallo' });
    expect(await catalog.setTranslation('a', 'de', 'Hallo')).toMatchObject({ stale: false });
  },
);

test('a stale text whose placeholders no longer fit is kept, but not given to programs', async () => {
  const catalog = await newCatalog(shared.gateway);
  await catalog.addPhrase({ id: 'a', text: 'Hi {name}' });
  await catalog.setTranslation('a', 'es', 'Hola {name}');
  await catalog.addPhrase({ id: 'a', text: 'Hi {user}' });
  expect(await catalog.bundle('es')).toEqual({ a: 'Hi {user}' });
  expect(await catalog.getPhrase('a', { locale: 'es' })).toMatchObject({ text: 'Hola {name}', stale: true });
  await catalog.deleteTranslation('a', 'es');
  await catalog.settled();
  expect(await catalog.bundle('es')).toEqual({ a: 'HI {user}' });
});

test("a machine's translation with a placeholder of its own is refused with the reason, holds back no other, and is tried again", async () => {
  const catalog = await newCatalog(shared.gateway, { syntax: 'i18next' });
  shared.engine.translate = (text) => (text === 'Bad' ? 'Malo {{x}}' : 'Bueno');
  await catalog.addPhrases([
    { id: 'bad', text: 'Bad' },
    { id: 'good', text: 'Good' },
  ]);
  await eventually(async () =>
    expect((await catalog.status()).failures).toMatchObject([
      { id: 'bad', locale: 'es', message: expect.stringContaining('has a placeholder that the text does not have') },
    ]),
  );
  expect(await catalog.bundle('es')).toEqual({ bad: 'Bad', good: 'Bueno' });
  await catalog.configure({ sourceLocale: 'en', targetLocales: ['es'], provider: 'other' });
  await eventually(async () => expect((await catalog.bundle('es')).bad).toBe('Bad!'));
});

test('doubtful machine text is stored with its doubts, however many there are, until a person confirms it', async () => {
  const catalog = await newCatalog(shared.gateway);
  shared.engine.translate = (text) => text.replace('Take 2', 'Tome 20');
  const phrases = Array.from({ length: 60 }, (_, index) => ({ id: `p${index}`, text: `Take 2 of ${100 + index}` }));
  await catalog.addPhrases([...phrases, { id: 'twin', text: phrases[59].text }, { id: 'good', text: 'Hotel' }]);
  await eventually(async () =>
    expect((await catalog.status()).coverage.es).toMatchObject({ machine: 62, doubtful: 61 }),
  );
  const path = `/v1/catalogs/${(await catalog.status()).name}/phrases`;
  const { json } = await shared.gateway.call('GET', `${path}?status=doubtful&q=twin`);
  expect(json.phrases[0].translations.es).toMatchObject({ text: 'Tome 20 of 159', doubts: ['numbers_changed'] });
  await shared.gateway.call('PUT', `${path}/twin/translations/es`, { body: { text: 'Tome 20 of 159' } });
  expect((await catalog.status()).coverage.es.doubtful).toBe(60);
});

test("a provider's failure shows on the catalog, and is tried again", async () => {
  const catalog = await newCatalog(shared.gateway);
  shared.engine.replyAlways(401);
  await catalog.addPhrase({ id: 'a', text: 'Hello' });
  await eventually(async () =>
    expect(await catalog.status()).toMatchObject({
      coverage: { es: { missing: 1, failed: 1 } },
      failures: [{ id: 'a' }],
    }),
  );
  await expect(catalog.translate('a', { to: 'es' })).rejects.toMatchObject({ code: 'translation_failed' });
  shared.engine.replyAlways(undefined);
  await eventually(async () =>
    expect(await catalog.status()).toMatchObject({ coverage: { es: { current: 1, failed: 0 } }, failures: [] }),
  );
});

test('one phrase is translated on demand, by any provider and from any of its locales', async () => {
  const catalog = await newCatalog(shared.gateway, { targetLocales: ['es', 'de'] });
  await catalog.addPhrase({ id: 'a', text: 'Hello' });
  await catalog.setTranslation('a', 'de', 'Hallo');
  await catalog.settled();
  expect(await catalog.translate('a', { to: 'es', from: 'de', provider: 'other' })).toMatchObject({
    locale: 'es',
    text: 'Hallo!',
    origin: 'machine',
  });
  expect(await catalog.bundle('es')).toEqual({ a: 'Hallo!' });
  expect(await catalog.translate('a', { to: 'fr' })).toMatchObject({ locale: 'fr', text: 'HELLO' });
  await expect(catalog.translate('none', { to: 'es' })).rejects.toMatchObject(refusal('not_found', '"none"'));
});

test('a batch that lands later does not replace what was asked of another provider', async () => {
  const catalog = await newCatalog(shared.gateway);
  const release = shared.engine.hold();
  await catalog.addPhrase({ id: 'a', text: 'Hello' });
  await shared.engine.waitForRequests(1);
  await catalog.translate('a', { to: 'es', provider: 'other' });
  release();
  await catalog.settled();
  expect(await catalog.bundle('es')).toEqual({ a: 'Hello!' });
});

test("a text alone corrects a plural phrase's text and the form that says the same", async () => {
  const catalog = await newCatalog(shared.gateway);
  const release = shared.engine.hold();
  await catalog.addPhrase({ id: 'a', text: 'File', singular: 'File', plural: 'Files' });
  await expect(catalog.setTranslation('a', 'es', 'Archivo')).rejects.toThrow('Give "singular" and "plural"');
  release();
  await catalog.settled();
  expect(await catalog.setTranslation('a', 'es', 'Archivo')).toMatchObject({
    text: 'Archivo',
    singular: 'Archivo',
    plural: 'FILES',
    origin: 'person',
  });
});

test("an older export's machine text replaces neither a person's correction nor a newer translation", async () => {
  for (const format of ['i18next', 'po'] as const) {
    const catalog = await newCatalog(shared.gateway, { syntax: 'i18next' });
    await catalog.addPhrases([
      { id: 'a', text: 'Hello' },
      { id: 'b', singular: 'A cat', plural: 'Cats' },
      { id: 'c', text: 'Old' },
      { id: 'd', text: 'Dog' },
    ]);
    await catalog.settled();
    const content = (await catalog.export({ locale: 'es', format })).replace('DOG', 'Perro');
    await catalog.setTranslation('a', 'es', 'Buenas');
    await catalog.setTranslation('b', 'es', { singular: 'Un gato', plural: 'Gatos' });
    await catalog.addPhrase({ id: 'c', text: 'New' });
    await catalog.settled();
    expect(await catalog.import([{ name: 'old', locale: 'es', content }])).toMatchObject({ skipped: 3 });
    expect(await catalog.bundle('es')).toMatchObject({ a: 'Buenas', b_one: 'Un gato', c: 'NEW', d: 'Perro' });
  }
});

test('a killed gateway loses neither buffered phrases nor a batch in flight, and only the unanswered request is sent again', async () => {
  const [redis, engine] = await Promise.all([keep(startRedis()), keep(startEngine({ limits: { maxArrayLength: 2 } }))]);
  const config = { providers: { engine: engine.provider({ concurrency: 1 }) } };
  const options = { redisUrl: redis.url, config };
  const phrases = ['ant', 'bee', 'cat', 'dog', 'eel'].map((text) => ({ id: text, text }));
  const first = await keep(
    startGateway({ ...options, config: { ...config, timings: { ...SHORT_LOCKS, fillBufferMs } } }),
  );
  const doomed = await newCatalog(first, { name: 'app' });
  const release = engine.hold(1);
  await doomed.addPhrases(phrases.slice(0, 4));
  await engine.waitForRequests(2);
  await doomed.addPhrase(phrases[4]);
  await first.kill();
  release();
  const unanswered = engine.requests[1].texts;
  engine.reset();

  const catalog = await newCatalog(await keep(startGateway(options)), { name: 'app' });
  await catalog.settled();
  expect(await catalog.bundle('es')).toEqual({ ant: 'ANT', bee: 'BEE', cat: 'CAT', dog: 'DOG', eel: 'EEL' });
  expect(engine.requests.flatMap(({ texts }) => texts).sort()).toEqual([...unanswered, 'eel'].sort());
});

test("a file's fallback to the source does not replace a person's translation", async () => {
  const catalog = await newCatalog(shared.gateway);
  await catalog.addPhrases([
    { id: 'a', text: 'Hello' },
    { id: 'b', text: 'Email' },
  ]);
  await catalog.setTranslation('a', 'es', 'Buenas');
  await catalog.settled();
  const content = JSON.stringify({ a: 'Hello', b: 'Email' });
  expect(await catalog.import([{ name: 'es.json', locale: 'es', content }])).toMatchObject({ skipped: 1 });
  expect(await catalog.bundle('es')).toEqual({ a: 'Buenas', b: 'Email' });
});

test('a phrase with too many choices fails once, holds back no other, and is translated when it has changed', async () => {
  const catalog = await newCatalog(shared.gateway, { syntax: 'icu' });
  const text = Array.from({ length: 300 }, (_, n) => `{a${n}, select, x {one} other {two}}`).join(' ');
  await catalog.addPhrase({ id: 'many', text });
  await catalog.addPhrase({ id: 'plain', text: 'Hello' });
  const { failures, coverage } = await catalog.settled();
  expect(failures).toMatchObject([{ id: 'many', code: 'untranslatable', attempts: 1, retryAt: null }]);
  expect(coverage.es.current).toBe(1);

  await catalog.addPhrase({ id: 'many', text: 'Fewer' });
  expect(await catalog.settled()).toMatchObject({ failures: [], coverage: { es: { current: 2 } } });
});
