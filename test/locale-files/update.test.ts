import fc from 'fast-check';
import { parse as parseYaml, stringify } from 'yaml';
import { exportWithPast, type ExportRequest } from '../../src/locale-files/export-file.js';
import type { Message } from '../../src/messages/message.js';
import { defaultId } from '../../src/messages/phrase-id.js';

type Text = string | Message['forms'];
const messageOf = (text?: Text) => (text === undefined ? text : typeof text === 'string' ? { text } : { forms: text });

/** Exports `[source, translation]` by id into a file, as a person's texts that replace whatever it has. */
async function exported(
  kind: ExportRequest['kind'],
  file: string | Buffer | undefined,
  texts: Record<string, [Text, Text?]>,
  {
    locale = 'es',
    model,
    syntax = 'plain',
    ...options
  }: { locale?: string; model?: string; syntax?: 'plain' | 'icu'; nested?: boolean } = {},
) {
  const phrases = new Map(
    Object.entries(texts).map(([id, [en, own]]) => [
      id,
      { id, messages: { en: messageOf(en), [locale]: messageOf(own) } },
    ]),
  );
  const request = {
    kind,
    locale,
    phrases,
    catalog: { sourceLocale: 'en', targetLocales: [locale], syntax },
    force: true,
    ...options,
  };
  const bytes = file === undefined ? undefined : Buffer.from(file);
  const result = await exportWithPast(
    { ...request, bytes, model: model === undefined ? undefined : Buffer.from(model) },
    async () => new Map(),
  );
  return { ...result, text: Buffer.from(result.bytes).toString() };
}

describe('JSON', () => {
  test("a new entry goes where the source's file has it, in the file's own indentation and line ends", async () => {
    const model = '{"a": "A", "g": {"x": "X", "y": "Y"}, "codes": {"0": "Zero"}, "z": "Z"}';
    const file = '\uFEFF{\r\n\t"g": {\r\n\t\t"x": "equis" // why\r\n\t},\r\n\t"max": 5,\r\n\t"z": "zeta"\r\n}';
    const texts = {
      a: ['A', 'á'],
      'g.x': ['X', 'equis'],
      'g.y': ['Y', 'ye'],
      'codes.0': ['Zero', 'cero'],
      z: ['Z', 'ceda'],
    };
    expect((await exported('json', file, texts, { model })).text).toBe(
      '\uFEFF{\r\n\t"a": "á",\r\n\t"g": {\r\n\t\t"x": "equis", // why\r\n\t\t"y": "ye"\r\n\t},\r\n\t"codes": {\r\n\t\t"0": "cero"\r\n\t},\r\n\t"max": 5,\r\n\t"z": "ceda"\r\n}',
    );
  });

  test("a new file is the source's with the target's plural forms, and without what is untranslated", async () => {
    const model =
      '{\n    "max": 5,\n    "n_one": "a",\n    "n_other": "b",\n    "g": { "gap": "Gap" },\n    "last": "Last"\n}\n';
    const texts = {
      n: [
        { one: 'a', other: 'b' },
        { one: '1', few: '2', many: '5', other: '½' },
      ],
      'g.gap': ['Gap'],
      last: ['Last'],
    };
    const { text, problems } = await exported('json', undefined, texts, { model, locale: 'ru' });
    expect(text).toBe(
      '{\n    "max": 5,\n    "n_one": "1",\n    "n_few": "2",\n    "n_many": "5",\n    "n_other": "½"\n}\n',
    );
    expect(problems).toMatchObject([
      { key: 'g.gap', code: 'untranslated' },
      { key: 'last', code: 'untranslated' },
    ]);
  });

  test.each([
    ['ru', { one: '1', few: '2', many: '5', other: '½' }, { key_0: '1', key_1: '2', key_2: '5' }],
    ['ja', { other: '多' }, { key_0: '多' }],
    ['es', { one: '1', other: '2' }, { key: '1', key_plural: '2' }],
  ])("a source with `key_plural` gives %s the older i18next's keys", async (locale, forms, expected) => {
    for (const file of [undefined, '{}']) {
      const { text } = await exported(
        'json',
        file,
        { key: [{ one: 'a', other: 'b' }, forms] },
        { locale, model: '{"key": "a", "key_plural": "b"}' },
      );
      expect(JSON.parse(text)).toEqual(expected);
    }
  });

  test("a new plural has the kind of keys that the source's file gives it", async () => {
    const model = '{"old": "a", "old_plural": "b", "new_one": "a", "new_other": "b"}';
    const forms = { one: 'a', other: 'b' };
    const { text } = await exported(
      'json',
      '{}',
      { old: [forms, forms], new: [forms, forms] },
      { model, locale: 'de' },
    );
    expect(JSON.parse(text)).toEqual(JSON.parse(model));
  });

  test("a browser extension's new message has its placeholders", async () => {
    const hi = { message: 'Hi $who$', placeholders: { who: { content: '$1' } } };
    const model = JSON.stringify({ add: { message: 'Add' }, hi });
    const { text } = await exported(
      'json',
      '{"add": {"message": "Más"}}',
      { add: ['Add', 'Más'], hi: ['Hi $who$', 'Hola $who$'] },
      { model },
    );
    expect(JSON.parse(text)).toEqual({ add: { message: 'Más' }, hi: { ...hi, message: 'Hola $who$' } });
  });

  test("a list's items keep their places when one is untranslated", async () => {
    const texts = { 'l.0': ['A'], 'l.1': ['B', 'be'] };
    for (const file of [undefined, '{}']) {
      const { text, origins } = await exported('json', file, texts, { model: '{"l": ["A", "B"]}' });
      expect(JSON.parse(text)).toEqual({ l: ['A', 'be'] });
      expect(origins).toContain('"l.0" fallback');
    }
  });

  test('an id that is the start of another loses neither text when nested', async () => {
    const { text } = await exported('json', undefined, { 'a.b': ['x', 'X'], 'a.b.c': ['y', 'Y'] }, { nested: true });
    expect(JSON.parse(text)).toEqual({ a: { b: 'X', 'b.c': 'Y' } });
  });

  test('an apostrophe before a placeholder in ARB reads the same to Flutter and to ICU', async () => {
    const { text, problems } = await exported(
      'arb',
      undefined,
      { a: ['The {x}', "L''{x}"] },
      { locale: 'fr-CA', syntax: 'icu' },
    );
    expect([JSON.parse(text), problems]).toEqual([{ '@@locale': 'fr_CA', a: 'L’{x}' }, []]);
  });
});

