import * as z from 'zod';
import { isStale, SOURCE, type Place } from '../collections/cell.js';
import type { Tally } from '../collections/coverage.js';
import { GatewayError } from '../core/errors.js';
import { quoted } from '../core/quoted.js';
import type { CellPage, Dataset, ImportReport, RowPage } from './dataset.js';
import { DEFAULT_COLUMNS } from './ddf/text-columns.js';
import { unstoredResources } from './import/import-folder.js';
import { describePlace, ROWS, storedRows, type DatasetSnapshot } from './units.js';

/** A page ends early rather than grow past this. */
const MAX_PAGE_LENGTH = 8 << 20;

export interface PageRequest {
  limit: number;
  after?: Place;
}

const cursorSchema = z.tuple([z.int().min(1), z.string(), z.string()]);

/** A cursor holds its version, so that all pages of one listing come from the same one. */
export function readCursor(cursor: string): { version: number; after: Place } {
  try {
    const [version, unit, field] = cursorSchema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
    return { version, after: { unit, field } };
  } catch {
    throw new GatewayError('invalid_request', '"cursor" is not valid: give the "nextCursor" of the page before.', {
      field: 'cursor',
    });
  }
}

function writeCursor({ version }: DatasetSnapshot, { unit, field }: Place): string {
  return Buffer.from(JSON.stringify([version, unit, field])).toString('base64url');
}

export function describeTallies({
  [SOURCE]: base,
  ...languages
}: Record<string, Tally>): Pick<ImportReport, 'base' | 'languages'> {
  return { base: base ?? { added: 0, changed: 0, removed: 0 }, languages };
}

export async function describeDataset(snapshot: DatasetSnapshot): Promise<Dataset> {
  const none: Omit<Dataset['coverage'][string], 'missing'> = {
    cells: 0,
    person: 0,
    machine: 0,
    stale: 0,
    translated: 0,
  };
  const counts = new Map(snapshot.settings.translations.map(({ id }) => [id, { ...none }]));
  let texts = 0;
  for await (const entries of snapshot.scanEntries(undefined, ROWS)) {
    for (const { field, source, translations } of entries) {
      const isText = source.translatable && DEFAULT_COLUMNS.includes(field);
      if (isText) texts++;
      for (const [language, cell] of translations) {
        const count = counts.get(language) ?? { ...none };
        counts.set(language, count);
        count.cells++;
        count[cell.origin]++;
        if (cell.doubts) count.doubtful = (count.doubtful ?? 0) + 1;
        if (isStale(cell, source)) count.stale++;
        if (isText) count.translated++;
      }
    }
  }
  const coverage = [...counts].map(([id, count]) => [id, { ...count, missing: texts - count.translated }] as const);
  const { ref, version, settings } = snapshot;
  return { name: ref.name, version, texts, coverage: Object.fromEntries(coverage), ...settings };
}

/** `wanted` is a resource's path or name. */
export async function readRows(
  snapshot: DatasetSnapshot,
  wanted: string,
  language: string | undefined,
  { limit, after }: PageRequest,
): Promise<RowPage> {
  const { version, settings } = snapshot;
  const isWanted = ({ path, name }: { path: string; name: string }): boolean => path === wanted || name === wanted;
  const stored = settings.resources.find(isWanted);
  const resource = stored ?? (await unstoredResources(snapshot)).find(isWanted);
  if (!resource) {
    const message = `Version ${version} has no resource ${quoted(wanted)}. Give its path or name, as in datapackage.json.`;
    throw new GatewayError('not_found', message, { field: 'resource' });
  }
  const { path, columns } = resource;
  const rows: RowPage['rows'] = [];
  const page = { version, resource: path, language: language ?? settings.language, stored: !!stored, columns, rows };
  let length = 0;
  let unit = '';
  for await (const row of storedRows(snapshot, resource, [language ?? ''], after && { unit: after.unit })) {
    if (rows.length === limit || length > MAX_PAGE_LENGTH) {
      return { ...page, nextCursor: writeCursor(snapshot, { unit, field: '' }) };
    }
    const key = new Map(row.key);
    const cells = columns.map((column): [string, string] => {
      const entry = row.entries.get(column);
      const text = key.get(column) ?? (entry?.translations.get(language ?? '') ?? entry?.source)?.value ?? '';
      length += column.length + text.length;
      return [column, text];
    });
    rows.push(Object.fromEntries(cells));
    ({ unit } = row);
  }
  return { ...page, nextCursor: null };
}

/** A language's translated cells, each beside its base text. */
export async function readCells(
  snapshot: DatasetSnapshot,
  { language, stale: wanted, doubtful }: { language: string; stale?: boolean; doubtful?: boolean },
  { limit, after }: PageRequest,
): Promise<CellPage> {
  const page: CellPage = { version: snapshot.version, cells: [], nextCursor: null };
  let length = 0;
  let last: Place | undefined;
  for await (const cells of snapshot.scan(language, { ...ROWS, after })) {
    const sources = await snapshot.cells(cells.map((cell) => ({ ...cell, locale: SOURCE })));
    for (const [index, cell] of cells.entries()) {
      const source = sources[index]!;
      const stale = isStale(cell, source);
      if (stale !== (wanted ?? stale) || !!cell.doubts !== (doubtful ?? !!cell.doubts)) continue;
      if (page.cells.length === limit || length > MAX_PAGE_LENGTH)
        return { ...page, nextCursor: writeCursor(snapshot, last!) };
      last = cell;
      const { value: text, origin, doubts, version } = cell;
      page.cells.push({ ...describePlace(cell), base: source.value, text, origin, doubts, stale, version });
      length += source.value.length + text.length;
    }
  }
  return page;
}
