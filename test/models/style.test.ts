import { styleOf } from '../../src/pipeline/briefs/style.js';

test.each([
  ['zh-TW', 'Traditional.'],
  ['zh-CN', undefined],
  ['nb', 'Norwegian.'],
  ['de-AT', 'German.\nAustrian.'],
  ['de', 'German.'],
])('%s gets the styles of the languages that it is within', (to, expected) => {
  const styles = { 'zh-Hant': 'Traditional.', no: 'Norwegian.', 'de-AT': 'Austrian.', de: 'German.' };
  expect(styleOf(styles, to)).toBe(expected);
});
