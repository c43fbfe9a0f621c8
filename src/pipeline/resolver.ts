import type { MarkedText } from '../core/marks.js';
import { slicesOf } from './briefs/about.js';
import { unbriefed } from './briefs/unbriefed.js';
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
  /** Pieces that have no outcome. These are samples that were outvoted, or that an earlier release read differently. */
  readonly missing: Piece[] = [];
  /** Translations joined from unplanned cuts, which the memory does not have whole yet. */
  readonly toRemember: (Piece & Remembered)[] = [];

  constructor(
    private readonly outcomes: Map<string, Outcome>,
    private readonly spec: TranslationSettings,
    private readonly languageOf: (item: number) => string | undefined,
  ) {}

  resolve(piece: Piece): Resolved {
    const outcome = this.outcomes.get(pieceKey(piece, this.spec));
    if (!outcome || (outcome.from && outcome.from !== this.languageOf(piece.item))) {
      this.missing.push(piece);
      return { translation: piece.text };
    }
    if (outcome.twin !== undefined) return this.resolve({ ...piece, item: outcome.twin });
    if (outcome.unbriefed) {
      const { piece: plain, onlyTerms, fill } = unbriefed(piece);
      const resolved = onlyTerms ? { translation: plain.text } : this.resolve(plain);
      return { ...resolved, translation: fill(resolved.translation) };
    }
    if (outcome.recipe) {
      const slices = slicesOf(piece, outcome.recipe).map((slice) => this.resolve(slice));
      const translations: MarkedText[] = slices.map(({ translation }) => translation);
      outcome.translation = join(outcome.recipe, translations);
      outcome.damaged ??= slices.some(({ damaged }) => damaged);
      const doubts = new Set(slices.flatMap((slice) => slice.doubts ?? []));
      if (doubts.size > 0) outcome.doubts = [...doubts];
      outcome.recalled = slices.every(({ recalled }) => recalled);
      outcome.recipe = undefined;
      if (outcome.improvised) {
        const { translation, damaged } = outcome;
        this.toRemember.push({ ...piece, translation, damaged, doubts: outcome.doubts });
      }
    }
    return outcome as Resolved;
  }
}
