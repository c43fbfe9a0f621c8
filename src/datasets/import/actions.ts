import * as z from 'zod';
import { MAX_VALUE_LENGTH } from '../../collections/changeset.js';
import { paced } from '../../core/paced.js';
import { quoted } from '../../core/quoted.js';
import type { DatasetSettings, Resource } from '../dataset.js';
import { languageIdSchema } from '../ddf/data-package.js';
import { fault, type Notices, type Position } from '../ddf/faults.js';
import { linesOf, PACKAGE_FILE, pathWithin, readJson, requireUtf8 } from '../ddf/folder.js';
import { rowOf, type Row } from '../ddf/rows.js';
import { undeclaredLanguage, type TranslationRows } from './translation-rows.js';

export interface ActionsFile {
  name: string;
  bytes: Buffer;
}

type Values = Map<string, string>;

/** One line: a row to clear, a row to write, or both. */
export interface Action {
  where: Position;
  language: string;
  /** Without `columns`, the whole row goes. */
  clear?: { path: string; values: Values; columns?: string[] };
  write?: { path: string; values: Values };
}

const text = z
  .string()
  .max(MAX_VALUE_LENGTH)
  .refine((value) => value.isWellFormed(), 'it holds half of a surrogate pair');
const cell = z.union([text, z.number(), z.boolean(), z.null()]).transform((value) => String(value ?? ''));
const cells = z.record(z.string().max(1000), cell);
const resource = z.object({ path: z.string() }).nullish();

const lineSchema = z.object({
  object: z.object({ 'data-origin': cells.optional(), 'data-update': cells.optional() }).catchall(cell),
  metadata: z.object({
    action: z.enum(['create', 'update', 'change', 'remove']),
    lang: languageIdSchema,
    file: z.object({ old: resource, new: resource }),
    removedColumns: z.array(z.string()).default([]),
  }),
});

export async function readActions({ name: file, bytes }: ActionsFile): Promise<Action[]> {
  requireUtf8(file, bytes);
  const actions: Action[] = [];
  for await (const [line, json] of paced(linesOf(bytes))) {
    if (json.toString().trim() !== '') actions.push(readAction({ file, line }, json));
  }
  return actions;
}

function readAction(where: Position, json: Buffer): Action {
  const [{ object, metadata }] = readJson(where, json, lineSchema);
  const { action, lang: language, file, removedColumns } = metadata;
  if (language === 'default') {
    throw fault(where, 'This action is for a base file. Give the translation actions (lang--output.txt).');
  }
  const pathOf = (entry: typeof file.old): string => {
    if (entry) return pathWithin(entry.path, where);
    throw fault(where, `"metadata.file" names no resource to ${action} the row in.`);
  };
  const { 'data-origin': origin, 'data-update': update, ...rest } = object;
  const flat: Values = new Map(Object.entries(rest));
  if (action === 'create') return { where, language, write: { path: pathOf(file.new), values: flat } };

  // Beside `data-origin`, the flat part has only `gid` and the first key.
  if (origin ?? update) flat.delete('gid');
  const before: Values = new Map([...flat, ...Object.entries(origin ?? (action === 'remove' ? {} : (update ?? {})))]);
  const clear = { path: pathOf(file.old ?? file.new), values: before };
  if (action === 'remove') return { where, language, clear };

  if (!update) throw fault(where, `A line whose action is "${action}" needs "object.data-update".`);
  // `onlyColumnsRemoved` is not read: the generator also sets it on lines that hold edits.
  const after = new Map(before);
  for (const [column, value] of Object.entries(update)) {
    // The generator writes an emptied cell as NULL.
    after.set(column, value === 'NULL' && origin?.[column] !== undefined && origin[column] !== 'NULL' ? '' : value);
  }
  const columns = [...after.keys(), ...removedColumns];
  for (const column of removedColumns) after.delete(column);
  return { where, language, clear: { ...clear, columns }, write: { path: pathOf(file.new), values: after } };
}

/** All removals, read with the previous package; then all writes, read with the new one. */
export async function applyActions(
  rows: TranslationRows,
  actions: readonly Action[],
  [previous, next]: [previous: Resource[], next: DatasetSettings],
  notices: Notices,
): Promise<void> {
  const oldRowOf = rowReader(previous, `the ${PACKAGE_FILE} that was last imported`);
  for await (const { where, language, clear } of paced(actions)) {
    if (!clear) continue;
    const old = oldRowOf(clear, where);
    for (const row of rows.like(language, old).filter((other) => mayBeSame(old, other))) {
      for (const column of clear.columns ?? [...row.cells.keys()]) row.cells.delete(column);
    }
  }
  const newRowOf = rowReader(next.resources, `the new ${PACKAGE_FILE}`);
  const declared = new Set(next.translations.map(({ id }) => id));
  for await (const { where, language, write } of paced(actions)) {
    if (!write) continue;
    const row = newRowOf(write, where);
    if (!declared.has(language)) notices.add(where, undeclaredLanguage(language));
    else if (row.kind !== 'synonyms') rows.add(language, row);
  }
  for (const language of rows.languages.keys()) if (!declared.has(language)) rows.languages.delete(language);
}

function rowReader(resources: Resource[], source: string): (row: NonNullable<Action['write']>, where: Position) => Row {
  const byPath = new Map(resources.map((entry) => [entry.path, entry]));
  return ({ path, values }, where) => {
    const found = byPath.get(path);
    if (found) return rowOf(found, values, where);
    throw fault(
      where,
      `${quoted(path)} is not a resource of ${source}. Check that these actions belong to this update.`,
    );
  };
}

/** Columns that only one of the two has are not compared. */
function mayBeSame(one: Row, other: Row): boolean {
  const stated = new Map(other.sets);
  return one.sets.every(([column, member]) => !stated.has(column) || !stated.get(column) === !member);
}
