import fc from 'fast-check';
import { readDocument } from '../support/read-document.js';
import placeholders from '../fuzz/targets/placeholders.js';
import templates from '../fuzz/targets/templates.js';
import { segmentsOf, shout } from './engines.js';

const stretch = fc
  .array(fc.constantFrom(...templates.fragments, ...placeholders.fragments), { minLength: 1, maxLength: 5 })
  .map((fragments) => fragments.join(''));

test.each(['text', 'html'] as const)(
  'what is sent and what comes back grow in line with %s, however its syntax nests',
  (format) => {
    fc.assert(
      fc.property(stretch, stretch, fc.constantFrom(10, 400), (opening, closing, times) => {
        const source = `${opening.repeat(times)}tea${closing.repeat(times)}`;
        const document = readDocument(source, format, {});
        const result = [...document.assemble(document.segments.map(shout), 'en')].join('');
        // One character can become a mark with a number of several digits, or a reference.
        expect(document.segments.join('').length).toBeLessThan(10 * source.length);
        expect(result.length).toBeLessThan(6 * source.length);
      }),
      { seed: 1, numRuns: 100 },
    );
  },
);

test('terms that start each other are found in one pass, the longest first', () => {
  const keepTerms = Array.from({ length: 200 }, (_, count) => `${'a '.repeat(count + 1)}b`);
  expect(segmentsOf(`${'a '.repeat(30_000)}b`, 'text', { keepTerms })).toEqual([`${'a '.repeat(29_800)}<x1/>`]);
});
