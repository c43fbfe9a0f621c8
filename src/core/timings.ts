/** The intervals that pace recovery and background work, in milliseconds. The `timings` setting overrides them. */
export const DEFAULT_TIMINGS = {
  /** A queue entry whose worker has not renewed its lock for this long goes to another worker. */
  queueLockMs: 10_000,
  /** Between searches for such entries. */
  stalledCheckMs: 5000,
  /** Steps that died together more than once start again at random times within this. */
  scatterMs: 5000,
  /** Between the sweeps that enforce deadlines and retention, and take up what a dead process left. */
  sweepMs: 500,
  /** A new job or request is first checked after this, in case its process died before it was queued. */
  firstReviewMs: 5000,
  /** Between later checks of an unfinished job. */
  jobReviewMs: 30_000,
  /** A job that one process took for a check comes up again after this, in case that process died. */
  reviewClaimMs: 10_000,
  /** A file whose job has not been created after this long is erased. Also the time between searches for such files. */
  orphanMs: 3_600_000,
  /** The wait after the first probe of a provider that is down. It grows to ten times this. */
  probeMs: 1000,
  /** The pause after a 429 that names none. It grows to sixty times this. */
  throttleMs: 500,
  /** A provider that no worker has had for this long counts as removed. */
  providerGoneMs: 15_000,
  /** How long a missing translation in a catalog or dataset waits for others to share its request. */
  fillBufferMs: 750,
  /** Between the filler's looks at its unfinished jobs. */
  fillPollMs: 200,
  /** A process that has not renewed its lease on a catalog or dataset for this long loses it. */
  collectionLeaseMs: 10_000,
  /** Between the sweeps that free history past the operator's bounds. */
  historySweepMs: 60_000,
  /** Whatever those bounds, a version is kept for this long after it was replaced, for requests that still read it. */
  historyGraceMs: 600_000,
  /** A catalog that nobody has read for this long leaves a process's memory. */
  catalogIdleMs: 900_000,
  /** Between looks at the configuration file. A change is taken at the second look that finds it. */
  configCheckMs: 500,
  /** Between the sweeps that save the keys' last uses, and end the open calls of those that have expired. */
  keySweepMs: 2000,
  /** What a stopping process gives its last spans to reach the collector. */
  traceFlushMs: 3000,
  /** A large upload that makes no progress for this long is ended. */
  uploadStallMs: 30_000,
  /** A request that is still arriving is cut off unless a megabyte of it comes in each such period. */
  slowRequestMs: 300_000,
  /** The first wait before a failed call to a bucket is made again. It doubles twice. */
  bucketRetryMs: 200,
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
