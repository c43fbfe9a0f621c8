import { parseJson } from '../../src/formats/parse-json.js';

const parse = (json) => parseJson(Buffer.from(json));

test.each([
  ['objects', `{"metadata":{"a":[${'{},'.repeat(1_100_000)}{}]}}`],
  ['numbers', `[${'0,'.repeat(3_000_000)}0]`],
  ['levels', '['.repeat(2_000_000)],
  ['objects after a string that ends in a backslash', `["\\\\",${'{},'.repeat(1_100_000)}{}]`],
])('millions of %s are refused before they are built', (_, json) => {
  expect(() => parse(json)).toThrow(expect.objectContaining({ code: 'body_too_large' }));
});

test('a million texts are read, and punctuation within a text does not count', () => {
  expect(parse(JSON.stringify(Array(1_000_000).fill('a')))).toHaveLength(1_000_000);
  expect(parse(JSON.stringify([`"${'{'.repeat(2_000_000)}`]))).toHaveLength(1);
});
