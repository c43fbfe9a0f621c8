import { parse as parseContentType } from 'content-type';
import * as z from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { countCharacters } from '../../../core/limits.js';
import { validate } from '../../../core/validate.js';
import { decodeDocument } from '../../../formats/decode-document.js';
import { chooseFormat } from '../../../formats/identify/choose-format.js';
import { baseNameOf, extensionOf } from '../../../formats/identify/file-names.js';
import { parseJson } from '../../../formats/parse-json.js';
import { formatByExtension } from '../../../formats/registry.js';
import { digestOf, isBinaryFile, MAX_CONTEXT_LENGTH } from '../../../jobs/index.js';
import type { FileForm } from '../../file-uploads.js';
import { readMultipart, type FormPart } from '../../multipart.js';
import {
  checkTexts,
  convertedJob,
  fingerprintOf,
  formatsOf,
  textsSchema,
  type Converted,
  type Routing,
  type VendorRequest,
} from '../vendor-request.js';
import { pairedElements, tighten } from './loose-xml.js';
import {
  contextOf,
  flagSchema,
  givenFields,
  isOff,
  jobOptionsOf,
  listOf,
  listSchema,
  optionsSchema,
} from './options.js';

/** DeepL's XML is most often a sentence with tags in it. That is a document only inside a root element. */
export const ROOT = ['<_>', '</_>'] as const;
const HAS_PROLOG = /^\s*<(\?xml\s|!DOCTYPE)/;

export const textRequestSchema = optionsSchema.extend({
  text: textsSchema,
  context: z.string().optional().describe(`For a provider that takes it: at most ${MAX_CONTEXT_LENGTH} characters.`),
  tag_handling: z.enum(['html', 'xml']).optional(),
  tag_handling_version: z.enum(['v1', 'v2']).default('v1').describe('`v2` refuses XML that is not well formed.'),
  split_sentences: z
    .union([flagSchema, z.literal('nonewlines')])
    .optional()
    .describe('With `1`, lines are translated apart.'),
  outline_detection: flagSchema.optional().describe('When it is off, only `splitting_tags` end a sentence.'),
  preserve_formatting: flagSchema.optional().describe('The gateway corrects no formatting either way.'),
  model_type: z
    .enum(['quality_optimized', 'prefer_quality_optimized', 'latency_optimized'])
    .optional()
    .describe("The provider's own model serves each."),
  ignore_tags: listSchema.optional(),
  non_splitting_tags: listSchema.optional(),
  splitting_tags: listSchema.optional(),
});

const documentOptionsSchema = optionsSchema.extend({
  filename: z.string().optional().describe("In place of the file's own name, whose extension gives the format."),
  output_format: z.string().optional().describe("Only the file's own."),
  enable_watermark: flagSchema.optional().describe('Only off.'),
});
export const documentRequestSchema = documentOptionsSchema.extend({ file: z.file() });

export interface ConvertedText extends Converted {
  /** For each text. */
  characters: Uint32Array;
  rooted: Uint8Array;
  /** What `tighten` changed. */
  changes: Uint8Array;
  /** Fields that every translation in the answer has. */
  answer: { model_type_used?: string; tag_handling_version?: string };
}

export async function convertDeeplText(request: VendorRequest): Promise<ConvertedText> {
  const given = await readFields(request);
  checkTexts(given.text, 'text');
  const fields = validate(textRequestSchema, given);
  const texts = [fields.text].flat();
  const { format, itemFormats } = formatsOf(texts, fields.tag_handling);
  const rooted = Uint8Array.from(texts, (text) => Number(format === 'xml' && !HAS_PROLOG.test(text)));
  const changes = new Uint8Array(texts.length);
  const items = texts.map((text, index) => {
    if (format !== 'xml') return text;
    const tightened = fields.tag_handling_version === 'v1' ? tighten(text) : { xml: text, changes: 0 };
    changes[index] = tightened.changes;
    return rooted[index] ? ROOT.join(tightened.xml) : tightened.xml;
  });
  const outlined = format !== 'xml' || !isOff(fields.outline_detection);
  const split = fields.split_sentences ?? (format === 'html' ? 'nonewlines' : '1');
  const options = jobOptionsOf(fields, request);
  const jobRequest = {
    ...options,
    text: items,
    format,
    context: contextOf(fields.context, options, request.providers),
    skipElements: listOf(fields.ignore_tags),
    splitLines: split !== 'nonewlines' && !isOff(split),
    inlineElements: outlined ? listOf(fields.non_splitting_tags) : pairedElements(texts),
    blockElements: listOf(fields.splitting_tags),
  };
  const job = convertedJob(jobRequest, itemFormats);
  const answer = {
    model_type_used: fields.model_type?.replace('prefer_', ''),
    tag_handling_version: fields.tag_handling && fields.tag_handling_version,
  };
  return { ...job, characters: Uint32Array.from(texts, (text) => countCharacters(text)), rooted, changes, answer };
}

