/**
 * One line of prose in which `&`, `<` and `>` are escaped as in XML and whatever must not be translated is a numbered mark:
 *
 * - `<g1>…</g1>` a pair of tags around words. It may move within the pair that holds it.
 * - `<x2/>` something opaque: an image, code, a placeholder. It may move likewise.
 * - `<o3/>` opaque, and must keep its order among its kind: `%s`, `{{#if}}`, a tag with no partner.
 * - `<c4>…</c4>` a pair that a cut has closed or reopened. Its tags must stay where they are among the marks.
 *
 * Pairs nest properly and no number is used twice. Segments, pieces and their translations all have this form, and
 * an engine that takes markup is sent it as it is.
 */
export type MarkedText = string;

export type MarkLetter = 'g' | 'x' | 'o' | 'c';

export interface Mark {
  kind: 'open' | 'close' | 'opaque';
  letter: MarkLetter;
  id: number;
}

/** Text is held unescaped. */
export type Token = string | Mark;

const MARK = /<(\/?)([gxoc])(\d+)(\/?)>/g;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const UNESCAPES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

export function escapeText(text: string): MarkedText {
  return /[&<>]/.test(text) ? text.replace(/[&<>]/g, (character) => ESCAPES[character]!) : text;
}

export function unescapeText(text: MarkedText): string {
  return text.includes('&') ? text.replace(/&(?:amp|lt|gt);/g, (entity) => UNESCAPES[entity]!) : text;
}

export function hasMarks(text: MarkedText): boolean {
  return text.includes('<');
}

export function tokenize(text: MarkedText): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  MARK.lastIndex = 0;
  for (let match = MARK.exec(text); match; match = MARK.exec(text)) {
    if (match.index > position) tokens.push(unescapeText(text.slice(position, match.index)));
    const kind = match[1] ? 'close' : match[4] ? 'opaque' : 'open';
    tokens.push({ kind, letter: match[2] as MarkLetter, id: Number(match[3]) });
    position = MARK.lastIndex;
  }
  if (position < text.length) tokens.push(unescapeText(text.slice(position)));
  return tokens;
}

export function writeMark({ kind, letter, id }: Mark): MarkedText {
  if (kind === 'opaque') return `<${letter}${id}/>`;
  return kind === 'open' ? `<${letter}${id}>` : `</${letter}${id}>`;
}

export function writeTokens(tokens: readonly Token[]): MarkedText {
  return tokens.map((token) => (typeof token === 'string' ? escapeText(token) : writeMark(token))).join('');
}

/** What a reader sees: the characters without the marks. */
export function proseOf(text: MarkedText): string {
  return unescapeText(hasMarks(text) ? text.replace(MARK, '') : text);
}

export function hasLetters(prose: string): boolean {
  // The first test is far quicker, and settles most texts.
  const lower = prose.charCodeAt(0) | 0x20;
  return (lower >= 0x61 && lower <= 0x7a) || /\p{L}/u.test(prose);
}
