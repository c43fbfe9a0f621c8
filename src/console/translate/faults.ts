import { ApiError } from 'transplice/client';
import type { Input } from './job-form.js';
import { inPageWords, OPTION_NAMES } from './option-names.js';

/** Messages by the control that can cure them. `text` is the text or the files. */
export type Faults = Record<string, string | undefined>;

/** What is wrong with a text or a file itself. */
export class SourceError extends Error {}

export interface Refusal {
  file?: File;
  error: Error;
}

const WITH_OWN_MESSAGE = Object.keys(OPTION_NAMES).filter((name) => name !== 'format');

export async function refusalOf({ file }: Input, error: unknown): Promise<Refusal> {
  try {
    // A browser reports the upload of a file that has been saved again as a network failure.
    await file?.slice(0, 1).arrayBuffer();
    return { file, error: error as Error };
  } catch {
    return { file, error: new SourceError('The file has changed or moved since it was chosen. Choose it again.') };
  }
}

/** Puts each refusal by a control, naming its file if there are several. `unplaced` is one that no control cures. */
export function placeRefusals(refusals: Refusal[], namesFiles: boolean): { faults: Faults; unplaced?: Error } {
  const faults: Faults = {};
  let unplaced: Error | undefined;
  for (const { file, error } of refusals) {
    const control = controlFor(error, file);
    const message = inPageWords(error instanceof ApiError ? error.problem.detail : error.message);
    if (!control) unplaced ??= error;
    else if (!namesFiles || !['text', 'charset'].includes(control)) faults[control] = message;
    else faults[control] = [faults[control], `${file!.name}: ${message}`].filter(Boolean).join('\n');
  }
  return { faults, unplaced };
}

function controlFor(error: Error, file: File | undefined): string | undefined {
  if (error instanceof SourceError) return 'text';
  if (!(error instanceof ApiError)) return undefined;
  const { code, field = '' } = error.problem;
  if (code === 'invalid_encoding' && file) return 'charset';
  const name = field.replace(/[[.].*/, '');
  if (WITH_OWN_MESSAGE.includes(name)) return name;
  if (code === 'unsupported_language_pair') return 'to';
  return name === 'text' || name === 'format' || /document|body_too_large/.test(code) ? 'text' : undefined;
}
