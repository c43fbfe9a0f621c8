import { decodeHTMLStrict } from 'entities/decode';
import { HTML_TEXT } from '../../html/syntaxes.js';
import { dropForbidden, escaping, keepingLineFeed, KEPT_WORD, type Syntax } from '../../kit/syntax.js';

const READING = {
  escapes: /\\[!-/:-@[-`{-~]|&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,31});/g,
  signOfEscapes: /[\\&]/,
  unescape: (escape: string) => (escape.startsWith('\\') ? escape[1]! : keepingLineFeed(decodeHTMLStrict(escape))),
};

/** Python-Markdown, which MkDocs uses, honours a backslash before few others. An escaped backtick can still end code. */
const TAKES_BACKSLASH = '\\*_{}[]()#+-.!>';
const NAMES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '"': '&quot;' };

export function reference(character: string): string {
  return NAMES[character] ?? `&#${character.codePointAt(0)};`;
}

export function escapeCharacter(character: string): string {
  return TAKES_BACKSLASH.includes(character) ? `\\${character}` : reference(character);
}

/** What is syntax, or may be with whatever stands beside the text. Other punctuation is left easy to read. */
const SPECIAL = [
  /[\\`*[\]{]/,
  /(?<![\p{L}\d])_|_(?![\p{L}\d])/u,
  /<(?! )|^>|&(?=#?\w*(?:;|$))/,
  /(?<! )~|~(?=~)|(?<==)=(?! )|(?<=[^ ]=)=|(?<=\^)\^|(?<=\+)\+(?=\w)/,
  // An emoji, an address, and the marks that close a heading.
  /(?<![A-Za-z\d]):(?=[\w+-]{1,80}:)|:(?=\/\/)|(?<=www)\.|(?<![^ ])#(?=#{0,99} ?$)/,
]
  .map(({ source }) => source)
  .join('|');
const SIGN_OF_SPECIAL = /[\\`*[\]{_<>&~=^+:#|"]|www/;

/** Text within a leaf. `further` are characters that would end the leaf. */
export function inlineSyntax(further: '' | '|' | '"'): Syntax {
  const special = new RegExp(further ? `${SPECIAL}|[${further}]` : SPECIAL, 'gu');
  const escape = (character: string): string => (character === '|' ? '\\|' : escapeCharacter(character));
  return {
    ...READING,
    escape(text) {
      const allowed = dropForbidden(text);
      return SIGN_OF_SPECIAL.test(allowed) ? allowed.replace(special, escape) : allowed;
    },
  };
}

/** The title of a link, by the character that opens it. Not every reader honours a backslash in a title. */
export const LINK_TITLES: Record<string, Syntax> = {
  '"': { ...READING, escape: escaping(/[&<"\\`|{]/g) },
  "'": { ...READING, escape: escaping(/[&<'\\`|{]/g) },
  '(': { ...READING, escape: escaping(/[&<()\\`|{]/g) },
};

const inTable = new WeakMap<Syntax, Syntax>();

/** An attribute's value in a leaf, where a bar might end a cell. */
export function attributeSyntax(html: Syntax): Syntax {
  let syntax = inTable.get(html);
  if (!syntax) {
    const escape = (text: string): string => html.escape(text).replaceAll('|', reference('|'));
    inTable.set(html, (syntax = { ...html, escape, alone: html.alone && attributeSyntax(html.alone) }));
  }
  return syntax;
}

/** A JavaScript string as the value of a prop: `title={'Hello'}`. */
export const SCRIPT_STRING: Syntax = {
  escape: (text) => dropForbidden(text).replace(/['"\\|]/g, (special) => `\\x${special.charCodeAt(0).toString(16)}`),
};

/**
 * A theme may print a shortcode's parameter as text, as HTML or as Markdown, so no escape is right for all. What could
 * be syntax is written as its look-alike.
 */
export const PARAMETER: Syntax = {
  escapes: /\\"/g,
  unescape: () => '"',
  escape: (text) =>
    dropForbidden(text)
      .replace(/(?<![^\s(])"/g, '“')
      .replaceAll('"', '”')
      .replaceAll("'", '’')
      .replace(/[\\`*[\]{}|]|<(?! )|(?<! )~|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, (special) =>
        String.fromCharCode(special.charCodeAt(0) + 0xfee0),
      ),
};

/** The text of an HTML block. Docusaurus reads code spans, links and braces there too. */
export const BLOCK_TEXT: Syntax = {
  escapes: new RegExp(`${HTML_TEXT.escapes!.source}|\`[^\`\\n]{1,200}\`|(?<=\\])\\([^\\s()<>]{1,500}\\)`, 'g'),
  signOfEscapes: /[&<@`\]]/,
  unescape: (escape) => (/^[`(]/.test(escape) ? KEPT_WORD : HTML_TEXT.unescape!(escape)),
  escape: escaping(/[&<>{`]/g),
};
