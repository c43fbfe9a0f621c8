import { onText } from '../engines.js';
import { seenInWorkbook } from './seen-in-workbook.js';
import { backwards, dictionary, merging, translateBook } from './setup.js';
import { pivoted, REPORT, TRICKY_WORKBOOKS, validation } from './tricky-workbooks.js';
import { type CellSpec, stored, withTable } from './workbooks.js';

const sheet = (rows: CellSpec[][], after?: string) => ({ sheets: { Sheet1: { rows, after } } });

test.each(TRICKY_WORKBOOKS)('leaves only what must be left for $title, and says where', async ({ book, left }) => {
  const { source, texts, warnings, segments } = await translateBook(book, backwards);

  const before = seenInWorkbook(source).texts;
  expect(new Set(texts.filter((text, at) => text === before[at]))).toEqual(new Set(left));
  if (left.length > 0)
    expect(warnings).toContainEqual(expect.objectContaining({ section: expect.stringMatching(/![A-Z]\d/) }));
  expect(segments.filter((segment) => left.includes(segment) && segment !== 'Data')).toEqual([]);
});

test('renames columns and sheets wherever formulas name them, with their escapes', async () => {
  const words = { 'Units sold': "N.º [d'unitats] #", Region: 'Zona', North: 'El "norte"', 'Sales by region': "L'any" };
  const { cells, all, values, warnings } = await translateBook(REPORT, dictionary(words));

  const column = "N.º '[d''unitats'] '#";
  expect(values('tableColumn', 'name')).toEqual(['Zona', words['Units sold'], 'Unit price', 'Income']);
  expect(cells.get('1!B1')!.text).toBe(words['Units sold']);
  expect(cells.get('2!B3')!.formula).toBe(`SUMIFS(Sales[${column}],Sales[Zona],"<>El ""norte""")`);
  expect(cells.get('2!B4')!.formula).toBe(`SUM(Sales[[${column}]:[Unit price]])+'L''any'!B2+Best`);
  expect(all('calculatedColumnFormula')[0].text).toBe(cells.get('1!D4')!.formula);
  expect(all('calculatedColumnFormula')[0].text).toContain(column);
  expect(all('definedName')[0].text).toBe("MAX('L''any'!$D$2:$D$4)");
  expect(warnings).toEqual([]);
});

test('keeps headers, keys and tabs apart when an engine merges them', async () => {
  const { cells, values, warnings } = await translateBook(REPORT, merging);

  const headers = ['A', 'B', 'C', 'D'].map((column) => cells.get(`1!${column}1`)!.text);
  expect(headers).toEqual(['same', 'Units sold', 'Unit price', 'Income']);
  expect(values('tableColumn', 'name')).toEqual(headers);
  expect(values('sheet', 'name')).toEqual(['same', 'Summary']);
  expect(warnings[0]).toMatchObject({
    code: 'translation_unused',
    message: expect.stringContaining('Sales by region!B1'),
  });
});

test('leaves a key whose translation is the text of another that was left', async () => {
  const book = sheet([['Pear'], ['Plum'], ['Apple'], ['Lime'], ['=COUNTIF(A1:A4,A1)']]);
  const { texts } = await translateBook(book, dictionary({ Pear: 'Plum', Plum: 'Apple', Apple: 'LIME' }));

  expect(texts).toEqual(['Pear', 'Plum', 'Apple', 'Lime']);
});

test('gives equal keys one translation, and leaves others their own', async () => {
  const book = sheet([
    ['Apple', 'apple', '=A1=B1'],
    ['Turkey', 'turkey'],
  ]);
  const words = { Apple: 'Manzana', apple: 'poma', Turkey: 'Turquía', turkey: 'pavo' };

  expect((await translateBook(book, dictionary(words))).texts).toEqual(['Manzana', 'Manzana', 'Turquía', 'pavo']);
});

test.each(['1', 'un*', '>uno', 'TRUE', '1 de marzo', 'x'.repeat(256)])(
  'leaves a key rather than make it %.12s',
  async (text) => {
    const { texts, warnings } = await translateBook(
      sheet([['One', '=COUNTIF(C1:C9,A1)']]),
      onText(() => text),
    );

    expect(texts).toEqual(['One']);
    expect(warnings).toMatchObject([{ code: 'translation_unused', section: 'Sheet1!A1' }]);
  },
);

test('keeps a translation that looks like a formula as text, and leaves one that no cell can hold', async () => {
  const engine = dictionary({ Total: '=SUM(B1) _x0041_', Long: 'x'.repeat(32_768) });
  const { cells, warnings } = await translateBook(sheet([['Total', 'Long']]), engine);

  expect(cells.get('1!A1')).toMatchObject({ type: 's', text: '=SUM(B1) _x005f_x0041_', formula: undefined });
  expect(cells.get('1!B1')!.text).toBe('Long');
  expect(warnings).toMatchObject([{ section: 'Sheet1!B1' }]);
});

test('brings stored results up to date, and says which formulas show words of their own', async () => {
  const book = sheet([
    ['Red wine', 'Large glass'],
    [
      stored('A1', 'Red wine'),
      stored('"Order "&A1&" "&B1&": "&2', 'Order Red wine Large glass: 2'),
      stored('B2', 'Order Red wine Large glass: 2'),
    ],
  ]);
  const { cells, values, warnings } = await translateBook(
    book,
    dictionary({ 'Red wine': 'Tinto', 'Large glass': 'Copa' }),
  );

  expect(['A2', 'B2', 'C2'].map((cell) => cells.get(`1!${cell}`)!.text)).toEqual([
    'Tinto',
    'Order Tinto Copa: 2',
    'Order Tinto Copa: 2',
  ]);
  expect(values('calcPr', 'fullCalcOnLoad')).toEqual(['1']);
  expect(warnings).toMatchObject([{ code: 'text_left', section: 'Sheet1!B2' }]);
});

