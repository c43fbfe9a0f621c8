import assert from 'node:assert/strict';
import { GatewayError } from '../../src/core/errors.js';
import { escapeText, hasLetters, proseOf } from '../../src/core/marks.js';
import { readDocument } from '../support/read-document.js';
import { verify } from '../../src/pipeline/replies/verify.js';
import { shout } from '../formats/engines.js';

/** In every format, an echo gives the source back and each segment is one that an engine can answer. */
export function checkDocument(input: string): void {
  const sources = { text: input, html: input, xml: `<s>${escapeText(input)}<b/></s>` };
  for (const format of ['text', 'html', 'xml'] as const) {
    try {
      const document = readDocument(sources[format], format, { keepTerms: ['C++', 'tea b'] });
      const assemble = (translations: readonly string[]) => [...document.assemble(translations, 'en')].join('');
      const answers = document.segments.map(shout);
      assert.equal(assemble(document.segments), sources[format], `an echo changed the ${format}`);
      document.segments.forEach((segment, index) => {
        assert(hasLetters(proseOf(segment)) && !/[\r\n\uFDD0-\uFDD2]/.test(segment), `a bad segment of ${format}`);
        assert.equal(typeof verify(segment, answers[index], 'markup'), 'object', `bad marks in ${format}`);
      });
      const result = assemble(answers);
      if (format !== 'text') continue;
      // Plain text has no escapes, so only case, wraps and the quoting of messages may differ.
      const essence = (text: string) => text.toUpperCase().replace(/[\s'>]/g, '');
      assert.equal(essence(result), essence(input), 'more than the letters changed');
    } catch (error) {
      if (!(error instanceof GatewayError)) throw error;
    }
  }
}
