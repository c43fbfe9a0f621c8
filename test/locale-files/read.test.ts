import { execFileSync, spawnSync } from 'node:child_process';
import { keyed as json } from '../../src/formats/json/keyed.js';
import { keyed as po } from '../../src/formats/po/keyed.js';
import { formReader, pluralFormsOf } from '../../src/formats/po/plural-forms.js';
import { parsePo as eachEntry, writePoEntry } from '../../src/formats/po/po-syntax.js';
import { keyed as yaml } from '../../src/formats/yaml/keyed.js';
import { localeInPath } from '../../src/locale-files/paths.js';

const view = (locale = 'en', phrases = {}) =>
  ({
    locale,
    sourceLocale: 'en',
    syntax: 'i18next',
    phrases: new Map<string, boolean>(Object.entries(phrases)),
  }) as const;
const messages = (content: string, format = json, ...as: Parameters<typeof view>) =>
  Object.fromEntries(
    [...format.open(content).entries(view(...as))].map(([id, { message }]) => [id, message?.forms ?? message?.text]),
  );
const parsePo = (content: string) => [...eachEntry(content)];

describe('JSON and YAML', () => {
  test('nested objects and arrays give dotted ids', () => {
    expect(messages('{"a": {"b": "x", "list": ["p", "q"]}, "It ends. Here.": "y", "__proto__": {"z": "w"}}')).toEqual({
      'a.b': 'x',
      'a.list.0': 'p',
      'a.list.1': 'q',
      'It ends. Here.': 'y',
      '__proto__.z': 'w',
    });
  });

  test('comments, trailing commas, empty groups, numbers and booleans are passed over', () => {
    expect(messages('// Top\n{"a": {}, /* old */ "b": ["x", [],], "max": 5, "on": true, "c": "\\u00e9",}')).toEqual({
      'b.0': 'x',
      c: 'é',
    });
  });

  test('of two entries with one key, the last counts, as it does for a program', () => {
    expect(messages('{"a": "x", "g": {"b": "y"}, "a": "z", "g": {"c": "w"}}')).toEqual({ a: 'z', 'g.c': 'w' });
  });

  test.each([
    ['FormatJS', '{"a.b": {"defaultMessage": "Book", "description": "A verb", "line": 3}}'],
    ['a browser extension', '{"a.b": {"message": "Book", "description": "A verb"}}'],
    ['ARB', '{"@@locale": "en", "a.b": "Book", "@a.b": {"description": "A verb"}}'],
  ])("a description is its phrase's context in a file of %s", (_, content) => {
    expect([...json.open(content).entries(view())]).toMatchObject([
      ['a.b', { message: { text: 'Book' }, context: 'A verb' }],
    ]);
  });

  test('a catalog that has "error.message" reads it as that, not as a described message', () => {
    expect(messages('{"error": {"message": "Mal"}}', json, 'es', { 'error.message': false })).toEqual({
      'error.message': 'Mal',
    });
  });

  test("the plural keys of i18next before version 21 are a phrase's forms, and numbered steps are not", () => {
    expect(messages('{"key": "a key", "key_plural": "keys", "step_0": "a", "step_1": "b"}')).toEqual({
      key: { one: 'a key', other: 'keys' },
      step_0: 'a',
      step_1: 'b',
    });
    expect(messages('{"key_0": "a", "key_1": "b", "key_2": "c"}', json, 'ru', { key: true })).toEqual({
      key: { one: 'a', few: 'b', many: 'c' },
    });
  });

  test('a Rails file gives its locale and its plurals, and none of its formats', () => {
    const content =
      'en:\n  cats:\n    one: A cat\n    other: "%{count} cats"\n  date:\n    formats:\n      long: "%B %d"\n';
    expect(yaml.open(content).locale).toBe('en');
    expect(messages(content, yaml)).toEqual({ cats: { one: 'A cat', other: '%{count} cats' } });
  });

  test.each([
    ['{\n"a": "x"\n"b": "y"}', 'at line 3, column 1: a comma or } should be here'],
    ['{"a": {"b": "x"},\n"a.b": "y"}', 'Line 2: "a.b" has another text on line 1'],
    ['{"a": "x"', 'it ends where'],
    ['{"a": "x"}\n{}', 'Line 2: a second document'],
    ['["x"]', 'expected an object'],
    [`${'{"a":'.repeat(40)}"x"${'}'.repeat(40)}`, 'nests more than 32 deep'],
    [JSON.stringify({ ['k'.repeat(1900)]: Array(10_000).fill('') }), 'too long'],
  ])('a fault is refused with its line and key (%#)', (content, message) => {
    expect(() => messages(content)).toThrow(message);
  });
});

