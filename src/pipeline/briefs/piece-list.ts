import type { Passage } from '../../../providers/provider.js';
import type { MarkedText } from '../../core/marks.js';
import type { Piece } from '../packing/pack.js';
import { MAX_BEFORE, passageAfter, passageBefore } from './neighbours.js';

/** Collects a target's pieces in reading order. Text between them that needs no provider becomes their neighbour. */
export class PieceList {
  readonly pieces: Piece[] = [];
  private settled: { item: number; text: MarkedText; translation: MarkedText }[] = [];

  constructor(private readonly isBriefed: boolean) {}

  add(piece: Piece): void {
    if (this.settled.length > 0) {
      const before: Passage[] = this.settled
        .filter(({ item }) => item === piece.item)
        .map(({ text, translation }) => passageBefore(text, translation));
      if (piece.about && before.length > 0) piece.about.before = before;
      this.settled = [];
    }
    this.pieces.push(piece);
  }

  /** For text that a correction or the glossary translates. */
  addSettled(item: number, text: MarkedText, translation: MarkedText): void {
    if (!this.isBriefed) return;
    const last = this.pieces.at(-1);
    if (last?.about && last.item === item) last.about.after ??= [passageAfter(text, translation)];
    this.settled = [...this.settled, { item, text, translation }].slice(-MAX_BEFORE);
  }
}
