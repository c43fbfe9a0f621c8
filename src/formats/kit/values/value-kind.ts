import { hasIcuChoice } from '../../../messages/syntaxes.js';

/** What a string value is written in. */
export type ValueKind = 'text' | 'html' | 'markdown' | 'icu';

/** Tags of other names, such as React's `<0>` and `<Link>`, are a program's own, and text keeps them as pairs. */
const ELEMENTS = `a|abbr|b|blockquote|button|code|dd|div|em|figure|h[1-6]|i|kbd|label|li|mark|ol|p|pre|s|script|section|small|span|strong|style|sub|sup|table|td|u|ul`;
const HTML = new RegExp(
  String.raw`</(?:${ELEMENTS})>|<(?:br|hr|p|li) ?/?>|<img\s|&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});`,
);
const STARTS_WITH_BLOCK = /^\s*<(?:!doctype|html|div|p|h[1-6]|ul|ol|table|section|article|blockquote|figure)[\s>]/i;
const MARKDOWN = new RegExp(
  [
    String.raw`\]\([^\s()]{1,2000}(?:\)|\(| ")`,
    String.raw`(?<![\w*])\*\*[^\s*][^*\n]{0,500}\*\*`,
    String.raw`(?<![^\s(])([*_])\p{L}[^*_\n]{0,200}(?<=\S)\1(?![^\s.,;:!?)])`,
    '`[^`\\n]{1,200}`',
    String.raw`^(?:#{1,6} \S|\x60{3}|~{3}|\[[^\]\n]{1,100}\]: \S|\|? ?:?-{3,200}:? ?\|)`,
  ].join('|'),
  'mu',
);

export function kindOf(value: string): ValueKind {
  if (!/[{<&*_`#\]|~]/.test(value)) return 'text';
  if (hasIcuChoice(value)) return 'icu';
  if (STARTS_WITH_BLOCK.test(value)) return 'html';
  if (MARKDOWN.test(value)) return 'markdown';
  return HTML.test(value) ? 'html' : 'text';
}
