import { GatewayError } from '../../core/errors.js';
import type { JobRecord } from '../../jobs/index.js';

const FAILED_DEPENDENCY = 424;

/** Clients resend after a 5xx, so only a failure that may pass gets one. A provider's 401 is not the caller's. */
const STATUS_BY_FAILURE: Record<string, number> = {
  provider_unavailable: 503,
  provider_timeout: 503,
  provider_bad_reply: 503,
  internal_error: 500,
  unsupported_language_pair: 400,
  source_language_required: 400,
  cancelled: 409,
};

/** A job that has ended without a result. */
export class JobFailure extends GatewayError {
  readonly failure: string;

  constructor(record: JobRecord) {
    const { error } = record.toJob();
    super('wrong_job_status', error?.message ?? 'The job was cancelled.');
    this.failure = error?.code ?? 'cancelled';
  }
}

/** Why a request was refused, or its job failed. */
export function causeOf(error: GatewayError): string {
  return error instanceof JobFailure ? error.failure : error.code;
}

export function statusOf(error: GatewayError): number {
  if (error instanceof JobFailure) return STATUS_BY_FAILURE[error.failure] ?? FAILED_DEPENDENCY;
  // The vendors answer a file that they cannot read with 400, and their clients show the message for that.
  if (error.code === 'unsupported_format') return 400;
  return error.code === 'no_provider' ? FAILED_DEPENDENCY : error.status;
}

/** A message names a job's fields in quotes. The caller knows them by the vendor's names. */
export function renameFields(message: string, names: ReadonlyMap<string, string>): string {
  return message.replace(/"(\w+)(?=["[])/g, (quoted, name: string) =>
    names.has(name) ? `"${names.get(name)}` : quoted,
  );
}
