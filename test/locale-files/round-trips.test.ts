import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { TranspliceClient, type FileToImport } from '../../src/client/index.js';
import { createWorkspace } from '../cli/workspace.js';
import { endedBy } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { CONSUMERS } from './consumers.js';

const apiKeys = [
  { tenant: 'shop', key: 'full' },
  { tenant: 'shop', key: 'limited', scope: 'submit' },
  { tenant: 'shop', key: 'public', readCatalogs: ['watched'] },
];
const shared = sharedGateway({ engine: {} }, { apiKeys });
const keep = endedBy(afterEach);
const NEW = { from: 'en', format: 'i18next' } as const;
const json = (name: string, texts: object) => ({ name, content: JSON.stringify(texts, null, 2) });
const po = (entries: string, locale = 'es') => ({
  name: `${locale}.po`,
  content: `msgid ""\nmsgstr "Language: ${locale}\\nContent-Type: text/plain; charset=UTF-8\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"\n\n${entries}\n`,
});
let made = 0;

function open(name = `catalog${++made}`) {
  const catalog = new TranspliceClient({ url: shared.gateway.url, apiKey: 'full' }).catalog(name);
  return Object.assign(catalog, {
    /** The file as an export leaves it, ready to be imported or exported into again. */
    async into(file: FileToImport, options = {}) {
      const { content, ...rest } = await catalog.exportInto(file, options);
      return { ...rest, name: file.name, content: Buffer.from(content).toString() };
    },
    /** By source text: the Spanish, whose it is, and whether it is stale. */
    async spanish() {
      const { phrases } = await catalog.listPhrases({ locale: 'es' });
      const lines = phrases.map(({ text, translations: { es } }) => [
        text,
        es && `${es.text}, ${es.stale ? 'stale ' : ''}${es.origin}`,
      ]);
      return Object.fromEntries(lines);
    },
  });
}

async function workspace(files: Record<string, string>) {
  const work = await keep(createWorkspace(files));
  return {
    ...work,
    text: (name: string) => readFileSync(work.path(name), 'utf8'),
    cli: (line: string, key = 'full') =>
      work.run(['catalog', ...line.split(' '), '--url', shared.gateway.url], { TRANSPLICE_API_KEY: key }),
  };
}

