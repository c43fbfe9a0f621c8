import { EventEmitter } from 'node:events';
import type { Subscriber } from '../../redis/subscriber.js';
import { hasEnded } from '../model/job.js';
import { JobRecord } from '../model/record.js';
import { ENDINGS_CHANNEL } from '../state/keys.js';

// A message is lost if it comes while the connection is down, so a waiter also looks for itself.
const LOOK_INTERVAL_MS = 2000;

/** Lets callers wait for a job to end, on whichever process ends it. */
export class JobEvents {
  private readonly events = new EventEmitter().setMaxListeners(0);
  /** The jobs that this process is ending. Their waiters are about to be handed the record. */
  private readonly ending = new Set<string>();

  private constructor() {}

  static async listen(subscriber: Subscriber): Promise<JobEvents> {
    const jobEvents = new JobEvents();
    await subscriber.subscribe(ENDINGS_CHANNEL, (id) => jobEvents.ending.has(id) || jobEvents.events.emit(id));
    return jobEvents;
  }

  /** Gives the record once the job has ended, or as it is when the time is up or `signal` aborts. */
  async watch(id: string, look: () => Promise<JobRecord>, waitMs: number, signal: AbortSignal): Promise<JobRecord> {
    const until = performance.now() + waitMs;
    for (let handed: unknown; ;) {
      if (handed instanceof JobRecord && hasEnded(handed.status)) return handed;
      let wake!: (record?: unknown) => void;
      const woken = new Promise((resolve) => (wake = resolve));
      const timer = setTimeout(wake, Math.min(until - performance.now(), LOOK_INTERVAL_MS));
      this.events.on(id, wake);
      signal.addEventListener('abort', wake);
      try {
        const last = signal.aborted || performance.now() >= until;
        const record = await look();
        if (last || hasEnded(record.status)) return record;
        handed = await woken;
      } finally {
        clearTimeout(timer);
        this.events.off(id, wake);
        signal.removeEventListener('abort', wake);
      }
    }
  }

  /** For a job that this process has just told Redis to end. It spares those who wait here three trips to Redis. */
  handOver(id: string, read: () => Promise<JobRecord | undefined>): void {
    if (this.events.listenerCount(id) === 0) return;
    this.ending.add(id);
    void read()
      .catch(() => undefined)
      .then((record) => {
        this.ending.delete(id);
        this.events.emit(id, record);
      });
  }
}
