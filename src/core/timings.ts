/** The intervals that pace recovery and background work, in milliseconds. The `timings` setting overrides them. */
export const DEFAULT_TIMINGS = {
  /** A queue entry whose worker has not renewed its lock for this long goes to another worker. */
  queueLockMs: 10_000,
  /** Between searches for such entries. */
  stalledCheckMs: 5000,
  /** Steps that died together more than once start again at random times within this. */
  scatterMs: 5000,
  /** Between sweeps of the jobs' agenda, which enforces deadlines and retention. */
  sweepMs: 500,
  /** A job that one process took from the agenda comes up again after this, in case that process died. */
  reviewClaimMs: 10_000,
  /** Between checks that an unfinished job still has its queue entries. */
  jobReviewMs: 30_000,
  /** How long a missing translation in a catalog or dataset waits for others to share its request. */
  fillBufferMs: 750,
  /** Between the filler's looks at its unfinished jobs. */
  fillPollMs: 200,
  /** A process that has not renewed its turn at a catalog or dataset for this long loses it. */
  turnLeaseMs: 10_000,
  /** What a stopping process gives its webhook calls in flight. */
  webhookGraceMs: 5000,
  /** How long a caller's request waits for Redis to answer one command. */
  redisCommandMs: 4000,
  /** How long a stopping process waits for a Redis that does not answer. */
  redisPatienceMs: 5000,
};

export type Timings = typeof DEFAULT_TIMINGS;

const current = { ...DEFAULT_TIMINGS };

/** Like the clock, these are the same throughout a process. Read one when it is needed, never while a module loads. */
export const timings: Readonly<Timings> = current;

/** Each process and each worker thread calls this once, before it opens anything. */
export function setTimings(overrides: Partial<Timings>): void {
  Object.assign(current, DEFAULT_TIMINGS, overrides);
}
