import { GatewayError } from '../../core/errors.js';
import type { Syntax } from '../message.js';

/** `i18next` and `icu` are JSON, with texts in that syntax. */
export const FILE_FORMATS = ['i18next', 'icu', 'po'] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

export function fileError(line: number, reason: string, column?: number): GatewayError {
  return new GatewayError('malformed_document', `Line ${line}: ${reason}.`, { line, ...(column && { column }) });
}

/** A key as an error names it. */
export function quoted(key: string): string {
  return JSON.stringify(key.length > 80 ? `${key.slice(0, 80).toWellFormed()}…` : key);
}

/** JSON in one syntax would be misread as another, by the catalog or by the program that gets the file. */
export function checkFormat(format: FileFormat | undefined, syntax: Syntax): void {
  if (format === undefined || format === 'po' || (format === 'icu') === (syntax === 'icu')) return;
  const message = `The format is "${format}", and the catalog's syntax is "${syntax}". Texts are not converted between them.`;
  throw new GatewayError('invalid_request', message, { field: 'format' });
}