test('translates a typed list with its cells, but gives no item a comma', async () => {
  const book = sheet([['Open'], ['=A1="Closed"']], validation('type="list" sqref="A1"', '"Open, Closed,Late"'));
  const { all, texts, cells } = await translateBook(
    book,
    dictionary({ Open: 'Abierto', Closed: 'Cerrado', Late: 'Ay, tarde' }),
  );

  expect(all('formula1')[0].text).toBe('"Abierto, Cerrado,Late"');
  expect([texts[0], cells.get('1!A2')!.formula]).toEqual(['Abierto', 'A1="Cerrado"']);
});

test('leaves a text whose translation a validation would find too long', async () => {
  const book = sheet([['Short'], ['Brief']], validation('type="textLength" operator="lessThan" sqref="A1:A2"', '7'));

  expect((await translateBook(book, dictionary({ Short: 'Cortito', Brief: 'Breves' }))).texts).toEqual([
    'Short',
    'Breves',
  ]);
});

test("makes a filter's values follow its cells", async () => {
  const filter =
    '<autoFilter ref="A1:A3"><filterColumn colId="0"><filters><filter val="Open"/></filters></filterColumn></autoFilter>';
  const { values, texts } = await translateBook(sheet([['State'], ['Open'], ['Closed']], filter), merging);

  expect([texts, values('filter', 'val')]).toEqual([['same', 'same', 'Closed'], ['same']]);
});

test("makes a pivot table's fields, items and source follow", async () => {
  const book = pivoted('=GETPIVOTDATA("Sum of prices",A1,"Fruit","Plum")');
  const words = { Fruit: 'Fruta', Plum: 'Ciruela', 'Sum of prices': 'Suma', Data: 'Datos' };
  const { cells, values } = await translateBook(book, dictionary(words));

  expect(cells.get('2!A7')!.formula).toBe('GETPIVOTDATA("Suma",A1,"Fruta","Ciruela")');
  expect([
    values('cacheField', 'name')[0],
    values('s', 'v')[2],
    values('dataField', 'name')[0],
    values('worksheetSource', 'sheet')[0],
  ]).toEqual(['Fruta', 'Ciruela', 'Suma', 'Datos']);
});

test('leaves headers and tabs that INDIRECT may name', async () => {
  const book = {
    sheets: { Stock: withTable('Goods', 'A1:A2', [['Count'], [1], ['Sum', '=SUM(INDIRECT("Goods[Count]"))']]) },
  };
  const { texts, values } = await translateBook(book, merging);

  expect([texts, values('sheet', 'name')]).toEqual([['Count', 'same'], ['Stock']]);
});

test('leaves the name of a sheet that a control names, and any that Excel would refuse', async () => {
  const control = {
    name: 'ctrlProps/ctrlProp1.xml',
    type: 'ctrlProp',
    xml: `<formControlPr fmlaLink="'My data'!$A$1"/>`,
  };
  const book = { sheets: { 'My data': { rows: [], parts: [control] }, Costs: { rows: [] }, Notes: { rows: [] } } };
  const { values, warnings } = await translateBook(
    book,
    dictionary({ 'My data': 'Datos', Costs: 'I/O', Notes: 'x'.repeat(32) }),
  );

  expect(values('sheet', 'name')).toEqual(['My data', 'Costs', 'Notes']);
  expect(warnings).toHaveLength(3);
});

test("leaves another workbook's sheets and columns as they are", async () => {
  const formula = "SUM([1]Stock!A1,'[1]Stock'!A1,[1]!Goods[Count])";
  const book = { sheets: { Stock: withTable('Goods', 'A1:A2', [['Count'], [1], [`=${formula}`]]) } };

  expect((await translateBook(book, backwards)).cells.get('1!A3')!.formula).toBe(formula);
});

test('leaves every cell if a formula cannot be followed', async () => {
  const { segments, warnings } = await translateBook(sheet([['Apple', '=LEN(A1']]), backwards);

  expect(segments).toEqual([]);
  expect(warnings[0].message).toMatch(/Sheet1!A1.*Sheet1!B1 has a formula that could not be followed/);
});

test('follows a chain of formulas that is longer than the stack, and a circle', async () => {
  const chain = Array.from({ length: 12_000 }, (_, at) => [`=A${at + 2}`]);
  const book = sheet([...chain, ['Apple', '=IF(1,C12001,A1)', '=B12001', '=LEN(C12001)', 'Plum']]);

  expect((await translateBook(book, merging)).texts).toEqual(['Apple', 'same']);
});

test('writes a run of sheets without quotes, and leaves an end that would need them', async () => {
  const book = { sheets: { Spring: { rows: [] }, Autumn: { rows: [] }, Year: { rows: [['=SUM(Spring:Autumn!A1)']] } } };
  const { cells } = await translateBook(book, dictionary({ Spring: 'Primavera', Autumn: 'El otoño' }));

  expect(cells.get('3!A1')!.formula).toBe('SUM(Primavera:Autumn!A1)');
});
