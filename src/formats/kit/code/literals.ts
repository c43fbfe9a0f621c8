import { KEPT_BRANCH, KEPT_CONTROL, KEPT_WORD } from '../syntax.js';
import { balanced } from '../templates.js';

// What documents quote as it is, beside the placeholders of messages: addresses, formulas and expressions.

// The scripts that put no space after a URL, and the punctuation that never belongs to one.
const URL_CHARACTER = String.raw`[^\s<>"\x60\x85\xAB\xBB\u0E00-\u0EFF\u2014-\u2026\u2E80-\uD7FF${KEPT_CONTROL}${KEPT_BRANCH}\uFF00-\uFFEF]`;
const URL_PART = String.raw`${URL_CHARACTER}{1,8000}|(?<=[/=#_])[\u0E00-\u0EFF\u30A0-\u9FFF\uAC00-\uD7A3]{1,200}`;
const MAILBOX = String.raw`[\w.+\-\xC0-\u024F${KEPT_WORD}]`;
const HOST_LABEL = String.raw`[A-Za-z\d\-\xC0-\u024F]{1,63}`;

/** A condition within a URL chooses a part of the address, not words. */
export const BRANCH_IN_URL = String.raw`(?=\{[{%]-? ?#?(?:if|unless) )(?<=://[^\s{}]{1,300})(?:\{[{%][^{}]{1,200}\}\}?(?!\})|[^\s{}<>"]){1,300}?\{[{%]-? ?(?:/if|/unless|end\w{0,6}) ?-?[%}]\}`;

const ADDRESSES = [
  String.raw`(?<url>\b(?:[A-Za-z]{2,12}://|www\.(?=\w))(?:${URL_PART}){1,50})`,
  // A bare query string, as in the citation data that wikis keep in `title`.
  String.raw`(?<![\w.&])[\w.]{1,40}=[^\s&=]{0,2000}(?:&[\w.]{1,40}=[^\s&]{0,2000}){2,200}`,
  String.raw`(?<!${MAILBOX})(?:mailto:)?${MAILBOX}{1,64}@${HOST_LABEL}(?:\.${HOST_LABEL}){1,10}`,
];

const between = (open: string, close: string): string => `${open}(?:(?!${open})[^]){1,2000}?${close}`;

/** TeX, as pages hold it for MathJax and KaTeX, and as wikis put it in a formula's `alt`. */
export const TEX = [
  between(String.raw`\\\(`, String.raw`\\\)`),
  between(String.raw`\\\[`, String.raw`\\\]`),
  between(String.raw`\\begin\{`, String.raw`\\end\{[\w*]{1,30}\}`),
  String.raw`\{\\(?:display|text|script)style\b(?:(?!\{\\\w{4,7}style)[^]){0,5000}\}`,
  String.raw`\$\$(?=[^$]{0,200}[\\^_=])[^$]{1,1000}\$\$`,
  String.raw`\$(?<![\w$]\$)(?![\s{!]|\d[\d.,]*\s)(?=[^$]{0,200}[\\^=]|[a-z](?:_[^$\s]{1,20})?\$)[^$\n]{1,300}(?<![\s{(])\$(?![\w{(!])`,
].join('|');

const OTHERS = [
  // An escape, a command of TeX with its arguments, or a step of a Windows path.
  String.raw`\\(?:[nrt](?![a-z])|[A-Za-z]{1,40}(?:[_^]?${balanced('{', '}')}|[_^]\w){0,9})`,
  String.raw`&(?:[A-Za-z][A-Za-z\d]{1,31}|#\d{1,7}|#x[\dA-Fa-f]{1,6});`,
  String.raw`(?:\$!?|[#%])\{[^{}]{1,200}\}`,
  // Markdown's code and the target of its link. Backticks around a capitalised phrase are quotation marks.
  String.raw`\x60(?<![\w\x60]\x60)(?!\s|[A-Z][a-z']{0,30},? )[^\x60\n]{1,200}(?<!\s)\x60(?![\w\x60])`,
  String.raw`(?<=\]\()[\w-]{0,100}[./#][\w./#?=&%-]{1,500}(?=\))`,
  // The merge tags of mailing services: `[[unsubscribe]]`, `##name##`, `%%First Name%%`, `[name,fallback=friend]`.
  String.raw`\[\[[A-Za-z][\w.-]{0,60}\]\]|##[A-Za-z][\w.-]{0,60}##|\[\w{1,60}, ?fallback=[^[\]]{0,100}\]`,
  String.raw`%%(?<![\w%]%%)[A-Za-z]\w{1,30}(?: \w{1,30}){1,3}%%`,
  // JSX and Svelte: a call, a comment, a space, or anything with an operator.
  String.raw`\{(?:[\w$.]{1,100}\([^{}]{0,200}\)|/\*[^{}]{0,1000}\*/|' '|" ")\}`,
  String.raw`\{(?=[!\w$(][^{}]{0,200}?(?:=>|&&|\|\||===|\?\.| \?\?? | [+*] ))[^{}]{1,500}\}`,
];

export const LITERAL = new RegExp([...ADDRESSES, ...OTHERS].join('|'), 'g');
/** Text that this does not match has no literal. */
export const SIGN_OF_LITERAL = /[{@=\\&`]|\]\(|\[\[|##|%%|:\/\/|www\./;

/** Leaves the sentence its own punctuation, and a bracket that the URL did not open. */
export function urlLength(url: string): number {
  let unopened = url.split(/[)\]]/).length - url.split(/[([]/).length;
  let length = url.length;
  while (".,;:!?'*".includes(url[length - 1]!) || (')]'.includes(url[length - 1]!) && unopened-- > 0)) length--;
  return length;
}
