import { randomBytes } from 'node:crypto';
import { sourceOfBytes } from '../../../src/core/byte-source.js';
import { StorageError } from '../../../src/core/errors.js';
import { read } from '../../../src/formats/docx/reader.js';
import { say, wordEntries, wordFile } from '../../support/word.js';
import { type TestEntry, unzip, zip } from '../../support/zip.js';
import { bodyOf, open, translateFile } from './setup.js';

const MB = 2 ** 20;
const MAIN = 'word/document.xml';
const entries: TestEntry[] = Object.entries(wordEntries(say('Hello'))).map(([name, content]) => ({ name, content }));
const good = zip(entries);
const withMain = (change: Partial<TestEntry>) =>
  zip(entries.map((entry) => (entry.name === MAIN ? { ...entry, ...change } : entry)));
const plus = (...more: Partial<TestEntry>[]) =>
  zip([...entries, ...more.map((entry, index) => ({ name: `${index}.png`, content: 'x', ...entry }))]);

test.each([{ descriptor: true }, { zip64: true }, { stored: true }])(
  'entries with %j keep their order',
  async (how) => {
    const first = { name: 'mimetype', content: 'kind', stored: true };
    const file = zip([
      first,
      ...[...entries, { name: 'é.png', content: 'picture' }].map((each) => ({ ...each, ...how })),
    ]);

    const result = await translateFile(file);

    expect(bodyOf(result)).toContain('HELLO');
    expect([...unzip(result).keys()]).toEqual([...unzip(file).keys()]);
    expect(result.toString('latin1', 30, 42)).toBe('mimetypekind');
    expect((await open(result)).segments).toEqual(['HELLO']);
    expect(result.equals(await translateFile(file))).toBe(true);
  },
);

test('a large picture is neither read nor written, but referred to', async () => {
  const file = plus({ content: randomBytes(9 * MB), stored: true });
  const source = sourceOfBytes(file);
  let [bytesRead, bytesWritten] = [0, 0];
  const stream = (start = 0, end = file.length) => ((bytesRead += end - start), source.stream(start, end));

  const document = await read({ size: file.length, stream }, {});
  for await (const piece of document.assemble(['Hola'], 'es')) bytesWritten += 'length' in piece ? piece.length : 0;

  expect(bytesRead).toBeLessThan(MB);
  expect(bytesWritten).toBeLessThan(2000);
});

test('storage that fails while the entries are listed is not blamed on the file', async () => {
  const file = plus({ content: randomBytes(MB), stored: true });
  const stream = (start = 0, end = 0) => {
    if (start > 0) throw new StorageError('unavailable', 'Away');
    return sourceOfBytes(file).stream(start, end);
  };

  await expect(read({ size: file.length, stream }, {})).rejects.toThrow(StorageError);
});

const ole = Buffer.from(`\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1${'\0'.repeat(600)}`, 'latin1');
const workbook = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml';
const gigabyte = { claims: { size: 1000 * MB } };
const many = () => plus(...Array.from({ length: 50_000 }, () => ({ stored: true })));

describe.each<[string, [RegExp, () => Buffer][]]>([
  [
    'unsupported_format',
    [
      [/old or password-protected Office file/, () => ole],
      [/a PDF/, () => Buffer.from('%PDF-1.7\n')],
      [/protected by a password/, () => withMain({ claims: { flags: 1 } })],
    ],
  ],
  [
    'malformed_document',
    [
      [/not a Word document: it is empty/, () => Buffer.alloc(0)],
      [/no zip archive/, () => Buffer.from('Dear reader')],
      [/zip archive of another kind/, () => zip({ 'a.txt': 'Hello' })],
      [/it is an Excel workbook/, () => wordFile('', {}, workbook)],
      [/main part is missing/, () => zip(entries.filter(({ name }) => name !== MAIN))],
      [/cut off/, () => good.subarray(0, -30)],
      [/document.xml cannot be unpacked/, () => withMain({ claims: { crc: 1 } })],
      [/0.png cannot be unpacked/, () => plus({ claims: { crc: 1 } })],
      [/xml cannot be unpacked/, () => withMain({ content: Buffer.alloc(5 * MB), claims: { size: 9000 } })],
      [/Word\/Document.xml twice/, () => plus({ name: 'Word/Document.xml' })],
      [/\.\.\/x leads out/, () => plus({ name: '../x' })],
      [/\/etc\/x leads out/, () => plus({ name: '\\etc\\x' })],
      [/overlaps/, () => plus({ claims: { offset: 0 } })],
      [/document.xml is not well formed at line 2/, () => wordFile('<w:p>')],
      [/not well formed/, () => withMain({ content: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>' })],
      [/not in the encoding/, () => withMain({ content: Buffer.from('<a>\xE9</a>', 'latin1') })],
    ],
  ],
  [
    'document_too_complex',
    [
      [/document.xml unpacks to more than 100 MB/, () => withMain({ claims: { size: 101 * MB } })],
      [/0.png unpacks to more than 1,024 MB/, () => plus({ claims: { size: 1025 * MB } })],
      [/file unpacks to more than 2,048 MB/, () => plus(gigabyte, gigabyte, gigabyte)],
      [/more than 50,000 entries/, many],
      [/XML in one paragraph/, () => wordFile(say('a'.repeat(5 * MB)))],
      [
        /attributes in one tag/,
        () => wordFile(`<w:p ${Array.from({ length: 10_001 }, (_, at) => `a${at}=""`).join(' ')}/>`),
      ],
      [/250 levels/, () => wordFile('<w:sdt>'.repeat(300) + '</w:sdt>'.repeat(300))],
    ],
  ],
])('a bad file is refused with %s', (code, cases) => {
  test.each(cases)('%s', async (message, make) => {
    await expect(open(make())).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});
