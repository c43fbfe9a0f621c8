import { parseRetryAfterMs } from '../core/retry-after.js';
import type { Answer } from './call-receiver.js';

const GONE = 410;
const JITTER = 0.1;
const MAX_RETRY_AFTER_MS = 60 * 60 * 1000;

/** How long to wait after `answer`, which followed `earlierAttempts` in its round; null if the round is over. */
export function retryDelayMs(answer: Answer, earlierAttempts: number, delaysSeconds: readonly number[]): number | null {
  const seconds = delaysSeconds[earlierAttempts];
  if (answer.error === null || answer.status === GONE || seconds === undefined) return null;
  const asked = Math.min(parseRetryAfterMs(answer.retryAfter) ?? 0, MAX_RETRY_AFTER_MS);
  // Events that failed together should not all return together.
  return Math.round(Math.max(seconds * 1000, asked) * (1 + Math.random() * JITTER));
}
