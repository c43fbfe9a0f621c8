import type { Passage } from '../../../providers/provider.js';
import { proseOf, type MarkedText } from '../../core/marks.js';
import type { Packed, Piece } from '../packing/pack.js';
import type { About } from './about.js';
import { endOf, startOf } from './clip.js';

/** What a pronoun refers to mostly comes before it. */
export const MAX_BEFORE = 2;
const MAX_PASSAGE_BYTES = 400;

export function passageBefore(text: MarkedText, translation?: MarkedText): Passage {
  return passageOf(text, translation, endOf);
}

export function passageAfter(text: MarkedText, translation?: MarkedText): Passage {
  return passageOf(text, translation, startOf);
}

/** Without marks, whose numbers a model would confuse with those of the texts that it translates. */
function passageOf(text: MarkedText, translation: MarkedText | undefined, clip: typeof startOf): Passage {
  const words = (marked: MarkedText): string => clip(proseOf(marked), MAX_PASSAGE_BYTES);
  return { source: words(text), ...(translation !== undefined && { target: words(translation) }) };
}

/** Some work in reading order, from which each request gets the text beside its own. */
export class Neighbours {
  private readonly positions = new Map<About | undefined, number>();

  /** `sequence` includes repeats and what is already translated. */
  constructor(
    private readonly sequence: readonly Piece[],
    private readonly translationOf: (piece: Piece) => MarkedText | undefined,
  ) {
    for (const [position, { about }] of sequence.entries()) if (about) this.positions.set(about, position);
  }

  /** Gives `before` and `after` to the pieces whose neighbours are not in the request. */
  addTo(packed: Packed): Packed {
    const inRequest = new Set(packed.flat().map(({ about }) => about));
    const beside = (
      position: number,
      step: 1 | -1,
      most: number,
      write: typeof passageAfter,
    ): Passage[] | undefined => {
      const passages: Passage[] = [];
      for (let at = position; passages.length < most; at += step) {
        const next = this.sequence[at + step];
        if (!next || inRequest.has(next.about) || !areAdjacent(this.sequence[at]!, next)) break;
        passages.push(write(next.text, this.translationOf(next)));
      }
      return passages.length > 0 ? passages : undefined;
    };
    const surround = (piece: Piece): Piece => {
      const { about } = piece;
      const position = this.positions.get(about);
      if (!about || position === undefined) return piece;
      const before = about.before ?? beside(position, -1, MAX_BEFORE, passageBefore)?.reverse();
      const after = about.after ?? beside(position, 1, 1, passageAfter);
      return before || after ? { ...piece, about: { ...about, before, after } } : piece;
    };
    return packed.map((pieces) => pieces.map(surround));
  }
}

/** Slices of one segment have the same index. */
function areAdjacent(one: Piece, other: Piece): boolean {
  return one.item === other.item && other.about !== undefined && Math.abs(one.about!.at - other.about.at) <= 1;
}
