// Every poll counts against the key's rate, which the user's programs may share. So a page asks less and less often
// while nobody touches it, never while its tab is hidden, and at once when someone comes back.

const SLOWEST_MS = 300_000;
const SLOWEST_WHILE_CHANGING_MS = 10_000;

let lastInputAt = Date.now();
const waiting = new Set<() => void>();

for (const type of ['pointerdown', 'pointermove', 'keydown', 'wheel', 'focus', 'online', 'visibilitychange']) {
  addEventListener(type, noteInput, { capture: true, passive: true });
}

function noteInput(): void {
  lastInputAt = Date.now();
  for (const reschedule of [...waiting]) reschedule();
}

/** Calls `poll` once, after `soonestMs` or later. `isChanging` says whether the last answer held any news. */
export function schedulePoll(poll: () => void, soonestMs: number, isChanging: boolean, signal: AbortSignal): void {
  const startedAt = Date.now();
  let timer: number | undefined;

  function schedule(): void {
    clearTimeout(timer);
    const slowedMs = Math.min((startedAt - lastInputAt) / 2, isChanging ? SLOWEST_WHILE_CHANGING_MS : SLOWEST_MS);
    timer = window.setTimeout(fire, startedAt + Math.max(soonestMs, slowedMs) - Date.now());
  }

  function fire(): void {
    if (document.hidden) return;
    cancel();
    poll();
  }

  function cancel(): void {
    clearTimeout(timer);
    waiting.delete(schedule);
    signal.removeEventListener('abort', cancel);
  }

  signal.addEventListener('abort', cancel);
  waiting.add(schedule);
  schedule();
}
