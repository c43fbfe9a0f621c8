import { execFileSync, spawnSync } from 'node:child_process';
import { decodeDocument } from '../../../src/formats/decode-document.js';
import { fill, fixture, knowing, readFor, refusal, samples, trials, UNTRANSLATED } from './trials.js';

const po = (fields: string[], body: string) =>
  `msgid ""\nmsgstr ""\n${['Content-Type: text/plain; charset=UTF-8', ...fields].map((field) => `"${field}\\n"\n`).join('')}\n${body}`;
const gettext = (program: string, args: string[], input: string) =>
  execFileSync(program, args, { input, encoding: 'utf8', stdio: 'pipe' });

const TEXTS = /^msgstr.*\n(?:".*\n)*/gm;
/** The entries as gettext itself prints them, without the header. */
const entriesOf = (file: string) =>
  gettext('msgcat', ['--no-wrap', '--force-po', '-'], file.replace(/charset=[\w-]+/, 'charset=UTF-8'))
    .replaceAll('\r', '')
    .split(/(?<=\n)\n/)
    .slice(1);
const withoutFillings = (file: string) =>
  file
    .replaceAll('\r', '')
    .replace(/^(?:#, fuzzy\n)?(?=msgid ""\nmsgstr)|^# Machine translation\n/gm, '')
    .replace(TEXTS, '');
const faultsOf = (file: string) =>
  spawnSync('msgfmt', ['-c', '-o', '/dev/null', '-'], { input: file, encoding: 'utf8' })
    .stderr.split('\n')
    .filter((line) => line && !line.includes('warning'));

const TARGETS = { 'all-cases.po': 'fr', 'wtforms.ar.po': 'ar' };

test.each(samples('po', ['po']))(
  '$name is filled, and nothing else changes, under every engine',
  async ({ name, source }) => {
    const before = entriesOf(source);
    for (const { does, result } of await trials(source, 'po', TARGETS[name] ?? 'ru')) {
      expect(faultsOf(result)).toEqual([]);
      expect(withoutFillings(result)).toBe(withoutFillings(source));
      expect(gettext('msgattrib', ['--untranslated', '--no-obsolete', '-'], result)).toBe('');
      for (const [index, entry] of entriesOf(result).entries()) {
        const kept = before[index].match(TEXTS) ?? [];
        const filled = (entry.match(TEXTS) ?? []).filter((text) => !kept.includes(text));
        for (const text of kept) if (!/^\S+ ""\n$/.test(text)) expect(entry).toContain(text);
        expect(entry.startsWith('# Machine translation')).toBe(filled.length > 0);
        for (const text of filled) {
          if (does === 'echoes') expect(before[index]).toContain(text.replace(/^\S+/, ''));
          else expect(text.replace(/^\S+|<code>.*?<\/code>|<[^<>]*>/g, '')).not.toMatch(UNTRANSLATED);
        }
      }
    }
  },
);

test("a template gets the target's language, charset and plural rule", () => {
  expect(fill(fixture('shop.pot'), 'po', 'pt-BR').split('\n\n')[0]).toBe(`# A shop's messages.
msgid ""
msgstr ""
"Project-Id-Version: shop 1\\n"
"Language: pt_BR\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\\n"`);
  expect(faultsOf(fill('msgid "Té"\nmsgid_plural "Tés"\nmsgstr[0] ""\nmsgstr[1] ""', 'po', 'ja'))).toEqual([]);
});

describe('a plural', () => {
  const plural = (one: string, other = '%d files') =>
    `#, c-format\nmsgid "${one}"\nmsgid_plural "${other}"\nmsgstr[0] ""\nmsgstr[1] ""\n`;
  const formsOf = (file: string) => [...file.matchAll(/^msgstr\[\d\] "(.*)"/gm)].map(([, form]) => form);
  const russian = knowing({ '1 file': '1 файл', '21 files': '21 файл', '3 files': '3 файла', '5 files': '5 файлов' });

  test.each(['%d file', 'One file'])('has each form translated with a number that it serves: %s', (one) => {
    expect(formsOf(fill(plural(one), 'po', 'ru', russian))).toEqual(['%d файл', '%d файла', '%d файлов']);
  });

  test("follows the order of the file's own rule", () => {
    const rule = 'Plural-Forms: nplurals=3; plural=(n==1 ? 2 : n>=2 && n<=4 ? 1 : 0);';
    const result = fill(po(['Language: ru', rule], plural('%d file')), 'po', 'ru', russian);
    expect(formsOf(result)).toEqual(['%d файлов', '%d файла', '%d файл']);
  });

  test('keeps its placeholder when the engine spells the number out', () => {
    const engine = knowing({ '1 file': 'Un archivo', '<o1/> file': '<o1/> archivo', '3 files': '3 archivos' });
    expect(formsOf(fill(plural('%d file'), 'po', 'es', engine))).toEqual(['%d archivo', '%d archivos']);
  });
});

test.each([
  ['c-format', 'Copy %s to %d', '<x2/> gets 5% of <x1/>', '%2$d gets 5%% of %1$s'],
  ['c-format', 'Copy %s to %d', 'Kopiere <x1/> nach <x2/>', 'Kopiere %s nach %d'],
  ['c-format', 'Took %lldms and % d more', 'Vor <x1/>ms, <x2/>', 'Vor %lldms, % d'],
  ['python-brace-format', 'Hello {name}', '{Hallo} <x1/>', '{{Hallo}} {name}'],
  ['java-format', 'The {0}', "L'<x1/>", "L''{0}"],
  ['no-c-format', 'Pri&nt', 'Drucken', 'Drucke&n'],
])('under %s, "%s" stays valid', (flag, msgid, translation, msgstr) => {
  const result = fill(`#, ${flag}\nmsgid "${msgid}"\nmsgstr ""\n`, 'po', 'de', () => translation);
  expect(result).toContain(`msgstr "${msgstr}"`);
  expect(faultsOf(result)).toEqual([]);
});

test('an entry is made fuzzy if a tag takes an argument that can have no number past another', () => {
  const source = '#, python-format\nmsgid "Give %s the <a href=\\"%d\\">link</a>"\nmsgstr ""\n';
  expect(fill(source, 'po', 'de', () => 'Den <g2>Link</g2> an <o1/>')).toContain('#, python-format, fuzzy\n');
  expect(fill(source, 'po', 'de')).not.toContain('fuzzy');
});

test('a context is the key and opens the note, comments follow, and the place is that of the msgid', () => {
  const document = readFor(fixture('shop.pot'), 'po', 'de');
  expect([document.segments[0], document.contextOf(0), document.placeOf(0)]).toEqual([
    'Order now',
    { key: 'verb', note: 'verb A button' },
    { line: 13, column: 1 },
  ]);
});

test('a fuzzy translation is left, with a warning', () => {
  const source = po(['Language: de'], '#, fuzzy\nmsgid "Tea"\nmsgstr "Kaffee"\n');
  expect(fill(source, 'po', 'de')).toBe(source);
  expect(readFor(source, 'po', 'de').warnings).toMatchObject([{ code: 'drafts_kept', line: 7 }]);
});

test('a fuzzy plural with one form is a draft too', () => {
  const entry = '#, fuzzy\nmsgid "A cup"\nmsgid_plural "Cups"\nmsgstr[0] "Becher"\nmsgstr[1] ""\n';
  const source = po(['Language: de'], entry);
  expect(fill(source, 'po', 'de')).toBe(source);
  expect(readFor(source, 'po', 'de').warnings).toMatchObject([{ code: 'drafts_kept' }]);
});

test.each([
  ['#, fuzzy\n#| msgid "Coffee"\n', ''],
  ['#, fuzzy, c-format\n', '#, c-format\n'],
])('a draft under %j that has been emptied is filled, and reaches the program', (before, after) => {
  const result = fill(po(['Language: de'], `${before}msgid "Tea"\nmsgstr ""\n`), 'po', 'de');
  expect(result).toContain(`# Machine translation\n${after}msgid "Tea"`);
  expect(gettext('msgattrib', ['--translated', '--no-fuzzy'], result)).toContain('msgid "Tea"');
});

test("gettext's own tools find the machine's entries, also after a merge", () => {
  const source = po(['Language: de'], 'msgid "Tea"\nmsgstr "Tee"\n\nmsgid "Cake"\nmsgstr ""\n');
  const merged = gettext('msgmerge', ['-q', '-', '/dev/null'], fill(source, 'po', 'de'));
  expect(merged).toContain('# Machine translation\n#~ msgid "Cake"');
  const found = gettext('msggrep', ['-C', '-e', 'Machine translation'], fill(source, 'po', 'de'));
  expect(found.match(/^msgid "\w.*/gm)).toEqual(['msgid "Cake"']);
});

describe('a file that holds translations', () => {
  const body = (text: string) => `msgid "Tea"\nmsgstr "${text}"\n\nmsgid "Cake"\nmsgstr ""\n`;
  const german = 'Der Tee ist schon fertig, und wir warten nur noch darauf, dass die Gäste endlich kommen. '.repeat(2);

  test.each([
    [['Language: de'], 'Tee', 'es', /into German \(de\).*Spanish/],
    [['Language: pt_BR'], 'Chá', 'pt-PT', /pt-BR/],
    [['Language: zh_TW'], '茶', 'zh', /zh-TW/],
    [[], 'Tee', 'de', /does not say.*"Language: de"/],
    [[], german, 'nl', /does not say/],
  ])('is refused for another language, or one in doubt: %j (%#)', (fields, text, to, message) => {
    expect(() => fill(po(fields, body(text)), 'po', to)).toThrow(
      refusal('wrong_target_language', message, { field: 'to' }),
    );
  });

  test.each([
    [['Language: pt_BR'], 'Chá', 'pt', 'pt_BR'],
    [[], german, 'de', 'de'],
    [['Language: en'], 'Tea', 'sr-Latn', 'sr@latin'],
  ])('is filled for its own, or if they are only copies: %j', (fields, text, to, label) => {
    expect(fill(po(fields, body(text)), 'po', to)).toMatch(new RegExp(`"Language: ${label}\\\\n"[^]*"CAKE"`));
  });
});

test('a file is read in the charset of its header, and comes back as UTF-8', () => {
  const source = po(['Language: fr'], 'msgid "Tea"\nmsgstr "Thé"\n');
  const bytes = Buffer.from(source.replace('UTF-8', 'ISO-8859-1'), 'latin1');
  expect(fill(decodeDocument(bytes, 'po'), 'po', 'fr')).toBe(source);
});

test.each([
  ['msgid "a"\nmsgstr "say "hi""', 2, 13],
  ['msgid "a"\n  msgstr "b', 2, 3],
  ['msgid "a"\n\nmsgid "b"\nmsgstr ""', 1, 1],
])('a malformed file is refused with its place (%#)', (source, line, column) => {
  expect(() => readFor(source, 'po', 'es')).toThrow(
    refusal('malformed_document', /valid PO at line/, { line, column }),
  );
});

test("an ICU plural that cannot be given the target's forms draws a warning", () => {
  const po = ['other', 'few'].map((form) => `msgid "{n, plural, one {A cat} ${form} {Cats}}"\nmsgstr ""\n`).join('\n');

  expect(readFor(po, 'po', 'ru').warnings).toEqual([expect.objectContaining({ code: 'plural_forms_kept', line: 4 })]);
});

test.each([
  ['an empty context and none', 'msgctxt ""\nmsgid "Tea"\nmsgstr ""\n\nmsgid "Tea"\nmsgstr ""\n'],
  ['a comment after a text', 'msgid "Tea"\nmsgstr "" # a "drink"\n\nmsgid "Cup #1"\nmsgstr ""#thing\n'],
])('a file with %s is filled, since gettext takes it', (_, body) => {
  const source = po(['Language: es'], body);
  const result = fill(source, 'po', 'es');

  expect([faultsOf(source), faultsOf(result)]).toEqual([[], []]);
  expect(withoutFillings(result)).toBe(withoutFillings(source));
  expect(result.match(/msgstr "[A-Z].*/g)!.map((line) => line.replace(/".*?"/, '""'))).toEqual(body.match(/msgstr.*/g));
});

test('a flag after a text belongs to the next entry, as it does for gettext', () => {
  const source = po([], 'msgid "Tea"\nmsgstr "" #, c-format\nmsgid "Full"\nmsgstr ""\n');
  const [tea, full] = entriesOf(fill(source, 'po', 'es', knowing({ Full: '100% lleno' })));

  expect(tea).not.toContain('c-format');
  expect(full).toBe('# Machine translation\n#, c-format\nmsgid "Full"\nmsgstr "100%% lleno"\n');
});

test("the entries that hold translators' names are left for them", () => {
  const entries = [
    'msgid "translator-credits"',
    'msgid "translator_credits"',
    'msgctxt "NAME OF TRANSLATORS"\nmsgid "Your names"',
    'msgctxt "EMAIL OF TRANSLATORS"\nmsgid "Your emails"',
    'msgid "_: NAME OF TRANSLATORS\\nYour names"',
    'msgid "Your emails"',
  ];
  const source = po([], entries.map((entry) => `${entry}\nmsgstr ""\n`).join('\n'));

  expect(fill(source, 'po', 'es').match(/msgstr ".+"/g)).toEqual(['msgstr "YOUR EMAILS"']);
});
