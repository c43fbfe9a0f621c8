import assert from 'node:assert/strict';
import { placeAccessKey, takeAccessKey } from '../../../src/core/access-keys.js';
import { parsePlain } from '../../../src/messages/plain.js';
import { checkDocument } from '../document-check.js';
import type { Target } from '../target.js';

export default {
  fragments: [
    ...String.raw`% %s %% %1 %1$ %( %.2f %#@ %name { } {0: {a, {{ }} $ $$ $a $t( ( ) [ ] -> . -- --a - = : _ a_b & &a ; @
      a@b. https:// www. / ? \ \( \) \[ \begin{ \end{a} {\displaystyle \frac{ ^ C++ tea Tea b 1 山 😀 ' " To: From:`.split(
      /\s+/,
    ),
    ...[' ', ' ', '\n', '\t'],
  ],
  check(input) {
    checkDocument(input);
    const written = parsePlain(input).map((node) => (typeof node === 'string' ? node : 'raw' in node && node.raw));
    assert.equal(written.join(''), input);
    const labelled = takeAccessKey([input]);
    if (labelled) assert(placeAccessKey(labelled.label, labelled.key).join('').includes(labelled.key.marker));
  },
} satisfies Target;
