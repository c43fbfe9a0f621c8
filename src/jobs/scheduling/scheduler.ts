import type { Logger } from 'pino';
import { StorageError } from '../../core/errors.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import { makeWay } from '../../runtime/own-turn.js';
import type { Failover } from './failover.js';
import type { Lines } from './lines.js';
import type { JobQueues } from './queues.js';
import type { Spacing } from './spacing.js';

const JOBS_PER_MOVE = 100;
const MAX_PARTS_OF_SMALL_JOB = 4;

/**
 * Decides when parts run, and BullMQ runs them. A part waits in its provider's line, not in a queue: it becomes a queue
 * entry only once it has a slot and its share of the rates. All that is decided is in Redis, so any process may do this.
 */
export class Scheduler {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  /** The providers that are being served, each with whether it was woken again meanwhile. */
  private readonly serving = new Map<string, boolean>();

  constructor(
    private readonly providers: ProviderRegistry,
    private readonly lines: Lines,
    private readonly queues: JobQueues,
    private readonly failover: Failover,
    private readonly spacing: Spacing,
    private readonly logger: Logger,
  ) {}

  /** For providers that may have a free slot and a waiting part. If this fails or is forgotten, `sweep` makes it good. */
  wake(names: readonly string[]): void {
    for (const name of names) {
      const provider = this.providers.find(name);
      if (!provider) continue;
      if (this.serving.has(name)) this.serving.set(name, true);
      else void this.serve(provider);
    }
  }

  /** Tells it how long a request to a provider took. */
  observe(provider: ConfiguredProvider, requestMs: number): void {
    this.spacing.observe(provider, requestMs);
  }

  /** Closes the gaps that a crash leaves: a free slot that nobody was told of, and a request that was never queued. */
  async sweep(): Promise<void> {
    for (const { name } of this.providers.all) {
      this.wake([name]);
      const ids = await this.lines.dueRequests(name);
      await Promise.all(ids.map((id) => this.queues.addRequest(name, { id, failures: 0 })));
    }
  }

  private async serve(provider: ConfiguredProvider): Promise<void> {
    try {
      do {
        this.serving.set(provider.name, false);
        await this.fillSlots(provider);
      } while (this.serving.get(provider.name));
    } catch (error) {
      this.report(error);
    } finally {
      this.serving.delete(provider.name);
    }
  }

  private async fillSlots(provider: ConfiguredProvider): Promise<void> {
    const { name } = provider;
    const { requests, waitMs, shouldMove } = await this.lines.take(provider);
    for (const request of requests) {
      this.spacing.schedule(name, () => {
        if (request.jobParts <= MAX_PARTS_OF_SMALL_JOB) makeWay();
        this.queues.addRequest(name, request).catch((error: unknown) => this.report(error));
      });
    }
    clearTimeout(this.timers.get(name));
    if (waitMs > 0) this.timers.set(name, setTimeout(() => this.wake([name]), waitMs).unref());
    if (shouldMove) await this.moveToFallbacks(name);
  }

  /** Wherever they stand in the line of a provider that is down, jobs that have a fallback go to it. */
  private async moveToFallbacks(provider: string): Promise<void> {
    for (let count = 0; count < JOBS_PER_MOVE; count++) {
      // One at a time, since a job that is taken and not moved waits for a probe.
      const job = await this.lines.takeMovableJob(provider);
      if (!job) return;
      this.wake((await this.failover.moveJob(job, provider)).joined);
    }
    this.wake([provider]);
  }

  private report(error: unknown): void {
    if (!(error instanceof StorageError)) this.logger.error({ err: error }, 'Scheduling failed');
  }
}