describe('an import', () => {
  test('never undoes a newer correction, unless its own text changed or it is forced', async () => {
    const catalog = open();
    const files = [json('en.json', { a: 'Hello', b: 'Bye' }), json('es.json', { a: 'Hola', b: 'Adiós' })];
    await catalog.import(files, NEW);
    await catalog.setTranslation('a', 'es', 'Buenas');
    await catalog.addPhrase({ id: 'b', text: 'Goodbye' });
    expect(await catalog.import(files)).toMatchObject({ changes: {}, skipped: 0 });
    await catalog.import([json('locales/es.json', { a: 'Qué tal', b: 'Adiós' })]);
    expect(await catalog.spanish()).toEqual({ Hello: 'Qué tal, person', Goodbye: 'Adiós, stale person' });
    await catalog.import(files, { force: true });
    expect(await catalog.spanish()).toEqual({ Hello: 'Hola, person', Bye: 'Adiós, person' });
  });

  test("of an older export undoes no correction of a person's text, and one that goes back to an earlier text is taken", async () => {
    const catalog = open();
    const original = json('es.json', { a: 'Uno' });
    await catalog.import([json('en.json', { a: 'One' }), original], NEW);
    await catalog.setTranslation('a', 'es', 'Dos');
    const exported = await catalog.into(original);
    await catalog.setTranslation('a', 'es', 'Tres');
    expect((await catalog.import([exported])).problems).toMatchObject([{ key: 'a', code: 'superseded' }]);
    await catalog.import([{ ...exported, content: original.content }]);
    expect(await catalog.bundle('es')).toEqual({ a: 'Uno' });
  });

  test('skips each wrong translation and lists it by file, line and msgid; strict refuses and lists them all', async () => {
    const catalog = open();
    const files = [
      po('msgid "Hi %s"\nmsgstr "Hola"\n\nmsgid "Yes"\nmsgstr "Sí"'),
      po('msgid "%d left"\nmsgstr "Reste %s"', 'fr'),
    ];
    await expect(catalog.import(files, { from: 'en', strict: true })).rejects.toThrow(
      /es.po: Line 4: .*"Hi %s".*\nfr.po: Line 4: .*"%d left"/,
    );
    expect((await catalog.import(files, { from: 'en' })).problems).toMatchObject([
      { file: 'es.po', line: 4, key: 'Hi %s', code: 'invalid_message' },
      { file: 'fr.po', line: 4, key: '%d left', code: 'invalid_message' },
    ]);
    await catalog.wait();
    expect(await catalog.spanish()).toMatchObject({ Yes: 'Sí, person', 'Hi %s': 'HI %s, machine' });
    const exported = await catalog.into(files[0]);
    expect(exported.content).toContain('msgid "Hi %s"\nmsgstr "Hola"');
    expect(exported.problems).toMatchObject([{ key: 'Hi %s', code: 'invalid_message' }]);
  });

  test('accepts a percent sign that is no format, another form of a nested plural, and a number', async () => {
    const entries =
      '#, no-c-format\nmsgid "Bad %-encoding"\nmsgstr "Mala %-secuencia"\n\n#, no-c-format\nmsgid "Top %s"\nmsgstr "Mejores"';
    expect(await open().import([po(entries)], { from: 'en' })).toMatchObject({
      skipped: 0,
      changes: { es: { added: 2 } },
    });
    const en = json('en.json', { list_one: 'list', list_other: 'lists', add: 'Add to $t(list_one)', max: 5 });
    expect(await open().import([en, json('ru.json', { add: 'В $t(list_few)', max: 5 })], NEW)).toMatchObject({
      skipped: 0,
    });
  });

  test("gives a rare language's file its own locale, or asks for it", async () => {
    const catalog = open();
    await expect(catalog.import([json('zgh.json', { a: 'Azul' })], NEW)).rejects.toThrow('which locale');
    await expect(
      catalog.import([json('en.json', { a: 'Hi' }), json('other.json', { b: 'Azul' })], NEW),
    ).rejects.toThrow('which locale');
    await catalog.import(
      [json('en.json', { a: 'Hi' }), json('kab.json', { a: 'Azul' }), json('zgh.json', { a: 'ⴰⵣⵓⵍ' })],
      NEW,
    );
    expect([await catalog.bundle('en'), await catalog.bundle('kab')]).toEqual([{ a: 'Hi' }, { a: 'Azul' }]);
  });

  test('makes one phrase of a message with its description, and of the older plural keys', async () => {
    const [extension, older] = [open(), open()];
    await extension.import([json('en/messages.json', { add: { message: 'Add', description: 'A button' } })], NEW);
    expect((await extension.listPhrases()).phrases).toMatchObject([{ id: 'add', text: 'Add', context: 'A button' }]);
    const ru = json('ru.json', { key_0: '{{count}} ключ', key_1: '{{count}} ключа', key_2: '{{count}} ключей' });
    await older.import([json('en.json', { key: '{{count}} key', key_plural: '{{count}} keys' }), ru], NEW);
    expect(await older.bundle('ru')).toMatchObject({ key_few: '{{count}} ключа', key_many: '{{count}} ключей' });
    expect(await older.into(ru)).toMatchObject({ content: ru.content, problems: [] });
  });

  test('of a large file is read on a thread, and exported on one', async () => {
    const catalog = open();
    const file = json(
      'en.json',
      Object.fromEntries(Array.from({ length: 800 }, (_, n) => [`k${n}`, `${n} ${'word '.repeat(20)}`])),
    );
    expect((await catalog.import([file], NEW)).changes.en.added).toBe(800);
    await expect(catalog.import([{ ...file, content: file.content.slice(0, -1) }])).rejects.toThrow(
      /en.json: .* line 802/,
    );
    await catalog.addPhrase({ id: 'k7', text: 'Seven' });
    expect(await catalog.into(file)).toMatchObject({ changed: 1, content: file.content.replace(/"7 .*"/, '"Seven"') });
  });
});

