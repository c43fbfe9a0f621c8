// For tests and benchmarks: importing this loads every reader. The gateway loads only those that its jobs need.
import type { Document, DocumentOptions } from '../../src/formats/document.js';
import type { Reader } from '../../src/formats/format.js';
import { FORMATS, type FormatId } from '../../src/formats/registry.js';

const readers = new Map<FormatId, Reader>();
for (const format of FORMATS) if (!format.binary) readers.set(format.id, await format.load());

export function readDocument(source: string, format: FormatId, options: DocumentOptions): Document {
  return readers.get(format)!(source, options);
}
