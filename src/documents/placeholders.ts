import type { DocumentOptions } from './document.js';
import { firstMatch, KEPT_CONTROL, KEPT_WORD } from './syntax.js';
import { BRACE_TAG, isControlTag, PERCENT_TAG } from './templates.js';

/** How something that stays at home takes part in its sentence. */
export interface Standing {
  /** It is read as a word, so the engine must see it even at the sentence's edge. */
  word: boolean;
  /** It must keep its order among its kind. */
  ordered: boolean;
}

export const WORD: Standing = { word: true, ordered: false };
const ORDERED_WORD: Standing = { word: true, ordered: true };
export const ASIDE: Standing = { word: false, ordered: false };
export const CONTROL: Standing = { word: false, ordered: true };

export interface Placeholder {
  start: number;
  end: number;
  standing: Standing;
}

/** Gives the placeholders of a text in order, without overlaps. */
export type FindPlaceholders = (text: string) => Placeholder[];

const NAME = String.raw`[\w$\xC0-\u024F\u0370-\u052F][\w$.\-[\]\xC0-\u024F\u0370-\u052F]{0,99}`;
const ICU_FORMAT = String.raw`,\s*(?:number|date|time|duration|ordinal|spellout)\b[^{}]{0,60}`;
const PRINTF_SIZE = String.raw`[-+#0,]{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh?|ll?|z)?`;
// The scripts that put no space after a URL, and the punctuation that never belongs to one.
const URL_CHARACTER = String.raw`[^\s<>"\x60{\x85\xAB\xBB\u0E00-\u0EFF\u2014-\u2026\u2E80-\uD7FF\uFDD1\uFF00-\uFFEF]`;
const URL_PART = String.raw`${URL_CHARACTER}{1,8000}|(?<=[/=#_])[\u0E00-\u0EFF\u30A0-\u9FFF\uAC00-\uD7A3]{1,200}|${BRACE_TAG}|\{`;
const MAILBOX = String.raw`[\w.+\-\xC0-\u024F]`;
const HOST_LABEL = String.raw`[A-Za-z\d\-\xC0-\u024F]{1,63}`;

