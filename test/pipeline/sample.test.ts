import { chooseSamples } from '../../src/pipeline/detection/sample.js';

const paragraphs = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => `Paragraph ${index} is about ${word} and little else.`);
const sampledTexts = (texts: string[]) =>
  chooseSamples(texts).flatMap(({ indexes }) => indexes.map((index) => texts[index]));

test('a short item is one sample, whole', () => {
  expect(chooseSamples(['Der Zug', 'Gift'])).toEqual([{ indexes: [0, 1], weight: 11 }]);
});

test('a fifth of a document, in one passage or scattered, almost never outweighs the rest', () => {
  let outweighed = 0;
  for (let document = 0; document < 200; document++) {
    const foreign = paragraphs(100, `foreign ${document}`);
    const texts = [...paragraphs(400, `at home ${document}`), ...(document % 2 ? foreign : [foreign.join(' ')])];
    const balance = chooseSamples(texts).reduce(
      (sum, { indexes, weight }) => sum + (indexes[0] < 400 ? weight : -weight),
      0,
    );
    if (balance <= 0) outweighed++;
  }
  expect(outweighed).toBeLessThanOrEqual(3);
});

test('the samples are a small part of a long document, and an edit or a new order keeps nearly all', () => {
  const texts = paragraphs(2000, 'tea');
  const before = sampledTexts(texts);
  const after = sampledTexts([...texts.slice(20), 'A new paragraph stands at the end.'].reverse());
  expect(before).toHaveLength(15);
  expect(after.filter((text) => before.includes(text)).length).toBeGreaterThanOrEqual(13);
});

test('labels are sampled only where there is little else, and then together', () => {
  const labels = Array.from({ length: 100 }, (_, index) => `Label ${index}`);
  expect(sampledTexts([...labels, ...paragraphs(20, 'tea')]).filter((text) => labels.includes(text))).toEqual([]);
  const [only, ...more] = chooseSamples([...labels, ...paragraphs(1, 'tea')]);
  expect([only.indexes.length, only.indexes.includes(100), more]).toEqual([15, false, []]);
});
