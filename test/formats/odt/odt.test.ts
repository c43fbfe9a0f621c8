import { read } from '../../../src/formats/odt/reader.js';
import { zip } from '../../support/zip.js';
import { archivesFor, entryOf, testSamples } from '../archives.js';
import { echo, shout } from '../engines.js';
import { listed, manifest, odtEntries, odtFile, p, seenInOdt, span, TYPE, xml } from './documents.js';

const { open, translateFile } = archivesFor(read);
const inserted = (text: string) =>
  `<text:change-start text:change-id="i"/>${text}<text:change-end text:change-id="i"/>`;
const note = `<text:note><text:note-citation>a</text:note-citation><text:note-body>${p('A note')}</text:note-body></text:note>`;
const cell = (type: string, content: string) =>
  `<table:table-cell office:value-type="${type}">${content}</table:table-cell>`;
const row = (...cells: string[]) => `<table:table><table:table-row>${cells.join('')}</table:table-row></table:table>`;

const BODY = [
  `<text:tracked-changes><text:changed-region text:id="d"><text:deletion>${p('bad')}</text:deletion></text:changed-region></text:tracked-changes>`,
  `<text:table-of-content><text:index-body>${p('The heading<text:tab/>1')}</text:index-body></text:table-of-content>`,
  '<text:h>The heading</text:h>',
  p(`It was <text:change text:change-id="d"/>${inserted('good')} on <text:date>May 5</text:date>${note}.`),
  p(`<office:annotation><dc:creator>Someone</dc:creator>${p('A comment')}</office:annotation>`),
  p(
    `<draw:frame><draw:text-box>${p(`In a ${span('bold', 'box')}`)}</draw:text-box><svg:desc>A small box</svg:desc></draw:frame>`,
  ),
  row(cell('string', p('A cell')), cell('float', p('5 kg'))),
].join('');
const MASTER = `<office:master-styles><style:master-page><style:footer>${p('The footer')}</style:footer></style:master-page></office:master-styles>`;
const generated = zip({
  ...odtEntries(BODY, MASTER),
  'META-INF/manifest.xml': manifest(listed('Object 1/', `${TYPE}.chart`) + listed('Object 2/', `${TYPE}.spreadsheet`)),
  'meta.xml': xml(
    'document-meta',
    '<office:meta><dc:title>The title</dc:title><dc:language>en</dc:language></office:meta>',
  ),
  'Object 1/content.xml': xml(
    'document-content',
    `<chart:title>${p('Sales')}</chart:title>${row(cell('string', `${p('North')}<draw:g><svg:desc>Table1.A1</svg:desc></draw:g>`))}`,
  ),
  'Pictures/one.png': Buffer.alloc(500, 7),
});

testSamples({ format: 'odt', read, generated, seenIn: seenInOdt, followsTarget: /^(?:styles|meta)\.xml$/ });

test('segments say what they are, and hold no field or deleted text', async () => {
  const document = await open(generated);

  expect(document.segments.map((text, at) => [text, document.contextOf(at).role])).toEqual([
    ['The heading', undefined],
    ['The heading', 'heading'],
    ['It was <o1/><g2>good</g2> on <x3/>.', undefined],
    ['A note', 'footnote'],
    ['A comment', 'comment'],
    ['In a <g1>box</g1>', undefined],
    ['A small box', 'alt'],
    ['A cell', undefined],
    ['The footer', 'footer'],
    ['The title', 'title'],
    ['Sales', 'title'],
    ['North', undefined],
  ]);
  expect(document.placeOf(8)).toEqual({ section: 'styles.xml' });
  expect(document.warnings).toMatchObject([{ code: 'embedded_object_kept', section: 'Object 2/' }]);
});

test.each([
  ['spans that only record editing', `One se${span('typed', 'nten')}${span('plain', 'ce')}`, ['One sentence']],
  ['neighbours that look the same', `A ${span('bold', 'wo')}${span('boldLater', 'rd')} here`, ['A <g1>word</g1> here']],
  [
    'a font around a bold word',
    span('serif', 'A ') + span('serifBold', 'word') + span('serif', ' here'),
    ['A <g1>word</g1> here'],
  ],
  [
    'a font that the bold word lacks',
    span('serif', 'a ') + span('bold', 'word') + span('serif', ' here'),
    ['<g1>a </g1><g2>word</g2><g3> here</g3>'],
  ],
  ['a style that a person chose', `A ${span('Emphasis', 'word')} here`, ['A <g1>word</g1> here']],
  [
    'an insertion in bold text',
    `A ${span('bold', 'big')}${inserted(span('boldLater', ' red'))} car`,
    ['A <g1>big</g1><g2> red</g2> car'],
  ],
  ['the end of a page', 'One sen<text:soft-page-break/>tence', ['One sentence']],
  ["Word's single spaces", `${span('typed', 'One<text:s/>')}sentence`, ['One sentence']],
  ['a space after an empty field', 'On page <text:page-number/><text:s/>of it', ['On page <x1/> of it']],
  ['a space before a field', 'On page<text:s/><text:page-number>4</text:page-number> of it', ['On page <x1/> of it']],
  ['a space before a link', 'Go to<text:s/><text:a>our site</text:a> now', ['Go to <g1>our site</g1> now']],
  [
    'a space after a picture in the line',
    'Press <draw:frame text:anchor-type="as-char"><draw:image/></draw:frame><text:s/>to save',
    ['Press <x1/> to save'],
  ],
  [
    'a space after a comment',
    `One<office:annotation>${p('Why')}</office:annotation><text:s/>sentence`,
    ['One<x1/> sentence', 'Why'],
  ],
  ['two spaces within a sentence', 'One <text:s/>sentence', ['One <x1/>sentence']],
  ['two spaces after a sentence', 'One. <text:s/>Two.', ['One.', 'Two.']],
  ['gaps and tabs', '<text:s/>One<text:s text:c="4"/>two<text:tab/>three', ['One', 'two', 'three']],
  [
    'a reference to a heading',
    'See <text:bookmark-ref text:reference-format="text">The heading</text:bookmark-ref> now',
    ['See <x1/> now', 'The heading'],
  ],
])('the engine gets whole sentences despite %s', async (_, content, segments) => {
  const file = odtFile(p(content));

  expect((await open(file)).segments).toEqual(segments);
  const looksIn = (odt: Buffer) => seenInOdt(odt).get('content.xml')!.formatted;
  expect(looksIn(await translateFile(file))).toEqual(looksIn(file).map(([text, look]) => [text.toUpperCase(), look]));
});

