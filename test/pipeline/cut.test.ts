import fc from 'fast-check';
import { measure } from '../../src/core/limits.js';
import { escapeText, proseOf } from '../../src/core/marks.js';
import { readDocument } from '../support/read-document.js';
import { cut, cutAtMarks, cutAtSentences } from '../../src/pipeline/cutting/cut.js';
import { join } from '../../src/pipeline/cutting/recipe.js';
import { Sentences } from '../../src/pipeline/cutting/sentences.js';
import { verify } from '../../src/pipeline/replies/verify.js';
import { generatedHtml } from '../support/generated-markup.js';

const RUNS = { seed: 2, numRuns: 300 };

function cutTo(text: string, max: number, language = 'en') {
  return cut(text, (slice) => slice.length <= max, new Sentences(language));
}
const slicesOf = (text: string, max: number, language?: string) =>
  cutTo(text, max, language).slices.map((slice) => slice.text);

function boundariesOf(text: string, granularity: 'word' | 'grapheme') {
  return new Set([...new Intl.Segmenter('en', { granularity }).segment(text)].map(({ index }) => index)).add(
    text.length,
  );
}

describe('a text that is too long is cut at sentences', () => {
  test.each([
    ['en', 'It rains. We wait. They go home.', 20, ['It rains. We wait.', 'They go home.']],
    ['en', 'Come in. Ask Mr. Smith or Dr. Jones now.', 32, ['Come in.', 'Ask Mr. Smith or Dr. Jones now.']],
    ['en', 'Look here. It is by J. K. Rowling too.', 28, ['Look here.', 'It is by J. K. Rowling too.']],
    ['en', 'Go on. Open page.html?Name=1 at once.', 31, ['Go on.', 'Open page.html?Name=1 at once.']],
    ['en', 'He said "Stop." Then he left us.', 24, ['He said "Stop."', 'Then he left us.']],
    ['en', 'Take 5 of {{NUMBER_0}}. Then stop it.', 30, ['Take 5 of {{NUMBER_0}}.', 'Then stop it.']],
    ['de', 'Komm mit. Am 3. Oktober ist z.B. Ruhe.', 34, ['Komm mit.', 'Am 3. Oktober ist z.B. Ruhe.']],
    ['zh', '今天下雨。我们等着，他们回家。', 11, ['今天下雨。', '我们等着，他们回家。']],
    ['ja', '雨が降る。私たちは待つ。', 8, ['雨が降る。', '私たちは待つ。']],
    ['hi', 'बारिश हो रही है। हम इंतज़ार करते हैं।', 24, ['बारिश हो रही है।', 'हम इंतज़ार करते हैं।']],
  ])('%s: %s', (language, text, max, expected) => {
    expect(slicesOf(text, max, language)).toEqual(expected);
  });

  test('a sentence of exactly the limit stays whole', () => {
    expect(slicesOf('We wait here. It rains a lot.', 15)).toEqual(['We wait here.', 'It rains a lot.']);
  });
});

test('a sentence that is too long is cut at whitespace, and a word at graphemes', () => {
  expect(slicesOf('one well-known three', 12)).toEqual(['one', 'well-known', 'three']);
  expect(slicesOf('e\u0301e\u0301e\u0301', 5)).toEqual(['e\u0301e\u0301', 'e\u0301']);
});

test('Thai is cut between words', () => {
  const text = 'แมวนอนบนโต๊ะ'.repeat(100);
  const words = boundariesOf(text, 'word');
  const slices = slicesOf(text, 50, 'th');
  let offset = 0;
  expect(slices.filter((slice) => !words.has((offset += slice.length)))).toEqual([]);
  expect(slices.join('')).toBe(text);
  expect(slices.length).toBeLessThan(28);
});

test('limits too small for one grapheme give a clear error, unless it has no letter and can stay at home', () => {
  expect(() => cutTo('नमस्ते', 1)).toThrow(
    expect.objectContaining({ code: 'limits_too_small', message: expect.stringContaining('grapheme') }),
  );
  expect(slicesOf('a 👩‍👩‍👧 b', 1)).toEqual(['a', 'b']);
});

test('a pair that is open at a cut is closed and reopened, and comes back once', () => {
  const recipe = cutTo('He said <g1>it rains. We wait</g1> and left.', 30);
  expect(recipe.slices.map(({ text }) => text)).toEqual(['He said <c1>it rains.</c1>', '<c1>We wait</c1> and left.']);
  expect(join(recipe, ['Dijo <c1>llueve.</c1>', '<c1>Esperamos</c1> y salió.'])).toBe(
    'Dijo <g1>llueve. Esperamos</g1> y salió.',
  );
});

