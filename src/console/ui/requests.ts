import { useEffect, useRef, useState } from 'preact/hooks';
import { ApiError, ConnectionError } from 'transplice/client';
import { useClient } from '../session.js';
import { hasUnsaved } from '../unsaved.js';
import { schedulePoll } from './polling.js';

const RECONNECT_MS = 5000;
const TYPING_PAUSE_MS = 350;

export interface Resource<Value> {
  /** The last answer, which stays in view while the next is fetched. */
  value?: Value;
  error?: Error;
  /** Whether `value` and `error` are still those of earlier inputs. */
  loading: boolean;
  reload: () => void;
}

export interface OwnResource<Value> extends Resource<Value> {
  /** Shows the outcome of a write without asking again. */
  change: (changed: (value: Value) => Value) => void;
}

/** Loads whenever `inputs` change, and again after `refreshMs` at the soonest. An answer to earlier inputs is dropped. */
export function useResource<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  refreshMs?: (value: Value) => number | undefined,
): OwnResource<Value> {
  const [round, setRound] = useState(0);
  const [state, setState] = useState<{ value?: Value; error?: Error; inputs?: unknown[] }>({});

  const client = useClient();
  const isCurrent = (earlier?: unknown[]): boolean => earlier?.every((input, at) => input === inputs[at]) ?? false;

  useEffect(() => {
    const stop = new AbortController();
    let lastAnswer: string | undefined;
    async function attempt(): Promise<void> {
      try {
        const value = await load(stop.signal);
        if (stop.signal.aborted) return;
        setState({ value, inputs });
        const soonestMs = refreshMs?.(value);
        if (soonestMs === undefined) return;
        const answer = JSON.stringify(value);
        schedulePoll(() => void attempt(), soonestMs, answer !== lastAnswer, stop.signal);
        lastAnswer = answer;
      } catch (error) {
        if (stop.signal.aborted) return;
        // Without the value, the editors that it is shown with would go too.
        const keepsValue = mayPass(error) || hasUnsaved('tab');
        setState((last) => ({
          value: keepsValue && isCurrent(last.inputs) ? last.value : undefined,
          error: error as Error,
          inputs,
        }));
        if (refreshMs && mayPass(error)) schedulePoll(() => void attempt(), RECONNECT_MS, false, stop.signal);
      }
    }
    void attempt();
    return () => stop.abort();
  }, [...inputs, client, round]);

  const reload = (): void => setRound((last) => last + 1);
  const change: OwnResource<Value>['change'] = (changed) =>
    setState((last) => (last.value === undefined ? last : { ...last, value: changed(last.value) }));
  return { value: state.value, error: state.error, loading: !isCurrent(state.inputs), reload, change };
}

function mayPass(error: unknown): boolean {
  return error instanceof ConnectionError || (error instanceof ApiError && error.status >= 429);
}

export interface Action {
  /** Does nothing while an earlier run is under way, so a double click acts once. */
  run: (work: () => Promise<unknown>) => void;
  busy: boolean;
  error?: Error;
  clear: () => void;
}

export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, 'busy' | 'error'>>({ busy: false });
  const running = useRef(false);
  const run: Action['run'] = (work) => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    const finish = (error?: Error): void => {
      running.current = false;
      setState({ busy: false, error });
    };
    work().then(() => finish(), finish);
  };
  return { ...state, run, clear: () => setState({ busy: running.current }) };
}

/** The value, once the user has paused. */
export function useDebounced<Value>(value: Value): Value {
  const [debounced, setDebounced] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return debounced;
}
