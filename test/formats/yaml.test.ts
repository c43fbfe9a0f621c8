import { readDocument } from '../support/read-document.js';
import { checkOnlyWordsChange, expectTranslated, readIndependently, stringsOf, translateData } from './data-oracles.js';

const STYLES = `# A comment
title: «Plain words» # and another
text: '«It''s single»'
body: "«Say \\"hi\\"»\\n«and go»"
note: «A plain text»
  «on two lines»
summary: &lead >-
  «Folded over»
  «two lines.»

  «And more.»
again: *lead
content: |+
  «Literal one.»

    «Indented two.»

help: |2
    «Stated indent»
steps:
- «First step»
- { label: «In flow», hint: [«One», "«Two»"] }
- text: "«Quoted over»
    «two lines»"
count: 1_000
day: 2024-01-15
message: off
label: !!str «Tagged»
secret: !vault Not prose at all
---
title: «Second document»
`;
const source = STYLES.replace(/[«»]/g, '');

test.each(['\n', '\r\n'])('every style of scalar keeps its style (%j)', (lineEnd) => {
  expectTranslated(STYLES.replaceAll('\n', lineEnd), 'yaml');
});

test('whatever the engine writes, a YAML 1.1 parser sees the same structure', async () => {
  await checkOnlyWordsChange(source, 'yaml');
});

test('a translation that would be syntax, or no string, is read as it was written', () => {
  const answers = [
    'No',
    'on',
    'y',
    'null',
    '1.5',
    '1e3',
    '12:30',
    '0x1F',
    '2024-01-15',
    ':a',
    'a: b',
    'a #b',
    '- a',
    '*a',
    '%a',
    'a, b]',
    `"a" 'b' \\n`,
    'a:',
    '--- a',
    'a?',
  ];
  const yaml = `title: Word\ntext: 'Word'\nbody: "Word"\nnote: |-\n  Word\nhelp: >-\n  Word\nlabels: [Word]\nhint: { text: Word }\n`;
  const results = readIndependently(
    'yaml',
    answers.map((answer) => translateData(yaml, 'yaml', {}, 'de', () => answer)),
  );
  expect(results).toEqual(
    answers.map((a) => [{ title: a, text: a, body: a, note: a, help: a, labels: [a], hint: { text: a } }]),
  );
});

test('a longer translation is folded at the width of its source', () => {
  const result = translateData(
    'text: >\n  One two three\n  four five.\n',
    'yaml',
    {},
    'de',
    (text) => `${text} ${text}`,
  );
  expect(result).toBe('text: >\n  One two three\n  four five.\n  One two three\n  four five.\n');
});

test.each(['>', '|', '>-'])('Markdown in a block (%s) keeps its lines and their indentation', (header) => {
  const yaml = `a:\n  text: ${header}\n    **Bold** words\n    go on.\n\n    - One\n      - Two\n\n      More\n    - Three\n\n\n    End.\n  n: 1\n`;
  const [before, after] = readIndependently('yaml', [yaml, translateData(yaml, 'yaml')]).map(
    (value) => stringsOf(value)[0],
  );
  expect(after).toBe(before.toUpperCase());
});

test('segments carry their key and their comment', () => {
  const document = readDocument('menu:\n  # A verb\n  open: Open\n  close: Close # A door\n', 'yaml', {});
  expect([0, 1].map((index) => document.contextOf(index))).toEqual([
    { key: 'menu.open', note: 'A verb' },
    { key: 'menu.close', note: 'A door' },
  ]);
});

test.each([
  ['a: b\nc: d: e\n', 2, 4],
  ['a:\n\tb: c\n', 2, 1],
  ['a: "b\\q"\n', 1, 6],
  ["a: 'It''", 1, 4],
  ['a: [b\n', 2, 1],
])('%j is refused with its line and column', (yaml, line, column) => {
  expect(() => readDocument(yaml, 'yaml', {})).toThrow(
    expect.objectContaining({ code: 'malformed_document', details: { line, column } }),
  );
});

test.each(['[', '- ', '? '])('nesting past the limit is refused (%s)', (opening) => {
  expect(() => readDocument(opening.repeat(100_000), 'yaml', {})).toThrow(
    expect.objectContaining({ code: 'document_too_complex' }),
  );
});

test.each([
  'on: push\njobs:\n  a:\n    name: Run the tests\n',
  'services:\n  web:\n    image: nginx\n    labels: [A web server]\n',
])('a file for programs is left whole: %j', (yaml) =>
  expect(readDocument(yaml, 'yaml', {})).toMatchObject({ segments: [], warnings: [{ code: 'no_prose' }] }),
);
