import type { MarkedText } from '../../core/marks.js';
import type { About } from '../briefs/about.js';
import type { Piece } from '../packing/pack.js';
import type { Outcome } from '../part.js';

/** A piece with the outcome that holds its own translation. */
export interface AnsweredPiece {
  piece: Piece;
  outcome: Outcome;
  from: string | undefined;
}

/** The answered pieces of one source language. There may be millions, so each is a place in some arrays, not an object. */
export class AnswerList {
  readonly sources: MarkedText[] = [];
  readonly outcomes: Outcome[] = [];
  private readonly items: number[] = [];
  private readonly abouts: (About | undefined)[] = [];

  constructor(private readonly from: string | undefined) {}

  add({ item, text, about }: Piece, outcome: Outcome): void {
    this.sources.push(text);
    this.outcomes.push(outcome);
    this.items.push(item);
    this.abouts.push(about);
  }

  at(index: number): AnsweredPiece {
    const piece = { item: this.items[index]!, text: this.sources[index]!, about: this.abouts[index] };
    return { piece, outcome: this.outcomes[index]!, from: this.from };
  }
}
