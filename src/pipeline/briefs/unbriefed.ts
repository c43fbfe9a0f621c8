import { Glossary, type Glossed } from '../glossary.js';
import type { Piece } from '../packing/pack.js';

/** A piece as it goes to a provider that takes no brief: nothing is known about it, and its terms are marks. */
export function unbriefed({ about, ...piece }: Piece): { piece: Piece } & Pick<Glossed, 'onlyTerms' | 'fill'> {
  const pairs = Object.fromEntries(about?.terms?.map(({ source, target }) => [source, target]) ?? []);
  const { text, onlyTerms, fill } = new Glossary(pairs).apply(piece.text);
  return { piece: { ...piece, text }, onlyTerms, fill };
}
