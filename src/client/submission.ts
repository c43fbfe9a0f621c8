import type { JobOptions, JobRequest } from '../jobs/model/request.js';
import type { Call, Query } from './transport.js';

export type Format = NonNullable<JobOptions['format']>;

/** A file's bytes, which the gateway decodes as a browser or an XML parser would. */
export interface DocumentRequest extends JobOptions {
  /** A `Blob` is read as it is sent, so one from Node's `openAsBlob` is never held whole. */
  document: Blob | Uint8Array;
  /** Default: the name of a `File`. */
  filename?: string;
  /** Without it the gateway goes by `filename`, else by the type of a `Blob`, and else takes only prose. */
  format?: Format;
  /** For a file that is not UTF-8 and does not say what it is, such as `windows-1252`. */
  charset?: string;
}

/** A record, or an array of them, whose prose is translated and whose shape is kept. */
export interface RecordRequest extends JobOptions {
  text: object;
}

export type Submission = JobRequest | RecordRequest | DocumentRequest;

// Any other option may be long, hold a comma or hold the user's text, which proxies would log with the URL.
const QUERY_OPTIONS = ['charset', 'format', 'to', 'from', 'provider', 'formality', 'memory', 'maxCharacters'];

export function encodeSubmission(submission: Submission): Pick<Call, 'query' | 'headers' | 'body'> {
  if (!('document' in submission)) {
    return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(submission) };
  }
  const { document, filename = (document as { name?: string }).name, ...options } = submission;
  const type = (!options.format && mediaTypeOf(document)) || 'text/plain';
  const file = new Blob([document], { type });
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  // As the whole body, JSON would be taken for a job, and a form for ours.
  if (given.every(([name]) => QUERY_OPTIONS.includes(name)) && !/json|form/.test(type)) {
    const query = { ...(Object.fromEntries(given) as Query), to: [options.to].flat().join(',') };
    const named = filename && { 'content-disposition': `attachment; filename*=UTF-8''${encodeName(filename)}` };
    return { query, headers: { 'content-type': type, ...named }, body: file };
  }
  const { charset, ...jobOptions } = options;
  const form = new FormData();
  form.set('options', JSON.stringify({ ...jobOptions, filename: filename ?? '' }));
  form.set('file', file, 'document');
  return { query: { charset }, body: form };
}

/** Empty if the document does not know its own type. */
function mediaTypeOf(document: Blob | Uint8Array): string {
  const type = 'type' in document ? document.type.split(';')[0]! : '';
  return type === 'application/octet-stream' ? '' : type;
}

/** RFC 8187. */
function encodeName(name: string): string {
  return [...new TextEncoder().encode(name)].map((byte) => `%${byte.toString(16).padStart(2, '0')}`).join('');
}
