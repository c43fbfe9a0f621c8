import { type MarkedText, type Token, tokenize, writeTokens } from '../../src/core/marks.js';
import type { DocumentOptions, Format } from '../../src/formats/document.js';
import { readDocument } from '../support/read-document.js';

export type Engine = (segment: MarkedText) => MarkedText;

export const echo: Engine = (segment) => segment;

export function onText(change: (text: string) => string): Engine {
  return (segment) =>
    writeTokens(tokenize(segment).map((token) => (typeof token === 'string' ? change(token) : token)));
}

export const shout = onText((text) => text.toUpperCase());

/** Shuffles pairs and `x` marks among their siblings, as far as the `o` marks keep their order. */
export function reordering(random: () => number): Engine {
  const shuffle = (tokens: Token[]): Token[] => {
    const siblings: Token[][] = [];
    for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
      if (typeof token === 'string' || token.kind === 'opaque') siblings.push([token]);
      else if (token.kind === 'open') siblings.push([token, ...shuffle(tokens), { ...token, kind: 'close' }]);
      else break;
    }
    const mayMove = (sibling: Token[]) =>
      typeof sibling[0] !== 'string' && sibling.every((token) => typeof token === 'string' || token.letter !== 'o');
    const result = siblings.filter((sibling) => !mayMove(sibling));
    for (const sibling of siblings.filter(mayMove))
      result.splice(Math.floor(random() * (result.length + 1)), 0, sibling);
    // Spaced as words are, so that nothing runs into a URL.
    return result.flatMap((sibling) => [...sibling, ' ']);
  };
  return (segment) => writeTokens(shuffle(tokenize(segment)));
}

export function translate(
  source: string,
  format: Format,
  engine: Engine = shout,
  options: DocumentOptions = {},
  target = 'en',
): string {
  const document = readDocument(source, format, options);
  return [...document.assemble(document.segments.map(engine), target)].join('');
}

export function segmentsOf(source: string, format: Format, options: DocumentOptions = {}): readonly MarkedText[] {
  return readDocument(source, format, options).segments;
}

/** Reverses the words of each stretch between two pairs' tags, `x` marks among them, and takes words past `o` marks. */
export const mirroring: Engine = (segment) =>
  segment
    .split(/(<\/?g\d+>)/)
    .map((stretch) => {
      const ordered = stretch.match(/<o\d+\/>/g) ?? [];
      const words = stretch.match(/<[xo]\d+\/>|[^\s<]+|<[^<>]+>/g) ?? [];
      const reversed = words.reverse().map((word) => (word.startsWith('<o') ? ordered.shift() : word));
      return ` ${reversed.join(' ')} `;
    })
    .join('')
    .trim();

/** Translates `expected` from lower case, and checks that its words of three capitals or more were all that was sent. */
export function onlyCapitalsAreProse(expected: string, format: Format): void {
  const source = expected.replace(/\b[A-Z]{3,}\b/g, (word) => word.toLowerCase());
  expect(translate(source, format)).toBe(expected);
}
