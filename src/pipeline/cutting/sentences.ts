import SentenceTokenizer from 'natural/lib/natural/tokenizers/sentence_tokenizer.js';
import { abbreviationsOf, writesOrdinalsWithStop } from './abbreviations.js';

/** Unicode's sentence and word rules look straight through this character, so it can stand in for a mark. */
export const TRANSPARENT = '\u2060';

const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });
// Each check costs up to half a millisecond, and a text of nothing but initials has thousands to offer.
const MAX_CANDIDATES = 32;
// natural is quadratic, so it only ever sees this much around a candidate.
const CONTEXT_BEFORE = 48;
const CONTEXT_AFTER = 16;

/** Unicode sentence boundaries, with abbreviations checked by natural. */
export class Sentences {
  private readonly tokenizer: SentenceTokenizer;
  private readonly dottedOrdinals: boolean;

  constructor(tag: string | undefined) {
    const language = tag?.split('-')[0] ?? '';
    this.tokenizer = new SentenceTokenizer(abbreviationsOf(language), false);
    this.dottedOrdinals = writesOrdinalsWithStop(language);
  }

  /** The last offset up to `limit` at which a sentence begins, or 0. */
  lastStart(prose: string, limit: number): number {
    const segments = SENTENCES.segment(prose);
    let position = limit;
    for (let tried = 0; tried < MAX_CANDIDATES && position > 0; tried++) {
      const start = segments.containing(position)?.index ?? 0;
      if (start === 0 || this.isBoundary(prose, start)) return start;
      position = start - 1;
    }
    return 0;
  }

  private isBoundary(prose: string, offset: number): boolean {
    const before = prose.slice(Math.max(0, offset - CONTEXT_BEFORE), offset).replaceAll(TRANSPARENT, '');
    const after = prose.slice(offset, offset + CONTEXT_AFTER).replaceAll(TRANSPARENT, '');
    // With no space after it, Western punctuation is inside a URL, a file name or code.
    if (/[ -~]$/.test(before) && !before.endsWith(' ') && /^[!-~]/.test(after)) return false;
    if (!/\.\s+$/.test(before)) return true;
    if (/(?<![\p{L}\p{N}])\p{Lu}\.\s+$/u.test(before)) return false;
    if (this.dottedOrdinals && /(?<!\d)\d{1,2}\.\s+$/.test(before)) return false;
    return this.naturalAgrees(before.trimEnd(), before + after);
  }

  private naturalAgrees(upToStop: string, context: string): boolean {
    const sentences = this.tokenizer.tokenize(context);
    // natural rewrites some text, and then its lengths mean nothing.
    if (sentences.join('') !== context) return true;
    let length = 0;
    return sentences.some((sentence) => (length += sentence.length) === upToStop.length);
  }
}
