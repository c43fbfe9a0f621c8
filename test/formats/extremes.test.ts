import { readDocument } from '../support/read-document.js';
import { segmentsOf, translate } from './engines.js';

const nested = (name: string, depth: number, inside: string) =>
  `<${name}>`.repeat(depth) + inside + `</${name}>`.repeat(depth);

test.each([
  ['html', 'div'],
  ['html', 'b'],
  ['html', 'object'],
  ['xml', 'a'],
] as const)('100,000 nested elements are translated: %s %s', (format, name) => {
  expect(translate(nested(name, 100_000, 'tea'), format) === nested(name, 100_000, 'TEA')).toBe(true);
});

test.each(['text', 'html'] as const)('a word of 1 MB is one segment of %s', (format) => {
  expect(segmentsOf('a'.repeat(1e6), format).map(({ length }) => length)).toEqual([1e6]);
});

test.each([
  ['text', '', ''],
  ['html', '<p>A <b>', '</b></p>'],
  ['xml', '<P>A <![CDATA[', ']]> B</P>'],
] as const)('a huge wrapped paragraph of %s is divided between sentences', (format, before, after) => {
  const prose =
    'the road goes on over the hills and far away and\nthen it comes down through the woods to the sea & ends.\n';
  const paragraph = (format === 'html' ? prose.replace('&', 'or') : prose).repeat(6000);
  const source = before + paragraph + after;
  const long = segmentsOf(source, format).filter(({ length }) => length > 1000);
  expect(long.map((segment) => segment.slice(-5))).toEqual(['ends.', 'ends.', 'ends.']);
  expect(translate(source, format) === before + paragraph.toUpperCase() + after).toBe(true);
});

test('rows keep their order, in slices that divide no character', () => {
  const rows = (name: string) =>
    `<r>${Array.from({ length: 20_000 }, (_, row) => `<row><name>${name} ${row}</name><note>😀</note></row>`).join('')}</r>`;
  const document = readDocument(rows('Mug'), 'xml', {});
  const slices = [
    ...document.assemble(
      document.segments.map((segment) => segment.replace('Mug', '𐐀')),
      'es',
    ),
  ];
  expect(slices.length).toBeGreaterThan(1);
  expect(slices.every((slice) => !/\p{Surrogate}/u.test(slice))).toBe(true);
  expect(slices.join('') === rows('𐐀')).toBe(true);
});

test.each(['html', 'xml'] as const)('nesting past the limit is refused: %s', (format) => {
  expect(() => readDocument('<div>'.repeat(250_001), format, {})).toThrow(
    expect.objectContaining({ code: 'document_too_complex', message: expect.stringContaining('250,000') }),
  );
});

test('segments far into a large page keep every character, within Latin-1 and beyond', () => {
  const page = `<p>Tea’s</p>${' '.repeat(2_100_000)}<p>Café <b>ÿ</b></p><p>Čaj <b>茶</b></p>`;
  expect(segmentsOf(page, 'html')).toEqual(['Tea’s', 'Café <g1>ÿ</g1>', 'Čaj <g1>茶</g1>']);
});
