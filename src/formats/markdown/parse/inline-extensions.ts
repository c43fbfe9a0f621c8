import type { StateInline } from 'markdown-it';
import { urlLength } from '../../kit/code/literals.js';
import { firstMatch } from '../../kit/syntax.js';
import { endOfExpression, readTag } from './jsx.js';
import { parsingOf } from './parsing.js';
import { readShortcode } from './shortcodes.js';

// What GitHub, MkDocs, Hugo and MDX add within a paragraph. A token's type is the kind of `Inline` that it becomes.

export type InlineRule = (state: StateInline, silent: boolean) => boolean;

export function take(state: StateInline, silent: boolean, kind: string, end: number, meta?: object): boolean {
  if (end <= state.pos || end > state.posMax) return false;
  if (!silent) state.push(kind, '', 0).meta = meta ? { ...meta } : null;
  state.pos = end;
  return true;
}

function matching(kind: string, pattern: RegExp): InlineRule {
  return (state, silent) => !!firstMatch(pattern, state.src, state.pos) && take(state, silent, kind, pattern.lastIndex);
}

/** markdown-it takes anything that starts with a bracket for a link, and allows none in another's text. */
function outsideLabels(rule: InlineRule): InlineRule {
  return (state, silent) => !silent && rule(state, silent);
}

