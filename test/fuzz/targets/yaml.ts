import { parseAllDocuments } from 'yaml';
import { checkDataFile } from '../data-check.js';
import type { Target } from '../target.js';

const structureOf = (text: string) =>
  parseAllDocuments(text, { version: '1.1', uniqueKeys: false, logLevel: 'silent' }).map((document) => {
    if (document.errors[0]) throw document.errors[0];
    return document.toJS();
  });

export default {
  fragments: [
    ...[
      'text: ',
      'title:\n',
      '- ',
      '? ',
      ': ',
      '\n',
      '\r\n',
      '\n  ',
      '\n    ',
      '  ',
      ' ',
      '\t',
      'Tea time',
      'Tea',
      'No',
      '---\n',
    ],
    ...[
      '|\n',
      '>\n',
      '|+\n',
      '>2-\n',
      '"',
      "'",
      "''",
      '\\',
      '\\\n',
      '[',
      ']',
      '{',
      '}',
      ', ',
      ' # c',
      '&a ',
      '*a',
      '!!str ',
    ],
    ...['en:\n  a:\n    one: A cup\n    other: Cups\n', '<b>', '</b>', '**'],
  ],
  check(input) {
    const indented = input.replaceAll('\n', '\n  ');
    for (const source of [
      input,
      `text: ${input}`,
      `text: >\n  ${indented}`,
      `text: |\n  ${indented}`,
      `text: "${indented}"`,
    ])
      checkDataFile(source, 'yaml', structureOf);
  },
} satisfies Target;
