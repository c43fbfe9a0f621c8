import { createHash } from 'node:crypto';
import { GatewayError } from '../core/errors.js';
import { validate } from '../core/validate.js';
import { decodeDocument } from '../documents/decode-document.js';
import type { Format } from '../documents/document.js';
import { isPlainlyHtml } from '../documents/plainly-html.js';
import { jobOptionsSchema, jobRequestSchema, type JobRequest } from './job-request.js';
import { parseJson } from './parse-json.js';

export const MAX_ITEMS = 1_000_000;

/** A job as it arrived. Bytes stay bytes until they reach a thread that has time to read them. */
export type Submission =
  | { kind: 'json'; bytes: Uint8Array; charset?: string }
  /** `format` is what the content type says; the options may say otherwise. */
  | { kind: 'document'; bytes: Uint8Array; charset?: string; format?: Format; options: Record<string, unknown> }
  | { kind: 'request'; request: JobRequest };

export function sizeOfSubmission(submission: Submission): number {
  if (submission.kind !== 'request') return submission.bytes.length;
  return [submission.request.text].flat().reduce((sum, item) => sum + item.length, 0);
}

/** Equal for submissions that say the same. */
export function fingerprintOf(request: JobRequest): string {
  const { text, ...options } = request;
  const fingerprint = createHash('sha256').update(JSON.stringify([Array.isArray(text), options], sortKeys));
  for (const item of [text].flat()) fingerprint.update(`\n${item.length}\n`).update(item);
  return fingerprint.digest('base64url');
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

export function readSubmission(submission: Submission): JobRequest {
  const request = submission.kind === 'document' ? readRawDocument(submission) : readRequest(submission);
  [request.text].flat().forEach((item, index) => {
    const field = Array.isArray(request.text) ? `text[${index}]` : 'text';
    if (!item.isWellFormed()) {
      const message = `"${field}" holds half of a surrogate pair, as a string does that was cut in the middle of an emoji. Send whole characters.`;
      throw new GatewayError('invalid_encoding', message, { field });
    }
    if (request.format === undefined && isPlainlyHtml(item)) {
      const message = `"${field}" looks like an HTML document. Set "format" to "html", or to "text" to translate its tags as words.`;
      throw new GatewayError('format_required', message, { field: 'format' });
    }
  });
  return request;
}

function readRawDocument({ bytes, charset, format, options }: Submission & { kind: 'document' }): JobRequest {
  const checked = validate(jobOptionsSchema, options);
  // text/plain is what many tools send for any file, so it is no statement that a page is not HTML.
  const stated = checked.format ?? (format === 'text' ? undefined : format);
  return { ...checked, format: stated, text: decodeDocument(bytes, stated ?? 'text', charset) };
}

function readRequest(submission: Submission & { kind: 'json' | 'request' }): JobRequest {
  const body = submission.kind === 'json' ? parseJson(submission.bytes, submission.charset) : submission.request;
  const text = (body as { text?: unknown } | null)?.text;
  if (!Array.isArray(text)) return validate(jobRequestSchema, body);

  // The schema would copy a long array, and report each of a million bad items.
  if (text.length > MAX_ITEMS) {
    throw new GatewayError('body_too_large', `"text" has more than ${MAX_ITEMS} items. Send several jobs.`, {
      field: 'text',
    });
  }
  const bad = text.findIndex((item) => typeof item !== 'string');
  if (bad >= 0)
    throw new GatewayError('invalid_request', `"text[${bad}]" is not valid: expected string.`, {
      field: `text[${bad}]`,
    });
  return { ...validate(jobRequestSchema, { ...(body as object), text: [] }), text: text as string[] };
}