/** An amount has a digit after its sign or a space before it, so `$5 and $10` is no formula. */
export const dollarMath = matching(
  'word',
  /\$\$(?:[^$\\]|\\[^]){1,5000}\$\$|\$`[^`]{1,2000}`\$|(?<![A-Za-z\d$])\$(?![\s$])(?:[^$\\`]|\\[^]){1,2000}(?<!\s)\$(?![A-Za-z\d])/y,
);
const TEX = /\\\((?:[^\\]|\\[^()]){1,2000}\\\)|\\\[(?:[^\\]|\\[^[\]]){1,2000}\\\]/y;
export const escapedMath: InlineRule = (state, silent) => {
  const formula = firstMatch(TEX, state.src, state.pos)?.[0];
  const isMath = formula !== undefined && /\\[A-Za-z]|(?<!\\)[\^_=]|^\\\((?:\W*\b[A-Za-z\d]\b){1,20}\W*$/.test(formula);
  return isMath && take(state, silent, 'word', state.pos + formula.length);
};

export const emoji = matching('emoji', /(?<![A-Za-z\d]):(?:[+-]1|100|\d{0,4}[a-z][\w+-]{0,80}):(?![A-Za-z\d])/y);
export const keys = matching('word', /(?<![\w+])\+\+[\w"-]{1,30}(?:\+[\w"-]{1,30}){0,9}\+\+/y);
export const footnote = outsideLabels(matching('aside', /\[\^[^\s[\]]{1,200}\](?!\()/y));
/** `{#id}`, `{ .class key="value" }` and `{: .class }`. */
const ATTRIBUTE_LIST = String.raw`\{:?(?: {0,9}(?:[#.][^\s{}#.][^\s{}]{0,200}|[\w-]{1,60}=(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|[^\s{}"'=]{1,200})|(?<=[ :])(?:data-[\w-]{1,40}|toc|download))(?=[ }])){1,20} {0,9}\}`;
const attributeList = matching('attributes', new RegExp(ATTRIBUTE_LIST, 'y'));
const templateValue = matching('template', /\{\{(?:[^{}]|\{[^{}]{0,200}\}){1,2000}\}\}/y);

const WIKI_LINK = /(?<!\[)\[\[([^[\]*`\n]{1,300})\]\](?![[\](])/y;
export const wikiLink = outsideLabels((state) => {
  const target = firstMatch(WIKI_LINK, state.src, state.pos)?.[1];
  if (target === undefined || state.env.references?.[state.md.utils.normalizeReference(target)]) return false;
  return take(state, false, 'word', WIKI_LINK.lastIndex);
});

const LABEL = /\[[^[\]\\\n]{0,200}\](?![[(])/y;
/** `[text][label]` whose label is defined elsewhere: in a file that is included, or by a plug-in of the site. */
export const foreignReference = outsideLabels((state) => {
  const { pos, posMax } = state;
  const textEnd = state.md.helpers.parseLinkLabel(state, pos, true);
  if (textEnd <= pos + 1 || !firstMatch(LABEL, state.src, textEnd + 1) || LABEL.lastIndex > posMax) return false;
  const end = LABEL.lastIndex;
  state.push('link_open', 'a', 1);
  [state.pos, state.posMax] = [pos + 1, textEnd];
  state.md.inline.tokenize(state);
  state.push('link_close', 'a', -1);
  [state.pos, state.posMax] = [end, posMax];
  return true;
});

/** Scripts without spaces end an address, although GitHub would run on. */
const ADDRESS =
  /(?<![A-Za-z\d])(?:https?:\/\/|www\.)(?=[\p{L}\d])(?:[^\s<>[\]{`"\u2014-\u2026\u2E80-\uD7FF\uFF00-\uFFEF]|(?<=[/=#_])[\u3040-\u9FFF\uAC00-\uD7A3]{1,200}|\[[^\s[\]]{0,50}\]|\{\{[^{}]{1,200}\}\}|\{\w{1,50}\}){1,8000}/uy;
export const bareAddress: InlineRule = (state, silent) => {
  const address = firstMatch(ADDRESS, state.src, state.pos)?.[0];
  if (address === undefined) return false;
  const length = urlLength(address.replace(/[_~]{1,9}(?=[.,;:!?)*]{0,9}$)/, (marks) => '*'.repeat(marks.length)));
  return take(state, silent, state.level > 0 ? 'word' : 'address', state.pos + length);
};

export const hardBreak: InlineRule = (state, silent) => {
  const { src, pos } = state;
  const isEscaped = src[pos] === '\\';
  if (isEscaped ? src[pos + 1] !== '\n' : !src.startsWith('  ', pos - 2) || pos < 2) return false;
  let end = pos + (isEscaped ? 2 : 1);
  while (src[end] === ' ' || src[end] === '\t') end++;
  return take(state, silent, 'break', end);
};

/** `~~deleted~~`, `~deleted~`, `==marked==` and `^^inserted^^`. markdown-it pairs them as it does emphasis. */
export const otherDelimiter = outsideLabels((state) => {
  const character = state.src[state.pos]!;
  const { length, can_open: open, can_close: close } = state.scanDelims(state.pos, true);
  if (length === 2 || (length === 1 && character === '~')) {
    state.push('delimiter', '', 0);
    const marker = character.charCodeAt(0) + 256 * length;
    state.delimiters.push({ marker, length: 0, token: state.tokens.length - 1, end: -1, open, close });
  }
  state.pos += length;
  return true;
});

export const braces: InlineRule = (state, silent) => {
  const { src, pos } = state;
  const parsing = parsingOf(state);
  if (parsing.isMdx) {
    if (
      take(
        state,
        silent,
        /^\{\s*\/\*/.test(src.slice(pos, pos + 9)) ? 'comment' : 'word',
        endOfExpression(src, pos, parsing),
      )
    )
      return true;
  } else {
    const shortcode = readShortcode(src, pos, parsing);
    if (shortcode) return take(state, silent, 'shortcode', shortcode.end, { shortcode });
    if (templateValue(state, silent)) return true;
  }
  if (attributeList(state, silent)) return true;
  parsing.complain(offsetOf(state), 'a "{" must start a JavaScript expression that a "}" ends, or be written "\\{"');
  return false;
};

/** Comes after markdown-it's own rules for what starts with `<`, which take all that is valid HTML. */
export const jsxTag: InlineRule = (state, silent) => {
  const { src, pos } = state;
  const parsing = parsingOf(state);
  if (!/\S/.test(src[pos + 1] ?? '') || !(parsing.isMdx || /[A-Z]/.test(src[pos + 1]!))) return false;
  const tag = readTag(src, pos, parsing);
  if (tag) return take(state, silent, 'tag', tag.end, { tag });
  parsing.complain(offsetOf(state), 'a "<" must start a valid tag, or be written "\\<"');
  return false;
};

function offsetOf(state: StateInline): number {
  return (state.env.offset as number) + state.pos;
}
