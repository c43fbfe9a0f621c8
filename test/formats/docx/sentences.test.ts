import {
  NAMESPACES,
  paragraph,
  relationships,
  run,
  say,
  seenInWord,
  wordEntries,
  wordFile,
  xml,
} from '../../support/word.js';
import { unzip, zip } from '../../support/zip.js';
import { bodyOf, entryOf, open, segmentsOf, STYLES, translateFile } from './setup.js';

const character = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const opening = (code: string) =>
  `${character('begin')}<w:r><w:instrText>${code}</w:instrText></w:r>${character('separate')}`;
const field = (code: string, result: string) => opening(code) + run(result) + character('end');
const styled = (body: string) => wordFile(body, { styles: xml('w:styles', STYLES) });
const ruby = (guide: string, base: string) =>
  `<w:r><w:ruby><w:rubyPr/><w:rt>${run(guide)}</w:rt><w:rubyBase>${run(base)}</w:rubyBase></w:ruby></w:r>`;

test.each([
  [
    'runs that look the same',
    [run('One wh', '<w:lang w:val="en-GB"/>'), '<w:proofErr/>', run('ole ', '<w:noProof/><w:bCs/>')],
    ['One whole end'],
  ],
  ['a font hint', [run('The ', '<w:rFonts w:hint="eastAsia"/>')], ['The end']],
  [
    'bold words',
    [run('A very '), run('big', '<w:b/>'), run(' '), run('bad', '<w:b/>'), run(' ')],
    ['A very <g1>big bad</g1> end'],
  ],
  [
    'a bookmark within a word',
    [run('Wo'), '<w:bookmarkStart w:id="0"/><w:bookmarkEnd w:id="0"/>', run('rds ')],
    ['Words<o1/> end'],
  ],
  ['a placeholder over two runs', [run('Dear {{na'), run('me}}, the ')], ['Dear <x1/>, the end']],
  ['a tab', [run('Name'), '<w:r><w:tab/></w:r>'], ['Name', 'end']],
  ['a line break within a sentence', [run('To the '), '<w:r><w:br/></w:r>'], ['To the <x1/>end']],
  ['a line break after one', [run('Stop.'), '<w:r><w:br/></w:r>'], ['Stop.', 'end']],
  ['a page number', [run('Page '), field('PAGE \\* roman', 'iv'), run(' is the ')], ['Page <x1/> is the end']],
  ['a merge field', [run('Dear '), field('MERGEFIELD Name', '«Name»'), run(', the ')], ['Dear <x1/>, the end']],
  ['a cross-reference', [run('See '), field('REF a', 'Methods'), run(' at the ')], ['See <g1>Methods</g1> at the end']],
  ['a field that ends in another paragraph', [opening('TOC \\o'), run('The ')], ['The end']],
  ['a symbol font', [run('A '), run('J', '<w:rFonts w:ascii="Wingdings"/>'), run(' happy ')], ['A <x1/> happy end']],
  ['a pronunciation', [ruby('とうきょう', '東京'), run('の ')], ['東京の end']],
  ['a soft hyphen', [run('Hy'), '<w:r><w:softHyphen/></w:r>', run('phen ')], ['Hyphen end']],
])('a paragraph with %s is sent as whole sentences', async (_, content, expected) => {
  expect(await segmentsOf(paragraph(...content, run('end')))).toEqual(expected);
});

test('formatting moves with its words, and markup in a translation stays text', async () => {
  const file = styled(paragraph(run('The '), run('red', '<w:b/>'), run(' car')));

  const result = await translateFile(file, () => 'El coche &lt;&amp;\u0001 <g1>rojo</g1>');

  expect(bodyOf(result)).toBe(paragraph(run('El coche &lt;&amp; '), run('rojo', '<w:b/>')));
});

test('a paragraph whose words do not change keeps its bytes, and listed terms are not sent', async () => {
  const kept = `<w:p w:rsidR='1'>\n<w:r><w:t>Ac</w:t></w:r><w:proofErr/><w:r ><w:t>me &#38; 1</w:t></w:r></w:p>`;

  const result = await translateFile(styled(kept + say('Acme sells')), undefined, 'es', { keepTerms: ['Acme'] });

  expect(bodyOf(result)).toBe(kept + say('Acme SELLS'));
});

test('a file with other prefixes, strict namespaces or UTF-16 is read alike', async () => {
  const entries = wordEntries(say('Café'));
  const main = entries['word/document.xml'];
  const strict = main.replace(
    'schemas.openxmlformats.org/wordprocessingml/2006',
    'purl.oclc.org/ooxml/wordprocessingml',
  );
  const renamed = main.replace(/\bw:/g, 'ns0:').replace('xmlns:w=', 'xmlns:ns0=');
  const wide = Buffer.from(`\uFEFF${main.replace('UTF-8', 'UTF-16')}`, 'utf16le');

  for (const variant of [strict, renamed, wide, `\uFEFF${main}`]) {
    const result = await translateFile(zip({ ...entries, 'word/document.xml': variant }));
    expect((await open(result)).segments).toEqual(['CAFÉ']);
    expect(entryOf(result, 'document').includes('<w:')).toBe(variant !== renamed);
  }
});

