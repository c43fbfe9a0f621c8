import type { MarkedText } from '../core/marks.js';
import { slicesOf } from './briefs/about.js';
import { unbriefed } from './briefs/unbriefed.js';
import { AnswerList } from './checks/answer-list.js';
import type { Doubt } from './checks/findings.js';
import { join } from './cutting/recipe.js';
import type { Piece } from './packing/pack.js';
import { pieceKey, weightOfDoubts, type Outcome } from './part.js';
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
  /** Each piece that has a translation of its own, once, by its language. */
  readonly answered = new Map<string | undefined, AnswerList>();
  /** What the memory does not have yet: translations joined from unplanned cuts, and those that were asked again. */
  readonly toRemember: (Piece & Remembered)[] = [];

  constructor(
    private readonly outcomes: Map<string, Outcome & { seen?: boolean }>,
    private readonly spec: TranslationSettings,
    private readonly languageOf: (item: number) => string | undefined,
  ) {}

  resolve(piece: Piece): Resolved {
    const outcome = this.outcomeOf(piece);
    if (!outcome) {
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
      const from = this.languageOf(piece.item);
      if (!this.answered.has(from)) this.answered.set(from, new AnswerList(from));
      this.answered.get(from)!.add(piece, outcome);
    }
    if (outcome.improvised || outcome.earlier) {
      const { translation, damaged, doubts } = outcome as Resolved;
      this.toRemember.push({ ...piece, translation, damaged, doubts });
    }
    return outcome as Resolved;
  }

  /** Undefined if the piece has yet to be sent. */
  private outcomeOf(piece: Piece): (Outcome & { seen?: boolean }) | undefined {
    const key = pieceKey(piece, this.spec);
    let outcome = this.outcomes.get(key);
    if (outcome?.standby) {
      const { standby, ...opinion } = outcome;
      const doubts = this.isUsable(opinion, piece) ? this.doubtsBehind(opinion, piece) : undefined;
      const isBetter = doubts !== undefined && weightOfDoubts({ doubts }) < weightOfDoubts(standby);
      outcome = isBetter || !this.isUsable(standby, piece) ? opinion : standby;
      this.outcomes.set(key, outcome);
    }
    return outcome && this.isUsable(outcome, piece) ? outcome : undefined;
  }

  private isUsable({ revised, translation, from }: Outcome, { item }: Piece): boolean {
    const isWithdrawn = revised && translation === undefined;
    return !isWithdrawn && (!from || from === this.languageOf(item));
  }

  /** The doubts of all the translations that an outcome leads to, or undefined if one of them is missing. */
  private doubtsBehind(outcome: Outcome, piece: Piece): Doubt[] | undefined {
    const doubts = new Set(outcome.doubts);
    for (const next of piecesBehind(outcome, piece)) {
      const own = this.outcomeOf(next);
      const found = own && this.doubtsBehind(own, next);
      if (!found) return undefined;
      for (const doubt of found) doubts.add(doubt);
    }
    return [...doubts];
  }
}

/** The other pieces that an outcome names. */
function piecesBehind(outcome: Outcome, piece: Piece): Piece[] {
  if (outcome.twin !== undefined) return [{ ...piece, item: outcome.twin }];
  if (outcome.recipe) return slicesOf(piece, outcome.recipe);
  const plain = outcome.unbriefed ? unbriefed(piece) : undefined;
  return plain && !plain.onlyTerms ? [plain.piece] : [];
}
