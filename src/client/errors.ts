import type { ErrorCode } from '../core/errors.js';
import type { Job } from '../jobs/model/job.js';

/** An RFC 9457 problem document, as the gateway writes it. */
export interface Problem {
  status: number;
  /** `unexpected_response` stands for an answer that is not the gateway's, such as a proxy's error page. */
  code: ErrorCode | 'unexpected_response';
  detail: string;
  field?: string;
  line?: number;
  column?: number;
  /** With `budget_exceeded`. */
  renewsAt?: string;
}

/** Every error of the client but an abort, which rejects with the signal's reason. */
export abstract class TranspliceError extends Error {
  abstract readonly code: string;
}

/** The gateway refused the request. */
export class ApiError extends TranspliceError {
  override readonly name = 'ApiError';
  readonly code: Problem['code'];
  readonly status: number;

  constructor(
    readonly problem: Problem,
    readonly retryAfterMs?: number,
  ) {
    super(problem.detail);
    this.code = problem.code;
    this.status = problem.status;
  }
}

/** No answer came, or it broke off. */
export class ConnectionError extends TranspliceError {
  override readonly name = 'ConnectionError';
  readonly code = 'connection_failed';

  constructor(origin: string, cause: unknown) {
    super(`The gateway at ${origin} cannot be reached (${innermostReason(cause)}).`, { cause });
  }
}

/** The job was accepted, and then failed or was cancelled. `jobs.retry(error.job.id)` finishes it. */
export class JobFailedError extends TranspliceError {
  override readonly name = 'JobFailedError';
  readonly code: string;

  constructor(readonly job: Job) {
    super(job.error?.message ?? 'The job was cancelled.');
    this.code = job.error?.code ?? 'cancelled';
  }
}

/** A call to a webhook receiver is not the gateway's, or is too old. Answer it with 401. */
export class WebhookError extends TranspliceError {
  override readonly name = 'WebhookError';
  readonly code = 'invalid_webhook';
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
function innermostReason(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner ? innermostReason(inner) : error.message;
}
