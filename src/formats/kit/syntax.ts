import { checkRunLength } from './limits.js';
import { countBelow } from './places.js';

/** A part of a translated segment: escaped text, or the stretch of the source that a mark stands for. */
export type Part = string | readonly [start: number, end: number];

/** How characters are spelled in one kind of place: text, an attribute value, CDATA, an Android string. */
export interface Syntax {
  /** Finds whatever does not stand for itself. Has the `g` flag. */
  escapes?: RegExp;
  /** Text that this does not match is spared the search for `escapes`. */
  signOfEscapes?: RegExp;
  unescape?(escape: string): string;
  escape(text: string): string;
  /** Joins a changed segment, where a spelling depends on its neighbours. `copy` gives a stretch of the source. */
  join?: (
    parts: readonly Part[],
    copy: (start: number, end: number) => string,
    segment: { start: number; end: number },
  ) => string;
  /** Written around a changed segment. */
  quote?: string;
  /** The syntax to write instead when one segment is an attribute's whole value. */
  alone?: Syntax;
  /** Plain text: runs of spaces are content, and a line may wrap between two CJK characters. */
  plain?: boolean;
  /** A text may be a label with an access key. */
  accessKeys?: boolean;
}

// What `unescape` gives for an escape that must come back as it was. Unicode sets these code points aside for a
// program's own use; one met in a document is kept like the escapes it stands for.
export const KEPT_WORD = '\uFDD0';
export const KEPT_CONTROL = '\uFDD1';
export const KEPT_BRANCH = '\uFDD2';
export const HARD_BREAK = '\u2028';

/** Characters that end a line in every format, for use in a character class. */
export const HARD_BREAKS = '\\v\\x85\\u2028\\u2029';

/** A stretch of the source, as characters. */
export interface Decoded {
  text: string;
  sourceOffset(index: number): number;
}

export function decode(source: string, start: number, end: number, syntax: Syntax): Decoded {
  const raw = source.slice(start, end);
  const { escapes, signOfEscapes } = syntax;
  let match = escapes && signOfEscapes?.test(raw) !== false ? firstMatch(escapes, raw) : null;
  if (!match) return { text: raw, sourceOffset: (index) => start + index };

  const pieces: string[] = [];
  // From each of these indexes on, the source is further ahead by the matching shift.
  const indexes = [0];
  const shifts = [start];
  let position = 0;
  let length = 0;
  for (; match; match = escapes!.exec(raw)) {
    const characters = syntax.unescape!(match[0]);
    if (characters === match[0]) continue;
    pieces.push(raw.slice(position, match.index), characters);
    length += match.index - position + characters.length;
    position = match.index + match[0].length;
    checkRunLength(indexes.push(length));
    shifts.push(start + position - length);
  }
  pieces.push(raw.slice(position));
  return {
    text: pieces.join(''),
    sourceOffset: (index) => index + shifts[countBelow(index + 1, indexes.length, (at) => indexes[at]!) - 1]!,
  };
}

export function firstMatch(pattern: RegExp, text: string, from = 0): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

const REFERENCES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
/** For a character class. XML 1.0 has no spelling for these, and HTML calls them errors. */
const FORBIDDEN_CHARACTERS = String.raw`\0-\x08\v\f\x0E-\x1F\uFFFE\uFFFF`;
const FORBIDDEN = new RegExp(`[${FORBIDDEN_CHARACTERS}]`, 'g');
const FORBIDDEN_OR_SURROGATE = String.raw`[${FORBIDDEN_CHARACTERS}\uD800-\uDFFF]`;

export function dropForbidden(text: string): string {
  return text.replace(FORBIDDEN, '').toWellFormed();
}

/** An `escape` for HTML and XML that writes the given characters as references. */
export function escaping(special: RegExp): (text: string) => string {
  const troublesome = new RegExp(`${special.source}|${FORBIDDEN_OR_SURROGATE}`);
  const reference = (character: string): string => REFERENCES[character] ?? `&#${character.charCodeAt(0)};`;
  return (text) => (troublesome.test(text) ? dropForbidden(text).replace(special, reference) : text);
}

/** A line feed that the author took the trouble to write as a reference is meant, unlike one that wraps the source. */
export function keepingLineFeed(characters: string): string {
  return characters === '\n' ? HARD_BREAK : characters;
}

const nested = new WeakMap<Syntax, Map<Syntax, Syntax>>();

/** Writes `inner` inside `outer`, as HTML is written inside an XML element. */
export function nest(inner: Syntax, outer: Syntax): Syntax {
  let byOuter = nested.get(inner);
  if (!byOuter) nested.set(inner, (byOuter = new Map<Syntax, Syntax>()));
  let syntax = byOuter.get(outer);
  if (!syntax) {
    syntax = { escape: (text) => outer.escape(inner.escape(text)), quote: inner.quote && outer.escape(inner.quote) };
    byOuter.set(outer, syntax);
  }
  return syntax;
}
