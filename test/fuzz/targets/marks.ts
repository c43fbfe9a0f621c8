import assert from 'node:assert/strict';
import { tokenize, writeTokens } from '../../../src/core/marks.js';
import { verify } from '../../../src/pipeline/replies/verify.js';
import type { Target } from '../target.js';

const SOURCE = 'Take <g1>the <x2/> cup</g1> and <o3/> or <o4/>';
const marksOf = (text: string) => text.match(/<[^<>]*>/g)?.sort();

/** An engine's answer is either turned down or has exactly the marks that were sent. */
export default {
  fragments: [
    ...['<g1>', '</g1>', '<x2/>', '<o3/>', '<o4/>', '<X2></X2>', '< g1 a="b">', '<g9>', '<p>', '<', '>'],
    ...[
      '{1}',
      '{/1}',
      '{2}',
      '{3}',
      '｛4｝',
      '{',
      '}',
      '&amp;',
      '&lt;x2/&gt;',
      '&#60;',
      '&',
      'tea',
      ' ',
      '\n',
      '\uD800',
    ],
    ...['<g1>a<x2/></g1>', '<o3/> <o4/>', '{1}a{2}{/1}', '{3} {4}'],
  ],
  check(answer) {
    for (const form of ['markup', 'plain'] as const) {
      const verdict = verify(SOURCE, answer, form);
      if (typeof verdict === 'string') continue;
      assert.deepEqual(marksOf(verdict.translation), marksOf(SOURCE));
      assert.equal(writeTokens(tokenize(verdict.translation)), verdict.translation);
    }
  },
} satisfies Target;
