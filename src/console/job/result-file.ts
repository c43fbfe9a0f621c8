import { ApiError, type Job, type Jobs } from 'transplice/client';
import { withTranslatedExtension } from '../../core/translated-name.js';
import type { FormatFacts } from '../formats.js';

/** With today's corrections, unless the job is from a release that did not keep what that needs. */
export async function correctedResult(jobs: Jobs, { id }: Job, to: string, signal?: AbortSignal): Promise<Blob> {
  try {
    return await jobs.result(id, { to, corrected: true, signal });
  } catch (error) {
    if (error instanceof ApiError && error.code === 'file_missing') return jobs.result(id, { to, signal });
    throw error;
  }
}

/** `menu.es.html` for `menu.html`. A job without a file is named for its label and its id. */
export function resultName(job: Job, to: string, formats: FormatFacts[], mediaType: string): string {
  const [stem, extension] = splitName(job);
  const format = formats.find(({ id }) => id === job.format);
  // A template, or a file with macros, has a media type and an extension of its own.
  const ofFormat = format?.extensions[Math.max(0, format.mediaTypes.indexOf(mediaType))];
  // An array of texts comes as JSON, whatever its format.
  const isArray = mediaType.includes('json') && job.format !== 'json';
  return `${stem}.${to}${isArray ? '.json' : (extension ?? ofFormat ?? '')}`;
}

export function splitName({ filename, label, id }: Job): [stem: string, extension?: string] {
  if (!filename) return [`${label ?? 'translation'}-${id.slice(-6)}`];
  const [, stem, extension] = /^(.+?)(\.\d?[a-z]\w*)?$/is.exec(withTranslatedExtension(filename))!;
  return [stem!, extension];
}
