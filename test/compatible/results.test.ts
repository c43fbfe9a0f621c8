import fc from 'fast-check';
import { reframe } from '../../src/http/compatible/results.js';

test('a result is rewritten the same wherever its slices are cut', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '"', '\\', '\n', ',', ']', '😀', '\u0001') });
  await fc.assert(
    fc.asyncProperty(fc.array(text), fc.integer({ min: 1, max: 9 }), async (texts, size) => {
      const json = [...JSON.stringify(texts.map((each, index) => (index % 2 ? `<_>${each}</_>` : each)))];
      async function* slices() {
        while (json.length > 0) yield json.splice(0, size).join('');
      }
      const written: Buffer[] = [];
      const frameOf = (index: number) => ({
        before: `[${index},"`,
        after: '"]',
        trim: index % 2 ? ([3, 4] as const) : undefined,
      });
      for await (const slice of reframe(slices(), frameOf)) written.push(Buffer.from(slice));

      expect(JSON.parse(Buffer.concat(written).toString())).toEqual([...texts.entries()]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
