import { timings } from '../../core/timings.js';
import { LONGEST_TEST_SENTENCE } from '../../engines/check-provider.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';

/** Requests do not arrive as evenly as they leave. */
const PACING_MARGIN = 1.03;
const NO_LIMIT = Number.MAX_SAFE_INTEGER;

/** The numbers by which the scheduler's scripts treat one provider. */
export interface Policy {
  concurrency: number;
  /** Between two requests. */
  intervalMs?: number;
  charactersPerMinute?: number;
  /** A request that a worker begins later than this after it got its slot is admitted again, to keep the rates true. */
  admissionMs: number;
  /** Until a request is checked for its queue entry. */
  reviewMs: number;

  /** What a shared request may hold. A script holds up Redis while it runs, which bounds the parts. */
  maxParts: number;
  maxItems: number;
  maxTotal: number;
  maxBytes: number;

  /** The circuit breaker opens when this many requests fail in a row. Retries do not count: their text is suspect. */
  failuresToOpen: number;
  /** While it is open, one probe goes at a time, each this much later than the last, up to the maximum. */
  probeIntervalMs: number;
  maxProbeIntervalMs: number;
  /**
   * A probe is a waiting part, but the first of every so many is a test sentence of our own. Only that tells a
   * provider that is down from a line full of texts that it cannot take.
   */
  probesPerTest: number;
  testCharacters: number;

  /** The pause after a 429 that names none. It grows with each further one, up to the maximum. */
  backoffMs: number;
  maxBackoffMs: number;
}

export function policyOf(provider: ConfiguredProvider): Policy {
  const { concurrency, requestsPerSecond, charactersPerMinute, limits } = provider;
  return {
    concurrency,
    intervalMs: requestsPerSecond && (1000 * PACING_MARGIN) / requestsPerSecond,
    charactersPerMinute,
    admissionMs: 250,
    reviewMs: timings.firstReviewMs,
    maxParts: provider.shareRequests ? 250 : 1,
    maxItems: Math.min(limits.maxArrayLength.max, NO_LIMIT),
    maxTotal: Math.min(limits.maxTotalLength.max, NO_LIMIT),
    maxBytes: Math.min(limits.maxRequestLength.max, NO_LIMIT),
    failuresToOpen: 5,
    probeIntervalMs: timings.probeMs,
    maxProbeIntervalMs: 10 * timings.probeMs,
    probesPerTest: 4,
    testCharacters: LONGEST_TEST_SENTENCE,
    backoffMs: timings.throttleMs,
    maxBackoffMs: 60 * timings.throttleMs,
  };
}
