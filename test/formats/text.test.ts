import { readDocument } from '../support/read-document.js';
import { segmentsOf, translate } from './engines.js';

const WRAPPED = `The ferry leaves the harbour every morning at seven, and it calls at
three islands before it turns for home, unless the wind is against
Captain Ruiz.`;

test.each([
  ['outer white space and line ends', '  Milk\r\n\r\nBread\n', '  MILK\r\n\r\nBREAD\n'],
  ['a byte order mark', '\uFEFFMilk', '\uFEFFMILK'],
  ['quotes and angle brackets', `Mia's "big" day <3 & more`, `MIA'S "BIG" DAY <3 & MORE`],
  ['the wraps of a paragraph', WRAPPED, WRAPPED.toUpperCase()],
  [
    'wraps with CRLF and indentation',
    WRAPPED.replaceAll('\n', '\r\n  '),
    WRAPPED.toUpperCase().replaceAll('\n', '\r\n  '),
  ],
  [
    'a wrap after a placeholder',
    'We have sent the parcel to {name}\nand it arrives today.',
    'WE HAVE SENT THE PARCEL TO {name}\nAND IT ARRIVES TODAY.',
  ],
  [
    'the cue settings and tags of subtitles',
    'WEBVTT\n\n00:01.000 --> 00:04.000 align:start\n<v Mia>{\\an8}So <font color="red">late</font>',
    'WEBVTT\n\n00:01.000 --> 00:04.000 align:start\n<v Mia>{\\an8}SO <font color="red">LATE</font>',
  ],
  ['terminal colours', '\x1B[31mFailed\x1B[0m twice', '\x1B[31mFAILED\x1B[0m TWICE'],
])('%s come back exactly', (_, source, expected) => {
  expect(translate(source, 'text')).toBe(expected);
});

test.each([
  ['hard-wrapped prose', WRAPPED, [WRAPPED.replaceAll('\n', ' ')]],
  ['a short wrapped sentence', 'This is a sentence that\ncontinues here.', ['This is a sentence that continues here.']],
  [
    'a quoted e-mail',
    '> We can meet on Monday if the\n> room is free.\nFine by me.',
    ['We can meet on Monday if the room is free.', 'Fine by me.'],
  ],
  [
    'a wrapped list item',
    '- Bring a coat in case the weather\n  turns cold.\n- Bring boots.',
    ['Bring a coat in case the weather turns cold.', 'Bring boots.'],
  ],
  [
    'wrapped Japanese',
    '山路を登りながら、こう考えた。智に働けば角が\n立つ。',
    ['山路を登りながら、こう考えた。智に働けば角が立つ。'],
  ],
])('the sentences of %s travel whole', (_, source, segments) => {
  expect(segmentsOf(source, 'text')).toEqual(segments);
});

test.each([
  ['a shopping list', 'milk\neggs\nbrown bread'],
  ['a to-do list', 'buy some milk today\ncall the plumber now\nwater all the plants'],
  ['a numbered list', '1. Warm the oven and grease a tin of middling size with butter\n2. Beat the eggs.'],
  ['an address', 'Mia Ruiz\n12 Harbour Road\nPort Ellen'],
  ['a heading and its text', 'Opening hours\nWe are open from nine until five on every day of the week.'],
  ['verse', 'The lamps are lit along the quay\nThe boats come slowly in from sea\nAnd all is still.'],
  ['a chat', 'mia: are we still meeting at the station later this evening\nben: yes, at six.'],
  ['a log', '2024-05-01 10:00 the worker started and took its first job from the queue\n2024-05-01 10:01 done.'],
  ['a letter', 'Dear Mia,\nthank you for the lovely flowers that you sent last week.'],
])('the lines of %s stay apart', (_, source) => {
  expect(segmentsOf(source, 'text')).toEqual(source.split('\n'));
});

test('columns are separate segments, and what has no letters is not sent', () => {
  expect(segmentsOf('Name\tPrice\n12.50\t€\n\n---\n# Notes', 'text')).toEqual(['Name', 'Price', 'Notes']);
});

test('a translation with other spaces is wrapped at the nearest ones', () => {
  const source = 'This is a sentence that\ncontinues over two lines.';
  expect(translate(source, 'text', () => 'Esta frase continúa durante dos líneas.')).toBe(
    'Esta frase continúa\ndurante dos líneas.',
  );
  expect(translate(source, 'text', () => 'この文は二行に続く。')).toBe('この文は二\n行に続く。');
  expect(translate(source, 'text', () => 'Kurz.')).toBe('Kurz.');
});

test('a paragraph of thousands of wrapped lines is one segment', () => {
  expect(segmentsOf('and the road goes on over the hills and far away to the sea\n'.repeat(2500), 'text')).toHaveLength(
    1,
  );
});

test('a segment knows its line and column', () => {
  const document = readDocument('One\r\n\r\n  Two\rThree', 'text', {});
  expect([2, 0, 1].map((segment) => document.placeOf(segment))).toEqual([
    { line: 4, column: 1 },
    { line: 1, column: 1 },
    { line: 3, column: 3 },
  ]);
});
