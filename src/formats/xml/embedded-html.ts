import type { MarkupReading } from '../html/element-walker.js';
import { walkHtml } from '../html/read-html.js';
import type { Draft } from '../kit/segments/draft-segment.js';
import type { Rewrite } from '../kit/splices.js';
import { decode, type Decoded, nest, type Syntax } from '../kit/syntax.js';
import type { Spelling } from './syntaxes.js';

/** An end tag or a tag that needs none. Prose that only mentions `<b>` has neither. */
const SIGN_OF_HTML =
  /(?:<|&lt;|&#60;|&#x3c;)(?:\/[a-z][a-z\d]{0,20}(?:>|&gt;|&#)|(?:br|hr|p|li)\s?\/?(?:>|&gt;|&#)|img\s)/i;

/** Feeds hold HTML that has references and no tags: `It&#8217;s`. */
const REFERENCE = { text: /&amp;#?\w{2,31};/, cdata: /&#?\w{2,31};/ };

export function looksLikeHtml(characterData: string, kind: keyof Spelling): boolean {
  return SIGN_OF_HTML.test(characterData) || (REFERENCE[kind].test(characterData) && !/<|&lt;/.test(characterData));
}

/** Reads HTML that is escaped or in CDATA as a page of its own, and places its segments in the document around it. */
export function readEmbeddedHtml(
  around: MarkupReading,
  [start, end]: [number, number],
  outer: Syntax,
  from: string | undefined,
): void {
  const decoded = decode(around.source, start, end, outer);
  const reading: MarkupReading = {
    ...around,
    source: decoded.text,
    addSegment: (draft) => around.addSegment(inSource(draft, decoded, outer)),
    addRewrite: (rewrite) => around.addRewrite(rewriteInSource(rewrite, decoded, outer)),
    withhold: (reason, offset) => around.withhold(reason, decoded.sourceOffset(offset)),
  };
  walkHtml(reading, from);
}

function rewriteInSource({ start, end, write, whenChanged }: Rewrite, decoded: Decoded, outer: Syntax): Rewrite {
  return {
    start: decoded.sourceOffset(start),
    end: decoded.sourceOffset(end),
    write(target) {
      const text = write(target);
      return text && outer.escape(text);
    },
    whenChanged: whenChanged && [decoded.sourceOffset(whenChanged[0]), decoded.sourceOffset(whenChanged[1])],
  };
}

function inSource(draft: Draft, decoded: Decoded, outer: Syntax): Draft {
  const { innerSyntaxes, initialClose } = draft;
  const offset = (index: number): number => decoded.sourceOffset(index);
  return {
    text: draft.text,
    start: offset(draft.start),
    end: offset(draft.end),
    syntax: nest(draft.syntax, outer),
    marks: draft.marks.map(offset),
    wraps: draft.wraps.map((value, index) => (index % 3 === 0 ? value : offset(value))),
    innerSyntaxes: innerSyntaxes && new Map([...innerSyntaxes].map(([id, inner]) => [id, nest(inner, outer)])),
    initialClose: initialClose && [offset(initialClose[0]), offset(initialClose[1])],
  };
}
