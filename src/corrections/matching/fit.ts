import { hasMarks, tokenize, type MarkedText } from '../../core/marks.js';
import { peel } from '../../pipeline/cutting/peel.js';
import { sameStructure } from '../../pipeline/replies/verify.js';
import { withMarks, type TextPair } from './spelled-out.js';

/** A text without what differs from one format or word processor to the next. */
export interface Shape {
  key: string;
  /** Such as `g3`, in the order of their first appearance. */
  marks: string[];
}

export type Fit = typeof fit;

const MARK = /<(\/?)([gxoc]\d+)(\/?)>/g;

export function shapeOf(text: MarkedText): Shape {
  const plain = text.normalize().replace(/\s+/g, ' ').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  if (!hasMarks(plain)) return { key: plain, marks: [] };
  const numbers = new Map<string, number>();
  const key = plain
    // Word counts the space after a bold word as bold.
    .replace(/(?: ?<\/[gc]\d+>)+ ?/g, (run) => run.replaceAll(' ', '') + (run.includes(' ') ? ' ' : ''))
    .replace(/ ?(?:<[gc]\d+> ?)+/g, (run) => (run.includes(' ') ? ' ' : '') + run.replaceAll(' ', ''))
    .replace(MARK, (_, closes: string, name: string, isAlone: string) => {
      if (!numbers.has(name)) numbers.set(name, numbers.size);
      return `<${closes}${numbers.get(name)}${isAlone}>`;
    });
  return { key: key.trim(), marks: [...numbers.keys()] };
}

/** The target with the marks that stand at the same places in another spelling of its source. */
export function renameMarks(target: MarkedText, own: readonly string[], others: readonly string[]): MarkedText {
  const names = new Map(own.map((name, index) => [name, others[index]]));
  return target.replace(
    MARK,
    (_, closes: string, name: string, isAlone: string) => `<${closes}${names.get(name)}${isAlone}>`,
  );
}

/** The target with its marks numbered as they come in the source, so that it can be compared with another. */
export function comparableTarget({ source, target }: TextPair): string {
  const { marks } = shapeOf(source);
  return renameMarks(target, marks, Object.keys(marks));
}

/**
 * A correction's target for `text`, if that is its source in some format. `distance` says how much had to be set aside
 * for the two to be equal.
 */
export function fit(correction: TextPair, text: MarkedText): { translation: MarkedText; distance: number } | undefined {
  if (text === correction.source) return { translation: correction.target, distance: 0 };
  const { before, slice, after } = peel(text);
  if (!slice) return undefined;
  const shape = shapeOf(slice.text);
  for (const [distance, { source, target }] of spellingsOf(correction).entries()) {
    const own = shapeOf(source);
    if (own.key !== shape.key) continue;
    const translation = renameMarks(target, own.marks, shape.marks);
    // This format may fix the order of marks that the correction's format let move.
    if (sameStructure(tokenize(slice.text), tokenize(translation)))
      return { translation: before + translation + after, distance };
  }
  // Such as the reference to a footnote.
  const appended = /(?<=[.!?。])<[xo]\d+\/>$/.exec(slice.text);
  const fitted = appended && fit(correction, slice.text.slice(0, appended.index));
  return fitted
    ? { translation: before + fitted.translation + appended[0] + after, distance: fitted.distance + 1 }
    : undefined;
}

/** The ways in which a document's reader may give the correction's source, the closest first. */
function spellingsOf(correction: TextPair): TextPair[] {
  const written = withoutOuterPairs(correction);
  return [written, withMarks(written)].flatMap((pair) => {
    if (!pair || !hasMarks(pair.source)) return pair ?? [];
    const merged = withMergedMarks(pair);
    const bare = withoutOuterPairs(withoutEdgeCodes(merged));
    return [pair, merged, bare, withoutMarks(bare, (name) => /^[gc]/.test(name))];
  });
}

export function withoutOuterPairs(pair: TextPair): TextPair {
  const { before, slice } = peel(pair.source);
  return slice && before ? withoutMarks(pair, (name) => before.includes(`<${name}>`)) : pair;
}

function withoutMarks({ source, target }: TextPair, isDropped: (name: string) => boolean): TextPair {
  const drop = (text: MarkedText): MarkedText =>
    text
      .replace(MARK, (mark, _closes, name: string) => (isDropped(name) ? '' : mark))
      .replace(/ {2,}/g, ' ')
      .trim();
  return { source: drop(source), target: drop(target) };
}

/** Readers make one mark of tags that touch, where translation tools have a code for each. */
function withMergedMarks(pair: TextPair): TextPair {
  const inBoth = (marks: string): boolean => pair.source.includes(marks) && pair.target.includes(marks);
  const merged = new Set<string>();
  for (const [, first, second] of pair.source.matchAll(/<([xo]\d+)\/>(?=<([xo]\d+)\/>)/g)) {
    if (inBoth(`<${first}/><${second}/>`)) merged.add(second!);
  }
  for (const [, outer, inner] of pair.source.matchAll(/<(g\d+)>(?=<(g\d+)>)/g)) {
    if (inBoth(`<${outer}><${inner}>`) && inBoth(`</${inner}></${outer}>`)) merged.add(inner!);
  }
  return withoutMarks(pair, (name) => merged.has(name));
}

/** A code that touches the start or end of both texts is formatting. One that a space sets off may be a word. */
function withoutEdgeCodes(pair: TextPair): TextPair {
  const edges = [/^<([xo]\d+)\/>(?=\S)/, /(?<=\S)<([xo]\d+)\/>$/].map((edge) => {
    const name = edge.exec(pair.source)?.[1];
    return name === edge.exec(pair.target)?.[1] ? name : undefined;
  });
  return withoutMarks(pair, (name) => edges.includes(name));
}
