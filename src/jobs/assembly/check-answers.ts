import type { JobMemory } from '../../memory/job-memory.js';
import type { AnsweredPiece, AnswerList } from '../../pipeline/checks/answer-list.js';
import { checkJob } from '../../pipeline/checks/check-job.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import type { Outcome } from '../../pipeline/part.js';
import { providersFor, type JobSpec } from '../model/spec.js';
import { unmeasuredTicket } from '../scheduling/ticket.js';
import type { Change } from '../state/job-store.js';

/**
 * The last check of a target's answers, before they are spliced in. If it finds anything, gives the change after which
 * the job is assembled again. `memories` are those of all the target's providers, since any may have remembered an answer.
 */
export async function checkAnswers(
  answered: Iterable<AnswerList>,
  spec: JobSpec,
  to: string,
  memories: () => JobMemory[],
): Promise<Change | undefined> {
  const { wrong, doubtful } = checkJob(answered);
  if (wrong.length + doubtful.length === 0) return undefined;

  const known = (pieces: AnsweredPiece[]): (Piece & { outcome: Outcome; from: string })[] =>
    pieces.flatMap(({ piece, outcome, from }) => (from === undefined ? [] : [{ ...piece, outcome, from }]));
  const doubted = ({ key, translation, from, damaged, recalled, doubts = [] }: Outcome): Outcome => {
    return { key, translation, from, damaged, recalled, doubts: ['misplaced', ...doubts], revised: true };
  };
  const [first, ...fallbacks] = memories();
  for (const memory of fallbacks) await memory.forget(to, known([...wrong, ...doubtful]));
  // It is not known whose answer each is, unless there is only one provider.
  await first?.forget(to, known(fallbacks.length > 0 ? [...wrong, ...doubtful] : wrong));
  if (fallbacks.length === 0) {
    const entries = known(doubtful).map(({ outcome, ...piece }) => {
      return { ...doubted(outcome), ...piece, translation: outcome.translation! };
    });
    await first?.remember(to, entries);
  }

  const pieces = wrong.map(({ piece, outcome }) => ({ ...piece, earlier: outcome.earlier ?? [] }));
  // Those that have been alone before go together, which fails the sooner.
  const alone = pieces.some(({ earlier }) => earlier.length === 0);
  const part = { pieces, from: spec.from, to, markup: true, alone };
  return {
    providerIndex: 0,
    to,
    parts: pieces.length > 0 ? [{ part, ticket: unmeasuredTicket(part, providersFor(spec, to)[0]!, spec) }] : [],
    outcomes: [
      ...wrong.map(({ outcome: { key } }) => ({ key, revised: true })),
      ...doubtful.map(({ outcome }) => doubted(outcome)),
    ],
    usage: {},
  };
}
