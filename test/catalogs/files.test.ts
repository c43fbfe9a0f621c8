import { readFileSync } from 'node:fs';
import { TranspliceClient } from '../../src/client/index.js';
import { createWorkspace } from '../cli/workspace.js';
import { startEngine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { newCatalog, refusal } from './setup.js';

const keep = endedBy(afterAll);
const fixture = (name: string) => readFileSync(new URL(`../fixtures/catalogs/${name}`, import.meta.url), 'utf8');
const json = (locale: string, texts: object, name = `${locale}.json`) => ({
  name,
  locale,
  content: JSON.stringify(texts, null, 2),
});
let gateway: Gateway;
let engine: Awaited<ReturnType<typeof startEngine>>;

beforeAll(async () => {
  engine = await keep(startEngine());
  gateway = await keep(startGateway({ config: { defaultProvider: 'pseudo', providers: { main: engine.provider() } } }));
});

describe('import and export', () => {
  test('nested i18next JSON comes back as it went in, with its plurals as one phrase', async () => {
    const catalog = await newCatalog(gateway, { targetLocales: [], syntax: 'i18next' });
    await gateway.call('POST', `${catalog.base}/import`, { body: fixture('en.json') });
    expect(await catalog.getPhrase('night')).toMatchObject({ singular: '{{count}} night', plural: '{{count}} nights' });
    expect(JSON.parse(await catalog.export({ nested: true }))).toEqual(JSON.parse(fixture('en.json')));
  });

  test.each([
    ['i18next', 'application/json'],
    ['po', 'text/x-gettext-translation'],
  ])('an export as %s has the media type %s', async (format, type) => {
    const catalog = await newCatalog(gateway, { syntax: 'i18next' });
    const { headers } = await gateway.call('GET', `${catalog.base}/export?format=${format}`);
    expect(headers.get('content-type')).toBe(`${type}; charset=utf-8`);
  });

  test('with strict, a fault in the last file leaves nothing of the others, and is named by file, line and key', async () => {
    const catalog = new TranspliceClient(gateway).catalog('atomic');
    const files = [json('es', { a: 'Uno', b: 'Hola {nombre}' }), json('en', { a: 'One', b: 'Hi {name}' })];
    const reason = 'es.json: Line 3: The "es" translation of "b" is refused: it lacks {name}';
    await expect(catalog.import(files, { from: 'en', format: 'icu', strict: true })).rejects.toMatchObject(
      refusal('invalid_message', reason),
    );
    await expect(catalog.status()).rejects.toMatchObject({ code: 'not_found' });
    files[0] = json('es', { a: '', b: 'Hola {name}', orphan: 'x' });
    expect(await catalog.import(files, { from: 'en', format: 'icu' })).toMatchObject({
      version: 1,
      changes: { en: { added: 2 }, es: { added: 1 } },
      skipped: 2,
    });
  });

  test("a PO file's forms go to their categories; its fuzzy, empty and obsolete entries are no translations", async () => {
    const catalog = await newCatalog(gateway, { targetLocales: [] });
    await catalog.import([{ name: 'ru.po', content: fixture('ru.po') }]);
    const { phrases } = await catalog.listPhrases({ status: 'person' });
    expect(phrases.sort((one, other) => one.text.length - other.text.length)).toMatchObject([
      { text: 'Book', context: 'A verb', translations: { ru: { text: 'Забронировать' } } },
      {
        singular: '%d night in %s',
        translations: { ru: { forms: { one: '%d ночь в %s', few: '%d ночи в %s', many: '%d ночей в %s' } } },
      },
    ]);
    expect((await catalog.status()).phrases).toBe(4);
    expect((await catalog.addPhrase({ text: 'Book', context: 'A verb' })).id).toBe(phrases[0].id);
  });

  test('a PO file is read in the charset that it declares', async () => {
    const catalog = await newCatalog(gateway);
    const body = Buffer.from(
      'msgid ""\nmsgstr "Language: es\\nContent-Type: text/plain; charset=ISO-8859-1\\n"\n\nmsgid "Year"\nmsgstr "Año"\n',
      'latin1',
    );
    await gateway.call('POST', `${catalog.base}/import`, { body });
    expect(Object.values(await catalog.bundle('es'))).toEqual(['Año']);
  });

  test.each(['po', 'i18next'] as const)(
    "an export as %s that is imported again changes nothing, and only a translator's edits become a person's",
    async (format) => {
      const catalog = await newCatalog(gateway, { targetLocales: ['ru', 'es'], syntax: 'i18next' });
      await catalog.addPhrases([
        { id: 'a', text: 'Open' },
        { id: 'b', text: 'Open' },
        { text: 'Shut', context: 'A door' },
        { id: 'cat', text: 'Cats', forms: { zero: 'No cats', one: '{{count}} cat', other: '{{count}} cats' } },
      ]);
      const { version } = await catalog.settled();
      const files = await Promise.all(
        ['en', 'ru', 'es'].map(async (locale) => ({
          name: locale,
          locale,
          content: await catalog.export({ locale, format }),
        })),
      );
      expect(await catalog.import(files, { prune: true })).toMatchObject({ version, changes: {} });
      const content = files[1].content.replace((await catalog.bundle('ru')).a, 'Открыть');
      await catalog.import([{ ...files[1], content }]);
      expect((await catalog.listPhrases({ status: 'person' })).phrases).toMatchObject([{ id: 'a' }]);
    },
  );

  test('a translation of a source that has changed since its PO file was made is skipped', async () => {
    const catalog = await newCatalog(gateway);
    await catalog.addPhrase({ id: 'a', text: 'New' });
    const content = '#. transplice-id: "a"\nmsgid "Old"\nmsgstr "Viejo"\n';
    expect((await catalog.import([{ name: 'es.po', locale: 'es', content }])).warnings).toEqual([
      expect.stringContaining('has changed'),
    ]);
    expect(await catalog.getPhrase('a')).toMatchObject({ text: 'New' });
  });

  test('a plural with an empty form is left to the machine', async () => {
    const catalog = await newCatalog(gateway, { syntax: 'i18next' });
    await catalog.import([
      json('en', { n_one: 'night', n_other: 'nights' }),
      json('es', { n_one: '', n_other: 'noches' }),
    ]);
    expect((await catalog.listPhrases({ status: 'person' })).total).toBe(0);
    await expect(catalog.setTranslation('n', 'es', { forms: { one: 'noche' } })).rejects.toMatchObject(
      refusal('invalid_message', 'lacks the form "other"'),
    );
  });

  test('prune deletes the phrases that the source file lacks', async () => {
    const catalog = await newCatalog(gateway);
    await catalog.import([json('en', { a: 'A', b: 'B' })]);
    await expect(catalog.import([json('es', { a: 'Á' })], { prune: true })).rejects.toMatchObject(
      refusal('invalid_request', 'every phrase'),
    );
    await catalog.import([json('en', { a: 'A' })], { prune: true });
    expect(await catalog.bundle('en')).toEqual({ a: 'A' });
  });

  test('a file of unknown locale never replaces the source, and two namespaces are never merged', async () => {
    const catalog = await newCatalog(gateway);
    await catalog.addPhrase({ id: 'a', text: 'One' });
    await expect(catalog.import([{ name: 'spanish.json', content: '{"a": "Uno"}' }])).rejects.toMatchObject(
      refusal('invalid_request', 'which locale'),
    );
    const namespaces = [json('en', { title: 'Home' }, 'home.json'), json('en', { title: 'Cart' }, 'cart.json')];
    await expect(catalog.import(namespaces)).rejects.toMatchObject(
      refusal('malformed_document', 'another text in home.json'),
    );
  });
});

test("a machine puts no words where translators' names go", async () => {
  const catalog = await newCatalog(gateway);
  await catalog.addPhrase({ id: 'gnome', text: 'translator-credits' });
  await catalog.addPhrase({ id: 'kde', text: 'Your names', context: 'NAME OF TRANSLATORS' });
  await catalog.settled();
  expect(await catalog.bundle('es')).toEqual({ gnome: 'translator-credits', kde: 'Your names' });
});

describe('of several files for a locale, each gets its own phrases and those that no file has', () => {
  const [common, errors] = [
    { ok: 'OK', save: 'Save' },
    { ok: 'OK', lost: 'Not found' },
  ];
  const keysIn = (text: string) => Object.keys(JSON.parse(text)).sort();

  test('from the command', async () => {
    const catalog = await newCatalog(gateway);
    const layouts = ['a/LL/NS.json', 'b/NS.LL.json', 'c/NS/LL.json'];
    const paths = (locale: string, name: string) =>
      layouts.map((each) => each.replace('LL', locale).replace('NS', name));
    const files = Object.entries({ common, errors }).flatMap(([name, texts]) =>
      paths('en', name).map((path) => [path, JSON.stringify(texts)]),
    );
    const work = await keep(createWorkspace(Object.fromEntries(files)));
    const run = (...args: string[]) => work.run(['catalog', ...args, '--url', gateway.url]);
    await run('import', catalog.name, 'a/en/common.json', 'a/en/errors.json');
    await catalog.addPhrase({ id: 'added', text: 'New' });
    const targets = [...paths('es', 'errors'), 'a/en/errors.json'];

    expect(await run('export', catalog.name, '--into', ...targets)).toMatchObject({ code: 0, stderr: '' });

    for (const path of targets) expect(keysIn(readFileSync(work.path(path), 'utf8'))).toEqual(['added', 'lost', 'ok']);
  });

  test("with gettext's domains", async () => {
    const template = (text: string) => `msgid "${text}"\nmsgstr ""\n`;
    const work = await keep(createWorkspace({ 'app.pot': template('Save'), 'errors.pot': template('Lost') }));
    const run = (...args: string[]) => work.run(['catalog', ...args, '--url', gateway.url]);
    await run('import', 'domains', 'app.pot', 'errors.pot', '--from', 'en', '--to', 'es');

    await run('export', 'domains', '--into', 'es/LC_MESSAGES/errors.po');

    expect(work.read('es/LC_MESSAGES')['errors.po'].match(/^msgid ".+"/gm)).toEqual(['msgid "Lost"']);
  });

  test('over HTTP, where a file of another name gets all', async () => {
    const catalog = await newCatalog(gateway);
    await catalog.import([json('en', common, 'en/common.json'), json('en', errors, 'en/errors.json')]);
    await catalog.addPhrase({ id: 'added', text: 'New' });
    await catalog.settled();
    const exported = async (name: string) =>
      keysIn(Buffer.from((await catalog.exportInto(json('es', {}, name))).content).toString());

    expect(await exported('es/errors.json')).toEqual(['added', 'lost', 'ok']);
    expect(await exported('es.json')).toEqual(['added', 'lost', 'ok', 'save']);
  });
});

describe('the catalog command', () => {
  test('imports files by the locales in their paths, and exports a file for each', async () => {
    const work = await keep(
      createWorkspace({ 'en/app.json': fixture('en.json'), 'de/app.json': '{"title": "Café Eule"}' }),
    );
    const run = (...args: string[]) => work.run(['catalog', ...args, '--url', gateway.url]);
    expect(
      await run('import', 'owl', 'de/app.json', 'en/app.json', '--from', 'en', '--format', 'i18next'),
    ).toMatchObject({ code: 0, stdout: expect.stringContaining('de: 1 added') });
    await run('export', 'owl', '--out', 'out', '--nested');
    expect(JSON.parse(work.read('out')['en.json'])).toEqual(JSON.parse(fixture('en.json')));
    expect((await run('export', 'owl', '--locale', 'de', '--format', 'po')).stdout).toContain(
      'msgid "Café Owl"\nmsgstr "Café Eule"',
    );
    expect(await run('export', 'nothing', '--locale', 'de')).toMatchObject({
      code: 1,
      stderr: 'There is no catalog "nothing".\n',
    });
  });

  test("a synced copy of the source's file gains a phrase that was imported from the original", async () => {
    const [catalog, work] = [await newCatalog(gateway), await keep(createWorkspace())];
    for (const texts of [{ a: 'One' }, { a: 'One', b: 'Two' }]) {
      await catalog.import([json('en', texts)]);
      await work.run(['catalog', 'sync', catalog.name, '--out', 'out', '--once', '--url', gateway.url]);
      expect(JSON.parse(work.read('out')['en.json'])).toEqual(texts);
    }
  });

  test('an export fails while a file keeps a text that is not valid', async () => {
    const catalog = await newCatalog(gateway, { syntax: 'icu' });
    await catalog.import([json('en', { hi: 'Hi {name}' })]);
    const work = await keep(
      createWorkspace({ 'es.json': '{"hi": "Hola {nombre}"}', 'es.yml': 'es:\n  hi: Hola {nombre}\n' }),
    );
    const run = (...args: string[]) =>
      work.run(['catalog', 'export', catalog.name, '--into', 'es.json', 'es.yml', ...args, '--url', gateway.url]);

    expect(await run()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        /es\.json: .*lacks \{name\}[^]*es\.yml: .*lacks \{name\}[^]*2 texts must be put right/,
      ),
    });
    expect(await run('--force')).toMatchObject({ code: 0, stderr: '' });
  });

  test('an export fails if a text could not be translated again with a new glossary, and pipes nothing', async () => {
    const settings = { sourceLocale: 'en', targetLocales: ['es'], provider: 'main' };
    const catalog = await newCatalog(gateway, { ...settings, syntax: 'icu' });
    await catalog.import([json('en', { cart: 'Open the cart' })]);
    await catalog.settled();
    engine.replyAlways(400);
    await new TranspliceClient(gateway).glossaries.import('shop', Buffer.from('en,es\ncart,cesta\n'));
    await catalog.configure({ ...settings, glossaries: ['shop'] });
    const work = await keep(createWorkspace({}));

    expect(await work.run(['catalog', 'export', catalog.name, '--locale', 'es', '--url', gateway.url])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('1 translation failed:\n  es "cart"'),
    });
  });

  test('sync keeps locale files current until it is stopped', async () => {
    const catalog = await newCatalog(gateway, { targetLocales: ['es', 'de'] });
    await catalog.addPhrases([
      { id: 'a', text: 'One' },
      { id: 'b', text: 'Two' },
    ]);
    const work = await keep(createWorkspace());
    const agent = work.start(['catalog', 'sync', catalog.name, '--out', 'out', '--url', gateway.url]);
    await eventually(() => expect(JSON.parse(work.read('out')['en.json'])).toEqual({ a: 'One', b: 'Two' }));
    await catalog.setTranslation('a', 'es', 'Uno');
    await catalog.deletePhrase('b');
    await catalog.configure({ sourceLocale: 'en', targetLocales: ['es'] });
    await eventually(() => {
      const files = work.read('out');
      expect([JSON.parse(files['es.json']), files['de.json']]).toEqual([{ a: 'Uno' }, undefined]);
    });
    agent.pressCtrlC();
    expect(await agent.ended).toMatchObject({ code: 0, stderr: '' });
    await catalog.setTranslation('a', 'es', 'Una');
    await work.run(['catalog', 'sync', catalog.name, '--out', 'out', '--once', '--url', gateway.url]);
    expect(JSON.parse(work.read('out')['es.json'])).toEqual({ a: 'Una' });
  });
});
