import { decodeXML } from 'entities/decode';
import { attributeOf } from '../kit/tags.js';
import type { Token } from './inline.js';
import type { Entry, Xliff } from './parse-xliff.js';

/**
 * What an entry's target holds. A `copy` of the source stands in for a translation in many tools, and a `draft` has
 * words of its own under a state that asks for a translation.
 */
export type Progress = 'empty' | 'copy' | 'draft' | 'translated';

const UNTRANSLATED = /^(?:new|needs-translation|initial)$/;
const SIGNED_OFF = /^(?:final|signed-off|reviewed)$/;

/** The words without their codes. Xcode numbers the arguments of its copies. */
export function wordsOf(source: string, tokens: readonly Token[]): string {
  let words = '';
  for (const { kind, start, end, tag } of tokens) {
    if (!tag && kind !== 'control') words += source.slice(start, end);
  }
  return decodeXML(words.replace(/<!\[CDATA\[|\]\]>|(?<=%)\d\$/g, ''))
    .replace(/\s+/g, ' ')
    .trim();
}

/** The state, if the entry has one. */
export function stateOf(version: Xliff['version'], { tag, target }: Entry): string | undefined {
  if (attributeOf(tag, 'approved') === 'yes') return 'final';
  const holder = version === 2 ? tag : target?.tag;
  return holder && attributeOf(holder, 'state');
}

/** With `isExport`, the file is labelled with no other language than its source's, so no state makes a copy a translation. */
export function progressOf(source: string, version: Xliff['version'], entry: Entry, isExport: boolean): Progress {
  if (!entry.target) return 'empty';
  const state = stateOf(version, entry);
  const words = wordsOf(source, entry.target.tokens);
  if (words === '') return SIGNED_OFF.test(state ?? '') && !isExport ? 'translated' : 'empty';
  if (words !== wordsOf(source, entry.source.tokens)) return UNTRANSLATED.test(state ?? '') ? 'draft' : 'translated';
  return isExport || UNTRANSLATED.test(state ?? 'new') ? 'copy' : 'translated';
}

/** Among real translations, a copy of one word with no state is most likely a name, or "OK". */
export function isSameInBoth(source: string, version: Xliff['version'], entry: Entry): boolean {
  return stateOf(version, entry) === undefined && !wordsOf(source, entry.source.tokens).includes(' ');
}

/** A `mrk` that marks one segment in XLIFF 1. */
export interface MarkedSegment {
  open: Token;
  close: [number, number];
  tokens: Token[];
}

/** By their `mid`. */
export function markedSegmentsOf(tokens: readonly Token[]): Map<string | undefined, MarkedSegment> {
  const segments = new Map<string | undefined, MarkedSegment>();
  let current: MarkedSegment | undefined;
  for (const token of tokens) {
    if (token.kind !== 'break') {
      current?.tokens.push(token);
    } else if (token.tag === current?.open.tag) {
      current!.close = [token.start, token.end];
      current = undefined;
    } else {
      current = { open: token, close: [token.end, token.end], tokens: [] };
      segments.set(attributeOf(token.tag!, 'mid'), current);
    }
  }
  // What follows `<mrk/>` is not in it.
  for (const segment of segments.values()) if (segment.close[0] === segment.close[1]) segment.tokens = [];
  return segments;
}
