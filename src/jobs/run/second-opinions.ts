import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { withoutVote } from '../../pipeline/detection/detection.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import type { Part } from '../../pipeline/part.js';
import type { JobSpec } from '../model/spec.js';
import { unmeasuredTicket } from '../scheduling/ticket.js';
import type { NewPart } from '../state/job-store.js';
import type { PartRouter } from './part-router.js';

/** The pieces of `part` that are left with a doubtful translation. */
export interface Doubted {
  part: Part;
  /** Their answers seemed to be other texts'. */
  misplaced?: Piece[];
  /** The provider has just answered these. */
  answered?: Piece[];
  /** The memory gave these, or a second opinion brought nothing usable. */
  others: Piece[];
  /** They must wait for their items' languages. */
  held?: boolean;
}

/**
 * The parts that ask again wherever the answer could differ: in a request of its own for a text that seemed mixed up
 * with others, once more of a language model, and then of each fallback in turn.
 */
export async function secondOpinions(
  { part, misplaced = [], answered = [], others, held }: Doubted,
  provider: ConfiguredProvider,
  spec: JobSpec,
  router: Pick<PartRouter, 'readyFallback'>,
): Promise<NewPart[]> {
  const parts: NewPart[] = [];
  const ask = (name: string | undefined, pieces: Piece[], alone?: true): void => {
    if (name === undefined || pieces.length === 0) return;
    const { from, to, markup, damaged } = part;
    const again = { pieces: pieces.map(withoutVote), from, to, markup, damaged, alone, doubtedBy: provider.name };
    // Under `maxCharacters`, what the job needs is paid for first.
    const waits = held === true || spec.maxCharacters !== undefined;
    parts.push({ part: again, ticket: unmeasuredTicket(again, name, spec), held: waits });
  };

  ask(provider.name, misplaced, true);
  const asksSame = provider.varies === true && part.doubtedBy === undefined;
  if (asksSame) ask(provider.name, answered);
  const onward = asksSame ? others : [...answered, ...others];
  if (onward.length > 0) ask(await router.readyFallback(), onward);
  return parts;
}
