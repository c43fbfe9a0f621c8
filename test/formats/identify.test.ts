import { gzipSync } from 'node:zlib';
import { checkTemplate } from '../../src/formats/identify/check-content.js';
import { chooseFormat } from '../../src/formats/identify/choose-format.js';
import { resultTypeOf, translatedName } from '../../src/formats/identify/file-names.js';
import { recognise } from '../../src/formats/identify/recognise.js';
import { refuseBinary } from '../../src/formats/identify/refuse-binary.js';
import { writesCode } from '../../src/formats/identify/writes-code.js';
import { FORMATS } from '../../src/formats/registry.js';

const bytes = (text: string) => Buffer.from(text, 'latin1');

test('no two formats claim one extension or media type', () => {
  const claims = FORMATS.flatMap((each) => [
    ...each.extensions,
    ...(each.templateExtensions ?? []),
    ...each.mediaTypes,
  ]);
  expect(claims).toEqual([...new Set(claims)]);
});

describe("a file's name", () => {
  test.each([
    ['xml', 's.resx s.resw feed.rss FEED.ATOM feed.xml.erb'],
    ['html', 'a.hbs a.liquid a.php a.mjml a.njk a.twig a.erb a.ejs a.blade.php a.html.j2 mail.en.hbs version.php'],
    ['html', 'sitemap.html'],
    ['text', 'a.txt notes.txt.erb mail.text.erb requirements-for-visitors.txt'],
    ['markdown', 'a.md README.markdown'],
    ['mdx', 'A.MDX'],
    ['docx', 'a.docx a.docm A.DOTX'],
    [undefined, 'README LICENSE-2.0 blob'],
  ])('gives %s for %s', (id, names) => {
    for (const name of names.split(' ')) expect([name, chooseFormat(name, 'text/plain')?.id]).toEqual([name, id]);
  });

  test.each([
    [/lightweight markup.*--format text/, 'a.rst A.ADOC'],
    [/template of code/, 'a.yml.j2 a.json.erb'],
    [/programs read/, 'package.json package-lock.json tsconfig.app.json .eslintrc.json pnpm-lock.yaml compose.yaml'],
    [/programs read/, 'docker-compose.prod.yml .gitlab-ci.yml openapi.yaml mkdocs.yml config.yml.j2'],
    [/RTF|subtitle|source code/, 'a.rtf a.ass a.py app.js.erb'],
    [/old or password-protected.*Save it as \.docx/, 'a.doc'],
    [/a \.xyz file/, 'a.xyz'],
    [
      /programs read/,
      'robots.txt robots.txt.liquid sitemap_index.xml post-sitemap.xml ads.txt security.txt pom.xml main.js.LICENSE.txt',
    ],
    [/programs read/, 'requirements-dev.txt CMakeLists.txt browserconfig.xml Makefile Dockerfile.j2 .htaccess'],
  ])('is refused as %s: %s', (what, names) => {
    for (const name of names.split(' ')) expect(() => chooseFormat(name, 'text/plain')).toThrow(what);
  });

  test('outranks the media type, which decides when the name does not', () => {
    expect(chooseFormat('a.html', 'application/xml')?.id).toBe('html');
    expect(chooseFormat('upload.tmp', 'application/rss+xml')?.id).toBe('xml');
    expect(() => chooseFormat('a.tex', 'text/html')).toThrow(/LaTeX/);
    expect(chooseFormat('README', 'text/markdown')?.id).toBe('markdown');
  });

  test.each([
    ['page.html', 'page.es.html'],
    ['v1.2 notes.txt.erb', 'v1.2 notes.es.txt.erb'],
    ['a.blade.php', 'a.es.blade.php'],
    ['README', 'README.es.txt'],
  ])('%s gives its result the name %s', (name, expected) => {
    expect(translatedName(name, 'es', chooseFormat(name) ?? FORMATS[0])).toBe(expected);
  });
});

describe('bytes', () => {
  const zeros = '\0'.repeat(600);
  test.each([
    ['a PDF', bytes('%PDF-1.4\n1 0 obj\n')],
    ['such as a .doc', bytes(`\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1${zeros}`)],
    ['a zip archive', bytes(`PK\x03\x04${zeros}`)],
    ['an archive', gzipSync('Hello')],
    ['an image', bytes(`\x89PNG\r\n\x1A\n\0\0\0\rIHDR${'\0'.repeat(17)}\0\0\0\0IDAT${zeros}`)],
    ['an image', bytes('\xFF\xD8\xFF\xE0\0\x10JFIF\0\x01')],
    ['a binary file', bytes(`\x01\x02\x03${zeros}`)],
  ])('are told to be %s, whatever charset is named', async (what, file) => {
    for (const charset of [undefined, 'latin1', 'utf-16le']) {
      await expect(refuseBinary(file, charset)).rejects.toThrow(what);
    }
  });

  test.each([
    ['prose that opens as a signature does', bytes('BMW makes cars.\x1A')],
    ['other such prose', bytes('The free lunch, caf\xE9 and GIFs')],
    ['a log with colours and a bell', bytes(`\x1B[1mDone\x1B[0m\x07 ${'and so on '.repeat(9)}`)],
    ['UTF-16 with a byte order mark', Buffer.from('\uFEFFHello', 'utf16le')],
    ['UTF-16 without one', Buffer.from('Good morning, Мир', 'utf16le')],
    ['Russian in UTF-16 without one', Buffer.from('Доброе утро', 'utf16le')],
    ['nothing', bytes('')],
  ])('pass as text: %s', async (_, file) => {
    await expect(refuseBinary(file)).resolves.toBeUndefined();
  });
});