test('a pair around a whole slice stays at home', () => {
  expect(slicesOf('<g1>It rains. We wait.</g1> Go.', 10)).toEqual(['It rains.', 'We wait.', 'Go.']);
});

test('the space at a cut follows the script of the translation', () => {
  expect(join(cutTo('It rains. We wait.', 10), ['雨だ。', '待つ。'])).toBe('雨だ。待つ。');
  expect(join(cutTo('雨だ。待つ。', 4, 'ja'), ['It rains.', 'We wait.'])).toBe('It rains. We wait.');
  expect(join(cutTo('It rains. We wait.', 10), ['ฝนตก', 'เรารอ'])).toBe('ฝนตก เรารอ');
  expect(join(cutTo('abcdef', 3), ['ABC', 'DEF'])).toBe('ABCDEF');
  expect(join(cutAtMarks('<g1>雨</g1>だ<g2>ね</g2>'), ['Rain', 'it is', 'yes'])).toBe(
    '<g1>Rain</g1> it is <g2>yes</g2>',
  );
});

test('for any text and limit, every slice fits, no grapheme is cut, and an echo joins back to the text', () => {
  const atom = fc.constantFrom(
    'a',
    'Tea',
    ' ',
    ' ',
    '. ',
    '。',
    '山道',
    'แมว',
    'โต๊ะ',
    'क्षि',
    'e\u0301',
    '👩‍👩‍👧',
    '🇪🇸',
    '𐐀',
    '&',
    '<',
    '각',
    'Mr. ',
    '7',
  );
  const texts = fc.array(atom, { maxLength: 80, size: 'max' }).map((atoms) => atoms.join(''));
  fc.assert(
    fc.property(
      texts,
      fc.constantFrom('codePoints', 'utf16', 'bytes' as const),
      fc.integer({ min: 12, max: 60 }),
      (prose, unit, max) => {
        const fits = (slice: string) => measure(slice, unit) <= max;
        const recipe = cut(escapeText(prose), fits, new Sentences('en'));
        const slices = recipe.slices.map(({ text }) => text);
        expect(slices.filter((slice) => !fits(slice))).toEqual([]);
        expect(join(recipe, slices)).toBe(escapeText(prose));
        const graphemes = boundariesOf(prose, 'grapheme');
        let offset = 0;
        const stretches = slices.flatMap((slice, index) => [recipe.gaps[index], slice]);
        expect(stretches.filter((stretch) => !graphemes.has((offset += proseOf(stretch).length)))).toEqual([]);
      },
    ),
    RUNS,
  );
});

test('however a segment with marks is cut, each slice is balanced and the whole joins back', () => {
  fc.assert(
    fc.property(generatedHtml, fc.integer({ min: 6, max: 80 }), (html, max) => {
      const { segments } = readDocument(html, 'html', {});
      const ways = [(text) => cutTo(text, max), (text) => cutAtSentences(text, new Sentences('en')), cutAtMarks];
      for (const way of ways) {
        const recipes = segments.map((segment) => way(segment));
        const slices = recipes.map((recipe) => recipe.slices.map(({ text }) => text));
        expect(slices.flat().filter((slice) => typeof verify(slice, `${slice} `, 'markup') === 'string')).toEqual([]);
        expect(recipes.map((recipe, index) => join(recipe, slices[index]))).toEqual(segments);
      }
    }),
    RUNS,
  );
});

test.each([
  ['a word', 'a'.repeat(1_000_000)],
  ['initials', '1. A. '.repeat(150_000)],
  ['marks', Array.from({ length: 40_000 }, (_, index) => `<g${index + 1}>a b</g${index + 1}>`).join(' ')],
])('a megabyte of %s is cut and joined', (_, text) => {
  const recipe = cutTo(text, 5000);
  const slices = recipe.slices.map((slice) => slice.text);
  expect(slices.length).toBeLessThan(text.length / 2500);
  expect(join(recipe, slices) === text).toBe(true);
});

test('a long text is cut at every sentence, each found by a look at its surroundings alone', () => {
  const sentences = new Sentences('en');
  const lastStart = sentences.lastStart.bind(sentences);
  let longestLook = 0;
  sentences.lastStart = (prose, limit) => {
    longestLook = Math.max(longestLook, prose.length);
    return lastStart(prose, limit);
  };
  const texts = Array.from({ length: 60 }, (_, index) => `Ask Dr. Jones ${'again '.repeat(index * 5)}now.`);
  expect(cutAtSentences(texts.join(' '), sentences).slices.map(({ text }) => text)).toEqual(texts);
  expect(longestLook).toBeLessThan(2000);
});
