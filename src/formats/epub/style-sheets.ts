import { isRightToLeft, scriptOf } from '../../core/languages.js';
import type { Rewrite } from '../kit/splices.js';

const DECLARATION =
  /(?<![\w-])(?:direction|text-align|(?:-\w{1,9}-)?writing-mode)\s{0,9}:\s{0,9}(ltr|rtl|left|right|vertical-rl|tb-rl)\b/dgi;
const STYLE_ELEMENT = /<style\b[^<]*(?:<!\[CDATA\[[^<]*|<!--[^<]*)?/g;
/** A rule for code, or one that exists to set a passage against the book's direction. */
const FIXED_DIRECTION = /\b(?:pre|code|kbd|samp|math|bdo|ltr|rtl)\b[^{}]*\{[^{}]*$/i;
const OPPOSITES: Record<string, string> = { ltr: 'rtl', rtl: 'ltr', left: 'right', right: 'left' };
const LONGEST_RULE = 500;

export function mayRunVertically(language: string): boolean {
  return ['Jpan', 'Hans', 'Hant'].includes(scriptOf(language) ?? '');
}

/**
 * A style sheet outranks `dir`, so its directions and alignments must turn with the target. Lines that run
 * down the page become horizontal for a language that is not written so. `offset` is where `css` stands in its entry.
 */
export function styleRewrites(css: string, from: string | undefined, offset = 0): Rewrite[] {
  const own = from && isRightToLeft(from) ? 'rtl' : 'ltr';
  return [...css.matchAll(DECLARATION)].flatMap((match): Rewrite[] => {
    const [start, end] = match.indices![1]!;
    const range = { start: offset + start, end: offset + end };
    const value = match[1]!.toLowerCase();
    if (value.includes('-')) {
      return [{ ...range, write: (target) => (mayRunVertically(target) ? undefined : 'horizontal-tb') }];
    }
    const isAgainstSource = value === OPPOSITES[own];
    if (isAgainstSource || FIXED_DIRECTION.test(css.slice(Math.max(0, start - LONGEST_RULE), start))) return [];
    return [
      { ...range, write: (target) => (isRightToLeft(target) === (own === 'rtl') ? undefined : OPPOSITES[value]) },
    ];
  });
}

export function styleElementRewrites(page: string, from: string | undefined): Rewrite[] {
  return [...page.matchAll(STYLE_ELEMENT)].flatMap(({ 0: css, index }) => styleRewrites(css, from, index));
}
