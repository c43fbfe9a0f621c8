import { createHash } from 'node:crypto';
import { GatewayError } from '../../core/errors.js';
import { validate } from '../../core/validate.js';
import { decodeDocument } from '../../formats/decode-document.js';
import type { Format } from '../../formats/format.js';
import { checkProse, checkTemplate, formatOfContent } from '../../formats/identify/check-content.js';
import { chooseFormat } from '../../formats/identify/choose-format.js';
import { baseNameOf } from '../../formats/identify/file-names.js';
import { refuseBinary } from '../../formats/identify/refuse-binary.js';
import { parseJson } from '../../formats/parse-json.js';
import { formatById, type FormatId } from '../../formats/registry.js';
import { jobOptionsSchema, jobRequestSchema, type JobOptions, type JobRequest } from '../model/request.js';

export const MAX_ITEMS = 1_000_000;

/** A job as it arrived. Bytes stay bytes until they reach a thread that has time to read them. */
export type SubmissionContent =
  | { kind: 'json'; bytes: Uint8Array; charset?: string }
  | {
      kind: 'document';
      bytes: Uint8Array;
      mediaType?: string;
      charset?: string;
      options: Record<string, unknown>;
      /** For a caller who cannot state a format: a text that is plainly a page is read as one, not refused. */
      trustsContent?: boolean;
    }
  | { kind: 'request'; request: JobRequest };

export function sizeOfSubmission(content: SubmissionContent): number {
  if (content.kind !== 'request') return content.bytes.length;
  return [content.request.text].flat().reduce((sum, item) => sum + item.length, 0);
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

/** The request with its format settled. It has none if it is prose for want of any sign that it is something else. */
export async function readSubmission(content: SubmissionContent): Promise<JobRequest> {
  const request = content.kind === 'document' ? await readRawDocument(content) : readTexts(content);
  const isArray = Array.isArray(request.text);
  [request.text].flat().forEach((item, index) => {
    const field = isArray ? `text[${index}]` : 'text';
    if (!item.isWellFormed()) {
      const message = `"${field}" holds half of a surrogate pair, as a string does that was cut in the middle of an emoji. Send whole characters.`;
      throw new GatewayError('invalid_encoding', message, { field });
    }
    if (request.format === undefined) checkProse(item, isArray ? `"${field}"` : 'This');
  });
  return request;
}

async function readRawDocument(content: SubmissionContent & { kind: 'document' }): Promise<JobRequest> {
  const { bytes, mediaType, charset, trustsContent } = content;
  const options = withBaseName(validate(jobOptionsSchema, content.options));
  await refuseBinary(bytes, charset);
  const format = options.format ? formatById(options.format) : chooseFormat(options.filename, mediaType);
  const text = decodeDocument(bytes, format?.decoding ?? 'text', charset);
  const id = confirm(format, options, [text]) ?? (trustsContent ? formatOfContent(text)?.id : undefined);
  return { ...options, format: id, text };
}

function readTexts(content: SubmissionContent & { kind: 'json' | 'request' }): JobRequest {
  const request = withBaseName(readRequest(content));
  if (request.format || !request.filename) return request;
  return { ...request, format: confirm(chooseFormat(request.filename), request, [request.text].flat()) };
}

/** A stated format is believed. One that was inferred must fit the content, and `.txt` is given to all manner of files. */
function confirm(format: Format<FormatId> | undefined, options: JobOptions, items: string[]): FormatId | undefined {
  if (options.format) return options.format;
  if (!format || format.id === 'text') return undefined;
  for (const item of items) checkTemplate(item, options.filename ?? '', format);
  return format.id;
}

function withBaseName<Options extends JobOptions>(options: Options): Options {
  return { ...options, filename: baseNameOf(options.filename ?? '').toWellFormed() || undefined };
}

function readRequest(content: SubmissionContent & { kind: 'json' | 'request' }): JobRequest {
  const body = content.kind === 'json' ? parseJson(content.bytes, content.charset) : content.request;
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
