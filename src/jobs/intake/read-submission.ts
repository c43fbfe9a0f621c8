import { createHash } from 'node:crypto';
import { readBytes, sourceOfBytes } from '../../core/byte-source.js';
import { GatewayError } from '../../core/errors.js';
import { validate } from '../../core/validate.js';
import { decodeDocument } from '../../formats/decode-document.js';
import type { Format } from '../../formats/format.js';
import { checkProse, checkTemplate, formatOfContent } from '../../formats/identify/check-content.js';
import { chooseFormat } from '../../formats/identify/choose-format.js';
import { baseNameOf, extensionOf, variantOf } from '../../formats/identify/file-names.js';
import { recognise } from '../../formats/identify/recognise.js';
import { refuseBinary } from '../../formats/identify/refuse-binary.js';
import { parseJson, sourceOfMember } from '../../formats/parse-json.js';
import { FORMATS, formatById, type FormatId } from '../../formats/registry.js';
import {
  jobOptionsSchema,
  jobRequestSchema,
  type ItemFormats,
  type JobOptions,
  type JobRequest,
  type SettledRequest,
} from '../model/request.js';
import type { SourceFile } from '../state/job-sources.js';
import { digestOf, sizeOfUpload, type StoredUpload, type Upload } from './uploads.js';

export const MAX_ITEMS = 1_000_000;

/** A job as it arrived. Bytes stay bytes until they reach a thread that has time to read them. */
export type SubmissionContent =
  | { kind: 'json'; bytes: Uint8Array; charset?: string; itemFormats?: ItemFormats }
  | {
      kind: 'document';
      file: Upload;
      mediaType?: string;
      charset?: string;
      options: Record<string, unknown>;
      /** For a caller who cannot state a format: a text that is plainly a page is read as one, not refused. */
      trustsContent?: boolean;
    }
  | { kind: 'request'; request: JobRequest };

export interface ReadSubmission {
  /** Its `text` is empty for a binary format. */
  request: SettledRequest;
  file?: SourceFile;
}

export type OpenUpload = (upload: StoredUpload) => Promise<Pick<SourceFile, 'bytes' | 'stored'>>;

/** The bytes that a submission holds in memory. */
export function bytesOfSubmission(content: SubmissionContent): Uint8Array | undefined {
  if (content.kind === 'json') return content.bytes;
  return content.kind === 'document' && content.file instanceof Uint8Array ? content.file : undefined;
}

/** Whether a file is to be read in a binary format. What is wrong with its options or its name is refused later. */
export function isBinaryFile({ format, filename }: Record<string, unknown>, mediaType?: string): boolean {
  if (format !== undefined) return FORMATS.some(({ id, binary }) => binary && id === format);
  try {
    return chooseFormat(typeof filename === 'string' ? baseNameOf(filename) : '', mediaType)?.binary ?? false;
  } catch {
    return false;
  }
}

export function sizeOfSubmission(content: SubmissionContent): number {
  if (content.kind === 'json') return content.bytes.length;
  if (content.kind === 'document') return sizeOfUpload(content.file);
  return [content.request.text].flat().reduce((sum, item) => sum + item.length, 0);
}

