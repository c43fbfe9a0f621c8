import assert from 'node:assert/strict';
import { icuFor } from '../../../src/messages/icu-fallback.js';
import { checkPhrase } from '../messages.js';
import type { Target } from '../target.js';

export default {
  fragments: [
    ...['{n, plural, one {', '{n, plural, offset:1 other {', '{g, select, other {', '} other {', '} =2 {', '}}', '#'],
    ...['{n, plural, one {a night} other {# nights}}', '{m, selectordinal, one {#st} other {#th}}'],
    ...['{g, select, x {he} other {they}}', '{name}', '{n, number, ', '{d, date, short}', '{', '}'],
    ...["'", "''", "'{'", '<b>', '</b>', '<br/>', '<a href="', '">', '<', '|', ' ', 'word', '3'],
  ],
  check(input) {
    for (const text of [input, `{n, plural, one {a} other {${input}}}`]) {
      if (checkPhrase(text, 'icu')) assert.ok(icuFor(text, 'en', 'ar').length <= 1000 * text.length);
    }
  },
} satisfies Target;
