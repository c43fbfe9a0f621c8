import { proseOf, type MarkedText } from '../../core/marks.js';

/** A slice of a longer text, made to stand alone. */
export interface Slice {
  text: MarkedText;
  /** How many of its first marks reopen a pair that began before it. */
  reopened: number;
  /** How many of its last marks close a pair that goes on after it. */
  closed: number;
}

/** How a text was divided, and so how its translation is put together. */
export interface Recipe {
  slices: Slice[];
  /** What is not sent, before each slice and after the last: spaces, tags, stretches with no letters. */
  gaps: MarkedText[];
}

const CJK = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\u3001-\u303f\uff01-\uff60`;
const UNSPACED = String.raw`${CJK}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}`;
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const TAKES_NO_SPACE = new RegExp(`^[。！？、，；：」』）]|^[${CJK}]{2}$`, 'u');

/** Joins the translations of a recipe's slices, spaced as their own script is. */
export function join({ slices, gaps }: Recipe, translations: readonly MarkedText[]): MarkedText {
  const joined = slices.map((slice, index) => {
    const translation = translations[index]!;
    const gap = gaps[index]!;
    const sourceSeam = index > 0 && seam(slices[index - 1]!.text, slice.text);
    const spaced = sourceSeam ? respace(gap, sourceSeam, seam(translations[index - 1]!, translation)) : gap;
    return spaced + withoutAddedMarks(translation, slice);
  });
  return (joined.join('') + gaps.at(-1)!).replace(/<(\/?)c/g, '<$1g');
}

/** The two characters that meet at a cut. */
function seam(left: MarkedText, right: MarkedText): string {
  return ([...proseOf(left).slice(-2)].at(-1) ?? '') + ([...proseOf(right).slice(0, 2)][0] ?? '');
}

function respace(gap: MarkedText, source: string, translated: string): MarkedText {
  if (gap.includes('/>')) return gap;
  const between = proseOf(gap);
  if (between === ' ' && !TAKES_NO_SPACE.test(source) && TAKES_NO_SPACE.test(translated)) return gap.replace(' ', '');
  if (between === '' && HAS_UNSPACED.test(source) && !HAS_UNSPACED.test(translated) && !/[.,;:!?)]$/.test(translated)) {
    return gap.replace(/^(?:<\/[^>]*>)*/, '$& ');
  }
  return gap;
}

function withoutAddedMarks(translation: MarkedText, { reopened, closed }: Slice): MarkedText {
  if (reopened + closed === 0) return translation;
  const count = translation.split('<').length - 1;
  let index = -1;
  return translation.replace(/<[^>]*>/g, (mark) => (++index < reopened || index >= count - closed ? '' : mark));
}
