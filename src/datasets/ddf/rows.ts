import { paced } from '../../core/paced.js';
import { quoted } from '../../core/quoted.js';
import type { Resource } from '../dataset.js';
import { isBlank, type Table } from './csv.js';
import { fault, type Position } from './faults.js';

/** Columns and their values, ordered by the columns' names. */
export type Key = [column: string, value: string][];

/** A row of a base file or of a translation file. */
export interface Row extends Position {
  /** Of its resource. */
  path: string;
  kind: Resource['kind'];
  key: Key;
  /** An entity's `is--` columns; null where one is empty. */
  sets: [column: string, member: boolean | null][];
  /** The other cells that are not empty. */
  cells: Map<string, string>;
}

/** As data frames write a year once their column has had a gap. */
const YEAR_WITH_POINT = /^(\d{4})\.0+$/;

export function isSetColumn(column: string): boolean {
  return column.startsWith('is--');
}

export function readBoolean(text: string): boolean | undefined {
  return /^\s*(true|1)\s*$/i.test(text) ? true : /^\s*(false|0)\s*$/i.test(text) ? false : undefined;
}

export function writeBoolean(value: boolean): string {
  return value ? 'TRUE' : 'FALSE';
}

export function rowOf(
  { path, kind, key: keyColumns }: Resource,
  values: Iterable<[string, string]>,
  where: Position,
): Row {
  const row: Row = { file: where.file, line: where.line, path, kind, key: [], sets: [], cells: new Map() };
  for (const [column, value] of values) {
    if (keyColumns.includes(column)) {
      const id = kind === 'datapoints' ? value.trim().replace(YEAR_WITH_POINT, '$1') : value.trim();
      if (id !== '') row.key.push([column, id]);
    } else if (kind === 'entities' && isSetColumn(column)) {
      const member = isBlank(value) ? null : readBoolean(value);
      if (member === undefined) throw fault(where, `${quoted(column)} is ${quoted(value)}. Write TRUE or FALSE.`);
      row.sets.push([column, member]);
    } else if (!isBlank(value)) row.cells.set(column, value);
  }
  const missing = keyColumns.find((column) => !row.key.some(([name]) => name === column));
  if (missing !== undefined) throw fault(where, `The row has no value for ${quoted(missing)}, a key of ${path}.`);
  row.key.sort(byName);
  row.sets.sort(byName);
  return row;
}

export async function* rowsOf(resource: Resource, file: string, { columns, rows }: Table): AsyncGenerator<Row> {
  for await (const { line, cells } of paced(rows)) {
    const values = columns.map((column, index): [string, string] => [column, cells[index]!]);
    yield rowOf(resource, values, { file, line });
  }
}

/** Equal for rows that may be the same thing: a concept in whichever file, anything else in its own. */
export function identityOf({ kind, path, key }: Pick<Row, 'kind' | 'path' | 'key'>): string {
  return JSON.stringify([kind === 'concepts' ? '' : path, key]);
}

export function membershipsOf({ sets }: Pick<Row, 'sets'>): string[] {
  return sets.flatMap(([column, member]) => (member ? [column] : []));
}

/** Of the rows with a translation row's identity, those that its `is--` columns point at. An empty one may mean either. */
export function targetsAmong<Target extends Pick<Row, 'sets'>>(
  row: Pick<Row, 'sets'>,
  candidates: readonly Target[] = [],
): Target[] {
  const agreeing = (sets: Row['sets']): Target[] =>
    candidates.filter((candidate) => {
      const memberships = new Set(membershipsOf(candidate));
      return sets.every(([column, member]) => memberships.has(column) === (member ?? false));
    });
  const exact = agreeing(row.sets);
  return exact.length > 0 ? exact : agreeing(row.sets.filter(([, member]) => member !== null));
}

function byName([one]: [string, unknown], [other]: [string, unknown]): number {
  return one < other ? -1 : 1;
}
