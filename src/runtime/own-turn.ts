/** About what a small job takes when nothing is in its way. */
const PAUSE_MS = 10;

const waiting: (() => void)[] = [];
let isWayWanted = false;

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
  if (waiting.length > 0) isWayWanted = true;
}

function serve(): void {
  if (isWayWanted) setTimeout(release, PAUSE_MS);
  else release();
  isWayWanted = false;
}

function release(): void {
  waiting.shift()!();
  if (waiting.length > 0) setImmediate(serve);
}
