import { checkDataFile } from '../data-check.js';
import type { Target } from '../target.js';

export default {
  fragments: [
    ...[
      '{',
      '}',
      '[',
      ']',
      ',',
      ':',
      '"',
      '"text":',
      '"Tea time"',
      '"a_one":"{{count}} cup",',
      '"a_other":"Cups"',
      '1',
      'null',
    ],
    ...[
      '\\',
      '\\n',
      '\\ud83d',
      '\n',
      ' ',
      '// c\n',
      '/*',
      '*/',
      'Tea',
      '<b>',
      '</b>',
      '**',
      '$t(',
      '{{',
      '}}',
      '%B',
      '_',
      '.',
      'A1',
    ],
    ...['{n, plural, one {', '} other {', '#', "'"],
  ],
  check(input) {
    for (const source of [input, `{${input}}`, JSON.stringify({ text: input, other: [input] })])
      checkDataFile(source, 'json', JSON.parse);
  },
} satisfies Target;
