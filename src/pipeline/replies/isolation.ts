import type { Piece } from '../packing/pack.js';
import type { Part } from '../part.js';

/** Past this many, more requests are unlikely to find anything but further failures. */
const MAX_FAILED = 8;
/** Until this attempt, a failure is taken for the provider's. */
const FIRST_SEARCHING_ATTEMPT = 3;

/**
 * What an attempt sends. After two failures that is a single text: if it passes, the provider is well and another
 * text is the cause. Each attempt takes a different one, in case the first was that text.
 */
export function partForAttempt(part: Part, attempt: number): Part {
  if (attempt < FIRST_SEARCHING_ATTEMPT || part.pieces.length < 2 || part.isolation || part.unusable) return part;
  const index = attempt === FIRST_SEARCHING_ATTEMPT ? 0 : part.pieces.length - 1;
  const isolation = { untried: [part.pieces.toSpliced(index, 1)], failed: [] };
  return { ...part, pieces: [part.pieces[index]!], isolation };
}

/** The parts that carry a search on, once the pieces of `part` are dealt with. None if it is in no search. */
export function continueSearch({ isolation, ...part }: Part): Part[] {
  if (!isolation) return [];
  const [pieces, ...untried] = isolation.untried;
  if (pieces && isolation.failed.length < MAX_FAILED)
    return [{ ...part, pieces, isolation: { ...isolation, untried } }];
  const alone = isolation.failed.map((piece) => ({ ...part, pieces: [piece] }));
  return pieces ? [...alone, { ...part, pieces: isolation.untried.flat() }] : alone;
}

/** The parts that carry a search on, or begin one, after `pieces` have failed together. */
export function narrowSearch(part: Part, pieces: Piece[]): Part[] {
  const { untried, failed } = part.isolation ?? { untried: [], failed: [] };
  if (pieces.length === 1) return continueSearch({ ...part, isolation: { untried, failed: [...failed, ...pieces] } });
  const half = Math.ceil(pieces.length / 2);
  const halves = [pieces.slice(0, half), pieces.slice(half)];
  return continueSearch({ ...part, isolation: { untried: [...halves, ...untried], failed } });
}
