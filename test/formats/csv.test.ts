import { readDocument } from '../support/read-document.js';
import { checkOnlyWordsChange, expectTranslated, readIndependently, translateData } from './data-oracles.js';

const TABLE = `id,Name,status,price,Long description,url
a-1,«Red hat»,active,1.50,"«Warm, and ""soft"".»
«Second line.»",https://example.com/a
a-2,«scarf»,draft,=D2*2,<p>«Long» <b>«wool»</b></p>,
`;
const source = TABLE.replace(/[«»]/g, '');

test('prose columns are translated, and the header, codes and quoting stay', () => expectTranslated(TABLE, 'csv'));

test('whatever the engine writes, another reader sees the same rows and no new formula', async () => {
  await checkOnlyWordsChange(source, 'csv');
});

test.each([
  ['semicolons and decimal commas', 'id;price;title\r\n1;1,50;«Hat, red»\r\n2;2,50;«Scarf»\r\n'],
  ['tabs', 'id\ttitle\n1\t«A 5" nail, bent»\n'],
  ['bars', 'id|title\n1|«Hat, red»\n'],
  ["a byte order mark and Excel's sep line", '\uFEFFsep=;\nid;title\n1;«Hat»'],
  ['a title and blank rows', '«Spring products»,,\n,,\n\nid,title,kind\n1,«Hat»,wool\n,,\n2,«Scarf»,silk\n'],
  ['headings above the names', '«Product»,«Text»,\nid,title,status\n1,«Hat»,new\n'],
  ['repeated headings above the names', '«Product»,«Product»,«Text»\nid,title,status\n1,«Hat»,new\n'],
  ['a first record that reads like names', 'key,value\nlogin.title,«Login»\nlogin.help,«Type your name»\n'],
  ['such a record and an empty column', 'Key;English;\nemail;«Email»;\nok;«All right»;\n'],
  ['a nameless column of row numbers', ',text\n0,«Red hat»\n1,«Blue scarf»\n'],
  ['errors and booleans', 'id,title,sold\n1,#DIV/0!,True\n2,«Hat»,No\n'],
  ['a comment', '# Exported by hand\nid,title\n1,«Hat»\n'],
  ['spaces after commas', 'id, title, kind\n1, "«Hat, red»", wool\n'],
  ['no header', '1,«Red hat»\n2,«Blue scarf»\n'],
  ['one column', 'title\n«Hat»\n«Scarf»\n'],
  ['one column of sentences', '«Come in now.»\n«Sit down.»\n'],
  ['carriage returns alone', 'id,title\r1,«Hat»\r'],
  ['abbreviations in its header', 'Name,Desc.\n«Red hat»,«Warm.»\n«Blue scarf»,«Long and soft.»\n'],
  ['only sentences, some of one word', '«Welcome.»,«Come in now.»\n«Goodbye.»,«Sit down.»\n'],
  ['a column for each language', 'key,en,fr\nsave,«save»,enregistrer\n'],
])('a table with %s is read', (_name, marked) => expectTranslated(marked, 'csv'));

test('"fields" and "skipFields" name columns, by header or by number', () => {
  expectTranslated('id,Title,Status\n1,Hat,«draft»\n', 'csv', { fields: ['status'] });
  expectTranslated('1,Red hat,«Warm wool»\n', 'csv', { skipFields: ['2'] });
  expect(readDocument(source, 'csv', { fields: ['name', 'nome'] }).warnings).toMatchObject([
    { code: 'field_not_found' },
  ]);
});

test.each(['Apple,Red\nPear,Green\n', 'greeting,Hello\nfarewell,Goodbye\n', 'Save file\nOpen door\n'])(
  'the first row of %j may be text, and is not left in silence',
  (csv) => expect(readDocument(csv, 'csv', {}).warnings).toMatchObject([{ code: 'header_assumed' }]),
);

test.each(['Name,Short desc.', 'Artikel,Beschr.', 'Item Desc.,Colour'])(
  'the header %j is not taken for sentences',
  (header) =>
    expect(readDocument(`${header}\nRed hat,Warm wool\n`, 'csv', {}).segments).toEqual(['Red hat', 'Warm wool']),
);

test.each(['key,English\nhi,Hello\n', 'Question,Answer\nWhy?,Why not\n', 'text\nHello\n'])(
  'the header of %j needs no warning',
  (csv) => expect(readDocument(csv, 'csv', {}).warnings).toEqual([]),
);

test.each(['=SUM(A1)', '+a', '-a', '@a', '＝a'])(
  'a translation that starts as %s does not become a formula',
  (answer) => {
    const result = translateData('title,text\nHat,"Scarf"\n', 'csv', {}, 'de', () => answer);
    expect(readIndependently('csv', [result])).toEqual([
      [
        ['title', 'text'],
        [`'${answer}`, `'${answer}`],
      ],
    ]);
  },
);

test('a cell is quoted once it needs to be', () => {
  expect(translateData('id;title\n1;Hat\n', 'csv', {}, 'de', () => 'a; "b"')).toBe('id;title\n1;"a; ""b"""\n');
});

test('segments carry their row, column and note', () => {
  expect(readDocument('key,text,context\nopen,Open,A verb\n', 'csv', {}).contextOf(0)).toEqual({
    key: 'open.text',
    note: 'A verb',
  });
});

test.each(['id,title\n1,"Hat\n2,Scarf\n', 'id,title\n1,"Hat\n2,"Scarf"\n'])(
  '%j is refused at its open quote',
  (csv) => {
    expect(() => readDocument(csv, 'csv', {})).toThrow(
      expect.objectContaining({ code: 'malformed_document', details: { line: 2, column: 3 } }),
    );
  },
);
