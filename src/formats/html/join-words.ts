import { type Mark, type Token, tokenize, writeTokens } from '../../core/marks.js';
import type { Draft } from '../kit/segments/draft-segment.js';

/** It starts at the first mark and looks back, because a mark is far quicker to search for than a letter. */
const MARKS_BETWEEN_LETTERS = /<(?<=[\p{L}\p{M}]<)\/?[gx]\d+\/?>(?:<\/?[gx]\d+\/?>){0,31}\p{L}/u;
const LETTERS = /^[\p{L}\p{M}]*/u;
const FINAL_LETTERS = /(?<![\p{L}\p{M}])[\p{L}\p{M}]*$/u;
/** Scripts without spaces, where a tag between two letters may as well be between two words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;

/** These are never between words: a chance to break the line, and the reading of ruby. */
const WITHIN_WORD = /^(?:<wbr\s*\/?>(?:<\/wbr>)?)+$|^<r[pt][\s>]/i;
const ONLY_STYLING = /^(?:<\/?(?:a|b|em|font|i|mark|span|strong|tspan|u)(?:\s[^<>]*)?\/?>)+$/i;
/** A style sheet or a position may set an element apart. The classes that word processors make up do not. */
const MAY_STAND_APART =
  /\sclass=(?!["']?(?:SpellE|GramE|[csT]\d+)\b)|\sd?y=|[\s"';](?:display|float|position|margin|padding)[\w-]*:/i;
const LONGEST_MARKUP = 2000;

/**
 * Gathers the letters of a word that tags divide, so that the engine gets the word whole. Marks keep their order and
 * only letters move, so the tags nest as they did, and the places of line wraps still hold.
 */
export function joinWords(draft: Draft, source: string): void {
  if (draft.marks.length === 0 || !MARKS_BETWEEN_LETTERS.test(draft.text)) return;
  const markupOf = ({ id }: Mark): string => {
    const [start, end] = draft.marks.slice((id - 1) * 4, id * 4 - 2) as [number, number];
    return end - start > LONGEST_MARKUP ? '' : source.slice(start, end);
  };
  // There is a text, perhaps empty, before each mark and after the last.
  const texts = [''];
  const marks: Mark[] = [];
  for (const token of tokenize(draft.text)) {
    if (typeof token === 'string') texts[marks.length] = token;
    else texts[marks.push(token)] = '';
  }

  for (let first = 0; first < marks.length;) {
    let last = first;
    for (let next; (next = continuation(texts, marks, last, markupOf));) {
      last = next;
      if (LETTERS.exec(texts[last]!)![0] !== texts[last]) break;
    }
    if (last > first) gather(texts, marks, first, last, markupOf);
    first = Math.max(last, first + 1);
  }

  const tokens: Token[] = [texts[0]!];
  for (let index = 0; index < marks.length; index++) {
    const mark = marks[index]!;
    // Engines drop or fill an empty pair, so it travels as one mark.
    const emptied = isPairAround(marks, index + 1) && texts[index + 1] === '';
    if (emptied) index++;
    tokens.push(emptied ? { kind: 'opaque', letter: 'x', id: mark.id } : mark, texts[index + 1]!);
  }
  draft.text = writeTokens(tokens);
}

/** The later text in which the word at the end of text `index` goes on, if it does. */
function continuation(texts: string[], marks: Mark[], index: number, markupOf: (mark: Mark) => string): number | false {
  const before = /\p{L}(?=\p{M}*$)/u.exec(texts[index]!.slice(-8))?.[0];
  if (!before) return false;
  let next = index + 1;
  while (texts[next] === '') next++;
  const after = /^\p{L}/u.exec(texts[next] ?? '')?.[0];
  if (!after) return false;
  const mayBeTwoWords = UNSPACED.test(before + after) || (/\p{Ll}/u.test(before) && /\p{Lu}/u.test(after));
  const joins = marks.slice(index, next).every((mark) => {
    const markup = markupOf(mark);
    return WITHIN_WORD.test(markup) || (!mayBeTwoWords && ONLY_STYLING.test(markup) && !MAY_STAND_APART.test(markup));
  });
  return joins && next;
}

/** Puts the word that runs from text `first` to text `last` in one place: a link, else a pair, else its longest part. */
function gather(texts: string[], marks: Mark[], first: number, last: number, markupOf: (mark: Mark) => string): void {
  const parts = texts.slice(first, last + 1).map((text, at) => (at === 0 ? FINAL_LETTERS : LETTERS).exec(text)![0]);
  const links = parts.filter((_, at) => isLink(first + at));
  if (links.length > 1) return;
  function isLink(index: number): boolean {
    return marks[index - 1]?.kind === 'open' && /\shref=/i.test(markupOf(marks[index - 1]!));
  }
  const word = parts.join('');
  const claims = parts.map((part, at) => {
    const wouldBeEmptied = part === texts[first + at] && isPairAround(marks, first + at);
    return part.length + word.length * (part && isLink(first + at) ? 2 : wouldBeEmptied ? 1 : 0);
  });
  const home = claims.reduce((best, claim, at) => (claim > claims[best]! ? at : best), 0);
  parts.forEach((part, at) => {
    const text = texts[first + at]!;
    const letters = at === home ? word : '';
    texts[first + at] = at === 0 ? text.slice(0, -part.length) + letters : letters + text.slice(part.length);
  });
}

/** Whether text `index` is all that a pair holds. */
function isPairAround(marks: readonly Mark[], index: number): boolean {
  return marks[index - 1]?.kind === 'open' && marks[index]?.kind === 'close';
}
