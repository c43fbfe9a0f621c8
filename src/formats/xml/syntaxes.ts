import { decodeHTMLStrict, decodeXML } from 'entities/decode';
import { escaping, HARD_BREAK, keepingLineFeed, KEPT_CONTROL, KEPT_WORD, type Syntax } from '../kit/syntax.js';
import { CDATA } from '../kit/walker.js';

/** How the character data of a vocabulary is spelled, outside CDATA and inside it. */
export interface Spelling {
  text: Syntax;
  cdata: Syntax;
}

const REFERENCE = '&[^;]+;';
// Pieces of HTML in character data that is not HTML as a whole.
const ESCAPED_HTML = String.raw`&lt;/?[A-Za-z][\w-]{0,30}(?:\s(?:(?!&[lg]t;)[^>]){0,500})?/?(?:&gt;|>)|&amp;#?\w{2,31};`;
const HTML_IN_CDATA = String.raw`</?[A-Za-z][\w-]{0,30}(?:\s[^<>]{0,500})?/?>|&#?\w{2,31};`;
const BACKSLASH = String.raw`\\u[\da-fA-F]{4}|\\(?:&quot;|&apos;|[^&<])`;

function decodeReference(reference: string): string {
  const characters = decodeXML(reference);
  return characters === reference ? KEPT_WORD : characters;
}

function unescapeText(escape: string): string {
  if (escape.startsWith('&lt;') && escape.length > 4) return KEPT_CONTROL;
  if (escape.startsWith('&amp;') && escape.length > 5) return KEPT_WORD;
  return keepingLineFeed(decodeReference(escape));
}

function unescapeCdata(escape: string): string {
  return escape.startsWith('<') ? KEPT_CONTROL : KEPT_WORD;
}

function decodeBackslash(escape: string): string {
  if (escape.length === 6 && escape[1] === 'u') {
    const character = String.fromCharCode(parseInt(escape.slice(2), 16));
    // An escaped space is one that Android must not fold.
    return character === ' ' ? KEPT_CONTROL : keepingLineFeed(character);
  }
  return escape === '\\n' || escape === '\\t' ? HARD_BREAK : decodeXML(escape.slice(1));
}

function syntax(patterns: string[], unescape: (escape: string) => string, escape: (text: string) => string): Syntax {
  return { escapes: new RegExp(patterns.join('|'), 'g'), unescape, escape };
}

/** https://developer.android.com/guide/topics/resources/string-resource#escaping_quotes */
function inAndroid(base: Syntax, keepQuotes: boolean): Syntax {
  return syntax(
    [BACKSLASH, ...(keepQuotes ? ['"'] : []), ...(base.escapes ? [base.escapes.source] : [])],
    (escape) =>
      escape === '"' ? KEPT_CONTROL : escape.startsWith('\\') ? decodeBackslash(escape) : base.unescape!(escape),
    (text) => base.escape(text.replace(/[\\'"]|^[@?]/g, '\\$&')),
  );
}

const escapeText = escaping(/[&<>]/g);

export const XML: Spelling = {
  text: syntax([ESCAPED_HTML, REFERENCE], unescapeText, escapeText),
  cdata: syntax([HTML_IN_CDATA], unescapeCdata, (text) => CDATA.escape(text)),
};
export const ANDROID: Spelling = { text: inAndroid(XML.text, true), cdata: inAndroid(XML.cdata, true) };

/** XHTML and SVG show `&lt;b&gt;` as it is, and `&eacute;` is a letter of a word. */
export const XHTML: Spelling = {
  text: syntax(
    [REFERENCE],
    (reference) => {
      const characters = decodeHTMLStrict(reference);
      return /^[\p{Lu}\p{Ll}]$/u.test(characters) ? characters : decodeReference(reference);
    },
    escapeText,
  ),
  cdata: CDATA,
};

/** Character data that is HTML as a whole: every escape of the outer layer is undone, and the rest left to HTML. */
export const AROUND_HTML: Spelling = { text: syntax([REFERENCE], decodeReference, escapeText), cdata: CDATA };
export const ANDROID_AROUND_HTML: Spelling = {
  text: inAndroid(AROUND_HTML.text, false),
  cdata: inAndroid(CDATA, false),
};

const unescapeAttribute = (reference: string): string => keepingLineFeed(decodeReference(reference));
const DOUBLE_QUOTED = syntax([REFERENCE], unescapeAttribute, escaping(/[&<>"]/g));
const SINGLE_QUOTED = syntax([REFERENCE], unescapeAttribute, escaping(/[&<>']/g));

export function attributeSyntaxAfter(quote: string): Syntax {
  return quote === '"' ? DOUBLE_QUOTED : SINGLE_QUOTED;
}