/** Equal for submissions that say the same. */
export function fingerprintOf({ request, file }: ReadSubmission, content: SubmissionContent): string {
  const { text, ...options } = request;
  const fingerprint = createHash('sha256').update(JSON.stringify([Array.isArray(text), options], sortKeys));
  for (const item of [text].flat()) fingerprint.update(`\n${item.length}\n`).update(item);
  if (content.kind === 'document' && file && !file.text) fingerprint.update(digestOf(content.file));
  return fingerprint.digest('base64url');
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** The request with its format settled. It has none if it is prose for want of any sign that it is something else. */
export async function readSubmission(content: SubmissionContent, open: OpenUpload): Promise<ReadSubmission> {
  const { request, file }: ReadSubmission =
    content.kind === 'document' ? await readFile(content, open) : { request: readTexts(content) };
  const isArray = Array.isArray(request.text);
  [request.text].flat().forEach((item, index) => {
    const field = isArray ? `text[${index}]` : 'text';
    if (!item.isWellFormed()) {
      const message = `"${field}" holds half of a surrogate pair, as a string does that was cut in the middle of an emoji. Send whole characters.`;
      throw new GatewayError('invalid_encoding', message, { field });
    }
    if (request.format === undefined) checkProse(item, isArray ? `"${field}"` : 'This');
  });
  return { request, file };
}

async function readFile(content: SubmissionContent & { kind: 'document' }, open: OpenUpload): Promise<ReadSubmission> {
  const { file: upload, mediaType, charset, trustsContent } = content;
  const options = withBaseName(validate(jobOptionsSchema, content.options));
  const choose = (): Format<FormatId> | undefined =>
    options.format ? formatById(options.format) : chooseFormat(options.filename, mediaType);
  const isHeld = upload instanceof Uint8Array;
  const file = isHeld ? { bytes: sourceOfBytes(upload) } : await open(upload);
  if (isBinaryFile(options, mediaType)) {
    const format = choose()!;
    const isNamed = format.extensions.includes(extensionOf(options.filename ?? ''));
    const extension = isNamed ? undefined : variantOf(mediaType, format);
    return { request: { ...options, format: format.id, extension, text: '' }, file };
  }

  const bytes = isHeld ? upload : await readBytes(file.bytes);
  await refuseBinary(bytes, charset);
  const format = choose();
  const decoding = format && !format.binary ? format.decoding : 'text';
  const text = decodeDocument(bytes, decoding, charset);
  const id = confirm(format, options, [text]) ?? (trustsContent ? formatOfContent(text)?.id : undefined);
  return {
    request: { ...options, format: id, text },
    file: isHeld ? undefined : { ...file, text: { decoding, charset } },
  };
}

function readTexts(content: SubmissionContent & { kind: 'json' | 'request' }): SettledRequest {
  const request = withBaseName(readRequest(content));
  const { filename, text } = request;
  const format = request.format ?? (filename ? confirm(chooseFormat(filename), request, [text].flat()) : undefined);
  if (format && formatById(format).binary) {
    const message = `A file in the format "${format}" cannot be sent as "text". Send it as the body, or in a form.`;
    throw new GatewayError('invalid_request', message, { field: 'text' });
  }
  return { ...request, format, itemFormats: content.kind === 'json' ? content.itemFormats : undefined };
}

/** A stated format is believed. One that was inferred must fit the content, and `.txt` is given to all manner of files. */
function confirm(format: Format<FormatId> | undefined, options: JobOptions, items: string[]): FormatId | undefined {
  if (options.format) return options.format;
  if (!format || format.id === 'text') return undefined;
  for (const item of items) checkTemplate(item, options.filename ?? '', format);
  // Tools that write XLIFF often name it `.xml`, or send it as XML.
  return format.id === 'xml' && items.every((item) => recognise(item) === '.xlf') ? 'xliff' : format.id;
}

function withBaseName<Options extends JobOptions>(options: Options): Options {
  return { ...options, filename: baseNameOf(options.filename ?? '').toWellFormed() || undefined };
}

function isRecord(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A record, or an array of them, is one document in JSON. */
function readRecords(
  { bytes, charset }: SubmissionContent & { kind: 'json' },
  body: object,
  text: unknown,
): SettledRequest {
  const request = validate(jobRequestSchema, { ...body, text: '' });
  const bad = Array.isArray(text) ? text.findIndex((item) => !isRecord(item)) : -1;
  if (bad >= 0) {
    const field = `text[${bad}]`;
    throw new GatewayError('invalid_request', `"${field}" is not valid: expected a record, as "text[0]" is.`, {
      field,
    });
  }
  if ((request.format ?? 'json') !== 'json') {
    const message = 'A record is read as JSON, and HTML or Markdown in its values is found by itself. Remove "format".';
    throw new GatewayError('invalid_request', message, { field: 'format' });
  }
  return {
    ...request,
    format: 'json',
    record: true,
    text: sourceOfMember(decodeDocument(bytes, 'text', charset), 'text'),
  };
}

function readRequest(content: SubmissionContent & { kind: 'json' | 'request' }): SettledRequest {
  const body = content.kind === 'json' ? parseJson(content.bytes, content.charset) : content.request;
  const text = (body as { text?: unknown } | null)?.text;
  if (content.kind === 'json' && isRecord(Array.isArray(text) ? text[0] : text))
    return readRecords(content, body as object, text);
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