describe('an export', () => {
  test('resolves a nested form that Japanese lacks, in files, bundles and local copies', async () => {
    const catalog = open();
    await catalog.import([json('en.json', { list_one: 'list', list_other: 'lists', add: 'Add to $t(list_one)' })], {
      ...NEW,
      to: ['ja'],
    });
    await catalog.wait();
    const copy = await keep(catalog.localCopy({ locale: 'ja' }));
    const files = [await catalog.export({ locale: 'ja' }), JSON.stringify(await catalog.bundle('ja'))];
    for (const t of [copy.t, ...files.map((file) => CONSUMERS.json(Buffer.from(file), 'ja'))])
      expect(t('add')).toBe('ADD TO LISTS');
  });

  test('keeps the one form that a person filled, and compiles where a msgstr lacked its line feed', async () => {
    const catalog = open();
    const file = po(
      'msgid "Done\\n"\nmsgstr "Hecho"\n\n#, c-format\nmsgid "%d cat"\nmsgid_plural "%d cats"\nmsgstr[0] "%d gato"\nmsgstr[1] ""',
    );
    expect((await catalog.import([file], { from: 'en' })).problems).toMatchObject([{ key: '%d cat', code: 'partial' }]);
    await catalog.wait();
    const { content } = await catalog.into(file);
    expect(content).toContain('msgstr[0] "%d gato"\nmsgstr[1] "%d CATS"');
    for (const each of [content, await catalog.export({ locale: 'es', format: 'po' })]) CONSUMERS.po(Buffer.from(each));
  });

  test("keeps and names a file's own edit until it is imported, and removes a deleted phrase", async () => {
    const catalog = open();
    await catalog.import([json('en.json', { a: 'One', b: 'Two', c: 'Three' })], { ...NEW, to: ['es'] });
    await catalog.wait();
    const first = await catalog.into({ name: 'es.json', content: '' });
    const edited = { ...first, content: first.content.replace('ONE', 'Uno') };
    await Promise.all([
      catalog.setTranslation('a', 'es', 'Un'),
      catalog.setTranslation('b', 'es', 'Dos'),
      catalog.deletePhrase('c'),
    ]);
    const second = await catalog.into(edited);
    expect(second.content).toBe(json('', { a: 'Uno', b: 'Dos' }).content);
    expect(second.problems).toMatchObject([
      { key: 'a', line: 2, code: 'edited' },
      { key: 'c', code: 'removed' },
    ]);
    await catalog.import([second]);
    expect(await catalog.spanish()).toEqual({ One: 'Uno, person', Two: 'Dos, person' });
  });

  test("replaces a machine's text whose phrase has become a plural, and counts only what a new file holds", async () => {
    const catalog = open();
    await catalog.import([json('en.json', { cat: 'Cats' })], { ...NEW, to: ['es', 'sw'] });
    await catalog.wait();
    const file = await catalog.into({ name: 'es.json', content: ' ' });
    await catalog.setPhrase('cat', { singular: 'A cat', plural: 'Some cats' });
    await catalog.wait();
    expect(JSON.parse((await catalog.into(file)).content)).toEqual(await catalog.bundle('es'));
    expect(await catalog.into({ name: 'sw.json', content: ' ' })).toMatchObject({ changed: 0 });
  });

  test("does not put back a phrase that was taken out of the source's file", async () => {
    const catalog = open();
    await catalog.import([json('en.json', { a: 'One', b: 'Two' })], NEW);
    await catalog.addPhrase({ id: 'c', text: 'Three' });
    const { content, problems } = await catalog.into(json('en.json', { a: 'One' }));
    expect([JSON.parse(content), problems]).toMatchObject([{ a: 'One', c: 'Three' }, [{ key: 'b', code: 'edited' }]]);
  });

  test("gives Angular's plural the target's forms, and asks for review where a person's source has changed", async () => {
    const catalog = open();
    const count = '<x id="INTERPOLATION" equiv-text="{{n}}"/>';
    const xliff = (name: string, label: string, greeting: string) => ({
      name,
      content: `<xliff version="1.2"><file original="ng2.template" source-language="en"${label}><body>
        <trans-unit id="hi">${greeting}</trans-unit>
        <trans-unit id="n"><source>{VAR_PLURAL, plural, one {${count} cat} other {${count} cats}}</source></trans-unit>
        <trans-unit id="s"><source>{VAR_SELECT, select, a {It's} b {Not}}</source></trans-unit>
      </body></file></xliff>`,
    });
    const ru = xliff(
      'messages.ru.xlf',
      ' target-language="ru"',
      '<source>Hi</source><target state="final">Привет</target>',
    );
    expect(
      await catalog.import([ru, xliff('messages.xlf', '', '<source>Hello</source>')], { from: 'en' }),
    ).toMatchObject({ skipped: 0 });
    await catalog.wait();
    const { content, problems } = await catalog.into(ru);
    expect(content).toContain('<source>Hello</source><target state="needs-review-translation">Привет</target>');
    expect(content).toContain(`few {${count} CATS}`);
    expect(content).toContain(">{VAR_SELECT, select, a {IT'S} b {NOT}}<");
    expect(problems).toMatchObject([{ key: 'hi', code: 'stale' }]);
  });

  test("puts no machine's text over a person's that the catalog was never given", async () => {
    const [first, second] = [open(), open()];
    const en = json('en.json', { a: 'One' });
    await first.import([en, json('es.json', { a: 'Uno' })], NEW);
    const file = await first.into({ name: 'es.json', content: '' });
    await second.import([en], { ...NEW, to: ['es'] });
    await second.wait();
    expect(await second.into(file)).toMatchObject({
      content: file.content,
      origins: file.origins,
      problems: [{ code: 'edited' }],
    });
  });
});

