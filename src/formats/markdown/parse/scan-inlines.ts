import type { StateInline, Token } from 'markdown-it';
import { checkRunLength } from '../../kit/limits.js';
import { firstMatch } from '../../kit/syntax.js';
import * as added from './inline-extensions.js';
import type { InlineRule } from './inline-extensions.js';
import { readTag, type Tag } from './jsx.js';
import { createParser } from './markdown-it.js';
import { type Parsing, parsingOf } from './parsing.js';
import type { Shortcode } from './shortcodes.js';
import { criticArrow, criticMarkup, directive } from './spans.js';

/** Syntax within a leaf. Text is what lies between. `open` and `close` are the delimiters of emphasis and its kin. */
export interface Inline {
  kind:
    | 'open'
    | 'close'
    | 'link'
    | 'linkEnd'
    | 'image'
    | 'imageEnd'
    | 'span'
    | 'spanEnd'
    | 'divider'
    | 'tag'
    | 'shortcode'
    | 'template'
    | 'attributes'
    | 'code'
    | 'word'
    | 'address'
    | 'emoji'
    | 'aside'
    | 'comment'
    | 'break';
  start: number;
  end: number;
  /** Its offsets count from the start of the text that was scanned. */
  tag?: Tag;
  shortcode?: Shortcode;
}

const parser = createParser();
const own = Object.fromEntries(parser.inline.ruler.__rules__.map(({ name, fn }) => [name, fn])) as Record<
  'escape' | 'backticks' | 'emphasis' | 'link' | 'image' | 'autolink' | 'html_inline',
  InlineRule
>;

/** In MDX only a comment is HTML. */
const html: InlineRule = (state, silent) =>
  (!parsingOf(state).isMdx || state.src.startsWith('<!--', state.pos)) && own.html_inline(state, silent);
/** `<svg:rect>` is a tag in MDX. */
const autolink: InlineRule = (state, silent) =>
  (!parsingOf(state).isMdx || /^<(?:\w+:\/\/|[^\s<>]+@)/.test(state.src.slice(state.pos, state.pos + 99))) &&
  own.autolink(state, silent);

