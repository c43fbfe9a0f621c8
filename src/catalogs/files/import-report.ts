import { GatewayError } from '../../core/errors.js';
import { quoted } from '../../core/quoted.js';
import type { KeyedEntry } from '../../formats/keyed-file.js';
import { describeProblem, type FileProblem } from '../../locale-files/problems.js';
import type { ReadFile } from '../../locale-files/read-files.js';
import { type ImportResult, MAX_PROBLEMS } from './schemas.js';

const MAX_WARNINGS = 100;

const REASONS = {
  empty: 'is empty',
  draft: 'is a draft: it is marked fuzzy, or as needing translation',
  partial: 'is only partly translated',
  unknown_phrase: 'is not a phrase of the catalog',
  source_changed: 'translates a source that has changed since this file was made',
  superseded: 'has a text that the catalog has replaced since',
  fallback: "has the source's text, which is taken for a fallback",
};

/** The entries that an import skips. */
export class ImportReport {
  private skipped = 0;
  private readonly invalid: FileProblem[] = [];
  private readonly others: FileProblem[] = [];

  skip(file: ReadFile, entry: KeyedEntry, code: keyof typeof REASONS): void {
    this.add(this.others, file, entry, code, `${quoted(entry.key)} ${REASONS[code]}.`);
  }

  /** Gives false, and lists the entry, if `write` refuses its text. */
  attempt(file: ReadFile, id: string, entry: KeyedEntry, write: () => void): boolean {
    try {
      write();
      return true;
    } catch (error) {
      if (!(error instanceof GatewayError)) throw error;
      // The id of a PO entry is a hash, which is nowhere in its file.
      const message = file.kind === 'po' ? error.message.replace(quoted(id), () => quoted(entry.key)) : error.message;
      this.add(this.invalid, file, entry, 'invalid_message', message);
      return false;
    }
  }

  refuseIfInvalid(): void {
    const { invalid } = this;
    if (invalid.length === 0) return;
    throw new GatewayError('invalid_message', invalid.map(describeProblem).join('\n'), { line: invalid[0]!.line });
  }

  /** What a person must correct comes first. */
  get result(): Pick<ImportResult, 'skipped' | 'warnings' | 'problems'> {
    const problems = [...this.invalid, ...this.others].slice(0, MAX_PROBLEMS);
    return { skipped: this.skipped, warnings: problems.slice(0, MAX_WARNINGS).map(describeProblem), problems };
  }

  private add(
    list: FileProblem[],
    { name, locale }: ReadFile,
    { key, line }: KeyedEntry,
    code: FileProblem['code'],
    message: string,
  ): void {
    this.skipped++;
    if (list.length < MAX_PROBLEMS) list.push({ file: name, line, key, locale, code, message });
  }
}