describe('whose a text is', () => {
  test.each(['po', 'xliff'] as const)('survives in %s alone, into a new catalog', async (format) => {
    const [first, second] = [open(), open()];
    await first.import([json('en.json', { a: 'One', b: 'Two' }), json('es.json', { a: 'Uno' })], NEW);
    await first.wait();
    const content = await first.export({ locale: 'es', format });
    CONSUMERS[format](Buffer.from(content));
    await second.import([{ name: 'exported', content }], { from: 'en' });
    expect(await second.spanish()).toEqual({ One: 'Uno, person', Two: 'TWO, machine' });
    await first.import([{ name: 'exported', content: content.replace('TWO', 'Dos') }]);
    expect(await first.spanish()).toMatchObject({ Two: 'Dos, person' });
  });

  test.each(['i18next', 'po'] as const)("a fallback in %s never becomes a person's", async (format) => {
    const catalog = open();
    const release = shared.engine.hold();
    await catalog.import([json('en.json', { a: 'One', b: 'Two' })], { ...NEW, to: ['es'] });
    const content = await catalog.export({ locale: 'es', format, fallback: true });
    release();
    await catalog.wait();
    await catalog.import([{ name: 'exported', locale: 'es', content }]);
    expect(await catalog.spanish()).toEqual({ One: 'ONE, machine', Two: 'TWO, machine' });
  });
});

describe('a plural that a person filled in part', () => {
  const cats = '#, c-format\nmsgid "%d cat"\nmsgid_plural "%d cats"\nmsgstr[0] "%d gato"\nmsgstr[1] ""';
  const rails = { name: 'en.yml', content: 'en:\n  cat:\n    one: a cat\n    other: some cats\n' };
  const inJson = json('en.json', { cat_one: 'a cat', cat_other: 'some cats' });

  test.each([
    ['PO', [], po(cats), /"%d gato"\n.*"%d CATS"/],
    ['JSON', [inJson], json('es.json', { cat_one: 'gato' }), /_one": "gato"[^]*_other": "SOME CATS"/],
    ['YAML', [rails], { name: 'es.yml', content: 'es:\n  cat:\n    one: gato\n' }, /one: gato[^]*other: SOME CATS/],
    ['a YAML string', [rails], { name: 'es.yml', content: 'es:\n  cat: gatos\n' }, /one: A CAT[^]*other: gatos/],
  ])("in %s is completed, does not become a person's, and is not paid for again", async (_, sources, file, whole) => {
    const [first, second] = [open(), open()];
    const options = { from: 'en', format: file.name.endsWith('json') ? NEW.format : undefined };
    expect((await first.import([...sources, file], options)).problems).toMatchObject([{ code: 'partial' }]);
    await first.wait();
    const completed = await first.into(file);
    expect(completed).toMatchObject({ content: expect.stringMatching(whole), problems: [{ code: 'partial' }] });
    expect(await first.into(completed)).toMatchObject({ changed: 0, problems: [] });
    for (const catalog of [first, second]) {
      await catalog.import([...sources, completed], options);
      expect((await catalog.status()).coverage.es).toMatchObject({ person: 0, machine: 1, pending: 0 });
      expect(Object.values(await catalog.bundle('es')).join()).toContain('gato');
      expect(await catalog.into(completed)).toEqual({ ...completed, changed: 0, problems: [] });
    }
  });

  test("outlasts a new source, and gives way to a person's whole translation", async () => {
    const catalog = open();
    const file = json('es.json', { cat_one: 'gato' });
    await catalog.import([inJson, file], NEW);
    await catalog.wait();
    const completed = await catalog.into(file);
    await catalog.import([json('en.json', { cat_one: 'a kitten', cat_other: 'kittens' }), completed]);
    await catalog.wait();
    expect(await catalog.into(completed)).toMatchObject({ changed: 0, problems: [{ code: 'stale' }] });
    await catalog.setTranslation('cat', 'es', { singular: 'gatito', plural: 'gatitos' });
    await catalog.import([completed]);
    expect((await catalog.into(completed)).content).toContain('"cat_one": "gatito"');
  });

  test('is whole if it is one text in a language with one form', async () => {
    const catalog = open();
    const file = { name: 'ja.yml', content: 'ja:\n  cat: 猫\n' };
    expect(await catalog.import([rails, file], { from: 'en' })).toMatchObject({ skipped: 0 });
    expect(await catalog.into(file)).toMatchObject({ content: file.content, problems: [] });
  });
});

