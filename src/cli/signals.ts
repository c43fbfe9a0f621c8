import { constants } from 'node:os';
import { isatty } from 'node:tty';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
// Under npm or npx one Ctrl-C arrives twice: from the terminal, and passed on by npm.
const ECHO_MS = 50;

/** The reason of a stop signal's abort. */
export class Interrupted extends Error {
  override readonly name = 'Interrupted';
  readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super('Interrupted.');
    this.exitCode = 128 + constants.signals[signal];
  }
}

let stop: AbortSignal | undefined;

/**
 * Aborts on the first request to stop, so that the command can wind up. A second one exits at once.
 * With `reload`, SIGHUP calls that instead, unless it comes because the terminal has closed.
 */
export function listenForStop(reload?: () => void): AbortSignal {
  // A request that comes between two calls to a gateway must stop the second.
  if (stop) return stop;
  const controller = new AbortController();
  let firstAt = 0;
  const terminals = [0, 1, 2].filter(isatty);
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      if (name === 'SIGHUP' && reload && terminals.every(isatty)) return reload();
      const interruption = new Interrupted(name);
      if (!controller.signal.aborted) {
        firstAt = performance.now();
        controller.abort(interruption);
      } else if (name !== 'SIGHUP' && performance.now() - firstAt > ECHO_MS) {
        process.exit(interruption.exitCode);
      }
    });
  }
  return (stop = controller.signal);
}
