import { timings } from '../../core/timings.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import type { Failover } from '../scheduling/failover.js';
import type { Lines } from '../scheduling/lines.js';
import type { Dispatcher } from './dispatcher.js';

const JOBS_PER_SWEEP = 500;

/**
 * Ends the wait of parts whose provider has left the configuration. Workers may differ during a rollout, so a provider
 * counts as removed only when none of them has had it for a while.
 */
export class RemovedProviders {
  private servingSince: number | undefined;

  constructor(
    private readonly providers: ProviderRegistry,
    private readonly lines: Lines,
    private readonly failover: Failover,
    private readonly dispatcher: Dispatcher,
  ) {}

  async sweep(): Promise<void> {
    const askedAt = performance.now();
    const own = this.providers.all.map(({ name }) => name);
    const since = this.servingSince ?? askedAt;
    this.servingSince = undefined;
    const unserved = await this.lines.checkIn(own, timings.providerGoneMs);
    // While this worker was not running or could not reach Redis, the others may not have been able to either.
    const wasAway = performance.now() - askedAt > timings.providerGoneMs / 2;
    this.servingSince = wasAway ? undefined : since;
    if (wasAway || askedAt - since < timings.providerGoneMs) return;
    for (const provider of unserved) await this.clear(provider);
  }

  private async clear(provider: string): Promise<void> {
    for (const job of await this.lines.close(provider, JOBS_PER_SWEEP)) {
      // The next sweep of the scheduler finds the parts that moved.
      const { left } = await this.failover.moveJob(job, provider);
      if (left === 0) continue;
      const message = `The provider "${provider}" is no longer configured, and the job has no fallback for its languages. Configure it again and retry the job, or submit the job anew.`;
      await this.dispatcher.end(job, { status: 'failed', error: { code: 'unknown_provider', message, provider } });
    }
  }
}
