import fc from 'fast-check';
import type { Part } from '../../src/pipeline/part.js';
import { continueSearch, narrowSearch, partForAttempt } from '../../src/pipeline/replies/isolation.js';

const partOf = (count: number): Part => ({
  pieces: Array.from({ length: count }, (_, item) => ({ item, text: `Text ${item}` })),
  to: 'es',
  markup: false,
});
const itemsOf = ({ pieces }: Part) => pieces.map(({ item }) => item);

/** Follows a search to its end against a provider that fails any request with a bad item. */
function search(count: number, bad: number[]) {
  const whole = partOf(count);
  const passed: number[] = [];
  let requests = 0;
  let next = narrowSearch(whole, whole.pieces);
  for (; next[0]?.isolation; requests++) {
    const [part] = next;
    const fails = itemsOf(part).some((item) => bad.includes(item));
    if (!fails) passed.push(...itemsOf(part));
    next = fails ? narrowSearch(part, part.pieces) : continueSearch(part);
  }
  return { passed, requests, left: next.map(itemsOf) };
}

test('two attempts send everything, and the next two a different single text each', () => {
  const sent = [1, 2, 3, 4].map((attempt) => itemsOf(partForAttempt(partOf(3), attempt)));
  expect(sent).toEqual([[0, 1, 2], [0, 1, 2], [0], [2]]);
});

test('when that single text passes, the others follow', () => {
  expect(continueSearch(partForAttempt(partOf(3), 3)).map(itemsOf)).toEqual([[1, 2]]);
  expect(continueSearch(partOf(3))).toEqual([]);
});

test('every good text passes once, and each bad one is left alone for last, in few requests', () => {
  const items = itemsOf(partOf(64));
  fc.assert(
    fc.property(fc.subarray(items, { minLength: 1, maxLength: 7 }), (bad) => {
      const { passed, left, requests } = search(64, bad);
      expect(passed).toEqual(items.filter((item) => !bad.includes(item)));
      expect(left).toEqual(bad.map((item) => [item]));
      expect(requests).toBeLessThanOrEqual(2 * Math.log2(64) * bad.length);
    }),
    { seed: 1 },
  );
});

test('the search gives up after eight bad texts, and drops none', () => {
  const items = itemsOf(partOf(64));
  expect(search(64, items).left).toEqual([...items.slice(0, 8).map((item) => [item]), items.slice(8)]);
});
