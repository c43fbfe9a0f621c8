import { paragraph, run, say, wordFile, xml } from '../../support/word.js';
import { bodyOf, entryOf, STYLES, translateFile } from './setup.js';

const fileOf = (body: string, styles = STYLES) => wordFile(body, { styles: xml('w:styles', styles) });
const table = (direction: string, content: string) =>
  `<w:tbl><w:tblPr><w:tblStyle w:val="Grid"/>${direction}<w:tblW w:w="0"/></w:tblPr><w:tr><w:tc>${content}</w:tc></w:tr></w:tbl>`;
const properties = (direction: string) => `<w:pPr><w:keepNext/>${direction}<w:jc w:val="left"/></w:pPr>`;
const section = (direction: string) => `<w:sectPr><w:cols/>${direction}<w:docGrid/></w:sectPr>`;

test.each([
  ['es', '<w:lang w:val="es-ES" w:eastAsia="en-US"/>'],
  ['zh-Hant', '<w:lang w:val="zh-TW" w:eastAsia="zh-TW"/>'],
  ['sr-Latn', '<w:lang w:val="sr-Latn-RS" w:eastAsia="en-US"/>'],
  ['hi', '<w:lang w:val="hi-IN" w:eastAsia="en-US" w:bidi="hi-IN"/>'],
])('language tags follow %s, in runs and in the styles', async (target, tag) => {
  const file = fileOf(paragraph(run('Hello', '<w:lang w:val="en-US" w:eastAsia="en-US"/>')));

  const result = await translateFile(file, undefined, target);

  expect(bodyOf(result)).toBe(paragraph(run('HELLO', tag)));
  expect(entryOf(result, 'styles')).toContain(tag);
});

test('a file that states no language gains one', async () => {
  const withDefaults = await translateFile(fileOf(say('Hello'), STYLES.replace(/<w:lang[^>]*>/, '')));

  expect(entryOf(withDefaults, 'styles')).toContain('<w:sz w:val="22"/><w:lang w:val="es-ES"/>');
  expect(bodyOf(await translateFile(wordFile(say('Hello'))))).toBe(paragraph(run('HELLO', '<w:lang w:val="es-ES"/>')));
});

test('a right-to-left target turns paragraphs, tables and runs, with properties in schema order', async () => {
  const look = '<w:b/><w:iCs/><w:color w:val="FF0000"/><w:sz w:val="30"/><w:u w:val="single"/>';
  const file = fileOf(table('', paragraph(properties(''), run('Open it', look))) + say('12') + section(''));

  const result = await translateFile(file, () => 'פתח את Open Office 4 עכשיו.', 'he');

  const twinned = '<w:b/><w:bCs/><w:color w:val="FF0000"/><w:sz w:val="30"/><w:szCs w:val="30"/><w:u w:val="single"/>';
  const runs = [
    run('פתח את ', `${twinned}<w:rtl/>`),
    run('Open Office 4', twinned),
    run(' עכשיו.', `${twinned}<w:rtl/>`),
  ];
  expect(bodyOf(result)).toBe(
    table('<w:bidiVisual/>', paragraph(properties('<w:bidi/>'), ...runs)) +
      paragraph('<w:pPr><w:bidi/></w:pPr>', run('12')) +
      section('<w:bidi/>'),
  );
  expect(entryOf(result, 'styles')).toMatch(/<w:sz w:val="22"\/><w:szCs w:val="22"\/>.*<w:b\/><w:bCs\/>/s);
});

test('a right-to-left source is turned back, and its bold stays bold', async () => {
  const words = paragraph(properties('<w:bidi/>'), run('שלום ', '<w:bCs/><w:rtl/>'), run('Acme', '<w:b/>'));
  const body = table('<w:bidiVisual/>', words) + paragraph(run('12', '<w:i/><w:rtl/>')) + section('<w:bidi/>');
  const file = fileOf(body, `${STYLES}<w:style><w:pPr><w:bidi/></w:pPr></w:style>`);

  const result = await translateFile(file, (segment) => segment.replace('שלום', 'Hello'), 'en');

  expect(bodyOf(result)).toBe(
    table('', paragraph(properties(''), run('Hello Acme', '<w:b/><w:bCs/>'))) +
      paragraph(run('12', '<w:i/>')) +
      section(''),
  );
  expect(entryOf(result, 'styles')).not.toContain('<w:bidi/>');
});

test('between two right-to-left languages, columns keep their order', async () => {
  const result = await translateFile(fileOf(table('', say('שלום'))), () => 'مرحبا', 'ar');

  expect(bodyOf(result)).toBe(table('', paragraph('<w:pPr><w:bidi/></w:pPr>', run('مرحبا', '<w:rtl/>'))));
});

test("a chart's text follows the target too, and its alignment is mirrored", async () => {
  const chart = xml('c:chartSpace', '<a:p><a:pPr algn="l"/><a:r><a:rPr lang="en-US"/><a:t>Sales</a:t></a:r></a:p>');

  const result = await translateFile(wordFile('', { chart }), undefined, 'he');

  expect(entryOf(result, 'chart')).toContain('<a:pPr algn="r" rtl="1"/><a:r><a:rPr lang="he-IL"/><a:t>SALES</a:t>');
});

test('updateLang: false leaves languages and directions', async () => {
  const file = fileOf(paragraph(run('Hello', '<w:lang w:val="en-US"/>')));

  const result = await translateFile(file, undefined, 'ar', { updateLang: false });

  expect(bodyOf(result)).toBe(paragraph(run('HELLO', '<w:lang w:val="en-US"/>')));
  expect(entryOf(result, 'styles')).toBe(entryOf(file, 'styles'));
});
