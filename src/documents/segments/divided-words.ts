import { type Token, tokenize, writeTokens } from '../../core/marks.js';
import type { Draft } from './draft-segment.js';

/** For each pair of tags within a word, by its number: how many of the word's letters stand before and after it. */
export type Overhangs = Map<number, [before: number, after: number]>;

const DIVIDES_WORD = /[\p{Lu}\p{Ll}]<\/?g\d+>\p{Ll}/u;
/** Others, such as `sup` and `span`, often part two words that only a style sheet sets apart. */
const STYLES_LETTERS = /^[<[](?:a|b|em|font|i|mark|strong|u)[\s>\]]/i;
const LETTERS = /^[\p{Lu}\p{Ll}]*$/u;
const LONGEST_OVERHANG = 30;

/** `un<b>believ</b>able` is sent as `<b>unbelievable</b>`, since no engine can translate half a word. */
export function joinDividedWords(draft: Draft, source: string): void {
  if (!draft.text.includes('</g') || !DIVIDES_WORD.test(draft.text)) return;
  const tokens = tokenize(draft.text);
  for (const [at, id, inner] of pairsAroundText(tokens)) {
    const markup = draft.marks[(id - 1) * 4]!;
    if (!STYLES_LETTERS.test(source.slice(markup, markup + '<strong>'.length))) continue;
    const [previous, next] = [textAt(tokens, at - 1), textAt(tokens, at + 3)];
    const before = /^\p{Ll}/u.test(inner) ? /[\p{Lu}\p{Ll}]*$/u.exec(previous.slice(-LONGEST_OVERHANG))![0] : '';
    const after = /[\p{Lu}\p{Ll}]$/u.test(inner.slice(-2)) ? /^\p{Ll}*/u.exec(next.slice(0, LONGEST_OVERHANG))![0] : '';
    if (!before && !after) continue;
    if (before) tokens[at - 1] = previous.slice(0, -before.length);
    if (after) tokens[at + 3] = next.slice(after.length);
    tokens[at + 1] = before + inner + after;
    (draft.overhangs ??= new Map()).set(id, [before.length, after.length]);
  }
  draft.text = writeTokens(tokens);
}

/** Puts as many letters of the translation outside each pair as the source had there, if it is long enough. */
export function divideWords(tokens: readonly Token[], overhangs: Overhangs): Token[] {
  const groups = tokens.map((token) => [token]);
  for (const [at, id, inner] of pairsAroundText(tokens)) {
    const [before, after] = overhangs.get(id) ?? [0, 0];
    const [head, tail] = [inner.slice(0, before), inner.slice(inner.length - after)];
    const middle = inner.slice(before, inner.length - after);
    if (before + after >= inner.length || !LETTERS.test(head) || !LETTERS.test(tail) || /^\p{M}/u.test(middle))
      continue;
    groups[at]!.unshift(head);
    groups[at + 1] = [middle];
    groups[at + 2]!.push(tail);
  }
  return groups.flat().filter((token) => token !== '');
}

function* pairsAroundText(tokens: readonly Token[]): Generator<[at: number, id: number, inner: string]> {
  for (const [at, open] of tokens.entries()) {
    const [inner, close] = [tokens[at + 1], tokens[at + 2]];
    if (typeof open === 'string' || open.kind !== 'open' || typeof inner !== 'string') continue;
    if (typeof close === 'object' && close.kind === 'close') yield [at, open.id, inner];
  }
}

function textAt(tokens: readonly Token[], index: number): string {
  const token = tokens[index];
  return typeof token === 'string' ? token : '';
}
