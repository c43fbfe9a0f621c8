import { type Token, tokenize } from '../../core/marks.js';
import type { Draft } from './segments/draft-segment.js';
import { placeWraps } from './segments/wrapping.js';
import type { Syntax } from './syntax.js';

/** Takes the tokens of a translation in order. Gives each text escaped and wrapped, and nothing for a mark. */
export type WriteText = (token: Token, syntax: Syntax) => string;

const withoutWraps: WriteText = (token, syntax) => (typeof token === 'string' ? syntax.escape(token) : '');

export function textWriter(source: string, segment: Draft, translation: readonly Token[]): WriteText {
  const { wraps } = segment;
  if (wraps.length === 0) return withoutWraps;
  const indexes = wraps.filter((_, index) => index % 3 === 0);
  const places = placeWraps(
    flatten(tokenize(segment.text)),
    indexes,
    flatten(translation),
    segment.syntax.plain ?? false,
  );
  let wrap = 0;
  let written = 0;
  return (token, syntax) => {
    if (typeof token !== 'string') {
      written++;
      return '';
    }
    let output = '';
    let position = 0;
    for (; places[wrap]! < written + token.length; wrap++) {
      const at = places[wrap]! - written;
      const lineEnd = source.slice(wraps[wrap * 3 + 1], wraps[wrap * 3 + 2]);
      // One spelled as a reference might land in CDATA, where it would mean something else.
      if (at < position || lineEnd.includes('&')) continue;
      output += syntax.escape(token.slice(position, at)) + lineEnd;
      position = token[at] === ' ' ? at + 1 : at;
    }
    written += token.length;
    return output + syntax.escape(token.slice(position));
  };
}

function flatten(tokens: readonly Token[]): string {
  return tokens.map((token) => (typeof token === 'string' ? token : '\uFFFC')).join('');
}
