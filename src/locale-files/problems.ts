export const PROBLEM_CODES = [
  // Of an import, and some of an export too.
  'invalid_message',
  'empty',
  'draft',
  'partial',
  'unknown_phrase',
  'source_changed',
  'superseded',
  'fallback',
  // Of an export.
  'untranslated',
  'stale',
  'edited',
  'no_place',
  'removed',
  'encoding',
] as const;

/** An entry that an import skipped, or that an export did not simply write. */
export interface FileProblem {
  file?: string;
  line?: number;
  /** As the file names the entry: its path, its id or its msgid. */
  key: string;
  locale: string;
  code: (typeof PROBLEM_CODES)[number];
  /** A sentence that names the key. */
  message: string;
}

export function describeProblem({ file, line, message }: FileProblem): string {
  return `${file ? `${file}: ` : ''}${line ? `Line ${line}: ` : ''}${message}`;
}