describe('YAML', () => {
  test('quoting, blocks, comments and empty values are kept, and a plural gains its forms in order', async () => {
    const file = "ru:\n  # Note\n  a: 'old' # why\n  b: |\n    old\n  c:\n  n:\n    one: x\n    other: y\n";
    const forms = { one: '1', few: '%{count} a', many: 'b', other: 'y' };
    const texts = {
      a: ['A', "it's"],
      b: ['B\n', 'one\ntwo\n'],
      c: ['C', 'no'],
      'd.e': ['E', 'a: b'],
      n: [{ one: 'x', other: 'y' }, forms],
    };
    expect((await exported('yaml', file, texts, { locale: 'ru' })).text).toBe(
      `ru:\n  # Note\n  a: 'it''s' # why\n  b: |\n    one\n    two\n  c: "no"\n  d:\n    e: 'a: b'\n  n:\n    one: "1"\n    few: "%{count} a"\n    many: b\n    other: y\n`,
    );
  });

  test("a plural that has become one text takes its forms' key in the source's file", async () => {
    const file = 'en:\n  n:\n    one: A night\n    other: Nights\n  z: Z\n';
    const { text, problems } = await exported('yaml', file, { n: ['Stay', 'Stay'], z: ['Z', 'Z'] }, { locale: 'en' });
    expect([parseYaml(text), problems]).toEqual([{ en: { n: 'Stay', z: 'Z' } }, []]);
  });

  test('a key that the file gives to an alias is named as left out', async () => {
    const { problems } = await exported('yaml', 'es:\n  a: &x Hola\n  b: *x\n', {
      a: ['A', 'Hola'],
      b: ['B', 'Buenas'],
    });
    expect(problems).toMatchObject([{ key: 'b', code: 'no_place' }]);
  });
});

test.each(['json', 'yaml'] as const)(
  'any texts written into any part of a %s tree read back as themselves',
  async (kind) => {
    const text = fc.oneof(
      fc.string({ minLength: 1 }).map((each) => `${each} x`.replace(/^:/, 'x')),
      fc.constantFrom('yes', ' a', 'a\nb\n', '# é', '- a', 'a\tb', '\u2028', '1'),
    );
    const key = fc.constantFrom('a', 'b', 'no', 'c d');
    const tree = fc.dictionary(
      key,
      fc.oneof(text, fc.array(text, { minLength: 1, maxLength: 3 }), fc.dictionary(key, text, { minKeys: 1 })),
      { minKeys: 1 },
    );
    const map = (value, change, path = '') =>
      typeof value === 'string'
        ? change(path.slice(1), value)
        : Array.isArray(value)
          ? value.map((item, index) => map(item, change, `${path}.${index}`))
          : Object.fromEntries(
              Object.entries(value).map(([name, item]) => [name, map(item, change, `${path}.${name}`)]),
            );
    const write = (value, root, flow) =>
      kind === 'json'
        ? JSON.stringify(value, null, flow ? 0 : 2)
        : stringify({ [root]: value }, { collectionStyle: flow ? 'flow' : 'any', version: '1.1' });
    await fc.assert(
      fc.asyncProperty(
        tree,
        text,
        fc.uniqueArray(key),
        fc.boolean(),
        fc.boolean(),
        async (source, words, lacking, flow, isNew) => {
          const texts = {};
          const expected = map(source, (id, value) => (texts[id] = [value, words + id])[1]);
          const part = Object.fromEntries(Object.entries(source).filter(([name]) => !lacking.includes(name)));
          const result = await exported(kind, isNew ? undefined : write(part, 'es', flow), texts, {
            model: write(source, 'en', flow),
          });
          expect(kind === 'json' ? JSON.parse(result.text) : parseYaml(result.text, { version: '1.1' }).es).toEqual(
            expected,
          );
          expect(result.problems).toEqual([]);
        },
      ),
      { seed: 1, numRuns: 150 },
    );
  },
);