test('the choices of a drop-down list are translated, and their values are not', async () => {
  const item = (text: string) => `<loext:list-item loext:display-text="${text}" loext:value="tea"/>`;
  const control = `<loext:content-control xmlns:loext="urn:lo">${item('Tea')}Tea</loext:content-control>`;

  expect(entryOf(await translateFile(odtFile(p(`Take ${control}`))), 'content.xml')).toContain(`${item('TEA')}TEA`);
});

test('the space after a form field keeps the spelling that LibreOffice needs', async () => {
  const field = '<field:fieldmark xmlns:field="urn:field"><field:param/></field:fieldmark><text:s/>';

  expect(entryOf(await translateFile(odtFile(p(`Pick ${field}now`))), 'content.xml')).toContain(`PICK ${field}NOW`);
});

test('a tracked insertion moves with its words', async () => {
  const result = await translateFile(odtFile(p(`A ${inserted('red')} car`)), () => 'Un coche <g1>rojo</g1>');

  expect(entryOf(result, 'content.xml')).toContain(p(`Un coche ${inserted('rojo')}`));
});

test('a file with prefixes of its own is read the same', async () => {
  const renamed = (source: string) => source.replace(/(?<=<\/?| |xmlns:)(text|fo)(?=:[a-z]|=)/g, 'my$1');
  const entries = odtEntries(p(`A ${span('bold', 'wo')}${span('boldLater', 'rd')} here`));
  const file = zip({ ...entries, 'content.xml': renamed(entries['content.xml']) });

  expect((await open(file)).segments).toEqual(['A <g1>word</g1> here']);
  expect(entryOf(await translateFile(file), 'content.xml')).toContain('myfo:language="es"');
});

describe('language and direction', () => {
  const styled = (properties: string) =>
    odtFile(
      p('Text'),
      `<office:styles><style:default-style style:family="paragraph">${properties}</style:default-style></office:styles>`,
    );

  test('follow a right-to-left target, in which bold text stays bold', async () => {
    const result = await translateFile(odtFile(p('Text')), shout, 'he');

    expect(entryOf(result, 'styles.xml')).toContain(
      '<style:default-style style:family="paragraph"><style:paragraph-properties style:writing-mode="rl-tb" fo:text-align="right"/><style:text-properties style:language-complex="he" style:country-complex="IL"/></style:default-style>',
    );
    expect(entryOf(result, 'styles.xml')).toContain('<style:page-layout-properties style:writing-mode="rl-tb"/>');
    expect(entryOf(result, 'content.xml')).toContain('fo:font-weight="bold" style:font-weight-complex="bold"');
  });

  test('follow a left-to-right target from Arabic', async () => {
    const file = styled(
      '<style:paragraph-properties style:writing-mode="rl-tb" fo:text-align="end"/><style:text-properties fo:language="fr" fo:font-size="9pt" style:font-size-complex="14pt"/>',
    );

    expect(entryOf(await translateFile(file, echo, 'en-GB', { from: 'ar' }), 'styles.xml')).toMatch(
      /"lr-tb" fo:text-align="left"\/>.* fo:font-size="14pt" fo:language="en" fo:country="GB"\/>/,
    );
  });

  test('are added to a default style in the order that the standard sets', async () => {
    expect(entryOf(await translateFile(styled('<style:text-properties/>'), echo, 'ar'), 'styles.xml')).toMatch(
      /"paragraph"><style:paragraph-properties [^<]*\/><style:text-properties style:language-complex="ar"/,
    );
  });
});

test.each([
  [/password/, { 'META-INF/manifest.xml': manifest(listed('content.xml', '', '<manifest:encryption-data/>')) }],
  [/an OpenDocument file of another kind/, { mimetype: `${TYPE}.spreadsheet` }],
  [/content.xml is not well formed/, { 'content.xml': '<office:text>' }],
])('a file is refused with %s', async (message, entries) => {
  await expect(open(zip({ ...odtEntries(p('Text')), ...entries }))).rejects.toThrow(message);
});