const RULES: Record<string, InlineRule[] | undefined> = {
  '\n': [added.hardBreak],
  '\\': [added.hardBreak, added.escapedMath, own.escape],
  '`': [own.backticks],
  '*': [own.emphasis],
  _: [own.emphasis],
  '~': [criticArrow, added.otherDelimiter],
  '=': [added.otherDelimiter],
  '^': [added.otherDelimiter],
  '[': [added.footnote, added.wikiLink, own.link, added.foreignReference],
  '!': [own.image],
  '<': [autolink, html, added.jsxTag],
  '{': [criticMarkup, added.braces],
  $: [added.dollarMath],
  ':': [added.emoji, directive],
  '+': [added.keys],
  h: [added.bareAddress],
  w: [added.bareAddress],
};
const SYNTAX = /[\\`*_~[\]<{$]|(?<= {2})\n|!\[|==|\^\^|\+\+|:(?=[\w+-])|https?:\/\/|www\./g;

/** The parser's only rule. It tries those that fit the character, and notes where each token is. */
function step(state: StateInline, silent: boolean): boolean {
  const { src, pos: start } = state;
  const next = firstMatch(SYNTAX, src, start)?.index ?? src.length;
  // Text needs no tokens, but delimiters whose tokens touch would be taken for one run.
  state.pending = '';
  if (!silent && next === start && '*_~=^'.includes(src[start]!)) state.push('text', '', 0);
  const first = state.tokens.length;
  if (next > start) state.pos = Math.min(next, state.posMax);
  else if (!RULES[src[start]!]?.some((rule) => rule(state, silent))) state.pos++;
  else if (state.tokens.length > first) locate(state, first, start);
  state.pending = '';
  return true;
}

function locate(state: StateInline, first: number, start: number): void {
  const { tokens, pos: end } = state;
  const token = tokens[first]!;
  checkRunLength(tokens.length);
  if (token.type === 'text') {
    for (let index = first; index < tokens.length; index++)
      tokens[index]!.map = [start + index - first, start + index - first + 1];
    return;
  }
  token.map ??= [start, end];
  if (token.markup === 'autolink') {
    token.type = 'word';
  } else if (token.type === 'link_open') {
    token.map[1] = start + 1;
    tokens.at(-1)!.map = [parser.helpers.parseLinkLabel(state, start, true), end];
  } else if (token.type === 'image') {
    token.meta = { textEnd: parser.helpers.parseLinkLabel(state, start + 1, false) };
  }
}

function pairOtherDelimiters({ tokens, delimiters, tokens_meta: scopes }: StateInline): void {
  for (const list of [delimiters, ...scopes.flatMap((scope) => (scope?.delimiters ? [scope.delimiters] : []))]) {
    for (const { token, end } of list) {
      if (end < 0 || tokens[token]!.type !== 'delimiter') continue;
      tokens[token]!.type = 'em_open';
      tokens[list[end]!.token]!.type = 'em_close';
    }
  }
}

const Original = parser.inline.State;
const SYMBOL = /(?![!-~])\p{S}/gu;

/** CommonMark 0.31 counts symbols as punctuation and GitHub does not. What either takes for emphasis was meant as such. */
parser.inline.State = class extends parser.inline.State {
  override scanDelims(start: number, canSplitWord: boolean): ReturnType<StateInline['scanDelims']> {
    const found = super.scanDelims(start, canSplitWord);
    const before = this.src.slice(Math.max(0, start - 2), start);
    const rest = this.src.slice(start, start + found.length + 2);
    if ((before + rest).search(SYMBOL) < 0) return found;
    const lead = before.replace(SYMBOL, 'a');
    const onGitHub = new Original(lead + rest.replace(SYMBOL, 'a'), parser, {}, []).scanDelims(
      lead.length,
      canSplitWord,
    );
    return {
      ...found,
      can_open: found.can_open || onGitHub.can_open,
      can_close: found.can_close || onGitHub.can_close,
    };
  }
};
parser.inline.ruler.at('text', step);
parser.inline.ruler.enableOnly('text');
parser.inline.ruler2.at('strikethrough', pairOtherDelimiters);
parser.inline.ruler2.disable('fragments_join');

const KINDS: Record<string, Inline['kind'] | null> = {
  em_open: 'open',
  strong_open: 'open',
  em_close: 'close',
  strong_close: 'close',
  link_open: 'link',
  link_close: 'linkEnd',
  code_inline: 'code',
  text: null,
  text_special: null,
  delimiter: null,
};

/** The syntax in a text, in order. Offsets are given as if the text stood at `offset`. */
export function scanInlines(text: string, offset: number, parsing: Parsing): Inline[] {
  const inlines: Inline[] = [];
  if (!firstMatch(SYNTAX, text)) return inlines;
  const add = (kind: Inline['kind'], start: number, end: number, meta?: Token['meta']): void => {
    inlines.push({
      kind,
      start: offset + start,
      end: offset + end,
      tag: meta?.tag as Tag,
      shortcode: meta?.shortcode as Shortcode,
    });
  };
  const addAll = (tokens: readonly Token[]): void => {
    for (const { type, map, meta, children } of tokens) {
      const kind = KINDS[type];
      if (!map || kind === null) continue;
      let [start, end] = map;
      // Strong emphasis is noted on the inner of its two characters.
      if (type === 'strong_open') start--;
      if (type === 'strong_close') end++;
      if (type === 'break' && text[start] === '\n') while (text[start - 1] === ' ') start--;
      if (type === 'image') {
        add('image', start, start + 2);
        addAll(children!);
        add('imageEnd', meta!.textEnd as number, end);
      } else if (type === 'html_inline') {
        const tag = readTag(text, start, parsing);
        add(tag?.end === end ? 'tag' : 'comment', start, end, { tag });
      } else {
        add(kind ?? (type as Inline['kind']), start, end, meta);
      }
    }
  };
  const tokens: Token[] = [];
  parsing.env.offset = offset;
  parser.inline.parse(text, parser, parsing.env, tokens);
  addAll(tokens);
  return inlines;
}

const SPACE = /\s*/y;

/** The title, inside its quotes, of the link whose target starts at `from` or after white space there. */
export function findLinkTitle(text: string, from: number): [start: number, end: number] | undefined {
  const skipSpace = (at: number): number => at + firstMatch(SPACE, text, at)![0].length;
  const target = parser.helpers.parseLinkDestination(text, skipSpace(from), text.length);
  const start = skipSpace(target.pos);
  const title = target.ok && parser.helpers.parseLinkTitle(text, start, text.length);
  return title && title.ok ? [start + 1, title.pos - 1] : undefined;
}
