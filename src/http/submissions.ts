import { parse as parseDisposition } from 'content-disposition';
import * as z from 'zod';
import { GatewayError } from '../core/errors.js';
import { saysNothing } from '../formats/identify/choose-format.js';
import { parseJson } from '../formats/parse-json.js';
import { FORMATS } from '../formats/registry.js';
import {
  isBinaryFile,
  jobOptionsSchema,
  jobBodySchema,
  type Submission,
  type SubmissionContent,
} from '../jobs/index.js';
import { contentTypeOf, type Bodies } from './bodies.js';
import type { FileForm, FileUploads, IsBinary, UploadCall } from './file-uploads.js';
import type { FormPart } from './multipart.js';
import type { Call } from './route.js';

/** What the query of a submission may hold. A job's options go there only with a raw document. */
export const submissionQuerySchema = jobOptionsSchema.partial().extend({
  charset: z.string().max(64).optional().describe("A document's encoding, where its Content-Type cannot name it."),
});

const document = z.string().describe('The document itself, with the options in the query.');

/** Each format's own. */
export const MEDIA_TYPES = FORMATS.map(({ mediaTypes }) => mediaTypes[0]);

export const SUBMISSION_UPLOADS = {
  ...Object.fromEntries(MEDIA_TYPES.map((type) => [type, document])),
  'application/octet-stream': document,
  'application/json': jobBodySchema,
  'multipart/form-data': z.object({ file: z.file(), options: jobOptionsSchema.partial().optional() }),
};

export const SUBMISSION_HEADERS = {
  'Content-Disposition': "A raw document's `filename`, if the query does not give it.",
};

/** What a submission says of who made it. */
export function submitterOf({
  tenant,
  keyName,
  isLimited,
  trace,
}: Call<unknown, unknown>): Omit<Submission, 'content'> {
  return { tenant, keyName, isLimited, trace };
}

/** Reads a job in any of its three shapes: JSON, a raw document, or a form with a file. */
export function withSubmission<Result>(
  bodies: Bodies,
  files: FileUploads,
  call: UploadCall,
  { charset: queryCharset, ...options }: z.infer<typeof submissionQuerySchema>,
  use: (content: SubmissionContent) => Promise<Result>,
): Promise<Result> {
  const { request, response } = call;
  const { type, charset = queryCharset } = contentTypeOf(request);
  if (type === 'multipart/form-data') {
    const isBinary: IsBinary = (file, fields) => isBinaryFile(optionsOfForm(file, fields, options), file.type);
    return files.withForm(call, isBinary, (form) => use(readForm(form, options, queryCharset)));
  }
  const filename = options.filename ?? parseDisposition(request.get('Content-Disposition') ?? '').parameters.filename;
  // With a name or its format in the query, JSON is a file to translate rather than a job.
  if (/[/+]json$/.test(type) && !filename && options.format !== 'json') {
    const [field] = Object.keys(options);
    if (field !== undefined) {
      throw new GatewayError(
        'invalid_request',
        `With a JSON body, "${field}" goes in the body, not the query. If the body is a file to translate, add format=json to the query.`,
        {
          field,
        },
      );
    }
    return bodies.with(request, response, (bytes) => use({ kind: 'json', bytes, charset }));
  }
  // curl's default type comes with --data, which strips a file's line breaks.
  const isUnlabelled = saysNothing(type) && type !== 'text/plain' && !filename && !options.format;
  if (isUnlabelled || type === 'application/x-www-form-urlencoded') refuseUnlabelled();
  const named = { ...options, filename };
  return files.withRaw(call, isBinaryFile(named, type), (file) =>
    use({ kind: 'document', file, mediaType: type, charset, options: named }),
  );
}

function readForm({ file, fields }: FileForm, query: Record<string, unknown>, charset?: string): SubmissionContent {
  const extra = fields.find(({ name }, index) => name !== 'options' || index > 0);
  if (!file || extra) {
    const message = 'A form has one "file", and may have one "options" field: a JSON object of up to 8 MB.';
    throw new GatewayError('invalid_request', message, { field: extra?.name?.slice(0, 80) ?? 'file' });
  }
  const options = optionsOfForm(file, fields, query);
  return { kind: 'document', file: file.bytes, mediaType: file.type, charset, options };
}

function optionsOfForm(
  { filename }: { filename?: string },
  fields: FormPart[],
  query: Record<string, unknown>,
): Record<string, unknown> {
  const json = fields.find(({ name }) => name === 'options');
  return { filename, ...query, ...(json && (parseJson(json.bytes) as object)) };
}

function refuseUnlabelled(): never {
  const message = `The request does not say what its body is. Add a header such as -H 'Content-Type: text/html' (one of ${MEDIA_TYPES.join(', ')}; application/json alone means a job in JSON).`;
  throw new GatewayError('unsupported_media_type', message, { field: 'Content-Type' });
}
