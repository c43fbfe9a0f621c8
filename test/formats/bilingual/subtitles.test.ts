import { parseSync } from 'subtitle';
import webvtt from 'webvtt-parser';
import { translate } from '../engines.js';
import { fill, fixture, knowing, readFor, refusal, samples, trials } from './trials.js';

const second = (at: number) => `00:00:${String(at).padStart(2, '0')},000`;
const srt = (...texts: string[]) =>
  texts.map((text, index) => `${index + 1}\n${second(index * 2)} --> ${second(index * 2 + 2)}\n${text}\n`).join('\n');
const segmentsOf = (source: string) => readFor(source, 'srt', 'es').segments;
const laidOut = (texts: string[], translation: string) => fill(srt(...texts), 'srt', 'es', () => translation);

/** The cues as parsers that are not ours see them. */
function cuesOf(source: string, format: string) {
  if (format === 'srt') {
    const cues = parseSync(source).flatMap((node) => (node.type === 'cue' ? node.data : []));
    return { texts: cues.map(({ text }) => text), structure: cues.map((cue) => ({ ...cue, text: '' })) };
  }
  const { cues, errors, styles } = new webvtt.WebVTTParser().parse(source, 'subtitles');
  const settings = cues.map((cue) => ({ ...cue, text: '', tree: '' }));
  return { texts: cues.map(({ text }) => text), structure: { settings, styles, errors: errors.length } };
}
const TAG = /<\/?[a-z][^<>]*>|<[\d:.]+>|\{\\[^}]*\}/g;
const markupOf = (texts: string[]) => ({
  tags: new Set(texts.join('\n').match(TAG)),
  speakers: texts.map((text) => text.match(/^(?:- |<v[^>]*>)/gm)),
});

test.each(samples('subtitles', ['srt', 'vtt']))(
  '$name keeps its cues under every engine',
  async ({ source, format }) => {
    const before = cuesOf(source, format);
    expect(before.texts.length).toBeGreaterThan(0);
    for (const { does, result } of await trials(source, format, 'es')) {
      const after = cuesOf(result, format);
      if (does === 'echoes') expect(result).toBe(source);
      expect(after.structure).toEqual(before.structure);
      expect(markupOf(after.texts)).toEqual(markupOf(before.texts));
      for (const text of does === 'echoes' ? [] : after.texts)
        expect(text.replace(TAG, '').replace(/&\w+;|\w+_\w+/g, '')).toMatch(/^[^a-z]+$/);
    }
  },
);

test('a sentence is sent whole, and speakers, sounds and tags around a whole cue are not part of it', () => {
  expect(segmentsOf(fixture('scene.srt'))).toEqual([
    'When the kettle has boiled, pour the <o1/>hot water slowly over the <g2>green leaves</g2> and wait.',
    'Is it ready?',
    'Not yet, because it needs time.',
    '[kettle whistles]',
    'Good things come to those who wait.',
  ]);
  expect(readFor(fixture('scene.vtt'), 'vtt', 'es').segments).toEqual([
    'Tea &amp; cake are <g1>served in the garden</g1> when the weather is fine.',
    'Sing <o1/>along <o2/>with me',
  ]);
});

test.each([
  ['the lines of a song', ['♪ Down by the river ♪', '♪ we sat all day ♪'], 2],
  ['cues in a file that has no full stops', ['Down by the river', 'We sat all day'], 2],
  ['a named speaker', ['It ends.', 'And then I', 'TOM: Stop it.'], 3],
  ['a title before a name', ['Ask Mr.', 'Smith about it.'], 1],
  ['a sentence that trails off and goes on', ['I wonder...', '...whether it is.'], 1],
  ['each script of a file that has two', ['我们坐在\nWe sat', '河边。\nby the river.'], 2],
])('%s', (_, texts, count) => {
  expect(segmentsOf(srt(...texts))).toHaveLength(count);
});

