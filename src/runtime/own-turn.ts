/** About what a small job takes when nothing is in its way. */
const PAUSE_MS = 10;
/** However many small jobs pass, a step is held back no longer than this. */
const MAX_HOLD_MS = 20;

const waiting: (() => void)[] = [];
let wayWantedUntil = 0;

/**
 * Resolves for one caller in each turn of the event loop, in the order of the calls. Steps of some milliseconds that
 * come in bursts then have all other work done between them, instead of after the last.
 */
export function ownTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) setImmediate(serve);
  });
}

/** Holds the next of those steps back for a moment, for work that has several short trips to Redis ahead of it. */
export function makeWay(): void {
  if (waiting.length > 0) wayWantedUntil = performance.now() + PAUSE_MS;
}

function serve(heldSince = performance.now()): void {
  const waitMs = Math.min(wayWantedUntil, heldSince + MAX_HOLD_MS) - performance.now();
  if (waitMs >= 1) return void setTimeout(serve, waitMs, heldSince);
  waiting.shift()!();
  if (waiting.length > 0) setImmediate(serve);
}
