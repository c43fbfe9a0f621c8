import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { StorageError } from '../core/errors.js';

/** Runs a chore until `signal` aborts, with a pause after each run. A failed run is left for the next to make good. */
export async function repeat(
  name: string,
  pauseMs: number,
  signal: AbortSignal,
  logger: Logger,
  chore: () => Promise<void>,
): Promise<void> {
  while (!signal.aborted) {
    try {
      await chore();
    } catch (error) {
      if (!signal.aborted && !(error instanceof StorageError)) logger.error({ err: error }, `${name} failed`);
    }
    await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
  }
}
