import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzip, zip } from '../../support/zip.js';
import { echo, mirroring, onText, shout } from '../engines.js';
import { seenInWorkbook } from './seen-in-workbook.js';
import { dictionary, translateBook } from './setup.js';
import { REPORT, validation } from './tricky-workbooks.js';
import { type BookSpec, entriesOf, NAMESPACES } from './workbooks.js';

const DRAWING = ['xdr:spreadsheetDrawing', 'a:main', 'c:chart']
  .map((each) => `xmlns:${each.replace(':', '="http://schemas.openxmlformats.org/drawingml/2006/')}"`)
  .join(' ');
const run = (text: string, look = '') => `<r>${look && `<rPr>${look}</rPr>`}<t xml:space="preserve">${text}</t></r>`;
const drawn = (text: string) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;
const chart = `<c:chartSpace ${DRAWING}><c:title><c:rich>${drawn('Our income')}</c:rich></c:title><c:cat><c:strRef><c:f>Summary!$A$1</c:f><c:strCache><c:pt idx="0"><c:v>All income</c:v></c:pt></c:strCache></c:strRef></c:cat></c:chartSpace>`;
const BOOK: BookSpec = {
  ...REPORT,
  sheets: {
    ...REPORT.sheets,
    Notes: {
      rows: [
        [{ runs: run('Press the ') + run('red', '<b/>') + run(' but') + run('ton') }, 'Two lines\nof text'],
        [{ xml: ' t="inlineStr"><is><t>Inline &amp; plain</t></is>' }, { xml: ' t="str"><v>No formula</v>' }],
        [{ runs: '<t>Tokyo</t><rPh sb="0" eb="5"><t>reading</t></rPh><phoneticPr fontId="0"/>' }, 'SKU-1042', 'USD', 7],
      ],
      after: [
        validation('sqref="A9" promptTitle="A tip" prompt="Type here" errorTitle="Wrong" error="Try again"', '1'),
        '<hyperlinks><hyperlink ref="A1" location="Summary!A1" tooltip="See the sums"/></hyperlinks>',
        '<headerFooter><oddFooter>&amp;L&amp;"Arial,Bold"&amp;12Profit &amp;&amp; loss&amp;RPage &amp;P of &amp;N</oddFooter></headerFooter>',
      ].join(''),
      parts: [
        {
          name: 'comments1.xml',
          type: 'comments',
          xml: `<comments ${NAMESPACES}><authors><author>Ann</author></authors><commentList><comment ref="A1" authorId="0"><text>${run('Ann:', '<b/>')}${run('\nCheck this')}</text></comment></commentList></comments>`,
        },
        {
          name: 'threadedComments/threadedComment1.xml',
          type: 'threadedComment',
          xml: '<ThreadedComments><threadedComment ref="B1"><text>Please ask @Ann today</text><mentions><mention startIndex="11" length="4"/></mentions></threadedComment></ThreadedComments>',
        },
        {
          name: 'drawings/drawing1.xml',
          type: 'drawing',
          xml: `<xdr:wsDr ${DRAWING}><xdr:sp><xdr:cNvPr id="1" name="Box" descr="A small box"/>${drawn('In a shape')}</xdr:sp></xdr:wsDr>`,
          parts: [{ name: 'charts/chart1.xml', type: 'chart', xml: chart }],
        },
      ],
    },
  },
};

const folder = process.env.FORMATS_DIR && join(process.env.FORMATS_DIR, 'xlsx');
const samples = folder ? readdirSync(folder).map((name) => ({ name, file: readFileSync(join(folder, name)) })) : [];
/** Default tabs, authors and addresses. */
const KEPT = /Sheet\d|@?Ann\b|^Greg Woolsey:|https:\S+/g;

describe.each([{ name: 'a generated workbook', file: zip(entriesOf(BOOK)) }, ...samples])('$name', ({ file }) => {
  test('is the same after an echo', async () => {
    expect(unzip((await translateBook(file, echo, 'es', { updateLang: false })).file)).toEqual(unzip(file));
  });

  test('has no visible text left but what a warning names, and its formatting lies on the same words', async () => {
    const { cells, others, warnings, file: result } = await translateBook(file, shout);

    const before = seenInWorkbook(file);
    const looks = (runs: { text: string; look: string }[]) =>
      runs.flatMap(({ text, look }) => [...text.toUpperCase().replace(/\s/g, '')].map((letter) => letter + look));
    const named = warnings.map(({ message }) => message).join(' ');
    const isLeft = (text: string) => /[a-z]/.test(text.replace(KEPT, '').replace(/^\$\w+$/, ''));
    for (const [place, { text, runs, formula, type }] of cells) {
      expect(looks(runs)).toEqual(looks(before.cells.get(place)!.runs));
      if (type === 'n') expect(text).toBe(before.cells.get(place)!.text);
      else if (formula === undefined && isLeft(text)) expect(named).toContain(place.slice(place.indexOf('!')));
    }
    expect(others.filter(isLeft)).toEqual([]);
    const [old, now] = [unzip(file), unzip(result)];
    for (const name of [...old.keys()].filter((each) => /styles|theme|\.(?:rels|bin|jpeg|vml)$/.test(each))) {
      expect(now.get(name)).toEqual(old.get(name));
    }
  });
});

