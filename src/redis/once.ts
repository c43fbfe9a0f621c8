import { randomUUID } from 'node:crypto';
import pRetry from 'p-retry';
import { StorageError } from '../core/errors.js';

const PROCESS = randomUUID();
/** The steps that Redis has not answered, oldest first. It can forget all before them, since none is sent again. */
const open = new Set<number>();
let last = 0;

/**
 * Gives a step a stamp, by which lua/once.lua knows it again. A command whose answer is lost with its connection is
 * sent a second time, and may have run the first.
 */
export async function stamped<Result>(step: (stamp: string) => Promise<Result>): Promise<Result> {
  const number = ++last;
  const [oldestOpen] = open.add(number);
  try {
    return await step(`${PROCESS} ${number} ${oldestOpen}`);
  } finally {
    open.delete(number);
  }
}

/** For what is paid for: it is held until Redis takes it, or the process stops. */
export function untilStored<Result>(step: () => Promise<Result>, stopping: AbortSignal): Promise<Result> {
  return pRetry(step, {
    retries: Infinity,
    minTimeout: 250,
    maxTimeout: 2000,
    shouldRetry: ({ error }) => error instanceof StorageError && !stopping.aborted,
  });
}
