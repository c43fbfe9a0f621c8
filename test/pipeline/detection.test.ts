import { recallItemLanguages } from '../../src/pipeline/detection/detection.js';
import { countVotes, LANGUAGE_NOT_REPORTED, writeVotes } from '../../src/pipeline/detection/votes.js';
import { jobContext } from '../support/pipeline.js';

describe("an item's votes", () => {
  test('are kept apart from those of other items, and weighed rather than counted', () => {
    const written = writeVotes([
      { item: 0, language: 'en', weight: 30 },
      { item: 1, language: 'fr', weight: 500 },
      { item: 0, language: 'de', weight: 100 },
      { item: 0, language: 'en', weight: 40 },
    ]);
    expect([countVotes(written[0]), countVotes(written[1])]).toEqual(['de', 'fr']);
  });

  test.each([
    ['add up', 'en=60 de=100 en=50 ', 'en'],
    ['may be a bare tag', 'pt-BR', 'pt-BR'],
    ['that name no language do not outvote one that does', '=900 de=1 ', 'de'],
    ['may all name no language', '=5 =7 ', LANGUAGE_NOT_REPORTED],
  ])('%s', (_, written, language) => {
    expect(countVotes(written)).toBe(language);
  });
});

describe("the memory of an item's language", () => {
  const lines = Array.from({ length: 100 }, (_, index) => `This is line ${index} of a long document.`);
  const eachLine = (language: string) => lines.map((text) => ({ texts: [text], language }));

  async function recall(known: { texts: string[]; language: string }[], item = lines) {
    const { memory } = jobContext({}, { from: undefined });
    await memory.rememberLanguages(known);
    return (await recallItemLanguages([item], ['es'], memory))[0];
  }

  test('answers for an item that it has seen whole, and not for a new one', async () => {
    expect(await recall([{ texts: lines, language: 'de' }])).toBe('de');
    expect(await recall([])).toBeUndefined();
  });

  test('answers for an edited item by its samples', async () => {
    expect(await recall(eachLine('de'), lines.with(50, 'This line is new to the document.'))).toBe('de');
  });

  test('is not trusted that an item is in the target language, unless its samples agree', async () => {
    const whole = { texts: lines, language: 'es' };
    expect(await recall([whole])).toBeUndefined();
    expect(await recall([whole, ...eachLine('de')])).toBe('de');
    expect(await recall([whole, ...eachLine('es')])).toBe('es');
  });
});
