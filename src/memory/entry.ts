import type { Doubt } from '../pipeline/checks/findings.js';

/** An answer as the memory holds it, before encryption: `+<time>,<doubt>… <body>`. Release 0.1.0 wrote the body alone. */
export interface Entry {
  /** Undefined for an entry from before the checks. */
  writtenAt?: number;
  doubts?: Doubt[];
  body: string;
}

export const DOUBTFUL_LIFE_MS = 86_400_000;

export function writeEntry(time: number, body: string, doubts?: readonly Doubt[]): string {
  return `+${time}${doubts ? `,${doubts.join()}` : ''} ${body}`;
}

export function readEntry(answer: string): Entry {
  if (!answer.startsWith('+')) return { body: answer };
  const end = answer.indexOf(' ');
  const [time, ...doubts] = answer.slice(1, end).split(',');
  return {
    writtenAt: Number(time),
    doubts: doubts.length > 0 ? (doubts as Doubt[]) : undefined,
    body: answer.slice(end + 1),
  };
}

/**
 * A refreshing job takes what was written after it began, so that its own retries, and other jobs that refresh the
 * same text at the same time, do not pay again.
 */
export function isCurrent({ writtenAt = 0, doubts }: Entry, refreshedAt: number | undefined): boolean {
  if (refreshedAt !== undefined && writtenAt <= refreshedAt) return false;
  return !doubts || Date.now() - writtenAt < DOUBTFUL_LIFE_MS;
}