/** Whether the file of a form is in a binary format, which its name alone decides. */
export function isBinaryDocument(file: { filename?: string }, parts: FormPart[], query: string): boolean {
  return isBinaryFile({ filename: fieldsOf(query, entriesOf(parts)).filename ?? file.filename });
}

export function convertDeeplDocument({ file, fields: others }: FileForm, query: string, routing: Routing): Converted {
  if (!file)
    throw new GatewayError('invalid_request', '"file" is missing: send the document in a form field of that name.');
  const fields = validate(documentOptionsSchema, fieldsOf(query, entriesOf(others)));
  const filename = fields.filename ?? file.filename ?? '';
  refuseDataFile(filename);
  if (!isOff(fields.enable_watermark ?? false))
    throw new GatewayError('invalid_request', 'The gateway adds no watermark. Remove "enable_watermark".');
  if (fields.output_format !== undefined) checkOutputFormat(fields.output_format, filename);

  const options = { ...jobOptionsOf(fields, routing), filename };
  const fingerprint = fingerprintOf(options, Buffer.from(digestOf(file.bytes)));
  const metadata = { documentKey: fingerprint };
  return {
    content: { kind: 'document', file: file.bytes, options: { ...options, metadata }, trustsContent: true },
    fingerprint,
  };
}

/** DeepL takes none, and its call has no way to name fields or to warn of those that were left. */
function refuseDataFile(filename: string): void {
  const format = formatByExtension(extensionOf(filename));
  // A page has fields only in its front matter, and DeepL takes pages.
  if (!format?.options.includes('fields') || format.id === 'html') return;
  throw new GatewayError(
    'unsupported_format',
    `This call does not take ${format.name}. Send the file to POST /v1/jobs.`,
  );
}

function checkOutputFormat(extension: string, filename: string): void {
  const own = chooseFormat(baseNameOf(filename));
  const wanted = `.${extension.toLowerCase()}`;
  // A template or a file with macros does not become a plain document.
  if (own?.binary ? wanted !== extensionOf(filename) : formatByExtension(wanted)?.id !== (own?.id ?? 'text'))
    throw new GatewayError('invalid_request', 'A document keeps its format. Remove "output_format".');
}

/** DeepL's clients send JSON or a form, and even with a GET, and some put fields in the query. */
export async function readFields({
  bytes,
  contentType,
  query,
}: Omit<VendorRequest, keyof Routing>): Promise<Record<string, unknown>> {
  if (bytes.length === 0) return fieldsOf(query, []);
  const { type, parameters } = parseContentType(contentType);
  if (/^multipart\//i.test(type)) return fieldsOf(query, entriesOf(await readParts(bytes, contentType)));
  if (!/json$/i.test(type)) return fieldsOf(query, formEntries(decodeDocument(bytes, 'text', parameters.charset)));
  const body = validate(z.record(z.string(), z.unknown()), parseJson(bytes, parameters.charset));
  return { ...fieldsOf(query, []), ...givenFields(body) };
}

function readParts(bytes: Uint8Array, contentType: string): Promise<FormPart[]> {
  return readMultipart({ 'content-type': contentType }, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
}

function entriesOf(parts: FormPart[]): [string, string][] {
  return parts.map(({ name, bytes }) => [name, bytes.toString()]);
}

/** `URLSearchParams` would put U+FFFD for bytes that are not UTF-8, and that would be translated and paid for. */
function formEntries(form: string): [string, string][] {
  const decode = (text: string): string =>
    decodeURIComponent(text.replaceAll('+', ' ').replace(/%(?![\da-f]{2})/gi, '%25'));
  try {
    return form.split('&').map((field) => {
      const split = field.includes('=') ? field.indexOf('=') : field.length;
      return [decode(field.slice(0, split)), decode(field.slice(split + 1))];
    });
  } catch {
    throw new GatewayError('invalid_encoding', 'The form has % escapes that are not UTF-8. Encode its text as UTF-8.');
  }
}

function fieldsOf(query: string, entries: [string, string][]): Record<string, unknown> {
  const values = new Map<string, string[]>();
  for (const [name, value] of formEntries(query.slice(1)).concat(entries)) {
    if (values.has(name)) values.get(name)!.push(value);
    else values.set(name, [value]);
  }
  return givenFields(Object.fromEntries([...values].map(([name, all]) => [name, all.length > 1 ? all : all[0]])));
}
