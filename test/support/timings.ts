import type { Timings } from '../../src/core/timings.js';

/** What every test's gateway gets. These only make it look sooner, so a busy machine cannot make them too short. */
export const QUICK_TIMINGS = {
  stalledCheckMs: 500,
  scatterMs: 200,
  firstReviewMs: 1000,
  fillBufferMs: 100,
  fillPollMs: 50,
} satisfies Partial<Timings>;

/**
 * For a gateway that the test kills, whose locks must run out before another can go on. A process that is held up for
 * two seconds loses such a lock while it lives, so do not give these to one that reads large inputs or outlasts Redis.
 */
export const SHORT_LOCKS = {
  queueLockMs: 3000,
  collectionLeaseMs: 3000,
  reviewClaimMs: 3000,
} satisfies Partial<Timings>;
