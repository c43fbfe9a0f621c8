import fc from 'fast-check';
import { IntlMessageFormat } from 'intl-messageformat';
import { expandMessage } from '../../src/messages/expand.js';
import type { Message, PluralType, Syntax } from '../../src/messages/message.js';

const NIGHTS = '{n, plural, =0{No nights} one{# night} other{# nights}}';
type Options = { syntax?: Syntax; from?: string; pluralType?: PluralType; cautious?: boolean };

function expand(source: string | Message, to: string, { cautious, ...options }: Options = {}) {
  const message = typeof source === 'string' ? { text: source } : source;
  return expandMessage(message, { syntax: 'icu', from: 'en', to, pluralType: 'cardinal', ...options }, cautious);
}

function translate(source: string | Message, to: string, engine = (item: string) => item, options?: Options) {
  const expansion = expand(source, to, options);
  return expansion.rebuild(expansion.items.map((item) => engine(item)));
}

const show = (text: string | undefined, locale: string, values: object) =>
  new IntlMessageFormat(text!, locale).format(values as never);

describe('plurals', () => {
  test.each([
    ['ru', ['No nights', '1 night', '3 nights', '5 nights', '1.5 nights'], ['=0', 'one', 'few', 'many', 'other']],
    [
      'ar',
      ['No nights', '1 night', '2 nights', '3 nights', '11 nights', '100 nights'],
      ['=0', 'zero', 'one', 'two', 'few', 'many', 'other'],
    ],
    ['ja', ['No nights', '3 nights'], ['=0', 'other']],
  ])(
    '%s gets its own categories, each from a whole sentence with a sample number, and =0 is kept',
    (to, items, keys) => {
      expect(expand(NIGHTS, to).items).toEqual(items);
      expect(translate(NIGHTS, to).text!.match(/[=\w]+(?= \{)/g)).toEqual(keys);
    },
  );

  test('the words around a plural travel with each of its branches', () => {
    const source = 'There {n, plural, one{is} other{are}} {n, number} {n, plural, one{room} other{rooms}} in {city}.';
    expect(expand(source, 'de').items).toEqual(['There is 1 room in {0}.', 'There are 3 rooms in {0}.']);
  });

  test.each([
    ['1 000 000', 'fr', /1000000/],
    ['1.000.000', 'es', /1000000/],
    ['1,5', 'ru', /1\.5/],
    ['١١', 'ar', /11/],
    ['３', 'ja', /3/],
  ])('a sample that comes back as %s is still the count', (written, to, sample) => {
    expect(translate(NIGHTS, to, (item) => item.replace(sample, written))).toEqual(translate(NIGHTS, to));
  });

  test('a number in words is kept where its branch serves that number alone', () => {
    expect(translate(NIGHTS, 'ar', (item) => (item === '2 nights' ? 'ليلتان' : item)).text).toContain('two {ليلتان}');
  });

  test('a number in words is refused where its branch serves many, and a larger sample is used instead', () => {
    const engine = (item: string) => ({ '1 night': 'одна ночь', '21 nights': '21 ночь' })[item] ?? item;
    expect(() => translate(NIGHTS, 'ru', engine)).toThrow('lost or changed a number');
    expect(translate(NIGHTS, 'ru', engine, { cautious: true }).text).toContain('one {# ночь}');
  });

  test('an engine that spells out every number is given a placeholder instead', () => {
    const { text } = translate(NIGHTS, 'pl', (item) => item.replace(/^[\d.]+/, 'some'), { cautious: true });
    expect(show(text, 'pl', { n: 22 })).toBe('22 nights');
  });

  test('"a night" never serves the 21 of Russian or the 0 of French', () => {
    const source = '{n, plural, one{a night} other{# nights}}';
    expect([1, 21].map((n) => show(translate(source, 'ru').text, 'ru', { n }))).toEqual(['a night', '21 nights']);
    expect([0, 1].map((n) => show(translate(source, 'fr').text, 'fr', { n }))).toEqual(['0 nights', 'a night']);
  });

  test("a number of the sentence's own is not taken for the count", () => {
    const { text } = translate('{n, plural, one{# guest in room 1} other{# guests in room 3}}', 'de');
    expect(text).toBe('{n, plural, one {# guest in room 1} other {# guests in room 3}}');
  });

  test('a count in tags is still seen by the engine', () => {
    const source = '{n, plural, one{<b>#</b> night} other{<b>#</b> nights}}';
    expect(expand(source, 'ru').items[1]).toBe('<m xml:space="preserve">3 nights</m>');
    expect(translate(source, 'ru').text).toContain('few {<b>#</b> nights}');
  });

  test("an ordinal gets the target's ordinal categories", () => {
    const source = '{n, selectordinal, one{#st} two{#nd} few{#rd} other{#th}} floor';
    expect(expand(source, 'fr').items).toEqual(['1st floor', '3rd floor']);
    const french = translate(source, 'fr', (item) =>
      item.replace('st floor', 'er étage').replace('rd floor', 'e étage'),
    );
    expect(french.text).toBe('{n, selectordinal, one {#er étage} other {#e étage}}');
  });

  test('nested selects, offsets and two plurals say the same for every value once they are whole sentences', () => {
    const source =
      '{g, select, female{She} other{They}} met {n, plural, offset:1 =0{nobody} =1{{who}} one{{who} and # friend} other{{who} and # friends}} in {d, plural, one{# day} other{# days}}.';
    const { text } = translate(source, 'de');
    for (const g of ['female', 'x']) {
      for (const n of [0, 1, 2, 3, 4, 22]) {
        for (const d of [1, 3])
          expect(show(text, 'de', { g, n, d, who: 'Al' })).toBe(show(source, 'en', { g, n, d, who: 'Al' }));
      }
    }
  });

  test('a message whose choices multiply past the limit is refused', () => {
    const source = [...'abcdefghijkl'].map((name) => `{${name}, plural, one{# x} other{# xs}}`).join(' ');
    expect(() => expand(source, 'ar')).toThrow('too many sentences');
  });

  test("i18next forms get the target's categories, and keep their own text for 0", () => {
    const forms = { zero: 'No cats', one: '{{count}} cat', other: '{{count, number}} cats' };
    expect(translate({ forms }, 'pl', undefined, { syntax: 'i18next' }).forms).toEqual({
      ...forms,
      few: forms.other,
      many: forms.other,
    });
  });

  test('the text for 0 does not serve the 10 of Latvian', () => {
    const forms = { zero: 'No cats', one: '{{count}} cat', other: '{{count}} cats' };
    expect(translate({ forms }, 'lv', undefined, { syntax: 'i18next' }).forms!.zero).toBe('{{count}} cats');
  });

  test('printf values without numbers keep their order, whatever the engine prefers', () => {
    const forms = { one: '%s has %d file', other: '%s has %d files' };
    const engine = (item: string) => item.replace(/^(\S+) has (\d+) (\w+)/, '$2 $3 of $1');
    expect(() => translate({ forms }, 'de', engine, { syntax: 'plain' })).toThrow();
    expect(translate({ forms }, 'de', engine, { syntax: 'plain', cautious: true }).forms).toEqual(forms);
    const numbered = { one: '%1$s has %2$d file', other: '%1$s has %2$d files' };
    expect(translate({ forms: numbered }, 'de', engine, { syntax: 'plain' }).forms!.other).toBe('%2$d files of %1$s');
  });
});

describe('placeholders', () => {
  test("an apostrophe before a placeholder is escaped, so that l'{x} does not swallow it", () => {
    const { text } = translate('the {x}', 'fr', () => "aujourd'hui l'{0}");
    expect(text).toBe("aujourd'hui l''{x}");
    expect(show(text, 'fr', { x: 'eau' })).toBe("aujourd'hui l'eau");
  });

  test("whatever an engine answers is shown as it is, and never read as ICU's syntax", () => {
    const noise = fc
      .array(fc.constantFrom(..."'{}#<>|/ab "), { maxLength: 8 })
      .map((characters) => characters.join(''));
    const property = fc.property(noise, noise, (before, after) => {
      // A tag that the source lacks is refused instead.
      fc.pre(!/<\w+\s*\/>/.test(`${before} ${after}`));
      const { text } = translate('{n, plural, other{Hi {x}}}', 'ja', () => `w${before}{0}${after}`);
      expect(show(text, 'ja', { n: 2, x: 'X' })).toBe(`w${before}X${after}`);
    });
    fc.assert(property, { seed: 7, numRuns: 2000 });
  });

  test.each<[Syntax, string]>([
    [
      'icu',
      "Read <link>the <b>rules</b></link> by {d, date, ::yMMMd}<br/>or pay {p, number, ::currency/EUR} & '{'more'}'",
    ],
    ['icu', 'See <a href="{url}">this</a><br>now'],
    [
      'i18next',
      'Hi {{- user.name}}, $t(a.b, {"count": {{n}} }) costs <1>{{p, currency(USD)}}</1> <a href="{{url}}">here</a>',
    ],
    ['plain', 'Hi {name}, %(day)s is %5.1f%% {{done}} {0} {} \x1b[1mnow'],
  ])('in %s, no syntax reaches the engine and all of it comes back: %s', (syntax, text) => {
    expect(expand(text, 'de', { syntax }).items.join()).not.toMatch(/name|url|href|\$t|currency|yMMM|%/);
    expect(translate(text, 'de', undefined, { syntax })).toEqual({ text });
  });

  test('a percent sign that the engine adds to a printf text is doubled', () => {
    expect(translate('%d percent', 'de', () => '{:0} %', { syntax: 'plain' }).text).toBe('%d %%');
  });

  test.each(['Mode 0%o of %I64u', '%I:%M %p', '%s is 100% sure'])(
    'the percent signs of "%s" come back as they are',
    (text) => {
      expect(translate(text, 'de', undefined, { syntax: 'plain' })).toEqual({ text });
    },
  );

  test.each(['Hola', 'Hola {0} {0}', 'Hola {0} {1}', 'Hola {0} {{evil}}'])('the answer "%s" is refused', (answer) => {
    expect(() => translate('Hi {{a}}', 'es', () => answer, { syntax: 'i18next' })).toThrow();
  });

  test('a message without words is not sent', () => {
    expect(expand('{a}: {n, number}', 'es').items).toEqual([]);
    expect(translate('{a}: {n, number}', 'es').text).toBe('{a}: {n, number}');
  });
});
