import type { Request, Response } from 'express';
import { z } from 'zod';
import { GatewayError } from '../core/errors.js';
import type { Format } from '../documents/document.js';
import { jobOptionsSchema, jobRequestSchema } from '../jobs/job-request.js';
import { parseJson } from '../jobs/parse-json.js';
import type { Submission } from '../jobs/read-submission.js';
import { contentTypeOf, type Bodies } from './bodies.js';
import { readMultipart } from './multipart.js';

/** What the query of a submission may hold. A job's options go there only with a raw document. */
export const submissionQuerySchema = jobOptionsSchema.partial().extend({
  charset: z.string().max(64).optional().describe("A document's encoding, where its Content-Type cannot name it."),
});

const document = z.string().describe('The document itself, with the options in the query.');

export const SUBMISSION_UPLOADS = {
  'application/json': jobRequestSchema,
  'text/plain': document,
  'text/html': document,
  'application/xml': document,
  'multipart/form-data': z.object({ file: z.file(), options: jobOptionsSchema.partial().optional() }),
};

const MAX_OPTIONS_BYTES = 8 << 20;

/** Reads a job in any of its three shapes: JSON, a raw document, or a form with a file. */
export function withSubmission<Result>(
  bodies: Bodies,
  { request, response }: { request: Request; response: Response },
  { charset: queryCharset, ...options }: z.infer<typeof submissionQuerySchema>,
  use: (submission: Submission) => Promise<Result>,
): Promise<Result> {
  const { type, charset = queryCharset } = contentTypeOf(request);
  if (type === 'multipart/form-data') {
    return bodies.with(request, response, async (bytes) => use(await readForm(request, bytes, options, queryCharset)));
  }
  if (/[/+]json$/.test(type)) {
    const [field] = Object.keys(options);
    if (field !== undefined) {
      throw new GatewayError('invalid_request', `With a JSON body, "${field}" goes in the body, not the query.`, {
        field,
      });
    }
    return bodies.with(request, response, (bytes) => use({ kind: 'json', bytes, charset }));
  }
  const format =
    formatOf(type) ?? (type === 'application/octet-stream' ? options.format : undefined) ?? refuseType(type);
  return bodies.with(request, response, (bytes) => use({ kind: 'document', bytes, charset, format, options }));
}

async function readForm(
  request: Request,
  body: Buffer,
  query: Record<string, unknown>,
  charset?: string,
): Promise<Submission> {
  const parts = await readMultipart(request.headers, body);
  const [file, json] = ['file', 'options'].map((name) => parts.find((part) => part.name === name));
  const extra = parts.find((part) => part !== file && part !== json);
  if (!file || extra || (json && json.bytes.length > MAX_OPTIONS_BYTES)) {
    const message = 'A form has one "file", and may have one "options" field: a JSON object of up to 8 MB.';
    throw new GatewayError('invalid_request', message, {
      field: extra?.name.slice(0, 80) ?? (file ? 'options' : 'file'),
    });
  }
  const options = { ...query, ...(json && (parseJson(json.bytes) as object)) };
  const format = formatOf(file.type) ?? ('format' in options ? undefined : refuseType(file.type));
  return { kind: 'document', bytes: file.bytes, charset, format, options };
}

function formatOf(type: string): Format | undefined {
  if (type === 'text/plain') return 'text';
  if (type === 'text/html') return 'html';
  return /[/+]xml$/.test(type) ? 'xml' : undefined;
}

function refuseType(type: string): never {
  const found = ['', 'application/x-www-form-urlencoded'].includes(type)
    ? 'The request does not say what its body is.'
    : `A body of type ${type.slice(0, 80)} cannot be translated.`;
  const cure =
    "Add the header -H 'Content-Type: text/html' (or text/plain, application/xml, or application/json for a JSON job).";
  throw new GatewayError('unsupported_media_type', `${found} ${cure}`, { field: 'Content-Type' });
}
