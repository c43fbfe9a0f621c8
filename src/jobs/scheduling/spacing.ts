/** About what it takes to store one reply and prepare the next request. */
const MAX_GAP_MS = 4;
/** A full round of gaps takes at most this share of a request's time, so they never slow a provider down. */
const SHARE_OF_REQUEST = 0.3;

/**
 * Keeps the requests that one process queues for a provider a moment apart. Requests that leave together come back
 * together, and then every slot stands idle until all of them have been dealt with, round after round.
 */
export class Spacing {
  private nextAt = 0;
  private gapMs = 0;

  constructor(private readonly concurrency: number) {}

  observe(requestMs: number): void {
    this.gapMs = Math.min(MAX_GAP_MS, (SHARE_OF_REQUEST * requestMs) / this.concurrency);
  }

  /** Runs `action` now, or when the gap after the last one has passed. */
  schedule(action: () => void): void {
    const now = performance.now();
    const waitMs = this.nextAt - now;
    this.nextAt = Math.max(this.nextAt, now) + this.gapMs;
    if (waitMs >= 1) setTimeout(action, waitMs);
    else action();
  }
}
