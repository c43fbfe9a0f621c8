import { ProviderError, type TextResult } from '../../../providers/provider.js';
import type { MarkedText } from '../../core/marks.js';
import { slicesOf } from '../briefs/about.js';
import { cutAtMarks, cutAtSentences } from '../cutting/cut.js';
import { Sentences } from '../cutting/sentences.js';
import { withoutVote } from '../detection/detection.js';
import { LANGUAGE_NOT_REPORTED } from '../detection/votes.js';
import type { PackedPart } from '../divide.js';
import { FORMS, unbundle } from '../packing/forms.js';
import type { Piece } from '../packing/pack.js';
import { pieceKey, type Outcome, type Part } from '../part.js';
import type { TranslationSettings } from '../settings.js';
import { verify } from './verify.js';

/** Cut out of its sentence, a word such as "the" may have no translation at all. */
const SMALL_WORD = /^\p{L}{1,4}$/u;

export interface Reply {
  verified: (Piece & { translation: MarkedText; from: string })[];
  /** For the verified pieces, and for the damaged ones that are now in smaller pieces. */
  outcomes: Outcome[];
  /** What must be sent again in another way. */
  followUps: Part[];
  /** Pieces that were refused, or answered with nothing. */
  failures: { piece: Piece; error: ProviderError }[];
  /** The samples whose language the provider detected. */
  detections: { sample: Piece[]; language: string }[];
  /** Of the array elements that held several pieces: the number whose answer could not be split, minus the rest. */
  unseparated: number;
}

/** Sorts a provider's answer piece by piece, so that whatever is good in it is kept and never paid for again. */
export function readReply(
  { part, packed, maker }: PackedPart,
  results: readonly TextResult[],
  spec: TranslationSettings,
): Reply {
  const reply: Reply = { verified: [], outcomes: [], followUps: [], failures: [], detections: [], unseparated: 0 };
  const toSendSingly: Piece[] = [];
  const damaged: Piece[] = [];

  function readAnswer(piece: Piece, answer: string, from: string): void {
    const verdict = verify(piece.text, answer, maker.form, part.to);
    const key = pieceKey(piece, spec);
    if (verdict === 'damaged') {
      damaged.push(withoutVote(piece));
    } else if (verdict !== 'empty') {
      reply.verified.push({ ...piece, ...verdict, from });
      reply.outcomes.push({
        key,
        ...verdict,
        damaged: piece.damaged,
        from: part.from === undefined ? from : undefined,
      });
    } else if (part.damaged && SMALL_WORD.test(piece.text)) {
      reply.outcomes.push({ key, translation: piece.text, damaged: true });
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
      else readAnswer(piece, answer, part.from ?? detected);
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
  return reply;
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
