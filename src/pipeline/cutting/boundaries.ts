import type { MarkedText } from '../../core/marks.js';
import { TRANSPARENT, type Sentences } from './sentences.js';

const WORDS = new Intl.Segmenter('en', { granularity: 'word' });
const GRAPHEMES = new Intl.Segmenter('en', { granularity: 'grapheme' });
// Whether a boundary is one depends on what follows it.
const LOOK_AHEAD = 256;
// Dictionaries for Thai and Chinese are slow, and need only this much text before a place to find the words there.
const WORD_CONTEXT = 1024;
// Each search for a sentence copies the text that it is given.
const SENTENCE_WINDOW = 1024;
// Chinese and Japanese pause at commas where others have spaces. A no-break space is no place to cut.
const PAUSE = /[ \t\u2000-\u2006\u2008-\u200b\u3000、，；：]/;

/**
 * The best place to cut `text` after `start` and up to `limit`: at a sentence, else whitespace, a word, a grapheme.
 * Gives `start` if the first grapheme reaches past the limit.
 */
export function lastBoundary(text: MarkedText, start: number, limit: number, sentences: Sentences): number {
  const prose = proseInPlace(text, start, limit);
  const reach = limit - start;
  const graphemes = GRAPHEMES.segment(prose);
  const searches = [
    () => sentences.lastStart(prose, reach),
    () => afterLastPause(prose, reach),
    () => lastWordStart(prose, reach),
    () => reach,
  ];
  for (const search of searches) {
    const offset = search();
    const boundary = wholeTokens(text, start + (graphemes.containing(offset)?.index ?? offset));
    if (boundary > start) return boundary;
  }
  return start;
}

/** Where each sentence but the first begins. */
export function sentenceStarts(text: MarkedText, sentences: Sentences): number[] {
  const prose = proseInPlace(text, 0, text.length);
  const starts: number[] = [];
  for (let limit = prose.length - 1; limit > 0;) {
    const from = Math.max(0, limit - SENTENCE_WINDOW);
    const start = sentences.lastStart(prose.slice(from, limit + LOOK_AHEAD), limit - from);
    // Near the window's edge too little is seen to tell, so that stretch is searched again.
    const margin = from === 0 ? 0 : LOOK_AHEAD;
    if (start > margin) starts.push(wholeTokens(text, from + start));
    limit = from + Math.max(start - 1, margin);
  }
  return starts.reverse();
}

/** The end of the grapheme, mark or entity that begins at `start`. */
export function firstBoundary(text: MarkedText, start: number): number {
  const token = /^(?:<[^>]*>|&\w+;)/.exec(text.slice(start, start + LOOK_AHEAD));
  return start + (token?.[0] ?? GRAPHEMES.segment(proseInPlace(text, start, start)).containing(0)!.segment).length;
}

/** Moves an offset back out of a mark, an entity or a surrogate pair. */
export function wholeTokens(text: MarkedText, offset: number): number {
  const begun = /<[^>]*$|&\w*$|[\ud800-\udbff]$/.exec(text.slice(Math.max(0, offset - 12), offset));
  return offset - (begun?.[0].length ?? 0);
}

/** The text as a reader sees it, with every offset unchanged. */
function proseInPlace(text: MarkedText, start: number, limit: number): string {
  return text
    .slice(start, wholeTokens(text, Math.min(text.length, limit + LOOK_AHEAD)))
    .replace(/<[^>]*>/g, (mark) => TRANSPARENT.repeat(mark.length))
    .replace(/&\w+;/g, (entity) => '&'.padEnd(entity.length, TRANSPARENT));
}

function afterLastPause(prose: string, reach: number): number {
  let offset = reach;
  while (offset > 0 && !PAUSE.test(prose[offset - 1]!)) offset--;
  return offset;
}

function lastWordStart(prose: string, reach: number): number {
  const from = Math.max(0, reach - WORD_CONTEXT);
  const start = WORDS.segment(prose.slice(from)).containing(reach - from)?.index ?? 0;
  return start === 0 ? 0 : from + start;
}
