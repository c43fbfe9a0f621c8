import type { StateInline } from 'markdown-it';
import { firstMatch } from '../../kit/syntax.js';
import { type InlineRule, take } from './inline-extensions.js';
import { parsingOf } from './parsing.js';

// Syntax with prose inside: directives, and the marks of CriticMarkup.

/** The directives whose label names something, as in `:icon[home]` or `:cite[smith04]`. */
export const NAMES_SOMETHING =
  '(?:cite[pt]?|code|emoji|file|github|i|icon|import|include|kbd|math|ref|samp|snippet|var)\\[';
const NAMING_DIRECTIVE = new RegExp(`^:${NAMES_SOMETHING}`);
const DIRECTIVE = /(?<![\p{L}\d]):[a-z][\w-]{0,40}\[([^[\]\n]{0,200})\](?![[(])(?:\{[^{}\n]{0,500}\})?/duy;

/** `:badge[New]{color=red}`. After a second colon it is a name in code, such as `std::vector[int]`. */
export const directive: InlineRule = (state, silent) => {
  const match = firstMatch(DIRECTIVE, state.src, state.pos);
  if (!match) return false;
  const end = state.pos + match[0].length;
  const isProse = !NAMING_DIRECTIVE.test(match[0]) && state.src[state.pos - 1] !== ':';
  return (isProse && takeSpan(state, silent, match.indices![1]!, end)) || take(state, silent, 'word', end);
};

const CRITIC = /\{(?:(\+\+|--|==|~~)[^]{1,2000}?\1|>>[^]{1,2000}?<<)\}/y;
export const criticMarkup: InlineRule = (state, silent) => {
  if (parsingOf(state).isMdx || !firstMatch(CRITIC, state.src, state.pos)) return false;
  const end = CRITIC.lastIndex;
  return takeSpan(state, silent, [state.pos + 3, end - 3], end);
};

/** Between the old and the new text of `{~~old~>new~~}`. */
export const criticArrow: InlineRule = (state, silent) =>
  state.src.startsWith('~>', state.pos) &&
  state.src.startsWith('~~}', state.posMax) &&
  take(state, silent, 'divider', state.pos + 2);

function takeSpan(state: StateInline, silent: boolean, text: [start: number, end: number], end: number): boolean {
  const { pos, posMax } = state;
  if (end > posMax || !holdsWholeTokens(state, text)) return false;
  if (!silent) {
    state.push('span', '', 1).map = [pos, text[0]];
    [state.pos, state.posMax] = text;
    state.md.inline.tokenize(state);
    state.push('spanEnd', '', -1).map = [text[1], end];
  }
  [state.pos, state.posMax] = [end, posMax];
  return true;
}

/** A code span or a tag that starts within the text may run past its end, and then outranks it. */
function holdsWholeTokens(state: StateInline, [start, end]: [number, number]): boolean {
  return /^(?:[^`<\\]|\\[^]|< |<(?! )(?:[^`<>"']|"[^`<>"]*"|'[^`<>']*')*>|`[^`]+`(?!`))*$/.test(
    state.src.slice(start, end),
  );
}
