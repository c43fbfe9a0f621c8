import type { Entry, Place } from '../collections/cell.js';
import type { Snapshot } from '../collections/snapshot.js';
import type { DatasetSettings, Resource } from './dataset.js';
import { isSetColumn, readBoolean, type Key, type Row } from './ddf/rows.js';

// In the store a row is a unit and a column is a field. Beside the rows lie two kinds of note, which no read shows.

export const ROWS = { prefix: '[' };
/** Translation rows without a target. An actions file does not repeat them when their target appears. */
export const ORPHANS = { prefix: 'orphan ' };
/** Its fields are the paths of the resources that hold no text. */
export const UNSTORED = 'unstored';

export type DatasetSnapshot = Snapshot<DatasetSettings>;

/** `memberships` tells apart entities that share an id in one file, and is given only for those. */
export function unitOf(path: string, key: Key, memberships?: string[]): string {
  return JSON.stringify(memberships ? [path, key, memberships] : [path, key]);
}

function readUnit(unit: string): { path: string; key: Key; memberships?: string[] } {
  const [path, key, memberships] = JSON.parse(unit) as [string, Key, string[]?];
  return { path, key, memberships };
}

function rowsIn({ path }: Resource): { prefix: string } {
  return { prefix: `[${JSON.stringify(path)},` };
}

export function describePlace({ unit, field }: Place): {
  resource: string;
  key: Record<string, string>;
  column: string;
} {
  const { path, key } = readUnit(unit);
  return { resource: path, key: Object.fromEntries(key), column: field };
}

/** A row as stored. */
export interface StoredRow extends Pick<Row, 'path' | 'kind' | 'key' | 'sets'> {
  unit: string;
  /** Whether another entity in its file has the same id. */
  shared: boolean;
  entries: Map<string, Entry>;
}

/** A resource's rows in order of their keys, with their translations into `languages`. */
export async function* storedRows(
  snapshot: DatasetSnapshot,
  resource: Resource,
  languages?: readonly string[],
  after?: { unit: string },
): AsyncGenerator<StoredRow> {
  const setColumns = resource.kind === 'entities' ? resource.columns.filter(isSetColumn).sort() : [];
  let row: StoredRow | undefined;
  const finished = (whole: StoredRow): StoredRow => {
    whole.sets = setColumns.map((column) => [
      column,
      readBoolean(whole.entries.get(column)?.source.value ?? '') ?? false,
    ]);
    return whole;
  };
  for await (const entries of snapshot.scanEntries(languages, { ...rowsIn(resource), after })) {
    for (const entry of entries) {
      if (row?.unit !== entry.unit) {
        if (row) yield finished(row);
        const { path, key, memberships } = readUnit(entry.unit);
        row = { unit: entry.unit, path, kind: resource.kind, key, sets: [], shared: !!memberships, entries: new Map() };
      }
      row.entries.set(entry.field, entry);
    }
  }
  if (row) yield finished(row);
}
