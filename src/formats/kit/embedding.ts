import type { MarkupReading } from './markup-reading.js';
import { placeholderFinder } from './placeholders.js';
import type { Draft } from './segments/draft-segment.js';
import type { Rewrite } from './splices.js';
import { decode, type Decoded, nest, type Syntax } from './syntax.js';

export type Span = readonly [start: number, end: number];

/**
 * A stretch of a document as a document of its own, for any format's walker: its source is the stretch with the escapes
 * of `outer` undone, and all that is found in it lands in the document around it. Embeddings may nest.
 */
export function embed(around: MarkupReading, [start, end]: Span, outer: Syntax): MarkupReading {
  const decoded = decode(around.source, start, end, outer);
  return {
    ...around,
    source: decoded.text,
    findPlaceholders: placeholderFinder(around.options),
    addSegment: (draft) => around.addSegment(draftInSource(draft, decoded, outer)),
    addRewrite: (rewrite) => around.addRewrite(rewriteInSource(rewrite, decoded, outer)),
    withhold: (reason, offset) => around.withhold(reason, decoded.sourceOffset(offset)),
  };
}

function rewriteInSource(rewrite: Rewrite, decoded: Decoded, outer: Syntax): Rewrite {
  const { start, end, write, whenChanged } = rewrite;
  return {
    ...rewrite,
    start: decoded.sourceOffset(start),
    end: decoded.sourceOffset(end),
    write(target, translations) {
      const text = write(target, translations);
      return text && outer.escape(text);
    },
    whenChanged: whenChanged && [decoded.sourceOffset(whenChanged[0]), decoded.sourceOffset(whenChanged[1])],
  };
}

function draftInSource(draft: Draft, decoded: Decoded, outer: Syntax): Draft {
  const { innerSyntaxes, initialClose } = draft;
  const offset = (index: number): number => decoded.sourceOffset(index);
  return {
    ...draft,
    start: offset(draft.start),
    end: offset(draft.end),
    syntax: nest(draft.syntax, outer),
    marks: draft.marks.map(offset),
    wraps: draft.wraps.map((value, index) => (index % 3 === 0 ? value : offset(value))),
    innerSyntaxes: innerSyntaxes && new Map([...innerSyntaxes].map(([id, inner]) => [id, nest(inner, outer)])),
    initialClose: initialClose && [offset(initialClose[0]), offset(initialClose[1])],
  };
}
