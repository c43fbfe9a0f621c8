import { escapeText, unescapeText, type MarkedText } from '../../core/marks.js';
import { matchPlaceholders, mayBeProse, type PlaceholderMatch } from '../../core/placeholders.js';

// Translation tools spell out much that a segment has a mark for: `{name}`, `%s`, addresses, and tags such as `<b>` or
// OmegaT's `<f0>`.

export interface TextPair {
  source: MarkedText;
  target: MarkedText;
}

const ADDRESS = /\bhttps?:\/\/[^\s<>"]*[\w/]|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;
const TAG = /&lt;(\/?)([a-z][\w-]*)(?:[\s/][^<>&]*)?&gt;/gi;

/** The pair with a mark for each thing that is spelled out. Undefined if there is none, or the two texts differ in them. */
export function withMarks({ source, target }: TextPair): TextPair | undefined {
  const unmatched = new Map<string, number[]>();
  // Above any number that the texts can hold already.
  const first = source.length;
  let next = first;
  const marked = markSpelledOut(source, (raw) => {
    unmatched.set(raw, [...(unmatched.get(raw) ?? []), next]);
    return next++;
  });
  if (next === first) return undefined;
  const translated = markSpelledOut(target, (raw) => unmatched.get(raw)?.shift());
  return [...unmatched.values()].flat().length === 0 ? { source: marked, target: translated } : undefined;
}

/** Gives the number of the mark for something, or nothing to leave it as it is. */
type Numbering = (raw: string) => number | undefined;

export function markSpelledOut(text: MarkedText, numberOf: Numbering): MarkedText {
  return markPlaceholders(text.includes('&lt;') ? markTags(text, numberOf) : text, numberOf);
}

function markTags(text: MarkedText, numberOf: Numbering): MarkedText {
  const paired = new Set([...text.matchAll(TAG)].flatMap(([, closes, name]) => (closes ? [name] : [])));
  const open: number[] = [];
  return text.replace(TAG, (raw, closes: string, name: string) => {
    const number = closes ? open.pop() : numberOf(raw);
    if (number === undefined) return raw;
    if (closes) return `</g${number}>`;
    if (!paired.has(name)) return `<x${number}/>`;
    open.push(number);
    return `<g${number}>`;
  });
}

function markPlaceholders(text: MarkedText, numberOf: Numbering): MarkedText {
  return text.replace(/<[^>]*>|[^<]+/g, (stretch) => {
    if (stretch.startsWith('<')) return stretch;
    const prose = unescapeText(stretch);
    const found = [
      ...[...prose.matchAll(ADDRESS)].map(({ 0: raw, index }) => ({ start: index, raw })),
      ...placeholdersIn(prose),
    ].sort((one, other) => one.start - other.start);
    let written = '';
    let position = 0;
    for (const { start, raw } of found) {
      const number = start < position ? undefined : numberOf(raw);
      if (number === undefined) continue;
      written += `${escapeText(prose.slice(position, start))}<x${number}/>`;
      position = start + raw.length;
    }
    return written + escapeText(prose.slice(position));
  });
}

export function placeholdersIn(prose: string): PlaceholderMatch[] {
  return matchPlaceholders(prose).filter((match) => !mayBeProse(prose, match));
}
