import { KEPT_WORD, type Syntax } from '../kit/syntax.js';

const STRING: Syntax = {
  escapes: /\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\./g,
  signOfEscapes: /\\/,
  unescape(escape) {
    const characters = JSON.parse(`"${escape}"`) as string;
    return characters.isWellFormed() ? characters : KEPT_WORD;
  },
  escape: (text) => JSON.stringify(text).slice(1, -1),
};

const NOT_ASCII = /[\x80-\uFFFF]/g;
const ASCII_STRING: Syntax = {
  ...STRING,
  escape: (text) =>
    STRING.escape(text).replace(NOT_ASCII, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
};

/** A file that escapes all but ASCII, as Python and PHP write it, stays that way. */
export function stringSyntaxOf(source: string): Syntax {
  return /\\u(?!00[0-7])/.test(source) && source.search(NOT_ASCII) < 0 ? ASCII_STRING : STRING;
}
