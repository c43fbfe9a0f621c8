import { GatewayError } from '../../core/errors.js';

/** `i18next` and `icu` are JSON, with texts in that syntax. */
export const FILE_FORMATS = ['i18next', 'icu', 'po', 'xliff', 'yaml', 'arb'] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

/** How a locale file is written, whatever the syntax of its texts. */
export type FileKind = Exclude<FileFormat, 'i18next' | 'icu'> | 'json';

export function kindOf(format: FileFormat | undefined): FileKind {
  return format === undefined || format === 'i18next' || format === 'icu' ? 'json' : format;
}

/** With its dot. */
export function extensionOf(format: FileFormat | undefined): string {
  return { json: '.json', po: '.po', xliff: '.xlf', yaml: '.yml', arb: '.arb' }[kindOf(format)];
}

export function fileError(line: number, reason: string, column?: number): GatewayError {
  return new GatewayError('malformed_document', `Line ${line}: ${reason}.`, { line, ...(column && { column }) });
}
