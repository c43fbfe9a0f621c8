import type { ConfiguredProvider } from '../../engines/configured-provider.js';

/** About what it takes to store one reply and prepare the next request. */
const MAX_GAP_MS = 3;
/** A full round of gaps takes at most this share of a request's time, so they never slow a provider down. */
const SHARE_OF_REQUEST = 0.3;

/**
 * Keeps the requests that one process queues for a provider a moment apart. Requests that leave together come back
 * together, and then every slot stands idle until all of them have been dealt with, round after round.
 */
export class Spacing {
  private readonly gapsMs = new Map<string, number>();
  private readonly nextAt = new Map<string, number>();

  observe({ name, concurrency }: ConfiguredProvider, requestMs: number): void {
    this.gapsMs.set(name, Math.min(MAX_GAP_MS, (SHARE_OF_REQUEST * requestMs) / concurrency));
  }

  /** Runs `action` now, or when the gap after the provider's last one has passed. */
  schedule(provider: string, action: () => void): void {
    const now = performance.now();
    const at = Math.max(now, this.nextAt.get(provider) ?? 0);
    this.nextAt.set(provider, at + (this.gapsMs.get(provider) ?? 0));
    if (at - now >= 1) setTimeout(action, at - now);
    else action();
  }
}
