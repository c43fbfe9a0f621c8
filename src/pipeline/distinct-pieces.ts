import { identityOf } from './briefs/about.js';
import type { Piece } from './packing/pack.js';
import { pieceKey, textKey } from './part.js';
import type { TranslationSettings } from './settings.js';

/** V8 hashes a longer string by its length alone. */
const MAX_HASHED_LENGTH = 16_383;

/** A set of pieces, equal if their `pieceKey` is. It goes by the texts themselves, which is quicker and takes less room. */
export class DistinctPieces {
  private readonly firstItems = new Map<string, number>();
  /** The keys of those whose text an earlier item has too. */
  private readonly repeats = new Set<string>();

  constructor(private readonly spec: Pick<TranslationSettings, 'from'>) {}

  /** Gives false if it has the piece already. */
  add(piece: Piece): boolean {
    const identity = identityOf(piece);
    // No identity begins with a line break.
    const name = identity.length > MAX_HASHED_LENGTH ? `\n${textKey(identity)}` : identity;
    const firstItem = this.firstItems.get(name);
    if (firstItem === undefined) {
      this.firstItems.set(name, piece.item);
      return true;
    }
    if (this.spec.from !== undefined || firstItem === piece.item) return false;
    const key = pieceKey(piece, this.spec);
    if (this.repeats.has(key)) return false;
    this.repeats.add(key);
    return true;
  }
}
