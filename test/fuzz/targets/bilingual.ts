import assert from 'node:assert/strict';
import { readDocument } from '../../support/read-document.js';
import { writePoEntry } from '../../../src/formats/po/po-syntax.js';
import { fillings } from '../fillings.js';
import type { Target } from '../target.js';

const PLURAL = '{VAR_PLURAL, plural, one {';

function filesOf(input: string) {
  const entries = [
    { msgid: input, texts: [''] },
    { context: 'c', msgid: input, plural: `%d ${input}`, texts: ['', ''] },
  ];
  const units = [input, `${PLURAL}${input}} other {<x id="N"/> ${input}}}`].map(
    (source) => `<trans-unit id="1"><source>${source}</source></trans-unit>`,
  );
  return [
    ...['c-format', 'python-brace-format'].map(
      (flag) => ['po', entries.map((entry) => `#, ${flag}\n${writePoEntry(entry)}`).join('\n')] as const,
    ),
    ...units.map((unit) => ['xliff', `<xliff version="1.2"><file><body>${unit}</body></file></xliff>`] as const),
    ['xml', `<resources><plurals name="a"><item quantity="other">%d ${input}</item></plurals></resources>`] as const,
  ];
}

/** Whatever a source holds and an engine answers, the filled file can be read again, and lacks nothing. */
export default {
  fragments: [
    ...[
      'tea ',
      'Cake',
      '. ',
      ' ',
      '\n',
      '3',
      '%s',
      '%d',
      '%1$s',
      '%%',
      '%',
      '{0}',
      '{',
      '}',
      "'",
      '"',
      '\\',
      '#',
      '_',
      '&amp;',
    ],
    ...[
      '<g id="1">',
      '</g>',
      '<g id="2">hot</g>',
      '<x id="3"/>',
      '<bx id="4"/>',
      '<ex id="4"/>',
      '<![CDATA[a<b]]>',
      '<!--c-->',
    ],
    ...['<ph id="5">x<sub>alt</sub></ph>', '<mrk mtype="protected">No</mrk>', '&lt;b>', '&lt;/b>', '**', '[a](b)'],
  ],
  check(input) {
    for (const [format, source] of filesOf(input)) {
      for (const result of fillings(source, format)) {
        const again = readDocument(result, format, { from: 'en' });
        if (format !== 'xml') assert.deepEqual(again.forTarget!('ru').segments, [], `${format} was not filled`);
      }
    }
  },
} satisfies Target;
