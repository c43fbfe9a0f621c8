import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { timings } from '../core/timings.js';
import { repeat } from './repeat.js';

const MAX_UNANSWERED_PINGS = 5;

/** What a process has opened and set running, and the order in which it lets go of them. */
export class Lifetime {
  private readonly stop = new AbortController();
  private readonly closers: (() => unknown)[] = [];
  private readonly finishers: (() => Promise<void>)[] = [];
  private redis: Redis | undefined;

  constructor(private readonly logger: Logger) {
    setMaxListeners(0, this.stop.signal);
  }

  get stopping(): AbortSignal {
    return this.stop.signal;
  }

  /** For a resource. What was opened last is closed first, once all work has finished. */
  onClose(closer: () => unknown): void {
    this.closers.push(closer);
  }

  /** For something that works on its own. All of these are finished together, not in turn. */
  onStop(finish: () => Promise<void>): void {
    this.finishers.push(finish);
  }

  /** Work cannot finish without Redis, so stopping does not wait for it while this connection is silent. */
  dependOn(redis: Redis): void {
    this.redis = redis;
  }

  /** Repeats `work` until the process stops. */
  chore(name: string, pauseMs: number, work: () => Promise<void>): void {
    const ended = repeat(name, pauseMs, this.stopping, this.logger, work);
    this.onStop(() => ended);
  }

  async end(): Promise<void> {
    this.stop.abort();
    await this.unlessRedisIsAway(Promise.all(this.finishers.splice(0).map((finish) => finish())));
    while (this.closers.length > 0) await this.closers.pop()!();
  }

  /** What is left unfinished is taken up like the work of a killed process. */
  private async unlessRedisIsAway(finishing: Promise<unknown>): Promise<void> {
    const finished = finishing.then(() => true);
    const pauseMs = timings.redisPatienceMs / MAX_UNANSWERED_PINGS;
    let unanswered = 0;
    while (unanswered < MAX_UNANSWERED_PINGS) {
      // A frozen Redis keeps its connections open, so only an answer shows that it is there.
      this.redis?.ping().then(
        () => (unanswered = 0),
        () => undefined,
      );
      if (await Promise.race([finished, sleep(pauseMs, false, { ref: false })])) return;
      unanswered++;
    }
  }
}
