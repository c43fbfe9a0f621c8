import { ProviderError, type TextResult } from '../../../providers/provider.js';
import { escapeText } from '../../core/marks.js';
import { slicesOf } from '../briefs/about.js';
import type { Suspicion } from '../checks/check-reply.js';
import type { Check } from '../checks/check-text.js';
import { pairOf } from '../checks/pair.js';
import { profileOf } from '../checks/profile.js';
import { checkRemarks } from '../checks/remarks.js';
import { cutAtMarks, cutAtSentences } from '../cutting/cut.js';
import { Sentences } from '../cutting/sentences.js';
import { withoutVote } from '../detection/detection.js';
import { LANGUAGE_NOT_REPORTED } from '../detection/votes.js';
import type { PackedPart } from '../divide.js';
import { FORMS, unbundle } from '../packing/forms.js';
import type { Piece } from '../packing/pack.js';
import { pieceKey, type Outcome, type Part } from '../part.js';
import type { TranslationSettings } from '../settings.js';
import { judgeAnswers, unusable, type Judgement, type Verified } from './judge-answers.js';
import { verify } from './verify.js';

/** Cut out of its sentence, a word such as "the" may have no translation at all. */
const SMALL_WORD = /^\p{L}{1,4}$/u;

export interface Reply extends Pick<Judgement, 'toRemember' | 'doubted' | 'misplaced'> {
  /** For the usable answers, and for the damaged ones that are now in smaller pieces. */
  outcomes: Outcome[];
  /** What must be sent again in another way. */
  followUps: Part[];
  /** Pieces that were refused, or whose answer is unusable. */
  failures: { piece: Piece; error: ProviderError }[];
  /** The samples whose language the provider detected. */
  detections: { sample: Piece[]; language: string }[];
  /** Of the array elements that held several pieces: the number whose answer could not be split, minus the rest. */
  unseparated: number;
}

export interface ReplyContext {
  /** By array element, what the rest of a shared request shows. */
  suspicions?: readonly (Suspicion | undefined)[];
  /** Default: `CHECKS`. */
  checks?: readonly Check[];
}

/** Sorts a provider's answer piece by piece, so that whatever is good in it is kept and never paid for again. */
export function readReply(
  packedPart: PackedPart,
  results: readonly TextResult[],
  spec: TranslationSettings,
  { suspicions, checks }: ReplyContext = {},
): Reply {
  const { part, packed, maker } = packedPart;
  const verified: Verified[] = [];
  const suspected = new Map<Verified, Suspicion>();
  const reply: Omit<Reply, keyof Judgement> & Pick<Reply, 'outcomes' | 'failures'> = {
    outcomes: [],
    followUps: [],
    failures: [],
    detections: [],
    unseparated: 0,
  };
  const toSendSingly: Piece[] = [];
  const damaged: Piece[] = [];

  function readAnswer(piece: Piece, answer: string, from: string, suspicion: Suspicion | undefined): void {
    const verdict = verify(piece.text, answer, maker.form, part.to);
    if (verdict === 'damaged') {
      // A refusal has no marks either, and cutting the text would not help it.
      const remark = checkRemarks(profileOf(piece.text), profileOf(escapeText(answer)), pairOf(from, part.to));
      if (remark === 'refusal') reply.failures.push({ piece, error: unusable(remark) });
      else if (part.doubtedBy === undefined) damaged.push(withoutVote(piece));
      else reply.failures.push({ piece, error: new ProviderError('provider_bad_reply', 'It damaged the marks.') });
    } else if (verdict !== 'empty') {
      // V8 takes ten times as long to add fields to a spread copy.
      verified.push(Object.assign({}, piece, verdict, { from }));
      if (suspicion) suspected.set(verified.at(-1)!, suspicion);
    } else if (part.damaged && SMALL_WORD.test(piece.text)) {
      reply.outcomes.push({ key: pieceKey(piece, spec), translation: piece.text, damaged: true });
    } else {
      reply.failures.push({ piece, error: new ProviderError('provider_bad_reply', 'It answered with nothing.') });
    }
  }

  for (const [index, pieces] of packed.entries()) {
    const result = results[index]!;
    if (result instanceof ProviderError) {
      // Only a piece that was sent alone is known to be the cause.
      if (pieces.length === 1) reply.failures.push({ piece: pieces[0]!, error: result });
      else for (const piece of pieces) toSendSingly.push(piece);
      continue;
    }
    const { text, from: detected = LANGUAGE_NOT_REPORTED } = result;
    const blank = text.trim() === '';
    if (part.from === undefined && !blank) reply.detections.push({ sample: pieces, language: detected });
    const sent = pieces.map((piece) => piece.text);
    const answers = pieces.length === 1 || blank ? pieces.map(() => text) : unbundle(text, sent, FORMS[maker.form]);
    if (pieces.length > 1) reply.unseparated += answers.includes(undefined) ? 1 : -1;
    for (const [position, piece] of pieces.entries()) {
      const answer = answers[position];
      if (answer === undefined) toSendSingly.push(piece);
      else readAnswer(piece, answer, part.from ?? detected, suspicions?.[index]);
    }
  }

  if (toSendSingly.length > 0) reply.followUps.push({ ...part, pieces: toSendSingly, singly: true });
  if (damaged.length > 0) {
    const sentences = new Sentences(part.from);
    const pieces = damaged.flatMap((piece): Piece[] => {
      // First each sentence alone, with its marks as numbers in braces; if that fails too, each run of words.
      const bySentence = part.damaged ? undefined : cutAtSentences(piece.text, sentences);
      if (bySentence?.slices.length === 1 && maker.form === 'markup') return [{ ...piece, damaged: true }];
      const recipe = bySentence && bySentence.slices.length > 1 ? bySentence : cutAtMarks(piece.text);
      reply.outcomes.push({ key: pieceKey(piece, spec), recipe, damaged: true, improvised: true });
      return slicesOf(piece, recipe);
    });
    reply.followUps.push({ ...part, pieces, markup: false, damaged: true });
  }
  const { sharing, outcomes, failures, ...judged } = judgeAnswers(verified, packedPart, spec, suspected, checks);
  if (sharing.length > 0) reply.followUps.push({ ...part, pieces: sharing, alone: true });
  return { ...reply, ...judged, outcomes: outcomes.concat(reply.outcomes), failures: failures.concat(reply.failures) };
}

/** The same work in requests of about half the size. No vendor says which limit a request broke, so all come down. */
export function smaller({ part, packed, maker }: PackedPart): Part {
  const { maxTotalLength, maxArrayLength } = maker.load(maker.request(packed));
  const sizes = part.pieces.map((piece) => maker.sizer.sizeOfPiece(piece).total);
  // Pieces are only cut once one alone has been refused.
  const largest = sizes.length === 1 ? 0 : sizes.reduce((most, size) => Math.max(most, size));
  return {
    ...part,
    singly: part.singly ?? (sizes.length === packed.length || undefined),
    ceilings: {
      provider: maker.provider.name,
      limits: {
        maxTotalLength: Math.max(largest, Math.floor(0.6 * maxTotalLength)),
        maxArrayLength: Math.ceil(maxArrayLength / 2),
      },
    },
  };
}
