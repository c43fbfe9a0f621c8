import { execFileSync, spawnSync } from 'node:child_process';
import { formReader, pluralFormsOf } from '../../src/messages/files/plural-forms.js';
import { parsePo as eachEntry, writePoEntry } from '../../src/messages/files/po-syntax.js';
import { readJson } from '../../src/messages/files/read-json.js';
import { readPo as readEntries } from '../../src/messages/files/read-po.js';
import { writeJson } from '../../src/messages/files/write-json.js';
import { resultOf } from '../support/steps.js';

const flat = (content: string) =>
  Object.fromEntries([...resultOf(readJson(content))].map(([key, { text }]) => [key, text]));
const parsePo = (content: string) => [...eachEntry(content)];
const readPo = (content: string) => {
  const file = readEntries(parsePo(content));
  return { ...file, phrases: (locale: string) => [...file.phrases(locale)] };
};
const nested = (bundle: Record<string, string>) => [...writeJson(Object.entries(bundle), true)].join('');

describe('JSON', () => {
  test('nested objects and arrays come back as they went in', () => {
    const content = '{"a": {"b": "x", "list": ["p", "q"]}, "It ends. Here.": "y", "__proto__": {"z": "w"}}';
    expect(flat(content)).toEqual({
      'a.b': 'x',
      'a.list.0': 'p',
      'a.list.1': 'q',
      'It ends. Here.': 'y',
      '__proto__.z': 'w',
    });
    expect(JSON.stringify(JSON.parse(nested(flat(content))))).toBe(JSON.stringify(JSON.parse(content)));
  });

  test('comments, trailing commas and empty groups are passed over', () => {
    expect(flat('// Top\n{"a": {}, /* old */ "b": ["x", [],], "c": "\\u00e9",}')).toEqual({ 'b.0': 'x', c: 'é' });
  });

  test.each(['"text"', '{}', '1'])('a file of many %s is read with breaks', (value) => {
    const steps = readJson(`{"a": [${`${value},`.repeat(10_000)}]}`);
    for (let step = 0; step < 10; step++) expect(steps.next().done).toBe(false);
  });

  test('an id that is the start of another loses neither text when nested', () => {
    const bundle = Object.assign(Object.create(null), { 'a.b': 'x', 'a.b.c': 'y' });
    expect(flat(nested(bundle))).toEqual({ ...bundle });
  });

  test("FormatJS's extracted messages give their descriptions as context", () => {
    expect(resultOf(readJson('{"a.b": {"defaultMessage": "Book", "description": "A verb"}}')).get('a.b')).toMatchObject(
      {
        text: 'Book',
        context: 'A verb',
      },
    );
  });

  test.each([
    ['{\n"a": "x"\n"b": "y"}', 'Line 3: this is not valid JSON (comma expected)'],
    ['{"a": {"b": "x"},\n"a.b": "y"}', 'Line 2: "a.b" has another text on line 1'],
    ['{"a": {\n"b": 3}}', 'Line 2: "a.b" is a number'],
    ['{"a": "x"', 'close brace expected'],
    ['{"a": "x\n"}', 'Line 1: this is not valid JSON'],
    ['{"a": ["x",, "y"]}', 'value expected'],
    ['{"a": oops}', 'value expected'],
    ['{"a": -}', 'value expected'],
    ['{"a": true}', '"a" is a boolean'],
    ['{"a": "x"}\n{}', 'Line 2: this is not valid JSON (end of file expected)'],
    ['["x"]', 'expected an object'],
    ['{"a":'.repeat(100_000), 'nests more than 32 deep'],
  ])('a fault is refused with its line and key (%#)', (content, message) => {
    expect(() => resultOf(readJson(content))).toThrow(message);
  });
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

  test.each([
    ['msgid "a"\nmsgstr "b', 'Line 2: expected msgid, msgstr or a text'],
    ['msgid "a"\nmsgstr "say "hi" now"', 'Line 2: a quote within a text'],
    ['msgid "a"\n\nmsgid "b"\nmsgstr ""', 'Line 1: the entry has no msgstr'],
    ['msgid "a"\nmsgstr ""\n\nmsgid "a"\nmsgstr ""', 'Line 4: "a" is already on line 1'],
    ['msgid "a"\nmsgid_plural "b"\nmsgstr[1] "x"', 'Line 3: expected msgstr[0]'],
    ['msgid "a"\nmsgid_plural "b"\nmsgstr[0] "x"\nmsgstr[1] "y"', 'Line 1: "a" has 2 forms, and the plural rule has 3'],
    [
      'msgid ""\nmsgstr "Plural-Forms: nplurals=1; plural=process.exit();"\nmsgid "a"\nmsgid_plural "b"\nmsgstr[0] "x"',
      'not a valid rule',
    ],
  ])('a fault is refused with its line (%#)', (content, message) => {
    expect(() => readPo(content).phrases('ru')).toThrow(message);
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
