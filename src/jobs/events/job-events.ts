import { EventEmitter } from 'node:events';
import type { Subscriber } from '../../redis/subscriber.js';
import { ENDINGS_CHANNEL } from '../state/keys.js';

// A message is lost if it comes while the connection is down, so a waiter also looks for itself.
const LOOK_INTERVAL_MS = 2000;

/** Lets callers wait for a job to end, on whichever process ends it. */
export class JobEvents {
  private readonly events = new EventEmitter().setMaxListeners(0);

  private constructor() {}

  static async listen(subscriber: Subscriber): Promise<JobEvents> {
    const jobEvents = new JobEvents();
    await subscriber.subscribe(ENDINGS_CHANNEL, (id) => jobEvents.events.emit(id));
    return jobEvents;
  }

  /** Gives the first value of `look` that is `final`, or the last one when the time is up or `signal` aborts. */
  async watch<Value>(
    id: string,
    look: () => Promise<Value>,
    final: (value: Value) => boolean,
    waitMs: number,
    signal: AbortSignal,
  ): Promise<Value> {
    const until = performance.now() + waitMs;
    for (;;) {
      let wake!: () => void;
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const timer = setTimeout(wake, Math.min(until - performance.now(), LOOK_INTERVAL_MS));
      this.events.on(id, wake);
      signal.addEventListener('abort', wake);
      try {
        const last = signal.aborted || performance.now() >= until;
        const value = await look();
        if (last || final(value)) return value;
        await woken;
      } finally {
        clearTimeout(timer);
        this.events.off(id, wake);
        signal.removeEventListener('abort', wake);
      }
    }
  }
}