describe('gettext', () => {
  const pot = (...msgids: string[]) => ({
    name: 'app.pot',
    content: msgids.map((msgid) => `msgid "${msgid}"\nmsgstr ""\n`).join('\n'),
  });

  test('a refused translation stays with its reason, and is marked fuzzy only if it would not compile', async () => {
    const catalog = open();
    const file = po('#, c-format\nmsgid "Open %s"\nmsgstr "Abrir %d"\n\n#, c-format\nmsgid "%s {a}"\nmsgstr "%s {b}"');
    await catalog.import([file], { from: 'en' });
    await catalog.wait();
    const { content, problems } = await catalog.into(file);
    expect(content).toBe(file.content.replace('c-format', 'c-format, fuzzy'));
    expect(problems.map(({ code, message }) => `${code} ${message}`).sort()).toEqual([
      expect.stringMatching(/^invalid_message "%s {a}" stays as it is, .* it lacks {a}/),
      expect.stringMatching(/^invalid_message "Open %s" is marked fuzzy/),
    ]);
    CONSUMERS.po(Buffer.from(content));
  });

  test("a machine's text that msgmerge made fuzzy is translated anew, and one that a reviewer did stays", async () => {
    const catalog = open();
    await catalog.import([pot('The red house', 'Door')], { from: 'en', to: ['es'] });
    await catalog.wait();
    const file = await catalog.into({ name: 'es.po', content: ' ' });
    const template = pot('The red houses', 'Door');
    const work = await workspace({
      'es.po': file.content.replace('msgid "Door"', '#, fuzzy\n$&'),
      'app.pot': template.content,
    });
    const merged = {
      ...file,
      content: execFileSync('msgmerge', ['-q', work.path('es.po'), work.path('app.pot')]).toString(),
    };
    await catalog.import([template, merged], { prune: true });
    await catalog.wait();
    const { content, problems } = await catalog.into(merged);
    expect(content).toContain(')\nmsgid "The red houses"\nmsgstr "THE RED HOUSES"');
    expect(problems).toMatchObject([{ key: 'Door', code: 'draft' }]);
  });

  test("prune deletes what has left the template though a translation has it, but not another domain's phrases", async () => {
    const catalog = open();
    const other = { ...po('msgid "Else"\nmsgstr "Otro"'), name: 'es/other.po' };
    const file = po('msgid "One"\nmsgstr "Uno"\n\nmsgid "Gone"\nmsgstr "Ido"');
    await catalog.import([pot('One', 'Gone'), file, other], { from: 'en' });
    await catalog.import([pot('One'), file, other], { prune: true });
    expect(await catalog.spanish()).toEqual({ One: 'Uno, person', Else: 'Otro, person' });
  });
});