describe('PO', () => {
  const header = (charset: string) =>
    `# Credits\nmsgid ""\nmsgstr ""\n"Language: es\\n"\n"Content-Type: text/plain; charset=${charset}\\n"\n`;
  const year = defaultId('Year');

  test('a new entry comes from the template with its comments, after the one that precedes it there', async () => {
    const model = 'msgid "A"\nmsgstr ""\n\n#: b.c:1\n#, c-format\nmsgid "B"\nmsgstr ""\n\nmsgid "C"\nmsgstr ""\n';
    const file = `${header('UTF-8')}\nmsgid "A"\nmsgstr "a"\n\n#, fuzzy, c-format\n#| msgid "Z"\nmsgid "C"\nmsgstr "z"\n\n#~ msgid "Old"\n#~ msgstr "x"\n`;
    const texts = Object.fromEntries(['A', 'B', 'C'].map((each) => [defaultId(each), [each, each.toLowerCase()]]));
    expect((await exported('po', file, texts, { model })).text).toBe(
      `${header('UTF-8')}\nmsgid "A"\nmsgstr "a"\n\n#: b.c:1\n#, c-format\nmsgid "B"\nmsgstr "b"\n\n#, c-format\nmsgid "C"\nmsgstr "c"\n\n#~ msgid "Old"\n#~ msgstr "x"\n`,
    );
  });

  test('a comment after a text stays on its line', async () => {
    const file = (text: string) => `${header('UTF-8')}\nmsgid "Year"\nmsgstr "${text}" # of birth\n`;
    const texts = { [year]: ['Year', 'Año'], [defaultId('Day')]: ['Day', 'Día'] };
    expect((await exported('po', file('Añejo'), texts)).text).toBe(`${file('Año')}\nmsgid "Day"\nmsgstr "Día"\n`);
  });

  test('a file keeps its encoding, unless that lacks a letter', async () => {
    const file = (text: string, charset = 'ISO-8859-1') => `${header(charset)}\nmsgid "Year"\nmsgstr "${text}"\n`;
    const kept = await exported('po', Buffer.from(file('Añejo'), 'latin1'), { [year]: ['Year', 'Año'] });
    expect(Buffer.from(kept.bytes).toString('latin1')).toBe(file('Año'));
    const widened = await exported('po', Buffer.from(file('Añejo'), 'latin1'), { [year]: ['Year', 'Año…'] });
    expect(widened).toMatchObject({ text: file('Año…', 'UTF-8'), problems: [{ code: 'encoding' }] });
  });
});

describe('XLIFF', () => {
  const xliff = (units: string, label = '') =>
    `<xliff version="1.2">\n<file original="ng2.template" source-language="en"${label}>\n<body>${units}\n</body>\n</file>\n</xliff>\n`;
  const name = '<x id="INTERPOLATION"\n equiv-text="{{ name }}"/>';
  const bold = (text: string) => `<x id="START_BOLD_TEXT"/>${text}<x id="CLOSE_BOLD_TEXT"/>`;
  const unit = (id: string, source: string, target = '') =>
    `\n  <trans-unit id="${id}"><source>${source}</source>${target}</trans-unit>`;

  test('codes come back as they were, a new unit is copied from the source file, and a changed source is renewed', async () => {
    const model = xliff(unit('a', `${bold('Hi')} ${name}`) + unit('b', 'New'));
    const file = xliff(unit('b', 'Old', '<target state="final">Viejo</target>'), ' target-language="es"');
    const texts = {
      a: ['<BOLD_TEXT>Hi</BOLD_TEXT> {INTERPOLATION}', "L''{INTERPOLATION} & <BOLD_TEXT>ho</BOLD_TEXT>"],
      b: ['New', 'Nuevo'],
    };
    expect((await exported('xliff', file, texts, { model, syntax: 'icu' })).text).toBe(
      xliff(
        unit('a', `${bold('Hi')} ${name}`, `<target state="translated">L'${name} &amp; ${bold('ho')}</target>`) +
          unit('b', 'New', '<target state="final">Nuevo</target>'),
        ' target-language="es"',
      ),
    );
  });

  test('a file in UTF-16 stays so', async () => {
    const file = (text: string) =>
      Buffer.from(`\uFEFF${xliff(unit('a', 'A', `<target>${text}</target>`), ' target-language="es"')}`, 'utf16le');
    expect(Buffer.from((await exported('xliff', file('x'), { a: ['A', 'ñ'] })).bytes)).toEqual(file('ñ'));
  });
});