describe('content without a name', () => {
  test.each([
    ['.xml', '\uFEFF<?xml version="1.0"?><a>Hi</a>'],
    ['.xml', '<resources>\n  <string name="a">Hi</string>\n</resources>\n'],
    ['.xml', '<svg xmlns="http://www.w3.org/2000/svg"><text>Hi</text></svg>'],
    ['.json', '{"sale": true}'],
    ['.json', '[{"a": "b"}]'],
    ['.json', '{"a": 1}\n{"a": 2}\n'],
    ['.json', '{\r\n  "a": "b",\r\n}'],
    ['.rtf', '{\\rtf1\\ansi Hello}'],
    ['.po', '# Note\n\nmsgid ""\nmsgstr ""\n'],
    ['.md', '---\ntitle: Hi\n---\nText'],
    ['.md', 'Run:\r\n\r\n```sh\r\nnpm install\r\n```\r\n'],
    ['.srt', '1\n00:00:01,000 --> 00:00:02,000\nHi'],
    ['.vtt', 'WEBVTT\n\n00:01.000 --> 00:02.000\nHi'],
    ['.sh', '#!/bin/sh\necho hi'],
    ['.xlf', '<?xml version="1.0"?>\n<!-- <a> -->\n<xliff version="1.2"><file/></xliff>'],
    ['.tmx', '<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx></tmx>'],
    ['.json', '{ // Labels\n"a": "house",\n}'],
    ['.csv', 'id,name,price\r\n1,"Shirt, ""red""\r\nand soft",5\r\n'],
    ['.csv', 'Größe;Name\n1,5;Hut\n\n2,5;Hemd'],
    ['.yaml', '# Labels\nen:\n  hello: Hello world\n  bye: Goodbye'],
    ['.yaml', 'site_name: My house\ntheme: dark'],
    ['.ini', '[main]\nname = House'],
    ['.properties', 'app.title = My house\napp.save = Save it'],
    ['.strings', '/* Button */\n"save" = "Save it";\n"open" = "Open it";'],
    ['.conf', 'User-agent: *\nDisallow: /private/'],
    ['.css', 'body { color: red; }\n.a {\n  margin: 0;\n}'],
  ])('is beyond doubt %s: %j', (extension, text) => {
    expect(recognise(text)).toBe(extension);
  });

  test.each([
    '{name} has {count} items',
    '{{greeting}}',
    '{n, plural, one {# night} other {# nights}}',
    '{"a": 1} is an object, unlike {b}',
    '[1]',
    '{}',
    '["quoted"]',
    '<b><i>Sale</i></b>',
    '<span>\n<b>Sale</b>\n</span>',
    '<name> is required',
    '# Title\n\n- one\n- **two**',
    '---\nA line between rules\n---',
    'Title\n~~~~~\nText\n~~~~~',
    'Type ``` to start\nand ``` to end',
    'Note: one\nAlso: two',
    'mia: are you there\nben: yes',
    'ingredients:\n- flour\n- sugar',
    'Apples, pears, plums\nCats, dogs, mice\nRed, green, blue',
    'Hello,\nThanks,\nMia,',
    '白日,依山尽\n黄河,入海流\n欲穷,千里目',
    'love = pain\nwar = peace',
    '[Chorus]\nSing it again',
    'Name\tPrice\nHat\t5\nShirt\t6',
  ])('is prose: %j', (text) => {
    expect(recognise(text)).toBeUndefined();
  });
});

test.each([
  [true, 'server {\n  listen {{ port }};\n  root /var/www;\n}'],
  [true, 'name: {{ name }}\nreplicas: 3'],
  [true, "import { <%= name %> } from '../documents/x';\nexport default <%= name %>;"],
  [true, `<?php\necho '<?xml version="1.0"?>';\n$total = count($rows);\nreturn $total;`],
  [false, '<?php\nfunction total($rows) {\n  return count($rows);\n}'],
  [false, '{{#if ok}}Approved{{else}}Rejected{{/if}} payment'],
  [false, 'Dear {{name}},\n\nYour order has shipped.'],
  [false, '{% extends "a" %}\n<p>Hi</p>\n<script>\nrun();\nstop();\n</script>'],
])('a template is known to write code (%s): %j', (expected, template) => {
  expect(writesCode(template)).toBe(expected);
});

test('a table is known although only its start is looked at', () => {
  expect(recognise(`id,name\n${'1,"A red,\nsoft shirt"\n'.repeat(9000)}`)).toBe('.csv');
});

test('a file that is named as a page must not plainly be something else', () => {
  const check = (text: string) => () => checkTemplate(text, 'a.html', chooseFormat('a.html')!);
  expect(check('{"a": "house"}')).toThrow(/JSON/);
  expect(check('<?xml version="1.0"?><rss><channel/></rss>')).toThrow(/XML/);
  expect(check('---\nlayout: page\n---\n<p>Hi</p>')).not.toThrow();
  expect(check('<section>\n<p>Hi</p>\n</section>')).not.toThrow();
});

test.each([
  ['a.docx', 'application/vnd.openxmlformats-officedocument.wordprocessingml.document'],
  ['A.DOCM', 'application/vnd.ms-word.document.macroenabled.12'],
  ['a.pptm', 'application/vnd.ms-powerpoint.presentation.macroenabled.12'],
  ['a.xltx', 'application/vnd.openxmlformats-officedocument.spreadsheetml.template'],
])('the translation of %s has the media type of its own kind', (name, type) => {
  const format = chooseFormat(name)!;
  expect(resultTypeOf(name, format)).toBe(type);
  expect(chooseFormat('', type)).toBe(format);
  // The console names a download by this.
  expect(format.extensions[format.mediaTypes.indexOf(type)]).toBe(name.slice(1).toLowerCase());
});
