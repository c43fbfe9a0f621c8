import { setTimeout as sleep } from 'node:timers/promises';

/** About what the bookkeeping for one part takes. */
const MAX_GAP_MS = 4;
/** A full round of gaps takes at most this share of a request's time, so they never slow a provider down. */
const SHARE_OF_REQUEST = 0.3;

/**
 * Keeps one process's requests to a provider a moment apart. Requests that leave together come back together, and
 * then every slot stands idle through the bookkeeping of all of them, round after round.
 */
export class Stagger {
  private nextAt = 0;
  private gapMs = 0;

  constructor(private readonly concurrency: number) {}

  async send<Answer>(request: () => Promise<Answer>): Promise<Answer> {
    const waitMs = this.nextAt - performance.now();
    this.nextAt = Math.max(this.nextAt, performance.now()) + this.gapMs;
    if (waitMs >= 1) await sleep(waitMs);
    const sentAt = performance.now();
    const answer = await request();
    this.gapMs = Math.min(MAX_GAP_MS, (SHARE_OF_REQUEST * (performance.now() - sentAt)) / this.concurrency);
    return answer;
  }
}
