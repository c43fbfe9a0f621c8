import { GatewayError } from '../../core/errors.js';
import type { Notice } from '../dataset.js';

const MAX_NOTICES = 1000;

export interface Position {
  file: string;
  line?: number;
}

export function fault({ file, line }: Position, message: string): GatewayError {
  const where = line === undefined ? file : `${file}, line ${line}`;
  return new GatewayError('invalid_dataset', `${where}: ${message}`, { field: file, line });
}

/** Collects notices, which the caller is shown but which do not fail the request. */
export class Notices {
  count = 0;
  readonly first: Notice[] = [];

  add({ file, line }: Position, message: string): void {
    if (++this.count <= MAX_NOTICES) this.first.push({ file, line, message });
  }
}
