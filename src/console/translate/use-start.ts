import { useRef, useState } from 'preact/hooks';
import { useClient } from '../session.js';
import { useAction } from '../ui/requests.js';
import { refusalOf, type Refusal } from './faults.js';
import type { Input } from './job-form.js';

// A gateway may finish a short job between the two clicks of a double click.
const SAME_PRESS_MS = 1000;

export interface Started {
  id: string;
  input: Input;
}

export interface Start {
  /** Gives `onRefused` the inputs that did not become jobs, if others did. */
  run: (inputs: Input[], onRefused: (refusals: Refusal[]) => void) => void;
  busy: boolean;
  started: Started[];
  refusals: Refusal[];
  clear: () => void;
}

/** Makes a job of each input. The same inputs make no more jobs until theirs have ended. */
export function useStart(haveEnded: () => boolean): Start {
  const { jobs } = useClient();
  const action = useAction();
  const [started, setStarted] = useState<Started[]>([]);
  const [refusals, setRefusals] = useState<Refusal[]>([]);
  const last = useRef<{ inputs: Input[]; at: number; isWhole: boolean }>(undefined);
  // Kept until a job is made, so that a second try after a lost answer finds the job of the first.
  const keys = useRef(new WeakMap<Input, string>()).current;

  async function submit(inputs: Input[], onRefused: (refusals: Refusal[]) => void): Promise<void> {
    const earlier = last.current;
    if (earlier?.inputs === inputs && (Date.now() - earlier.at < SAME_PRESS_MS || !haveEnded())) return;
    const made: Started[] = [];
    const refused: Refusal[] = [];
    for (const input of inputs) {
      const idempotencyKey = keys.get(input) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
      keys.set(input, idempotencyKey);
      try {
        const { id } = await jobs.create(input.submission, { idempotencyKey, translations: false });
        keys.delete(input);
        made.push({ id, input });
      } catch (error) {
        refused.push(await refusalOf(input, error));
      }
    }
    if (made.length > 0) {
      last.current = { inputs, at: Date.now(), isWhole: refused.length === 0 };
      // Files that were refused and then put right join those that they were chosen with.
      setStarted((before) => (earlier?.isWhole === false ? [...before, ...made] : made));
      if (refused.length > 0) onRefused(refused);
    }
    setRefusals(refused);
  }

  return {
    run: (inputs, onRefused) => action.run(() => submit(inputs, onRefused)),
    busy: action.busy,
    started,
    refusals,
    clear: () => setRefusals([]),
  };
}