test('sends sentences, and no formula, number, code, reading or copy of a cell', async () => {
  const { segments } = await translateBook(BOOK, echo);

  expect(segments).toEqual(
    expect.arrayContaining(['Press the <g1>red</g1> button', 'Page <x1/> of <x2/>', 'Profit &amp; loss', 'Check this']),
  );
  expect(segments.join('\n')).not.toMatch(/SUM|SKU|USD|reading|Ann|Arial|3000/);
  expect(segments.filter((segment) => segment === 'All income')).toHaveLength(1);
});

test('makes charts and links follow their cells and sheets, and drops the reading of a text that has changed', async () => {
  const { all, values } = await translateBook(
    BOOK,
    dictionary({ 'All income': 'Ingresos', Summary: 'Resumen', Tokyo: 'Tokio' }),
  );

  expect(all('strRef')[0]).toMatchObject({
    children: [{ text: "'Resumen'!$A$1" }, { children: [{ children: [{ text: 'Ingresos' }] }] }],
  });
  expect(values('hyperlink', 'location')).toEqual(["'Resumen'!A1"]);
  expect([all('rPh').length, all('phoneticPr').length]).toEqual([0, 1]);
});

test("keeps a footer's codes, and a mention on its name", async () => {
  const footer = (await translateBook(BOOK, dictionary({ 'Profit & loss': '2 P&G' }))).all('oddFooter')[0].text;
  const { all, values } = await translateBook(BOOK, mirroring);

  expect(footer).toBe('&L&"Arial,Bold"&12 2 P&&G&RPage &P of &N');
  expect(all('threadedComment')[0].children[0].text).toBe('today @Ann ask Please');
  expect(values('mention', 'startIndex')).toEqual(['6']);
});

test('leaves a prompt or a footer whose translation Excel would refuse as too long', async () => {
  const { values, all, warnings } = await translateBook(
    BOOK,
    onText((text) => text.repeat(20)),
  );

  expect(values('dataValidation', 'promptTitle', 'prompt')).toEqual(['A tip', 'Type here'.repeat(20)]);
  expect(all('oddFooter')[0].text).toContain('&12Profit && loss&R');
  expect(warnings.map(({ section }) => section)).toEqual(expect.arrayContaining(['Notes!A9', 'Notes']));
});

test('turns every sheet to read as the target does, unless the job keeps languages', async () => {
  const arabic = await translateBook(BOOK, shout, 'ar');

  expect(arabic.values('sheetView', 'rightToLeft')).toEqual(['1', '1', '1']);
  expect((await translateBook(arabic.file, shout, 'en')).values('sheetView', 'rightToLeft')).toEqual(['0', '0', '0']);
  expect((await translateBook(BOOK, shout, 'ar', { updateLang: false })).all('sheetView')).toEqual([]);
});

test("marks only the runs that differ from their cell's font, and frees a stated reading order", async () => {
  const font = '<sz val="9"/><rFont val="Arial"/>';
  const xml = `<styleSheet ${NAMESPACES}><fonts><font><name val="Arial"/><sz val="9"/></font><font><i/></font></fonts><cellXfs><xf fontId="0"><alignment readingOrder="1"/></xf><xf fontId="1"/></cellXfs></styleSheet>`;
  const runs = run('A ') + run('bold', `<b/>${font}`) + run(' word', font);
  const rows = [[{ runs }, { xml: ` s="1" t="inlineStr"><is>${runs}</is>` }]];
  const book = { sheets: { Sheet1: { rows } }, parts: [{ name: 'styles.xml', type: 'styles', xml }] };
  const { segments, values } = await translateBook(book, shout, 'he');

  expect(segments).toEqual(['A <g1>bold</g1> word', expect.stringContaining('<g2>')]);
  expect(values('alignment', 'readingOrder')).toEqual(['0']);
});
