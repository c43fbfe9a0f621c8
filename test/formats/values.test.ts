import IntlMessageFormat from 'intl-messageformat';
import { markupReading } from '../../src/formats/kit/markup-reading.js';
import { readSpliced } from '../../src/formats/kit/spliced-document.js';
import { readMessage } from '../../src/formats/kit/values/read-message.js';
import { readValue } from '../../src/formats/kit/values/read-value.js';
import { WithheldText } from '../../src/formats/kit/withheld-text.js';

/** A format of one value in quotes, in which a quote is doubled. */
const read = (source: string) =>
  readSpliced(
    source,
    {},
    {
      read(document) {
        const withheld = new WithheldText();
        const doubled = { escapes: /""/g, unescape: () => '"', escape: (text: string) => text.replaceAll('"', '""') };
        readValue(markupReading(document, withheld), [1, source.length - 1], doubled);
        withheld.warn(document);
      },
    },
  );

function translate(source: string, to: string, engine: (segment: string) => string) {
  const whole = read(source);
  const document = whole.forTarget?.(to) ?? whole;
  return [...document.assemble(document.segments.map(engine), to)].join('');
}

const NIGHTS = '"Stay {n, plural, one {# night} other {# nights}}."';

test('HTML in a value is escaped as HTML, and then as the value', () => {
  const result = translate('"<a href=""/a"">Go</a> on"', 'es', (text) => `${text} "&amp;"`);
  expect(result).toBe('"<a href=""/a"">Go</a> on ""&amp;"""');
});

test('a plural is sent as whole sentences, and comes back with the forms of the target', () => {
  expect(read(NIGHTS).forTarget!('ru').segments).toEqual(expect.arrayContaining(['Stay 3 nights.', 'Stay 5 nights.']));
  const result = translate(NIGHTS, 'ru', (text) => text.replace('3 nights', '3 ночи').replace('5 nights', '5 ночей'));
  const message = new IntlMessageFormat(result.slice(1, -1), 'ru');
  expect([22, 11].map((n) => message.format({ n }))).toEqual(['Stay 22 ночи.', 'Stay 11 ночей.']);
});

test('a number that the engine spells out, or its punctuation, does not break a message', () => {
  const result = translate(NIGHTS, 'de', (text) => text.replace('3', 'three').replace('Stay ', "{l'"));
  expect(new IntlMessageFormat(result.slice(1, -1), 'de').format({ n: 7 })).toBe('(l’7 nights.');
});

test('a message that needs no change keeps its spelling', () => {
  expect(translate(NIGHTS, 'es', (text) => text)).toBe(NIGHTS);
});

test('a message that is not valid is translated branch by branch, with a warning', () => {
  const document = read('"{n, plural, one {A night}}"');
  expect(document.segments).toEqual(['A night']);
  expect(document.warnings).toMatchObject([{ code: 'plural_forms_kept' }]);
});

test('plural forms become those of the target', () => {
  const direction = { syntax: 'plain', pluralType: 'cardinal', from: 'en', to: 'pl' } as const;
  const { segments, write } = readMessage({ forms: { one: '%d file', other: '%d files' } }, direction, {});
  expect(write(segments).forms).toEqual({ one: '%d file', few: '%d files', many: '%d files', other: '%d files' });
});