test.each([
  ['locales/kab.json', 'kab'],
  ['zgh.json', 'zgh'],
  ['pt_BR/LC_MESSAGES/app.po', 'pt-BR'],
  ['lib/l10n/app_zh_Hant.arb', 'zh-Hant'],
  ['src/messages.es.xlf', 'es'],
  ['de/new.json', 'de'],
  ['src/nav.json', undefined],
  ['user_id.json', undefined],
  ['es/app.pot', undefined],
])('the locale in the path %s is %s', (path, locale) => {
  expect(localeInPath(path)?.locale).toBe(locale);
});

describe('PO', () => {
  test('any text survives being written and read', () => {
    const entry = {
      id: 'a "b"\n',
      context: 'c\\',
      msgid: '\x1b[1mOne\n"two"\t\u2028',
      plural: '# x',
      texts: ['é\r\n', ''],
    };
    expect(parsePo(writePoEntry(entry))).toMatchObject([{ ...entry, line: 2 }]);
  });

  test('an empty context makes a phrase of its own only beside an entry that has none', () => {
    const [empty, none] = ['msgctxt ""\nmsgid "Tea"\nmsgstr "Infusión"\n', 'msgid "Tea"\nmsgstr "Té"\n'];
    const [id] = Object.keys(messages(none, po, 'es'));

    expect(messages(empty, po, 'es')).toEqual({ [id]: 'Infusión' });
    expect(messages(empty + none, po, 'es')).toMatchObject({ [id]: 'Té' });
    expect(Object.values(messages(empty + none, po, 'es'))).toEqual(['Infusión', 'Té']);
  });

  test.each([
    ['msgid "a"\nmsgstr "b', 'Line 2: expected msgid, msgstr or a text'],
    ['msgid "a"\nmsgstr "say "hi" now"', 'Line 2: a quote within a text'],
    ['msgid "a"\nmsgstr "<a href="#top">b</a>"', 'Line 2: a quote within a text'],
    ['msgid "a" # note\nmsgstr "b"', 'Line 1: a comment may follow only the last text'],
    ['msgid "a"\n\nmsgid "b"\nmsgstr ""', 'Line 1: the entry has no msgstr'],
    ['msgid "a"\nmsgstr ""\n\nmsgid "a"\nmsgstr ""', 'Line 4: "a" is already on line 1'],
    ['msgid "a"\nmsgid_plural "b"\nmsgstr[1] "x"', 'Line 3: expected msgstr[0]'],
    ['msgid "a"\nmsgid_plural "b"\nmsgstr[0] "x"\nmsgstr[1] "y"', 'Line 1: "a" has 2 forms, and the plural rule has 3'],
    [
      'msgid ""\nmsgstr "Plural-Forms: nplurals=1; plural=process.exit();"\nmsgid "a"\nmsgid_plural "b"\nmsgstr[0] "x"',
      'not a valid rule',
    ],
  ])('a fault is refused with its line (%#)', (content, message) => {
    expect(() => po.open(content).entries(view('ru'))).toThrow(message);
  });

  test("forms are matched to categories by the file's own rule, not by their order", () => {
    const latvian = formReader(
      'nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10==0 || (n%100>=11 && n%100<=19) ? 2 : 1);',
      'lv',
    )!;
    expect(latvian.read(['a', 'b', 'c'])).toEqual({ one: 'a', other: 'b', zero: 'c' });
  });

  test.each('en fr ja ru pl cs ar he lt lv ro sl ga cy mt is fil pt-PT br'.split(' '))(
    'the Plural-Forms header for %s agrees with CLDR',
    (locale) => {
      const { header, categories } = pluralFormsOf(locale);
      const rule = new Function('n', `return Number(${/plural=(.*);/.exec(header)![1]})`);
      const rules = new Intl.PluralRules(locale);
      for (let n = 0; n <= 1200; n++) expect([n, categories[rule(n)]]).toEqual([n, rules.select(n)]);
    },
  );

  const withGettext = spawnSync('msgcat', ['--version']).status === 0 ? test : test.skip;

  withGettext('GNU gettext reads what is written, and what it writes is read the same', () => {
    const header = writePoEntry({ msgid: '', texts: ['Content-Type: text/plain; charset=UTF-8\n'] });
    const entry = { context: 'c', msgid: `\x1b"Long"\n${'word é '.repeat(40)}`, texts: ['\\ \t'] };
    const rewritten = execFileSync('msgcat', ['-'], { input: `${header}\n${writePoEntry(entry)}`, encoding: 'utf8' });
    expect(parsePo(rewritten)[1]).toMatchObject(entry);
  });
});