test("deleting a PO entry's machine comment approves it, unless no export ever saw that comment there", async () => {
  const catalog = open();
  await catalog.import([json('en.json', { a: 'One', b: 'Two' })], { ...NEW, to: ['es'] });
  await catalog.wait();
  const file = await catalog.into({ name: 'es.po', content: ' ' });
  const stripped = await catalog.into({ name: 'es.po', content: file.content.replace(/^# Machine.*\n/gm, '') });
  await catalog.import([stripped]);
  expect(await catalog.spanish()).toEqual({ One: 'ONE, machine', Two: 'TWO, machine' });
  await catalog.import([{ ...file, content: file.content.replace(/^# Machine.*\n/m, '') }]);
  expect(await catalog.spanish()).toEqual({ One: 'ONE, person', Two: 'TWO, machine' });
});

test('a YAML plural that becomes one text has no place in a file that keeps its forms, and has one in a new file', async () => {
  const catalog = open();
  await catalog.import([{ name: 'en.yml', content: 'en:\n  n:\n    one: A night\n    other: Nights\n' }], {
    from: 'en',
    to: ['es'],
  });
  await catalog.wait();
  const file = await catalog.into({ name: 'es.yml', content: ' ' });
  await catalog.setPhrase('n', 'Stay');
  await catalog.wait();
  expect(await catalog.into(file)).toMatchObject({ content: file.content, problems: [{ key: 'n', code: 'no_place' }] });
  expect(await catalog.into({ name: 'es.yml', content: ' ' })).toMatchObject({
    content: 'es:\n  "n": STAY\n',
    problems: [],
  });
});

describe('XLIFF', () => {
  const source = json('en.json', { cat_one: 'a cat', cat_other: 'some cats' });

  test.each(['ru', 'ja', 'ar'])(
    'has a unit for each plural form in %s, and gives the phrase back whole',
    async (locale) => {
      const [first, second] = [open(), open()];
      await first.import([source], { ...NEW, to: [locale] });
      await first.wait();
      const file = await first.into({ name: `${locale}.xlf`, content: ' ' });
      expect(file.problems).toEqual([]);
      CONSUMERS.xliff(Buffer.from(file.content));
      expect(await first.into(file)).toMatchObject({ changed: 0, problems: [] });
      await second.import([{ name: file.name, content: file.content }], NEW);
      for (const each of ['en', locale]) expect(await second.bundle(each)).toEqual(await first.bundle(each));
      expect((await second.status()).coverage[locale]).toMatchObject({ machine: 1, current: 1 });
    },
  );

  test("follows a new source, and a translator's approval makes a machine's text a person's", async () => {
    const catalog = open();
    await catalog.import([json('en.json', { a: 'One' })], { ...NEW, to: ['es'] });
    await catalog.wait();
    const first = await catalog.into({ name: 'es.xlf', content: ' ' });
    await catalog.setPhrase('a', 'Two');
    await catalog.wait();
    const file = await catalog.into(first);
    expect(file).toMatchObject({ content: expect.stringMatching(/>Two<[^]*>TWO</), problems: [] });
    await catalog.import([file]);
    expect(await catalog.spanish()).toEqual({ Two: 'TWO, machine' });
    await catalog.import([{ ...file, content: file.content.replace(/<target .*?>/, '<target state="final">') }]);
    expect(await catalog.spanish()).toEqual({ Two: 'TWO, person' });
  });
});

describe('the command', () => {
  test('with a key that may only submit, waits for the translations and tells an imported text from an edit', async () => {
    const catalog = open();
    const work = await workspace({ 'es.json': '{"a": "Uno"}' });
    await catalog.import([json('en.json', { a: 'One', b: 'Two' }), json('es.json', { a: 'Uno' })], NEW);
    shared.engine.replyAlways(() => sleep(700));
    await catalog.addPhrase({ id: 'c', text: 'Slow to come' });
    expect((await work.cli(`status ${catalog.name} --wait`, 'limited')).stdout).toContain('100%');
    await catalog.setTranslation('a', 'es', 'Una');
    await work.cli(`export ${catalog.name} --into es.json`, 'limited');
    expect(JSON.parse(work.text('es.json')).a).toBe('Una');
  });

  test('waits for the texts that imported corrections replace', async () => {
    const catalog = open();
    const work = await workspace({});
    await catalog.import([json('en.json', { a: 'Red hat. Blue hat.' })], { ...NEW, to: ['es'] });
    await catalog.wait();
    shared.engine.replyAlways(() => sleep(700));
    const client = new TranspliceClient({ url: shared.gateway.url, apiKey: 'full' });
    await client.eraseMemory();
    await client.corrections.import(
      '<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>Red hat.</seg></tuv><tuv xml:lang="es"><seg>Gorro rojo.</seg></tuv></tu></body></tmx>',
    );
    expect((await work.cli(`export ${catalog.name} --locale es`)).stdout).toContain('Gorro rojo.');
  });

  test('in CI, with a new catalog each run, pays only for what changed and loses no text of a person', async () => {
    const en = { hi: 'Hello', bye: 'Bye', cart: 'Cart', same: 'Same', gone: 'Gone' };
    const work = await workspace({ 'l/en.json': json('', en).content, 'l/es.json': json('', { hi: 'Hola' }).content });
    async function run() {
      const catalog = open();
      expect(await work.cli(`import ${catalog.name} l/en.json l/es.json --from en --format i18next`)).toMatchObject({
        code: 0,
      });
      return { catalog, ...(await work.cli(`export ${catalog.name} --into l/es.json`)) };
    }
    expect(await run()).toMatchObject({ code: 0, stderr: '' });
    expect(work.text('l/es.json')).toBe(
      json('', { hi: 'Hola', bye: 'BYE', cart: 'CART', same: 'SAME', gone: 'GONE' }).content,
    );

    writeFileSync(
      work.path('l/en.json'),
      json('', { ...en, hi: 'Hello there', bye: 'See you', gone: undefined }).content,
    );
    writeFileSync(work.path('l/es.json'), work.text('l/es.json').replace('CART', 'Cesta'));
    await shared.gateway.call('DELETE', '/v1/memory', { headers: { authorization: 'Bearer full' } });
    shared.engine.reset();
    const { catalog, code, stderr } = await run();
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/"hi" was translated before its source changed[^]*"gone" .* removed/),
    ]);
    expect(shared.engine.requests.flatMap(({ texts }) => texts)).toEqual(['See you']);
    expect(await catalog.spanish()).toEqual({
      'Hello there': 'Hola, stale person',
      'See you': 'SEE YOU, machine',
      Cart: 'Cesta, person',
      Same: 'SAME, machine',
    });
    expect(work.text('l/es.json')).toBe(json('', { hi: 'Hola', bye: 'SEE YOU', cart: 'Cesta', same: 'SAME' }).content);
  });

  test('exits with 1 and names what is left out when translations fail, and its fallbacks stay fallbacks', async () => {
    const catalog = open();
    const work = await workspace({});
    shared.engine.replyAlways(400);
    await catalog.import([json('en.json', { a: 'One' })], { ...NEW, to: ['es'] });
    const [exported, synced] = await Promise.all([
      work.cli(`export ${catalog.name} --locale es`),
      work.cli(`sync ${catalog.name} --out l --once`),
    ]);
    expect(exported).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('"a" is not translated') });
    expect(synced).toMatchObject({ code: 1, stderr: expect.stringContaining('1 translation failed') });
    const french = await work.cli(`sync ${catalog.name} --out l --once --locale fr`);
    expect(french).toMatchObject({ code: 1, stderr: expect.stringContaining('no locale "fr"') });
    const other = open();
    await work.cli(`import ${other.name} l/en.json l/es.json --from en --format i18next`);
    expect(await other.spanish()).toEqual({ One: undefined });
  });

  test("waits with a read-only key, models a new file on the source's, and follows a phrase given back to the machine", async () => {
    const catalog = open('watched');
    const en = "# Shop\nen:\n  b: 'Two'\n  a: One\n";
    const work = await workspace({ 'l/en.yml': en });
    await catalog.import(
      [
        { name: 'en.yml', content: en },
        { name: 'es.yml', content: 'es:\n  a: Uno\n' },
      ],
      { from: 'en' },
    );
    const sync = () => work.cli('sync watched --out l --format yaml --once', 'public');
    expect(await sync()).toMatchObject({ code: 0, stderr: '' });
    expect([work.text('l/en.yml'), work.text('l/es.yml')]).toEqual([en, "# Shop\nes:\n  b: 'TWO'\n  a: Uno\n"]);
    await catalog.deleteTranslation('a', 'es');
    expect(await sync()).toMatchObject({ code: 0, stderr: '' });
    expect(work.text('l/es.yml')).toContain('a: ONE');
    CONSUMERS.yaml(Buffer.from(work.text('l/es.yml')), 'es');
  });
});
