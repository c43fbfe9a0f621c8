import type { JobOptions, JobRequest } from '../jobs/job-request.js';
import type { Call, Query } from './transport.js';

export type Format = NonNullable<JobOptions['format']>;

/** A file's bytes, which the gateway decodes as a browser or an XML parser would. */
export interface DocumentRequest extends JobOptions {
  document: Blob | Uint8Array;
  /** Without it the file is text, and is refused if it is plainly HTML. */
  format?: Format;
  /** For a file that is not UTF-8 and does not say what it is, such as `windows-1252`. */
  charset?: string;
}

export type Submission = JobRequest | DocumentRequest;

const MEDIA_TYPES: Record<Format, string> = { text: 'text/plain', html: 'text/html', xml: 'application/xml' };
// Any other option may be long, hold a comma or hold the user's text, which proxies would log with the URL.
const QUERY_OPTIONS = ['charset', 'format', 'to', 'from', 'provider', 'formality', 'memory', 'maxCharacters'];

export function encodeSubmission(submission: Submission): Pick<Call, 'query' | 'headers' | 'body'> {
  if (!('document' in submission)) {
    return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(submission) };
  }
  const { document, ...options } = submission;
  const type = MEDIA_TYPES[options.format ?? 'text'];
  const file = new Blob([document], { type });
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  if (given.every(([name]) => QUERY_OPTIONS.includes(name))) {
    const query = { ...(Object.fromEntries(given) as Query), to: [options.to].flat().join(',') };
    return { query, headers: { 'content-type': type }, body: file };
  }
  const { charset, ...jobOptions } = options;
  const form = new FormData();
  form.set('options', JSON.stringify(jobOptions));
  form.set('file', file, 'document');
  return { query: { charset }, body: form };
}
