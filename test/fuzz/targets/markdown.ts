import assert from 'node:assert/strict';
import { GatewayError } from '../../../src/core/errors.js';
import { hasLetters, proseOf } from '../../../src/core/marks.js';
import { verify } from '../../../src/pipeline/replies/verify.js';
import { mirroring, shout } from '../../formats/engines.js';
import { readDocument } from '../../support/read-document.js';
import type { Target } from '../target.js';

function check(input: string): void {
  for (const format of ['markdown', 'mdx'] as const) {
    let document;
    try {
      document = readDocument(input, format, {});
    } catch (error) {
      if (error instanceof GatewayError) continue;
      throw error;
    }
    const { segments } = document;
    const assemble = (translations: readonly string[]) => [...document.assemble(translations, 'en')].join('');
    assert.equal(assemble(segments), input, `an echo changed the ${format}`);
    segments.forEach((segment, index) => {
      assert(hasLetters(proseOf(segment)) && !/[\r\n\uFDD0-\uFDD2]/.test(segment), `a bad segment of ${format}`);
      assert.equal(typeof verify(segment, shout(segment), 'markup'), 'object', `bad marks in ${format}`);
      document.contextOf(index);
    });
    assemble(segments.map(shout));
    assemble(segments.map(mirroring));
  }
}

export default {
  fragments:
    String.raw`* ** _ __ ~~ == ${'` ``` '}[ ] ![ ](u) ](u·"t") ][a] [a] [a]:·u [^1] [^1]:· [!NOTE] [x]· #· ##· >· -· 1.· :· | |-| --- ===
    +++ title:· !!!·note·" " ???·tip ::: :::tip· $ $$ \ \( \) &amp; &#10; <b> </b> <div> </div> <br> <img·alt="tea"> <!-- --> <pre> </pre>
    <A·title="tea"> </A> <A/> < > { } {a} {#id} {{<·a·title="tea"·>}} {{<·/a·>}} {{%·b·%}} {%·if·%} import·a·from·'a' :tea:
    https://a.example www.a.example tea Tea 茶 · · ·· ···· ¶ ¶ ¶¶`
      .split(/\s+/)
      .map((fragment) => fragment.replaceAll('·', ' ').replaceAll('¶', '\n')),
  check,
} satisfies Target;
