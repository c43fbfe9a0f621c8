import { sourceOfBytes } from '../../../src/core/byte-source.js';
import type { DocumentOptions } from '../../../src/formats/document.js';
import { read } from '../../../src/formats/xlsx/reader.js';
import { zip } from '../../support/zip.js';
import { type Engine, onText } from '../engines.js';
import { seenInWorkbook } from './seen-in-workbook.js';
import { type BookSpec, entriesOf } from './workbooks.js';

/** Changes each text's letters, length and place in the alphabet, and keeps different texts different. */
export const backwards = onText((text) => `${[...text].reverse().join('')}o`);
export const merging = onText(() => 'same');

export function dictionary(words: Record<string, string>) {
  return onText((text) => words[text] ?? text);
}

export async function translateBook(
  book: BookSpec | Buffer,
  engine: Engine,
  target = 'es',
  options: DocumentOptions = {},
) {
  const source = Buffer.isBuffer(book) ? book : zip(entriesOf(book));
  const document = await read(sourceOfBytes(source), options);
  const warnings = [...document.warnings];
  const pieces: Uint8Array[] = [];
  for await (const piece of document.assemble(document.segments.map(engine), target, (each) => warnings.push(each))) {
    pieces.push(piece instanceof Uint8Array ? piece : source.subarray(piece.start, piece.end));
  }
  const file = Buffer.concat(pieces);
  return { source, file, warnings, segments: document.segments, ...seenInWorkbook(file) };
}
