import fc from 'fast-check';
import { checkMessage } from '../../src/messages/check.js';
import { expandMessage } from '../../src/messages/expand.js';
import { icuFor } from '../../src/messages/icu-fallback.js';

const row = (count, of) => Array.from({ length: count }, (_, index) => of(index)).join(' ');
const expand = (text, to = 'es') =>
  expandMessage({ text }, { syntax: 'icu', from: 'en', to, pluralType: 'cardinal' }, true);

test.each([
  ['300 selects', row(300, (n) => `{a${n}, select, x {one} other {two}}`)],
  ['1,500 selects of one branch', row(1500, (n) => `{a${n}, select, other {x}}`)],
  ['15 plurals', row(15, (n) => `{a${n}, plural, one {# night} other {# nights}}`)],
  ['8 selects beside 10,000 values', row(8, (n) => `{a${n}, select, x {} other {}}`) + '{v}'.repeat(10_000)],
])('a phrase of %s is not expanded', (_, text) => {
  expect(() => expand(text)).toThrow('too many sentences');
});

test('a choice of 250 countries, and a gender with two plurals in Arabic, are expanded', () => {
  const countries = row(250, (n) => `c${n} {country ${n}}`);
  expect(expand(`Ships to {c, select, ${countries} other {you}}.`).items).toHaveLength(251);
  const plural = (name) => `{${name}, plural, one {# ${name}} other {# ${name}s}}`;
  const text = `{g, select, f {She} m {He} other {They}} booked ${plural('room')} for ${plural('night')}.`;
  expect(expand(text, 'ar').items.length).toBeGreaterThan(100);
});

test('what does not multiply sentences costs work in line with its length', () => {
  const part = fc.constantFrom('word', '{v}', '#', '<b>#</b>', '{g, select, x {he} other {they}}', '1 2 3 4');
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 5 }), (parts) => {
      const workFor = (times) => expand(`{n, plural, other {${`${parts.join(' ')} `.repeat(times)}}}`).work;
      expect(workFor(80)).toBeLessThanOrEqual(8.5 * workFor(10));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('however plurals nest, a phrase that falls back stays in proportion', () => {
  const level = fc.constantFrom('one {IN} other {b}', 'one {a} other {IN}', '=0 {a} few {b} other {IN}');
  fc.assert(
    fc.property(
      fc.array(level, { minLength: 1, maxLength: 19, size: 'max' }),
      fc.constantFrom('en', 'ar', 'ru', 'cy'),
      fc.constantFrom('en', 'ar', 'ru', 'ja'),
      (levels, written, read) => {
        const text = levels.reduce((inner, branches, n) => `{n${n}, plural, ${branches.replace('IN', inner)}}`, 'x');
        expect(icuFor(text, written, read).length).toBeLessThan(1000 * text.length);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test('a name that every branch would repeat is refused if it is long', () => {
  expect(() => checkMessage({ text: `{${'n'.repeat(201)}, plural, other {#}}` }, 'icu')).toThrow('200 characters');
});
