import {
  isSameVariant,
  canonicalLanguage,
  isRightToLeft,
  matchLanguage,
  parseLanguage,
} from '../../src/core/languages.js';

test.each([
  ['pt_BR', 'pt-BR'],
  ['PT-br', 'pt-BR'],
  [' zh-hant ', 'zh-Hant'],
  ['iw', 'he'],
  ['eng', 'en'],
  ['xx', undefined],
  ['english', undefined],
  ['und', undefined],
  ['', undefined],
])('%j is read as %s', (tag, canonical) => {
  expect(canonicalLanguage(tag)).toBe(canonical);
});

test('a country typed for its language is refused with a hint', () => {
  expect(() => parseLanguage('cn', 'to')).toThrow('Did you mean "zh" (Chinese)?');
  expect(() => parseLanguage('jp', 'to')).toThrow('Did you mean "ja"');
});

test.each([
  ['pt', ['pt-PT', 'pt-BR'], 'pt-BR'],
  ['pt-AO', ['pt-BR', 'pt-PT'], 'pt-PT'],
  ['zh', ['zh-Hant', 'zh-Hans'], 'zh-Hans'],
  ['zh-TW', ['zh-Hans', 'zh-Hant'], 'zh-Hant'],
  ['zh-TW', ['zh-Hans'], undefined],
  ['sr-Latn', ['sr'], undefined],
  ['en-AU', ['en-US', 'en-GB'], 'en-GB'],
  ['es-MX', ['es', 'es-419'], 'es-419'],
  ['de-AT', ['de-CH', 'de'], 'de'],
  ['no', ['nn', 'nb'], 'nb'],
])('%s among %j is served by %s', (wanted, offered, served) => {
  expect(matchLanguage(wanted, offered)).toBe(served);
});

test('direction follows the script, not the language', () => {
  expect(['ar', 'he', 'pa-Arab', 'pa', 'en'].map(isRightToLeft)).toEqual([true, true, true, false, false]);
});

test.each([
  ['de-DE', 'de', true],
  ['en', 'en-US', true],
  ['zh-TW', 'zh-Hant', true],
  ['no', 'nb', true],
  ['es-MX', 'es-419', true],
  ['fr-CA', 'fr', false],
  ['pt', 'pt-PT', false],
  ['zh-HK', 'zh-Hant', false],
  ['es-419', 'es', false],
  ['ca-valencia', 'ca', false],
])('%s served as %s is the variant that was asked for: %s', (wanted, served, same) => {
  expect(isSameVariant(wanted, served)).toBe(same);
});
