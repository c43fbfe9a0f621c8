import { parse } from 'csv-parse/sync';
import { checkDataFile } from '../data-check.js';
import type { Target } from '../target.js';

export default {
  fragments: [
    ',',
    ',',
    '"',
    '""',
    '\n',
    '\r\n',
    ' ',
    ';',
    '\t',
    'Tea time',
    'Tea',
    '1',
    '=',
    '-',
    '#',
    '"A, b"',
    '<b>',
    '</b>',
    '**',
  ],
  check(input) {
    checkDataFile(input, 'csv', () => undefined);
    checkDataFile(`sep=,\ntitle,text\n${input}`, 'csv', (text) =>
      parse(text, { relax_column_count: true, record_delimiter: ['\r\n', '\n', '\r'] }),
    );
  },
} satisfies Target;
