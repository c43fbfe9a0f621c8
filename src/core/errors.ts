/** Every code that a caller can meet, with the HTTP status it is answered with. Programs rely on these names. */
const STATUS_BY_CODE = {
  invalid_request: 400,
  invalid_json: 400,
  invalid_encoding: 400,
  unknown_language: 400,
  unknown_provider: 400,
  unknown_glossary: 400,
  provider_required: 400,
  format_required: 400,
  source_language_required: 400,
  unsupported_language_pair: 400,
  malformed_document: 400,
  wrong_target_language: 400,
  invalid_dataset: 400,
  document_too_complex: 400,
  limits_too_small: 400,
  max_characters_exceeded: 400,
  webhook_target_refused: 400,
  invalid_message: 400,
  invalid_correction: 400,
  unauthorized: 401,
  key_expired: 401,
  budget_exceeded: 402,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  upload_stalled: 408,
  wrong_job_status: 409,
  catalog_conflict: 409,
  correction_conflict: 409,
  glossary_conflict: 409,
  file_missing: 410,
  version_expired: 410,
  version_conflict: 412,
  glossary_changed: 412,
  body_too_large: 413,
  unsupported_media_type: 415,
  unsupported_format: 415,
  idempotency_key_reused: 422,
  rate_limited: 429,
  backlog_full: 429,
  internal_error: 500,
  translation_failed: 502,
  no_provider: 503,
  overloaded: 503,
  storage_unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_BY_CODE;

export interface ErrorDetails {
  /** The field, header or setting at fault. */
  field?: string;
  line?: number;
  column?: number;
  section?: string;
  retryAfterSeconds?: number;
  /** For `budget_exceeded`: when the budget renews, and what the work lacks. */
  renewsAt?: string;
  shortfall?: { unit: string; needed: number; left: number; freeCharacters: number };
}

/** A refusal that the caller can act on: the message names the cause and the cure. */
export class GatewayError extends Error {
  override readonly name = 'GatewayError';
  readonly status: number;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.status = STATUS_BY_CODE[code];
  }
}

/** A fault in the settings or on the machine that stops start-up. It is printed without a stack. */
export class StartupError extends Error {
  override readonly name = 'StartupError';
}

/** Storage is away or has no room, which is no fault of the request: the same call may pass later. */
export class StorageError extends Error {
  override readonly name = 'StorageError';

  constructor(
    readonly kind: 'unavailable' | 'full',
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
