import * as z from 'zod';
import { hashOf } from '../collections/cell.js';
import { readJson, translationPath, type Folder } from './ddf/folder.js';
import type { Key } from './ddf/rows.js';

/**
 * CSV cannot say who wrote a cell, so an export lists a machine's cells in a file beside them: a hash of the cell
 * with its text, and that of the base text it was made from. Once a person edits the text, it is no longer listed.
 */
export type MachineMarks = Map<string, string>;

const hash = z.string().regex(/^[\w-]{22}$/);
const marksSchema = z.object({ cells: z.record(hash, hash) });

export function marksPath(language: string): string {
  return translationPath(language, 'machine-translated.json');
}

export function markOf(key: Key, column: string, text: string): string {
  return hashOf(JSON.stringify([key, column, text]));
}

export function readMarks(folder: Folder, language: string): MachineMarks {
  const file = marksPath(language);
  const bytes = folder.get(file);
  return new Map(bytes && Object.entries(readJson({ file }, bytes, marksSchema)[0].cells));
}

export function writeMarks(marks: MachineMarks): string {
  const about = 'Written by Transplice, which uses it to tell machine translations from those of people.';
  const cells = Object.fromEntries([...marks.keys()].sort().map((mark) => [mark, marks.get(mark)]));
  return `${JSON.stringify({ about, cells }, null, 1)}\n`;
}
