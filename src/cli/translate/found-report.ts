import { basename } from 'node:path';
import { isForMachines } from '../../formats/identify/file-names.js';
import { FORMAT_IDS } from '../../formats/registry.js';
import { UsageError } from '../errors.js';
import { counted, listed, tell } from '../terminal.js';
import type { Outcome } from './batch.js';
import type { Found } from './find-documents.js';

export function tellSkipped({ others, hidden, outsideLinks }: Found, copy = false): void {
  const paths = others.filter(({ isCopyable }) => !(copy && isCopyable)).map(({ path }) => path);
  const forMachines = paths.filter((path) => isForMachines(basename(path)));
  const notDocuments = paths.filter((path) => !isForMachines(basename(path)));
  if (notDocuments.length > 0) {
    const why = notDocuments.length === 1 ? 'is not a document' : 'are not documents';
    tell(`Skipped ${counted(notDocuments.length, 'file')} that ${why} in a known format: ${listed(notDocuments)}.`);
  }
  if (forMachines.length > 0) {
    tell(`Skipped ${counted(forMachines.length, 'file')} that programs read: ${listed(forMachines)}.`);
  }
  if (hidden > 0) tell(`Skipped ${counted(hidden, 'hidden or node_modules path')}.`);
  for (const path of outsideLinks) tell(`${path}: skipped, as it links to outside the input. Name it to translate it.`);
}

export function nothingFound({ failures }: Found): Outcome {
  if (failures.length > 0) return { failures };
  throw new UsageError(
    `No documents were found in a format that can be read (${FORMAT_IDS.join(', ')}). For other extensions, name the files and give --format.`,
  );
}
