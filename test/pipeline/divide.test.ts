import { LANGUAGE_NOT_REPORTED } from '../../src/pipeline/detection/votes.js';
import { divide, type Division } from '../../src/pipeline/divide.js';
import type { Part } from '../../src/pipeline/part.js';
import { Resolver } from '../../src/pipeline/resolver.js';
import { jobContext } from '../support/pipeline.js';

const work = (texts: string[], more: Partial<Part> = {}): Part => ({
  pieces: texts.map((text, item) => ({ item, text })),
  from: 'en',
  to: 'es',
  markup: true,
  ...more,
});
const textsOf = ({ parts }: Division) => parts.map(({ part }) => part.pieces.map(({ text }) => text));

test('work is packed in order into parts that fit, and a repeated text goes once', async () => {
  const division = await divide(
    work(['Tea', 'Milk', 'Tea', 'Bread'], { singly: true }),
    jobContext({ limits: { maxArrayLength: 2 } }),
  );
  expect(textsOf(division)).toEqual([['Tea', 'Milk'], ['Bread']]);
  expect(division.parts.map(({ held }) => held)).toEqual([false, false]);
});

test('a text that is too long is cut at its sentences, with a recipe that joins them again', async () => {
  const context = jobContext({ limits: { maxItemLength: 20 } });
  const text = 'It rains today. We stay at home. It rains today.';
  const division = await divide(work([text]), context);
  expect(textsOf(division)).toEqual([['It rains today.', 'We stay at home.']]);

  const [recipe] = division.outcomes;
  const translated = [
    { key: '=It rains today.', translation: 'Llueve.' },
    { key: '=We stay at home.', translation: 'Nos quedamos.' },
  ];
  const outcomes = new Map([recipe, ...translated].map((outcome) => [outcome.key, outcome]));
  expect(new Resolver(outcomes, context.spec, () => 'en').resolve({ item: 0, text }).translation).toBe(
    'Llueve. Nos quedamos. Llueve.',
  );
});

test('what the memory knows for this target is not sent, and is counted', async () => {
  const context = jobContext();
  await context.memory.remember('es', [{ from: 'en', text: 'Tea', translation: 'Té' }]);
  await context.memory.remember('fr', [{ from: 'en', text: 'Milk', translation: 'Lait' }]);
  const division = await divide(work(['Tea', 'Milk']), context);
  expect(textsOf(division)).toEqual([['Milk']]);
  expect(division).toMatchObject({ outcomes: [{ translation: 'Té' }], memoryCharacters: 3 });
});

test('text that is in the target language already is not sent', async () => {
  expect((await divide(work(['Tea'], { to: 'en' }), jobContext())).parts).toEqual([]);
});

test('lowered limits bind only the provider that refused the request', async () => {
  const lowered = (provider: string) =>
    divide(
      work(['Tea', 'Milk'], { singly: true, ceilings: { provider, limits: { maxArrayLength: 1 } } }),
      jobContext(),
    );
  expect(textsOf(await lowered('engine'))).toEqual([['Tea'], ['Milk']]);
  expect(textsOf(await lowered('another'))).toEqual([['Tea', 'Milk']]);
});

describe('without a source language', () => {
  const detecting = () => jobContext({}, { from: undefined });
  const lines = Array.from({ length: 100 }, (_, index) => `This is line ${index} of a long document.`);
  const document = work([], { from: undefined, pieces: lines.map((text) => ({ item: 0, text })) });

  test('a few samples go first, each as an element of its own, and the rest is held', async () => {
    const division = await divide(document, detecting());
    const samples = division.parts.filter(({ held }) => !held).flatMap(({ packed }) => packed);
    expect(samples.length).toBeGreaterThanOrEqual(3);
    expect(samples.length).toBeLessThanOrEqual(15);
    for (const sample of samples) expect(sample).toMatchObject([{ vote: expect.any(Number) }]);
    expect(textsOf(division).flat().sort()).toEqual(lines.toSorted());
  });

  test('samples whose language the memory knows vote without being sent for it', async () => {
    const context = detecting();
    await context.memory.rememberLanguages(lines.map((text) => ({ texts: [text], language: 'de' })));
    const { parts, votes } = await divide(document, context);
    expect(parts.map(({ held }) => held)).toEqual([true]);
    expect(new Set(votes.map(({ language }) => language))).toEqual(new Set(['de']));
  });

  test("all is held while another target's parts detect the language", async () => {
    const { parts } = await divide(document, { ...detecting(), detectedElsewhere: true });
    expect(parts.map(({ held }) => held)).toEqual([true]);
  });

  test('equal texts are sent once for each language that they turn out to be in', async () => {
    const languages = new Map(['en', 'de', 'en', 'es'].entries());
    const division = await divide(work(Array(4).fill('Gift'), { from: undefined }), { ...detecting(), languages });
    expect(division.parts.map(({ part }) => part)).toMatchObject([
      { from: 'en', pieces: [{ item: 0 }] },
      { from: 'de', pieces: [{ item: 1 }] },
    ]);
    expect(division.outcomes).toMatchObject([{ twin: 0 }]);
  });

  test('a provider that did not say what it detected is not guessed for', async () => {
    const languages = new Map([[0, LANGUAGE_NOT_REPORTED]]);
    await expect(divide(document, { ...detecting(), languages })).rejects.toMatchObject({
      code: 'source_language_required',
    });
  });
});