test('the words of list numbers, choices and watermarks are translated, and their values are not', async () => {
  const level = (text: string) => `<w:lvl><w:lvlText w:val="${text}"/></w:lvl>`;
  const list = `<w:sdt><w:sdtPr><w:dropDownList><w:listItem w:displayText="Yes" w:value="yes"/></w:dropDownList></w:sdtPr><w:sdtContent>${run('Yes')}</w:sdtContent></w:sdt>`;
  const file = wordFile(paragraph(run('Answer '), list, '<w:r><w:pict><v:textpath string="Draft"/></w:pict></w:r>'), {
    numbering: xml('w:numbering', level('Chapter %1.') + level('%1a')),
  });

  const result = await translateFile(file);

  expect((await open(file)).segments).toEqual(['Answer <x1/>', 'Yes', 'Yes', 'Draft', 'Chapter <x1/>.']);
  expect(bodyOf(result)).toMatch(/w:displayText="YES" w:value="yes".*>YES<.*string="DRAFT"/);
  expect(entryOf(result, 'numbering')).toContain(level('CHAPTER %1.') + level('%1a'));
});

describe('a bound content control', () => {
  const bound = (path: string, store: string, text: string) =>
    `<w:sdt><w:sdtPr><w:dataBinding w:xpath="${path}" w:storeItemID="${store}"/><w:text/></w:sdtPr><w:sdtContent>${run(text)}</w:sdtContent></w:sdt>`;
  const withData = (body: string) =>
    zip({
      ...wordEntries(body, {
        customXml: '<order><item note="Fresh">Tea</item><item>Jam</item></order>',
        'core-properties': xml('coreProperties', '<dc:creator>Sales team</dc:creator>'),
      }),
      'word/_rels/customXml.xml.rels': relationships([['customXmlProps', 'props.xml']]),
      'word/props.xml': `<ds:item xmlns:ds="urn:ds" ${NAMESPACES} ds:itemID="{ab}"/>`,
    });

  test('has the same translation as its data, and data that is not shown is left', async () => {
    const controls = [
      bound('/ns0:order[1]/ns0:item[2]', '{AB}', 'Jam'),
      bound('/order/item[1]/@note', '{AB}', 'Fresh'),
      bound('/ns1:coreProperties[1]/ns0:creator[1]', '{6C3C8BC8-F283-45AE-878A-BAB7291924A1}', 'Sales team'),
    ];
    const file = withData(controls.map((control) => paragraph(run('Buy '), control)).join(''));

    const result = await translateFile(file, (segment) => `${segment}!`);

    expect(seenInWord(result).get('word/document.xml')!.texts).toEqual([
      'Buy Jam!!',
      'Buy Fresh!!',
      'Buy Sales team!!',
    ]);
    expect(entryOf(result, 'customXml')).toBe('<order><item note="Fresh!">Tea</item><item>Jam!</item></order>');
    expect(entryOf(result, 'core-properties')).toContain('>Sales team!<');
  });

  test('whose path cannot be followed draws a warning', async () => {
    const { warnings } = await open(withData(paragraph(bound("//item[@note='Fresh']", '{AB}', 'Tea'))));

    expect(warnings).toMatchObject([{ code: 'content_not_translated', section: 'word/customXml.xml' }]);
  });
});

test('an inserted file of another format is left, with a warning', async () => {
  const file = wordFile(say('Hello'), { aFChunk: '<html>Hello' });

  expect((await open(file)).warnings).toMatchObject([{ code: 'content_not_translated', section: 'word/aFChunk.xml' }]);
  expect(entryOf(await translateFile(file), 'aFChunk')).toBe('<html>Hello');
});

test('a macro-enabled file keeps its macros', async () => {
  const entries = wordEntries(say('Hello'), {}, 'application/vnd.ms-word.document.macroEnabled.main+xml');

  const result = await translateFile(zip({ ...entries, 'word/vbaProject.bin': 'Sub hello' }));

  expect(bodyOf(result)).toContain('HELLO');
  expect(String(unzip(result).get('word/vbaProject.bin'))).toBe('Sub hello');
});

test('a tracked change of formatting that is written as several runs has an id for each', async () => {
  const changed = '<w:b/><w:rPrChange w:id="7" w:author="A"><w:rPr/></w:rPrChange>';
  const file = wordFile(paragraph('<w:bookmarkStart w:id="1000000000"/>', run('Use Windows now', changed)));

  const body = bodyOf(await translateFile(file, () => 'استخدم Windows الآن', 'ar'));

  expect(body.match(/(?<=rPrChange w:id=")\d+/g)).toEqual(['7', '1000000001', '1000000002']);
});

describe('a form field', () => {
  const form = (settings: string) =>
    paragraph(
      `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${settings}</w:ffData></w:fldChar></w:r>`,
      character('end'),
    );

  test.each([
    ['<w:textInput><w:default w:val="Your name"/></w:textInput>', ['Your name']],
    ['<w:textInput><w:type w:val="date"/><w:default w:val="1 May"/></w:textInput>', []],
    ['<w:checkBox><w:default w:val="true"/></w:checkBox>', []],
    ['<w:ddList><w:listEntry w:val="Tea"/></w:ddList>', ['Tea']],
    ['<w:helpText w:type="autoText" w:val="Entry"/><w:statusText w:type="text" w:val="Type here"/>', ['Type here']],
  ])('with %s sends %j', async (settings, segments) => {
    expect(await segmentsOf(form(settings))).toEqual(segments);
  });

  test('keeps a text whose translation is longer than Word allows', async () => {
    const file = wordFile(form('<w:helpText w:val="Help"/><w:statusText w:val="Status"/>'));
    const long = 'a'.repeat(200);

    expect(bodyOf(await translateFile(file, () => long))).toContain(`"${long}"/><w:statusText w:val="Status"/>`);
  });
});

test("a trend line's name, which a chart's legend shows, is translated", async () => {
  const chart = xml('c:chartSpace', '<c:trendline><c:name>Forecast</c:name></c:trendline>');

  expect(entryOf(await translateFile(wordFile(say('Hello'), { chart })), 'chart')).toContain('>FORECAST<');
});
