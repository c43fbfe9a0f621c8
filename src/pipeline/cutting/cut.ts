import { GatewayError } from '../../core/errors.js';
import type { MarkedText } from '../../core/marks.js';
import { firstBoundary, lastBoundary, sentenceStarts, wholeTokens } from './boundaries.js';
import { peel } from './peel.js';
import type { Recipe } from './recipe.js';
import type { Sentences } from './sentences.js';

/** Cuts a text into as few slices as fit, each ending at the best boundary within reach. */
export function cut(text: MarkedText, fits: (slice: MarkedText) => boolean, sentences: Sentences): Recipe {
  const stretches: MarkedText[] = [];
  for (let start = 0; start < text.length;) {
    const fitsUpTo = (end: number): boolean => {
      const { slice } = peel(text.slice(start, wholeTokens(text, end)));
      return !slice || fits(slice.text);
    };
    const limit = wholeTokens(text, farthest(start, text.length, fitsUpTo));
    let end = limit === text.length ? limit : lastBoundary(text, start, limit, sentences);
    // A shorter stretch can weigh more, when it ends inside a pair that the longer one would not have to send.
    while (end > start && !fitsUpTo(end)) end = lastBoundary(text, start, wholeTokens(text, end - 1), sentences);
    if (end === start) end = firstBoundary(text, start);
    if (!fitsUpTo(end)) throw limitsTooSmall();
    stretches.push(text.slice(start, end));
    start = end;
  }
  return recipeOf(stretches);
}

export function cutAtSentences(text: MarkedText, sentences: Sentences): Recipe {
  const starts = [0, ...sentenceStarts(text, sentences)];
  return recipeOf(starts.map((start, index) => text.slice(start, starts[index + 1])));
}

/** The safest form of a text: each run of words is sent alone, and no mark is sent. */
export function cutAtMarks(text: MarkedText): Recipe {
  return recipeOf(text.split(/(<[^>]*>)/));
}

/** For a text that is already divided into these. */
export function recipeOf(stretches: readonly MarkedText[]): Recipe {
  const recipe: Recipe = { slices: [], gaps: [] };
  let gap = '';
  for (const stretch of stretches) {
    const { before, slice, after } = peel(stretch);
    gap += before;
    if (!slice) continue;
    recipe.gaps.push(gap);
    recipe.slices.push(slice);
    gap = after;
  }
  recipe.gaps.push(gap);
  return recipe;
}

/** The greatest offset that passes. Doubling first keeps the cost in line with the slice, not with the whole text. */
function farthest(start: number, end: number, passes: (offset: number) => boolean): number {
  let good = start;
  let bad = Math.min(end, start + 64);
  while (passes(bad)) {
    if (bad === end) return end;
    good = bad;
    bad = Math.min(end, start + 2 * (bad - start));
  }
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (passes(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

function limitsTooSmall(): GatewayError {
  return new GatewayError(
    'limits_too_small',
    'The provider\'s limits are too small for even one character (grapheme) of this text. Raise its "limits", shorten "context", or use another provider.',
    { field: 'provider' },
  );
}
