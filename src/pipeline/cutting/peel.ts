import {
  hasLetters,
  hasMarks,
  proseOf,
  tokenize,
  writeTokens,
  type Mark,
  type MarkedText,
  type Token,
} from '../../core/marks.js';
import type { Slice } from './recipe.js';

export interface Peeled {
  before: MarkedText;
  /** Absent when there is nothing to translate, and all of it is in `before`. */
  slice?: Slice;
  after: MarkedText;
}

/** Makes any stretch of a text stand alone: outer spaces and tags are not sent, and pairs that cross its ends are completed. */
export function peel(stretch: MarkedText): Peeled {
  if (!hasLetters(proseOf(stretch))) return { before: stretch, after: '' };
  if (!hasMarks(stretch)) {
    const [before, text, after] = splitOuterSpace(stretch);
    return { before, slice: { text, reopened: 0, closed: 0 }, after };
  }

  const tokens = tokenize(stretch).flatMap((token): Token[] =>
    typeof token === 'string' ? splitOuterSpace(token).filter(Boolean) : [token],
  );
  const partners = findPartners(tokens);
  const isLoose = (index: number): boolean => {
    const token = tokens[index]!;
    return typeof token === 'string' ? token.trim() === '' : token.kind !== 'opaque' && !partners.has(index);
  };
  let first = 0;
  let last = tokens.length - 1;
  for (;;) {
    while (isLoose(first)) first++;
    while (isLoose(last)) last--;
    if (partners.get(first) !== last) break;
    first++;
    last--;
  }

  const reopened: Mark[] = [];
  const closed: Mark[] = [];
  const inner = tokens.slice(first, last + 1).map((token, index): Token => {
    if (typeof token === 'string' || !isLoose(first + index)) return token;
    if (token.kind === 'close') reopened.push({ kind: 'open', letter: 'c', id: token.id });
    else closed.push({ kind: 'close', letter: 'c', id: token.id });
    return { ...token, letter: 'c' };
  });
  return {
    before: writeTokens(tokens.slice(0, first)),
    slice: {
      text: writeTokens([...reopened.reverse(), ...inner, ...closed.reverse()]),
      reopened: reopened.length,
      closed: closed.length,
    },
    after: writeTokens(tokens.slice(last + 1)),
  };
}

function splitOuterSpace(text: string): [string, string, string] {
  const rest = text.trimStart();
  const core = rest.trimEnd();
  return [text.slice(0, text.length - rest.length), core, rest.slice(core.length)];
}

/** For each tag whose partner is here too, the partner's index. */
function findPartners(tokens: readonly Token[]): Map<number, number> {
  const partners = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach((token, index) => {
    if (typeof token === 'string') return;
    if (token.kind === 'open') open.push(index);
    const opener = token.kind === 'close' ? open.pop() : undefined;
    if (opener !== undefined) partners.set(opener, index).set(index, opener);
  });
  return partners;
}
