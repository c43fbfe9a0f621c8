import fc from 'fast-check';
import { hasLetters, proseOf, tokenize } from '../../src/core/marks.js';
import type { FormatId } from '../../src/formats/registry.js';
import { testCorpus } from '../support/corpus.js';
import { generatedHtml, generatedTagSoup, generatedText, generatedXml } from '../support/generated-markup.js';
import { changeLetters, inventoryOf, outlineOf, TARGET, unchangedWords } from '../support/readable-text.js';
import { echo, onText, reordering, segmentsOf, translate } from './engines.js';

const RUNS = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };
const changing = onText(changeLetters);

function seededRandom(seed: number) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

function segmentsAreWellFormed(source: string, format: FormatId) {
  const faulty = segmentsOf(source, format).filter((segment) => {
    const marks = tokenize(segment).filter((token) => typeof token !== 'string');
    const open: number[] = [];
    let count = 0;
    const numbered = marks.every(({ kind, id }) =>
      kind === 'close' ? open.pop() === id : (kind === 'opaque' || open.push(id)) && id === ++count,
    );
    return !numbered || open.length > 0 || !hasLetters(proseOf(segment)) || /^\s|\s$|[\r\n\u2028]/.test(segment);
  });
  expect(faulty).toEqual([]);
}

function echoGivesTheSource(source: string, format: FormatId) {
  const withoutCharset = (text: string) => text.replace(/charset=["']?[\w-]+/i, '');
  expect(withoutCharset(translate(source, format, echo, { updateLang: false }))).toBe(withoutCharset(source));
}

function onlyWordsChange(source: string, format: FormatId) {
  const result = translate(source, format, changing, {}, TARGET);
  const [before, after] = [outlineOf(source, format), outlineOf(result, format)];
  expect(after.shape).toEqual(before.shape);
  expect(after.placeholders).toEqual(before.placeholders);
  expect(unchangedWords(after)).toEqual([]);
}

function marksMayMove(source: string, format: FormatId) {
  const reorder = reordering(seededRandom(source.length + 1));
  const result = translate(source, format, (segment) => reorder(changing(segment)), {}, TARGET);
  const after = outlineOf(result, format);
  expect(inventoryOf(after)).toEqual(inventoryOf(outlineOf(source, format)));
  expect(unchangedWords(after)).toEqual([]);
}

describe.each([
  ['segments are single lines with letters and balanced, numbered marks', segmentsAreWellFormed],
  ['an engine that echoes gives the source back', echoGivesTheSource],
  ['an engine that changes every letter changes all readable text and nothing else', onlyWordsChange],
  ['an engine that reorders marks leaves every node under its parent', marksMayMove],
])('%s', (_, check) => {
  // test/jobs/pipeline.test.ts takes the corpus through the other two.
  if (check === segmentsAreWellFormed || check === marksMayMove)
    testCorpus('in a real document', (file) => check(file.read(), file.format));

  test.each([
    ['text', generatedText],
    ['html', generatedHtml],
    ['xml', generatedXml],
  ] as const)('in generated %s', (format, documents) => {
    fc.assert(
      fc.property(documents, (source) => check(source, format)),
      RUNS,
    );
  });

  if (check === marksMayMove) return;
  test('in tag soup', () => {
    fc.assert(
      fc.property(generatedTagSoup, (source) => check(source, 'html')),
      RUNS,
    );
  });
});

test('the oracle notices words left behind, code that changed and a lost link', () => {
  const source = '<p title="Tip">Run <code>make</code> <a href="/">now</a> {name}</p>';
  const outline = outlineOf(source, 'html');
  expect(unchangedWords(outline)).toEqual(['Tip', 'Run', 'now']);
  for (const [part, damaged] of [
    ['make', 'hacer'],
    ['<a href="/">', ''],
    ['{name}', ''],
  ]) {
    expect(inventoryOf(outlineOf(source.replace(part, damaged), 'html'))).not.toEqual(inventoryOf(outline));
  }
});
