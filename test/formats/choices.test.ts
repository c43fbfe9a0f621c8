import fc from 'fast-check';
import { IntlMessageFormat } from 'intl-messageformat';
import type { Format } from '../../src/formats/document.js';
import { mirroring, onText, segmentsOf, translate } from './engines.js';

const show = (message: string, values: object) =>
  new IntlMessageFormat(message, 'en').format(values as never) as string;

test.each<[Format, string, string[]]>([
  ['text', '{n, plural, one {# night} other {# nights}}', ['<x1/> night', '<x1/> nights']],
  ['text', 'Stay {n,plural,offset:1 =0{alone} other{{who} and #}} here', ['Stay', 'alone', '<x1/> and <x2/>', 'here']],
  [
    'text',
    '{g, select,\n  female {\n She\n }\n\n  other {{n, selectordinal, one {#st} other {last}}}\n}',
    ['She', '<x1/>st', 'last'],
  ],
  ['text', "It''s {n, plural, other {a '{brace}' or '#'}}", ["It's", 'a <x1/> or <x2/>']],
  [
    'text',
    'Found {0,choice,0#no files|1#one file|1<{0,number} files}',
    ['Found', 'no files', 'one file', '<x1/> files'],
  ],
  [
    'html',
    '<p>{n, plural, =1 {<b>One</b> night} other {{{ n }} <a href="#a">nights</a>}}</p>',
    ['<g1>One</g1> night', '<x1/> <g2>nights</g2>'],
  ],
  ['xml', '<s>{n, plural, one {# cat &amp; dog} other {# caf&#233;s}}</s>', ['<x1/> cat &amp; dog', '<x1/> cafés']],
])('in %s, only the words of %j are sent', (format, source, segments) => {
  expect(segmentsOf(source, format)).toEqual(segments);
});

test("an engine's apostrophes, braces and number signs stay text", () => {
  const answers: Record<string, string> = { Of: "D'", 'the <x1/>': "l'<x1/> {n} #1 d'" };
  const message = translate('Of{n, plural, other {the {what}}}', 'text', (segment) => answers[segment]);
  expect(show(message, { n: 2, what: 'eau' })).toBe("D'l'eau {n} #1 d'");
});

const { message } = fc.letrec<{ message: string; piece: string }>((tie) => ({
  message: fc.array(tie('piece'), { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(' ')),
  piece: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('red car', 'night', 'other', "it''s", '{name}', '{n, number}', "'{a}'"),
    fc
      .tuple(fc.constantFrom('plural', 'selectordinal'), tie('message'), tie('message'))
      .map(([type, one, other]) => `{n, ${type}, one {${one}} other {# ${other}}}`),
    fc.tuple(tie('message'), tie('message')).map(([she, other]) => `{g, select,\n she {${she}}\n other {${other}}\n}`),
  ),
}));

test('a translated message parses, and each branch shows its own words however an engine orders them', () => {
  const wordsOf = (text: string) =>
    text
      .toUpperCase()
      .match(/[\w{}]+/g)
      ?.sort();
  const elide = onText((text) => text.toUpperCase().replace(/[A-Z]$/, "$&'"));
  fc.assert(
    fc.property(
      message.filter((source) => /plural|select/.test(source)),
      (source) => {
        const result = translate(source, 'text', (segment) => elide(mirroring(segment)));
        for (const values of [1, 5].flatMap((n) => ['she', 'he'].map((g) => ({ n, g, name: 'Mia' })))) {
          expect(wordsOf(show(result, values))).toEqual(wordsOf(show(source, values)));
        }
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
