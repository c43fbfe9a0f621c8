import { tokenize, type MarkedText } from '../../core/marks.js';
import { sameStructure } from '../../pipeline/replies/verify.js';
import { fit, type Fit } from './fit.js';

/** A mark with spaces on both sides stands for a word, such as `%s`. One that touches the text is taken for a bookmark. */
const UNSEEN = /(?<=\S)<o\d+\/>|<o\d+\/>(?=\S)/g;
const SPACE_OR_PAIR_TAG = / |<\/?[gc]\d+>/g;

/**
 * `fit` for a word processor's text, which has marks that no reader sees: bookmarks and the ends of comments. No
 * correction can say where they go, so each is put between words, about as far along as it was.
 */
export const fitAroundUnseen: Fit = (correction, text) => {
  const exact = fit(correction, text);
  if (exact) return exact;
  const seen = text.replace(UNSEEN, '');
  const fitted = seen === text ? undefined : fit(correction, seen);
  if (!fitted) return undefined;

  const gaps = gapsIn(fitted.translation);
  let translation = '';
  let position = 0;
  let removed = 0;
  for (const { 0: mark, index } of text.matchAll(UNSEEN)) {
    const wanted = ((index - removed) / seen.length) * fitted.translation.length;
    const gap = gaps.reduce((best, each) => (Math.abs(each - wanted) < Math.abs(best - wanted) ? each : best));
    translation += fitted.translation.slice(position, gap) + mark;
    position = gap;
    removed += mark.length;
  }
  translation += fitted.translation.slice(position);
  // A mark that stood within a pair must stay there.
  return sameStructure(tokenize(text), tokenize(translation))
    ? { translation, distance: fitted.distance + 1 }
    : undefined;
};

/** The text's two ends, and each place after a space that is outside every pair. */
function gapsIn(text: MarkedText): number[] {
  const gaps = [0];
  let depth = 0;
  for (const { 0: found, index } of text.matchAll(SPACE_OR_PAIR_TAG)) {
    if (found !== ' ') depth += found.startsWith('</') ? -1 : 1;
    else if (depth === 0) gaps.push(index + 1);
  }
  return [...gaps, text.length];
}