const VALUES = [
  String.raw`[$#%]\{[^{}]{1,200}\}`,
  String.raw`\{(?:${NAME}(?:[:!][^{}\s]{1,30}|${ICU_FORMAT})?| ${NAME} )\}`,
  String.raw`\{\d{1,2},-?\d{1,3}:[^{}\s]{1,30}\}`,
  // JSX: a call, a comment or a space.
  String.raw`\{(?:${NAME}\([^{}]{0,200}\)|/\*[^{}]{0,1000}\*/|' '|" ")\}`,
  String.raw`\$t\([^()]{1,200}\)|\$\([A-Za-z_]\w{1,60}\)`,
  // TeX, as pages hold it for MathJax and KaTeX.
  String.raw`\\\((?:(?!\\\()[^]){1,1000}?\\\)|\\\[(?:(?!\\\[)[^]){1,1000}?\\\]|\$\$(?=[^$]{0,200}[\\^_=])[^$]{1,1000}\$\$`,
  String.raw`\*\|[\w:]{1,60}\|\*`,
  String.raw`%[A-Z][A-Z\d_]{2,60}%|(?<!\d)%%?[A-Za-z][\w.]{2,60}%%?(?![\w@])`,
  String.raw`%(?:\d{1,2}\$)?#@\w{1,60}@`,
  String.raw`%(?:\d{1,2}\$|\(\w{1,60}\))${PRINTF_SIZE}[a-zA-Z@]`,
  '%%',
  // A bare query string, as in the citation data that wikis keep in `title`.
  String.raw`(?<![\w.&])[\w.]{1,40}=[^\s&=]{0,2000}(?:&[\w.]{1,40}=[^\s&]{0,2000}){2,200}`,
  String.raw`(?<!${MAILBOX})(?:mailto:)?${MAILBOX}{1,64}@${HOST_LABEL}(?:\.${HOST_LABEL}){1,10}`,
];
// "20%off" and "5 %discount" are prose; "%dkm" is not.
const POSITIONAL = String.raw`\{(?::[^{}\s]{1,30})?\}|(?<!\d)%${PRINTF_SIZE}(?:[sdf](?![a-z]{3})|[iuxXeEgGcp@](?![A-Za-z\d]))`;
const PLACEHOLDER = new RegExp(
  [
    String.raw`(?<template>\$?(?:${BRACE_TAG})|${PERCENT_TAG})`,
    String.raw`(?<url>\b(?:[A-Za-z]{2,12}://|www\.(?=\w))(?:${URL_PART}){1,50})`,
    ...VALUES,
    `(?<positional>${POSITIONAL})`,
  ].join('|'),
  'g',
);
/** Most prose has none of these, and is spared the full search. */
const MAY_HOLD_PLACEHOLDER = /[{%@$|=\\]|:\/\/|www\./;

// Engines drop or refuse control characters, such as those that colour a terminal.
const ALWAYS_KEPT = new RegExp(`\\x1B\\[[\\d;]{0,20}m|[\\0-\\x08\\x0E-\\x1F${KEPT_WORD}${KEPT_CONTROL}]`, 'g');

const finders = new WeakMap<DocumentOptions, FindPlaceholders>();

export function placeholderFinder(options: DocumentOptions): FindPlaceholders {
  let finder = finders.get(options);
  if (finder) return finder;
  const terms = termPattern(options.keepTerms ?? []);
  finder = (text) => {
    const found: Placeholder[] = [];
    collect(ALWAYS_KEPT, text, found, ([kept]) => (kept === KEPT_WORD ? WORD : CONTROL));
    if (options.protectPlaceholders !== false && MAY_HOLD_PLACEHOLDER.test(text)) {
      collect(PLACEHOLDER, text, found, standingOf);
    }
    if (terms) collect(terms, text, found, () => WORD);
    return found.length > 1 ? joinOverlaps(found) : found;
  };
  finders.set(options, finder);
  return finder;
}

function collect(
  pattern: RegExp,
  text: string,
  found: Placeholder[],
  standingOf: (match: RegExpExecArray) => Standing,
): void {
  for (let match = firstMatch(pattern, text); match; match = pattern.exec(text)) {
    const length = match.groups?.url ? urlLength(match[0]) : match[0].length;
    found.push({ start: match.index, end: match.index + length, standing: standingOf(match) });
  }
}

function standingOf({ groups }: RegExpExecArray): Standing {
  if (groups!.template && isControlTag(groups!.template)) return CONTROL;
  return groups!.positional ? ORDERED_WORD : WORD;
}

/** Leaves the sentence its own punctuation, and a bracket that the URL did not open. */
function urlLength(url: string): number {
  let unopened = url.split(/[)\]]/).length - url.split(/[([]/).length;
  let length = url.length;
  while (".,;:!?'*".includes(url[length - 1]!) || (')]'.includes(url[length - 1]!) && unopened-- > 0)) length--;
  return length;
}

function joinOverlaps(found: Placeholder[]): Placeholder[] {
  const joined: Placeholder[] = [];
  for (const next of found.sort((one, other) => one.start - other.start || other.end - one.end)) {
    const last = joined.at(-1);
    if (last && next.start < last.end) last.end = Math.max(last.end, next.end);
    else joined.push(next);
  }
  return joined;
}

/** A letter or digit of a script that puts spaces between words. */
const SPACED = String.raw`(?![\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF\u2E80-\uD7FF])[\p{L}\p{N}\p{M}]`;
const STARTS_SPACED = new RegExp(`^${SPACED}`, 'u');
const ENDS_SPACED = new RegExp(`${SPACED}$`, 'u');

/** Matches whole words, the longest term first, however the source wraps them. */
function termPattern(keepTerms: readonly string[]): RegExp | undefined {
  const terms = keepTerms.map((term) => term.trim()).filter(Boolean);
  if (terms.length === 0) return undefined;
  // Terms that need the same boundaries share them: a Unicode class for each of a thousand terms is slow to compile.
  const byBoundaries = new Map<string, string[]>();
  for (const term of terms.sort((one, other) => other.length - one.length)) {
    const frame = `${STARTS_SPACED.test(term) ? `(?<!${SPACED})` : ''}(?:TERMS)${ENDS_SPACED.test(term) ? `(?!${SPACED})` : ''}`;
    if (!byBoundaries.has(frame)) byBoundaries.set(frame, []);
    byBoundaries.get(frame)!.push(term.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+'));
  }
  // A term that ends in a symbol goes first, so that "C++" wins over "C".
  const groups = [...byBoundaries].sort(
    ([one], [other]) => Number(other.endsWith('TERMS)')) - Number(one.endsWith('TERMS)')),
  );
  return new RegExp(groups.map(([frame, group]) => frame.replace('TERMS', () => group.join('|'))).join('|'), 'gu');
}