test('the semicolon of a character reference is no pause', () => {
  const cues = (one: string, two: string) =>
    `WEBVTT\n\n00:01.000 --> 00:02.000\n${one}\n\n00:02.000 --> 00:03.000\n${two}\n`;
  const engine = (text: string) => text.replace('good', 'fine');

  expect(translate(cues('Cats &amp; dogs', 'are good friends.'), 'vtt', engine)).toBe(
    cues('Cats &amp; dogs', 'are fine friends.'),
  );
});

test('a long silence ends a sentence', () => {
  expect(
    segmentsOf(
      srt('The Garden', 'It rained.').replace(`${second(2)} --> ${second(4)}`, `${second(9)} --> ${second(11)}`),
    ),
  ).toHaveLength(2);
});

test.each([
  [
    'divides after punctuation where it can',
    ['When the water boils,', 'pour it over the leaves.'],
    'Cuando hierva el agua del hervidor, viértela sobre las hojas.',
    ['Cuando hierva el agua del hervidor,', 'viértela sobre las hojas.'],
  ],
  [
    'gets a second line when it is too long for one',
    ['Mind the tea.'],
    'Bitte achten Sie auf den Tee, denn er ist wirklich sehr heiß.',
    ['Bitte achten Sie auf den Tee,\ndenn er ist wirklich sehr heiß.'],
  ],
  [
    'is divided between words in Japanese',
    ['When the water boils,', 'pour it over the leaves.'],
    'お湯が沸いたら、茶葉の上に注いでください。',
    ['お湯が沸いたら、', '茶葉の上に注いでください。'],
  ],
  ['is divided between words in Thai', ['I like to', 'drink tea.'], 'ฉันชอบดื่มน้ำชา', ['ฉันชอบ', 'ดื่มน้ำชา']],
  [
    'stays on the screen when it has fewer words than cues',
    ['Thank', 'you so', 'much.'],
    'Gracias.',
    ['Gracias.', 'Gracias.', 'Gracias.'],
  ],
  [
    'closes a tag at the end of a cue and opens it again',
    ['It is <i>very hot</i> out', 'there today.'],
    'Hoy <g1>hace mucho mucho calor</g1> fuera.',
    ['Hoy <i>hace mucho mucho</i>', '<i>calor</i> fuera.'],
  ],
  ['starts no cue with a dash', ['Tea is', 'a drink.'], 'Чай — напиток.', ['Чай —', 'напиток.']],
  [
    'keeps tags that each line repeats',
    ['<i>Good things</i>\n<i>will come.</i>'],
    'Vendrán cosas muy buenas.',
    ['<i>Vendrán cosas</i>\n<i>muy buenas.</i>'],
  ],
])('a translation %s', (_, texts, translation, expected) => {
  expect(laidOut(texts, translation)).toBe(srt(...expected));
});

test('a byte order mark, CRLF and missing blank lines are read as players read them', () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll('\n\n', '\n').replaceAll('\n', '\r\n')}`;
  expect(fill(saved(fixture('scene.srt')), 'srt', 'es')).toBe(saved(fill(fixture('scene.srt'), 'srt', 'es')));
});

test("WebVTT's language follows the target, and cues of data stay", () => {
  const source = 'WEBVTT\nLanguage: en\n\n00:01.000 --> 00:02.000\n{"title": "tea"}\n\n00:02.000 --> 00:03.000\nTea\n';
  expect(fill(source, 'vtt', 'de', knowing({ Tea: 'Tee' }))).toBe(source.replace(': en', ': de').replace('Tea', 'Tee'));
});

test.each([
  ['srt', 'Just some words.\n', 1],
  ['srt', `${srt('Fine')}\n2\n00:00:03,000 -> 00:00:04,000\nBroken\n`, 6],
  ['vtt', '00:01.000 --> 00:02.000\nNo header\n', 1],
  ['vtt', 'WEBVTT\n\n00:01.000 --> 00:02.000\nFine\n\nNo times\n', 6],
] as const)('malformed %s is refused with its place (%#)', (format, source, line) => {
  expect(() => readFor(source, format, 'es')).toThrow(
    refusal('malformed_document', new RegExp(`line ${line}, column 1`), { line, column: 1 }),
  );
});
