import { decodeHTML } from 'entities/decode';
import { MARKUP, REFERENCE } from './cue-text.js';

/** What is never divided between lines or cues, with its tags. */
export interface Word {
  text: string;
  /** What parts it from the word before, if they share a line. */
  gap: string;
  /** Its columns on the screen, with those of the gap. */
  width: number;
  /** The last character that shows. */
  ending: string;
}

const TOKEN = new RegExp(`(?<tag>${MARKUP.source})|(?<gap> +)|${REFERENCE}|[^ <{&]{1,200}|[^]`, 'gu');
const REFERENCES = new RegExp(REFERENCE, 'g');
const WIDE = /[\u1100-\u115F\u2E80-\uD7A3\uF900-\uFAFF\uFF00-\uFF60]/g;
/** Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer. */
const UNSPACED = /[\u0E00-\u0FFF\u1000-\u109F\u1780-\u17FF\u2E80-\u312F\u3190-\u9FFF\uF900-\uFAFF\uFF00-\uFF9F]/;
/** A dash at the start of a line would say that someone else speaks. Japanese particles stay with their word. */
const NEVER_STARTS_LINE =
  /^(?:[-‐–—,.;:!?%…»”’)\]、。，．：；！？）」』】〉》ー々]|>>|&gt;|\p{M}|[はがをにでとのもへやか]$)/u;
const NEVER_ENDS_LINE = /[«“¿¡([（「『【〈《]/;

const DICTIONARY = new Intl.Segmenter(undefined, { granularity: 'word' });

export function widthOf(text: string): number {
  const shown = /[<{&]/.test(text) ? text.replace(MARKUP, '').replace(REFERENCES, '_') : text;
  if (!/[^\0-\u02FF]/.test(shown)) return shown.length;
  return shown.replace(/\p{Mn}/gu, '').length + (shown.match(WIDE)?.length ?? 0);
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  /** The spaces and the opening tags that wait for the next word. */
  let [gap, opening] = ['', ''];
  let wasUnspaced = false;

  function add(piece: string, isUnspaced: boolean): void {
    const last = words.at(-1);
    const mayBreak = gap !== '' || isUnspaced || wasUnspaced;
    const width = gap.length + widthOf(piece);
    // The semicolon of `&amp;` does not show.
    const ending = (piece.startsWith('&') ? decodeHTML(piece) : piece).at(-1)!;
    if (last && (!mayBreak || NEVER_STARTS_LINE.test(piece) || NEVER_ENDS_LINE.test(last.ending))) {
      last.text += gap + opening + piece;
      last.width += width;
      last.ending = ending;
    } else {
      words.push({ text: opening + piece, gap, width, ending });
    }
    [gap, opening, wasUnspaced] = ['', '', isUnspaced];
  }

  for (const { 0: token, groups } of text.matchAll(TOKEN)) {
    if (groups!.gap) {
      if (opening) opening += token;
      else gap += token;
    } else if (groups!.tag) {
      if (words.length === 0 || opening || !/^<(?:\/|rt>)/.test(token)) opening += token;
      else words.at(-1)!.text += token;
    } else if (UNSPACED.test(token)) {
      for (const { segment } of DICTIONARY.segment(token)) add(segment, UNSPACED.test(segment));
    } else {
      add(token, false);
    }
  }
  if (words.length === 0) return [{ text, gap: '', width: 0, ending: '' }];
  if (opening) words.at(-1)!.text += gap + opening;
  return words;
}
