import { decodeXML } from 'entities/decode';
import { groupBy } from '../../core/group-by.js';
import { escapeText, tokenize, writeMark, type Mark, type MarkedText } from '../../core/marks.js';
import { attributeOf, type StartTag } from '../../formats/kit/tags.js';
import { CDATA_CLOSE, CDATA_OPEN } from '../../formats/kit/walker.js';
import type { Token } from '../../formats/xliff/inline.js';
import { localName } from '../../formats/xml/roots.js';
import { tidy } from '../check-correction.js';
import type { TextPair } from '../matching/spelled-out.js';

/** The type of a code that must keep its order among its kind. */
export const ORDERED = 'x-ordered';

/** The content of a TMX `seg`, or of an XLIFF `source` or `target`. A string in it is text. */
export type Content = readonly (Token | string)[];

interface Code {
  /** Only codes of one kind can answer to one another. */
  kind: 'pair' | 'start' | 'end' | 'alone';
  isOrdered: boolean;
  /** What links it to the same code in the other text. */
  link?: string;
  /** The markup of the file that the text came from. */
  native: string;
  /** TMX's number for a pair within one text, which most tools keep the same in both. */
  number?: string;
  id?: number;
}

type Piece = string | { code: Code; closes: boolean };

/** These mark comments, terms and segments for a tool, and stand for nothing in the document. */
const ANNOTATION = /^(?:mrk|sm|em)$/;

/** The surest sign that two codes are the same comes first. */
const SIGNS: ((code: Code) => string | undefined)[] = [
  ({ link }) => link,
  ({ native, number }) => (native && number ? `${number} ${native}` : undefined),
  ({ native }) => native || undefined,
  ({ number }) => number,
  ({ link }) => (link === undefined ? 'the next one' : undefined),
];

/** Two texts of a file as marked text, in which each of the target's codes has the mark of the source's that it repeats. */
export function markPair(xml: string, source: Content, target: Content): TextPair {
  const [ofSource, ofTarget] = [piecesOf(xml, source), piecesOf(xml, target)];
  const [sourceCodes, targetCodes] = [codesOf(ofSource), codesOf(ofTarget)];
  sourceCodes.forEach((code, index) => (code.id = index + 1));
  const unused = new Set(sourceCodes);
  for (const signOf of targetCodes.length > 0 ? SIGNS : []) {
    const keyOf = (code: Code): string => `${code.kind} ${signOf(code)}`;
    // Reversed, so that `pop` takes the first.
    const waiting = groupBy([...unused].filter((code) => signOf(code) !== undefined).reverse(), keyOf);
    for (const code of targetCodes) {
      const same = code.id === undefined ? waiting.get(keyOf(code))?.pop() : undefined;
      if (!same) continue;
      Object.assign(code, { id: same.id, isOrdered: same.isOrdered });
      unused.delete(same);
    }
  }
  const unmatched = targetCodes.filter(({ id }) => id === undefined);
  const [last] = unused;
  if (unmatched.length === 1 && unused.size === 1 && last!.kind === unmatched[0]!.kind)
    Object.assign(unmatched.pop()!, { id: last!.id, isOrdered: last!.isOrdered });
  unmatched.forEach((code, index) => (code.id = sourceCodes.length + index + 1));
  return { source: write(ofSource), target: write(ofTarget) };
}

/** Marked text as the content of an element, with each mark written by `codeFor`. */
export function writeContent(text: MarkedText, codeFor: (mark: Mark) => string): string {
  if (!text.includes('<')) return text;
  return tokenize(text)
    .map((token) => (typeof token === 'string' ? escapeText(token) : codeFor(token)))
    .join('');
}

/** Any text, for an element's content or an attribute. */
export function escapeXml(text: string): string {
  return escapeText(writable(text)).replaceAll('"', '&quot;');
}

/** Replaces the characters that XML cannot hold. */
export function writable(text: string): string {
  return text.toWellFormed().replace(/[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu, '\uFFFD');
}

function piecesOf(xml: string, content: Content): Piece[] {
  const pieces: Piece[] = [];
  const open: Code[] = [];
  let deletion: StartTag | undefined;
  for (const token of content) {
    if (typeof token === 'string') {
      pieces.push(token);
      continue;
    }
    const { tag, kind } = token;
    const raw = xml.slice(token.start, token.end);
    // Trados keeps the words that a reviewer has struck out.
    if (deletion || (kind === 'open' && attributeOf(tag!, 'mtype') === 'x-sdl-deleted')) {
      deletion = deletion === tag ? undefined : (deletion ?? tag);
    } else if (!tag) {
      if (raw.startsWith(CDATA_OPEN)) pieces.push(raw.slice(CDATA_OPEN.length, -CDATA_CLOSE.length));
      else if (kind !== 'control') pieces.push(decodeXML(raw));
    } else if (ANNOTATION.test(localName(tag))) {
      continue;
    } else if (kind === 'close' && open.length > 0) {
      pieces.push({ code: open.pop()!, closes: true });
    } else {
      const code = codeOf(token, tag, raw);
      if (kind === 'open') open.push(code);
      pieces.push({ code, closes: false });
    }
  }
  return pieces;
}

function codeOf({ kind }: Token, tag: StartTag, raw: string): Code {
  const name = localName(tag);
  const half = /^(?:bpt|bx|sc)$/.test(name) ? 'start' : /^(?:ept|ex|ec)$/.test(name) ? 'end' : 'alone';
  return {
    kind: kind === 'open' ? 'pair' : half,
    isOrdered: ['type', 'ctype'].some((attribute) => attributeOf(tag, attribute) === ORDERED),
    link: attributeOf(tag, 'x') ?? attributeOf(tag, 'id') ?? attributeOf(tag, 'startRef'),
    native: raw.slice(tag.end - tag.start).replace(/<sub[\s>][^]*?<\/sub>|<\/[^>]*>$/g, ''),
    number: attributeOf(tag, 'i'),
  };
}

function codesOf(pieces: readonly Piece[]): Code[] {
  return pieces.flatMap((piece) => (typeof piece === 'string' || piece.closes ? [] : [piece.code]));
}

function write(pieces: readonly Piece[]): MarkedText {
  const written = pieces.map((piece) => {
    if (typeof piece === 'string') return escapeText(piece);
    const { kind, isOrdered, id } = piece.code;
    if (kind === 'pair') return writeMark({ kind: piece.closes ? 'close' : 'open', letter: 'g', id: id! });
    return writeMark({ kind: 'opaque', letter: isOrdered ? 'o' : 'x', id: id! });
  });
  return tidy(written.join(''));
}
