const waiting: (() => void)[] = [];

/**
 * Resolves for one caller in each turn of the event loop, in the order of the calls. Steps of some milliseconds that
 * come in bursts then have all other work done between them, instead of after the last.
 */
export function ownTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) setImmediate(serve);
  });
}

function serve(): void {
  waiting.shift()!();
  if (waiting.length > 0) setImmediate(serve);
}
