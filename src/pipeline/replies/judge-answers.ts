import { ProviderError, type TextResult, type TranslationRequest } from '../../../providers/provider.js';
import { escapeText, type MarkedText } from '../../core/marks.js';
import { lacksTerm } from '../briefs/lacks-term.js';
import { checkReply, type Suspicion } from '../checks/check-reply.js';
import { CHECKS, type Check } from '../checks/check-text.js';
import { FAULTS, type Doubt, type Fault } from '../checks/findings.js';
import { withoutVote } from '../detection/detection.js';
import type { PackedPart } from '../divide.js';
import type { Piece } from '../packing/pack.js';
import { pieceKey, textKey, type Outcome } from '../part.js';
import type { TranslationSettings } from '../settings.js';

/** An answer whose marks are in order. */
export interface Verified extends Piece {
  translation: MarkedText;
  from: string;
  doubts?: Doubt[];
}

export interface Judgement {
  toRemember: Verified[];
  outcomes: Outcome[];
  failures: { piece: Piece; error: ProviderError }[];
  /** These have an outcome with doubts, which another answer may better. */
  doubted: Piece[];
  /** So have these, and a request of their own will settle it. */
  misplaced: Piece[];
  /** These have no outcome: they all got one answer. */
  sharing: Piece[];
}

/** Sorts the answers of one reply by what the checks find in their words. `suspected` is from `compareShared`. */
export function judgeAnswers(
  answers: readonly Verified[],
  { part, maker: { provider } }: PackedPart,
  spec: TranslationSettings,
  suspected: ReadonlyMap<Verified, Suspicion>,
  checks: readonly Check[] = CHECKS,
): Judgement {
  const judgement: Judgement = { toRemember: [], outcomes: [], failures: [], doubted: [], misplaced: [], sharing: [] };
  const findings = checkReply(answers, part.to, provider, checks);

  for (const [index, answer] of answers.entries()) {
    const { translation, damaged, from } = answer;
    const outcome: Outcome = { key: pieceKey(answer, spec), translation, damaged };
    if (part.from === undefined) outcome.from = from;
    let found = findings.own.get(index);
    if (typeof found !== 'string' && lacksTerm(answer, part.to)) found = [...(found ?? []), 'term_missing'];
    const among = findings.among.get(index) ?? suspected.get(answer);
    if (found === undefined && among === undefined && !answer.earlier && !answer.suspect) {
      judgement.outcomes.push(outcome);
      judgement.toRemember.push(answer);
      continue;
    }

    const piece = pieceOf(answer);
    const signature = textKey(`${provider.name} ${translation}`);
    const fault = piece.earlier?.includes(signature) ? 'same_answer' : found;
    if (typeof fault === 'string') {
      judgement.failures.push({ piece, error: unusable(fault) });
    } else if (findings.among.get(index) === 'shared' && !piece.earlier && part.doubtedBy === undefined) {
      judgement.sharing.push({ ...withoutVote(piece), earlier: [] });
    } else {
      const isMisplaced = among !== undefined && !piece.earlier;
      const doubts: Doubt[] = [
        ...(isMisplaced || piece.suspect === signature ? ['misplaced' as const] : []),
        ...(fault ?? []),
      ];
      if (doubts.length > 0) outcome.doubts = doubts;
      if (piece.earlier) outcome.earlier = [...piece.earlier, signature];
      judgement.outcomes.push(outcome);
      // No job sees all the texts of a shared request, so none can tell later whose answer this is.
      const suspect = suspected.get(answer) === 'shared' ? signature : undefined;
      if (isMisplaced) judgement.misplaced.push({ ...withoutVote(piece), suspect });
      else if (doubts.length > 0) judgement.doubted.push(withoutVote(piece));
      if (!isMisplaced && !piece.earlier) judgement.toRemember.push({ ...answer, doubts: outcome.doubts });
    }
  }
  return judgement;
}

function pieceOf(answer: Verified): Piece {
  return { ...answer, translation: undefined, from: undefined } as Piece;
}

export function unusable(fault: Fault): ProviderError {
  return new ProviderError('provider_bad_reply', FAULTS[fault]);
}

/** Compares the answers of a request that several parts shared, as they came. Gives the suspect array elements. */
export function compareShared(
  { texts, markup, from, to }: TranslationRequest,
  results: readonly TextResult[],
): Map<number, Suspicion> {
  const marked = markup ? (text: string): MarkedText => text : escapeText;
  const answers = results.map((result, index) => {
    const text = marked(texts[index]!);
    return 'text' in result
      ? { text, translation: marked(result.text), from: from ?? result.from }
      : { text, translation: text, from };
  });
  return checkReply(answers, to, undefined, []).among;
}
