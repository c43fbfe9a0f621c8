import type { MarkedText } from '../core/marks.js';
import { slicesOf } from './briefs/about.js';
import { unbriefed } from './briefs/unbriefed.js';
import type { AnsweredPiece } from './checks/check-job.js';
import { join } from './cutting/recipe.js';
import type { Piece } from './packing/pack.js';
import { pieceKey, type Outcome } from './part.js';
import type { Remembered } from './recall.js';
import type { TranslationSettings } from './settings.js';

export interface Resolved extends Remembered {
  /** All of it came from the memory. */
  recalled?: boolean;
}

/** Follows one target's outcomes from a segment down to translations, and joins them on the way back. */
export class Resolver {
  /** Pieces that have no outcome. They were outvoted samples, in parts that a retry dropped, or read differently by an earlier release. */
  readonly missing: Piece[] = [];
  /** Each piece that has a translation of its own, once. */
  readonly answered: AnsweredPiece[] = [];
  /** What the memory does not have yet: translations joined from unplanned cuts, and those that were asked again. */
  readonly toRemember: (Piece & Remembered)[] = [];

  constructor(
    private readonly outcomes: Map<string, Outcome & { seen?: boolean }>,
    private readonly spec: TranslationSettings,
    private readonly languageOf: (item: number) => string | undefined,
  ) {}

  resolve(piece: Piece): Resolved {
    const outcome = this.outcomes.get(pieceKey(piece, this.spec));
    const isWithdrawn = outcome?.revised && outcome.translation === undefined;
    if (!outcome || isWithdrawn || (outcome.from && outcome.from !== this.languageOf(piece.item))) {
      this.missing.push(piece);
      return { translation: piece.text };
    }
    if (outcome.twin !== undefined) return this.resolve({ ...piece, item: outcome.twin });
    if (outcome.unbriefed) {
      const { piece: plain, onlyTerms, fill } = unbriefed(piece);
      const resolved = onlyTerms ? { translation: plain.text } : this.resolve(plain);
      return { ...resolved, translation: fill(resolved.translation) };
    }
    if (outcome.seen) return outcome as Resolved;
    outcome.seen = true;
    if (outcome.recipe) {
      const slices = slicesOf(piece, outcome.recipe).map((slice) => this.resolve(slice));
      const translations: MarkedText[] = slices.map(({ translation }) => translation);
      outcome.translation = join(outcome.recipe, translations);
      outcome.damaged ??= slices.some(({ damaged }) => damaged);
      const doubts = new Set(slices.flatMap((slice) => slice.doubts ?? []));
      if (doubts.size > 0) outcome.doubts = [...doubts];
      outcome.recalled = slices.every(({ recalled }) => recalled);
      outcome.recipe = undefined;
    } else {
      this.answered.push({ piece, outcome, from: this.languageOf(piece.item) });
    }
    if (outcome.improvised || outcome.earlier) {
      const { translation, damaged, doubts } = outcome as Resolved;
      this.toRemember.push({ ...piece, translation, damaged, doubts });
    }
    return outcome as Resolved;
  }
}
