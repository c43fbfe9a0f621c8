import { jest } from '@jest/globals';
import fc from 'fast-check';
import { TermMatcher } from '../../src/core/terms.js';

const matcherOf = (terms, normalize?) =>
  new TermMatcher(
    terms.map((term) => [term, term]),
    normalize,
  );
const found = (terms, text, normalize?) =>
  matcherOf(terms, normalize)
    .find(text)
    .map(({ start, end }) => text.slice(start, end));

test.each([
  [['C', 'C++', 'C++ Builder'], 'C++ Builder, C++ and C', ['C++ Builder', 'C++', 'C']],
  [['a b', 'b c d'], 'a b c d', ['a b']],
  [['cart'], 'carts, cartón, cart2, 𝐚cart, cart𝐚, a cart.', ['cart']],
  [[' New  York '], 'New\u00a0York and New\r\n  York', ['New\u00a0York', 'New\r\n  York']],
  [['山道', 'Go', '𠮷'], 'この山道をGoで𠮷野', ['山道', 'Go', '𠮷']],
  [['.NET', 'love'], 'ASP.NET, .NETs ❤️love', ['.NET', 'love']],
  [['𝐚𝐛'], '𝐚𝐛𝐜 𝐚𝐛', ['𝐚𝐛']],
  [['', ' '], 'a b', []],
])('%j in %j are %j', (terms, text, expected) => {
  expect(found(terms, text)).toEqual(expected);
});

test('words are compared as the normaliser returns them', () => {
  const singular = (word) => word.toLowerCase().replace(/s$/, '');
  expect(found(['shopping cart'], 'Shopping Carts', singular)).toEqual(['Shopping Carts']);
});

test('it finds what trying every term at every place finds', () => {
  const phrase = (maxLength) =>
    fc.array(fc.constantFrom('山', '道', '-'), { minLength: 1, maxLength }).map((signs) => signs.join(''));
  fc.assert(
    fc.property(fc.array(phrase(5), { maxLength: 12 }), phrase(40), (terms, text) => {
      const longestFirst = new RegExp(terms.toSorted((a, b) => b.length - a.length).join('|') || '$.', 'g');
      expect(found(terms, text)).toEqual(text.match(longestFirst) ?? []);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['start alike', (length) => `${'a '.repeat(length)}b`],
  ['end alike', (length) => `b${' a'.repeat(length)}`],
])('terms that %s cost a few lookups for each word of the text', (_, termOf) => {
  const matcher = matcherOf(Array.from({ length: 200 }, (_, index) => termOf(index + 1)));
  const steps = jest.spyOn(matcher as never, 'edgeKey');
  expect(matcher.find('a '.repeat(3000))).toEqual([]);
  expect(steps.mock.calls.length).toBeLessThan(2 * 6000 + 1);
});
