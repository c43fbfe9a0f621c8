import { createInstance } from 'i18next';
import { IntlMessageFormat } from 'intl-messageformat';
import { bundleEntries, readBundle } from '../../src/messages/bundle.js';
import { fallbackChain } from '../../src/messages/fallback.js';
import { Formatter, type Values } from '../../src/messages/format.js';
import type { Message, Syntax } from '../../src/messages/message.js';

test.each([
  ['es-MX', ['es-419', 'es', 'en']],
  ['es', ['es', 'es-419', 'en']],
  ['zh-SG', ['zh-CN', 'en']],
  ['zh-TW', ['en']],
  ['sr-Latn', ['en']],
  ['en-GB', ['en-GB', 'en']],
  ['en-US', ['en']],
])('a reader of %s is served by %j', (locale, chain) => {
  expect(
    fallbackChain(locale, { sourceLocale: 'en', targetLocales: ['es', 'es-419', 'zh-CN', 'sr', 'en-GB'] }),
  ).toEqual(chain);
});

describe('a bundle', () => {
  const catalog = { sourceLocale: 'en', targetLocales: ['ru'], syntax: 'i18next' as const };
  const bundleOf = (sources: Record<string, Message>) => ({
    ...Object.fromEntries(
      bundleEntries(new Map(Object.entries(sources).map(([id, en]) => [id, { id, messages: { en } }])), catalog, 'ru'),
    ),
  });

  test('that falls back to English never says "One cat" for 21', () => {
    const other = '{{count}} cats';
    expect(bundleOf({ cat: { forms: { one: 'One cat', other } } })).toEqual({
      cat_one: other,
      cat_few: other,
      cat_many: other,
      cat_other: other,
    });
  });

  test('has every category even for forms that were added as separate phrases', () => {
    expect(bundleOf({ cat_one: { text: 'cat' }, cat_other: { text: 'cats' } })).toMatchObject({
      cat_few: 'cats',
      cat_many: 'cats',
    });
  });

  test('is read as plurals only where its keys look like one', () => {
    const keys = ['step_one', 'step_two', 'gender_male', 'gender_other', 'cat_one', 'cat_other'];
    expect([
      ...readBundle(
        keys.map((key) => [key, 'x']),
        'en',
      ).keys(),
    ]).toEqual([...keys.slice(0, 4), 'cat']);
  });
});

describe('t', () => {
  function format(syntax: Syntax, bundle: Record<string, string>, id: string, values?: Values) {
    const messages = readBundle(Object.entries(bundle), 'en');
    return new Formatter().format(id, syntax, (key) => messages.get(key) && ['en', messages.get(key)!], values);
  }

  const bundle = {
    hi: 'Hi {{user.name}} <b>&</b>',
    cat_zero: 'No cats',
    cat_one: 'One cat',
    cat_other: '{{count, number}} cats',
    friend: 'A friend',
    friend_male_one: 'A boyfriend',
    friend_male_other: '{{count}} boyfriends',
    place_ordinal_one: '{{count}}st',
    place_ordinal_two: '{{count}}nd',
    place_ordinal_other: '{{count}}th',
    own: '{{who}} has $t(cat, {"count": {{n}} }) for {{price, currency(USD)}}',
  };

  test.each<[string, Record<string, unknown>]>([
    ['hi', { user: { name: '<Al>' } }],
    ['hi', {}],
    ['cat', { count: 0 }],
    ['cat', { count: 1234 }],
    ['friend', { context: 'male', count: 2 }],
    ['friend', { context: 'unknown' }],
    ['place', { count: 22, ordinal: true }],
    ['own', { who: 'Al', n: 1, price: 5 }],
    ['absent', {}],
  ])('gives what i18next gives for %s with %j', async (id, values) => {
    const real = await createInstance().init({
      lng: 'en',
      resources: { en: { translation: bundle } },
      interpolation: { escapeValue: false },
    });
    expect(format('i18next', bundle, id, values)).toBe(real(id, values));
  });

  test('never reads a value as syntax', () => {
    expect(format('i18next', bundle, 'hi', { user: { name: '$t(friend) {{x}} $&' }, x: 1 })).toBe(
      'Hi $t(friend) {{x}} $& <b>&</b>',
    );
  });

  test('ends phrases that nest each other', () => {
    expect(format('i18next', { a: '$t(a)$t(a)$t(a)$t(a)$t(a)$t(a)$t(a)$t(a)' }, 'a')).toMatch(/^a+$/);
  });

  test.each<[Syntax, string, Values, string]>([
    ['icu', '{n, plural, one{# night} other{<b>#</b> nights}} for {who}', { n: 1000 }, '<b>1,000</b> nights for {who}'],
    ['icu', '<a href="/x">{who}</a>', { who: 'Al' }, '<a href="/x">Al</a>'],
    ['plain', '{who} has {{n}} {constructor}', { who: 'Al', n: 0 }, 'Al has 0 {constructor}'],
    ['plain', '%s is %.1f%% done', ['It', 12.34], 'It is 12.3% done'],
  ])('fills in %s: %s', (syntax, text, values, expected) => {
    expect(format(syntax, { id: text }, 'id', values)).toBe(expected);
  });

  test("gives a gettext plural's number from `count`", () => {
    expect(format('plain', { f_one: '%d file', f_other: '%d files' }, 'f', { count: 3 })).toBe('3 files');
  });
});

describe('an ICU message that falls back to English', () => {
  const text = "It's {n, plural, one{a night} other{<b>#</b> nights}} on day {n, selectordinal, one{#st} other{#th}}";
  const served = (source: string, locale: string) => {
    const phrases = new Map([['a', { id: 'a', messages: { en: { text: source } } }]]);
    return [...bundleEntries(phrases, { sourceLocale: 'en', targetLocales: [], syntax: 'icu' }, locale)][0][1];
  };

  test.each(['ru', 'ja', 'fr', 'ar', 'lv'])('counts as English does in a program set to %s', (locale) => {
    const format = new IntlMessageFormat(served(text, locale), locale);
    const said = (n: number) => String(format.format({ n, b: () => 'N' })).replace(/\p{Nd}/gu, '');
    expect([0, 1, 2].map(said)).toEqual([
      "It's N nights on day th",
      "It's a night on day st",
      "It's N nights on day th",
    ]);
    expect(said(21)).toContain('N nights');
  });

  test('is served as it was written where the rules agree', () => {
    const nights = '{n, plural, =0{No nights} one{# night} other{# nights}}';
    expect(served(nights, 'es')).toBe(nights);
  });
});
