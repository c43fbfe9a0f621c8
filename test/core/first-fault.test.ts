import fc from 'fast-check';
import { z } from 'zod';
import { upToFirstFault } from '../../src/core/first-fault.js';
import { validate } from '../../src/core/validate.js';

const schema = z.strictObject({
  to: z.union([z.string(), z.array(z.string())]),
  terms: z.record(z.string(), z.record(z.string(), z.string())).optional(),
});
const recordOf = (values) => Object.fromEntries(values.map((value, index) => [`k${index}`, value]));

test.each([
  z.number({ error: 'must be an amount' }),
  z.union([z.boolean(), z.literal('all')], { error: 'must be an amount' }),
])("a field's own account of what it takes is kept when the value is of another type", (limit) => {
  expect(() => validate(z.object({ limit }), { limit: 'five' })).toThrow('"limit" is not valid: must be an amount.');
});

test('of 200,000 faults, the first is named', () => {
  const terms = { es: recordOf(['good', ...Array(200_000).fill(0)]) };
  expect(() => validate(schema, { to: 'es', terms })).toThrow('"terms.es.k1" is not valid: expected string.');
});

test('a valid value stays whole, and a long invalid one keeps one fault', () => {
  fc.assert(
    fc.property(fc.integer({ min: 101, max: 300 }), fc.nat(100), (good, bad) => {
      const values = [...Array(good).fill('a'), ...Array(bad).fill(0)];
      const bodyOf = (list) => ({ to: list, terms: { es: recordOf(list) } });
      expect(upToFirstFault(schema, bodyOf(values))).toEqual(bodyOf(values.slice(0, good + 1)));
    }),
    { seed: 1, numRuns: 50 },
  );
});
