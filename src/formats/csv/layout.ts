import { GatewayError } from '../../core/errors.js';
import { groupBy } from '../../core/group-by.js';
import { kindOfKey } from '../data/key-kinds.js';
import { languageOfKey } from '../data/language-keys.js';
import { shapeOf } from '../data/value-shapes.js';
import type { DocumentOptions } from '../document.js';
import { type Cell, type Dialect, rowsOf } from './scan-csv.js';

/** In a tie the earlier wins: prose is full of commas, and has few of the others. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLED_ROWS = 50;
export const KEY_COLUMN = /^(?:key|id)$/i;

/** What a table does not declare. */
export interface Layout {
  dialect: Dialect;
  /** Where the table begins, after any title. */
  start: number;
  header: Cell[] | undefined;
  /** Nothing but its place suggests that the header is one. */
  isHeaderGuessed: boolean;
}

export function findLayout(source: string, options: DocumentOptions): Layout {
  const dialect = findDialect(source, options.filename);
  const rows = sample(source, dialect);
  const filled = (row: Cell[]): number => row.filter(({ text }) => text.trim()).length;
  const isWide = rows.filter((row) => filled(row) > 1).length > rows.length / 3;
  const { width } = usualWidth(rows);
  // pandas and R give the column of row numbers no name.
  const headsIndexAndColumn = (row: Cell[]): boolean => width === 2 && row[0]!.text === '' && row.length === 2;
  const isTitle = (row: Cell[]): boolean =>
    isWide && ((filled(row) < 2 && !headsIndexAndColumn(row)) || (isComment(row) && row.length !== width));
  let at = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row)),
  );
  if (headsGroups(rows[at], rows[at + 1])) at++;
  const first = rows[at] ?? [];
  const verdict = first.length > 0 ? judgeHeader(first, rows.slice(at + 1), options) : 'data';
  return {
    dialect,
    start: first[0]?.start ?? 0,
    header: verdict === 'data' ? undefined : first,
    isHeaderGuessed: verdict === 'guess',
  };
}

/** Whether a row holds headings for groups of columns, above their names. A heading spans columns, or is repeated. */
function headsGroups(row: readonly Cell[] = [], below: readonly Cell[] = []): boolean {
  const headingAt = (column: number): string | undefined => row[column]?.text.trim();
  const spans = below.some(
    ({ text }, column) => text.trim() && (!headingAt(column) || headingAt(column) === headingAt(column - 1)),
  );
  return (
    spans && countKnownNames(below) > Math.max(countKnownNames(row), 1) && !below.some(({ text }) => /\d/.test(text))
  );
}

export function isComment(row: readonly Cell[]): boolean {
  return row[0]!.text.startsWith('#') || row[0]!.text.startsWith('```');
}

function findDialect(source: string, filename = ''): Dialect {
  const stated = /^"?sep=([,;|\t])"?\r?\n/i.exec(source);
  const dialectOf = (delimiter: string): Dialect => {
    const isPadded =
      delimiter !== '\t' &&
      new RegExp(`^[^${delimiter}\\n]*(?:[${delimiter}] [^${delimiter}\\n]*)+(?:\\n|$)`).test(source.slice(0, 2000));
    return { delimiter, start: stated?.[0].length ?? 0, isPadded };
  };
  if (stated) return dialectOf(stated[1]!);
  const usual = dialectOf(/\.tsv$/i.test(filename) ? '\t' : ',');
  let [best, bestShare] = [usual, 0.5];
  for (const dialect of DELIMITERS.map(dialectOf)) {
    const rows = sample(source, dialect);
    const { width, count } = usualWidth(rows);
    // Read with the wrong delimiter, quoted cells fall apart.
    const broken = rows.filter((row) => row.some(({ isQuoted, text }) => !isQuoted && /^"|[,;\t]"/.test(text))).length;
    const share = (count - broken / 2) / rows.length;
    if (width > 1 && share > bestShare) [best, bestShare] = [dialect, share];
    if (best === usual && usual.delimiter === '\t') break;
  }
  return best;
}

/** The first rows that are not blank. A fault among them is reported when the table is read. */
function sample(source: string, dialect: Dialect): Cell[][] {
  const rows: Cell[][] = [];
  try {
    for (const row of rowsOf(source, dialect)) {
      if (row.some(({ text }) => text.trim()) && rows.push(row) === SAMPLED_ROWS) break;
    }
  } catch (error) {
    if (!(error instanceof GatewayError)) throw error;
  }
  return rows;
}

function usualWidth(rows: readonly Cell[][]): { width: number; count: number } {
  const widths = [...groupBy(rows, (row) => row.length)].map(([width, own]) => ({ width, count: own.length }));
  return widths.sort((one, other) => other.count - one.count || other.width - one.width)[0] ?? { width: 0, count: 0 };
}

function judgeHeader(
  row: Cell[],
  below: Cell[][],
  { fields = [], skipFields = [] }: DocumentOptions,
): 'header' | 'guess' | 'data' {
  const names = row.map(({ text }) => text.trim());
  const named = new Set([...fields, ...skipFields].map((name) => name.trim().toLowerCase()));
  if (names.some((name) => /\D/.test(name) && named.has(name.toLowerCase()))) return 'header';
  const hasNumber = (text = ''): boolean => /\d/.test(text) && !/\p{L}{2}.*\s/u.test(text.slice(0, 100));
  const headsNumbers = (name: string, column: number): boolean =>
    /^\D+$/.test(name) && below.length > 0 && below.every((cells) => hasNumber(cells[column]?.text));
  if (names.some(headsNumbers)) return 'header';
  if (hasNumber(names[0]) || names.some((name) => /:\/\/|\w@\w|<\//.test(name))) return 'data';
  const words = names.map((name) => (mayBeAbbreviated(name, names.length) ? name.slice(0, -1) : name));
  if (words.some((name) => /\p{L}{3}[.!。]$/u.test(name))) return 'data';
  const known = words.filter(isKnownName).length;
  if (known > 1 || countKnownNames(row) === names.length || KEY_COLUMN.test(names[0]!)) return 'header';
  // One such word may be chance, as in `greeting,Hello`.
  if (known === 1) return 'guess';
  return below.length === 0 || words.some((name) => shapeOf(name) === 'sentence') ? 'data' : 'guess';
}

/** As `Desc.`, `Item Ref.` and `Short desc.` are. A single column is more often a list of short sentences. */
function mayBeAbbreviated(name: string, width: number): boolean {
  if (!name.endsWith('.')) return false;
  if (shapeOf(name) !== 'sentence') return width > 1 || isKnownName(name);
  return width > 1 && name.split(' ').length === 2 && isKnownName(name.slice(0, -1));
}

function isKnownName(name: string): boolean {
  return (
    shapeOf(name) !== 'sentence' &&
    (kindOfKey(name) !== 'unknown' || /^name$/i.test(name) || languageOfKey(name.toLowerCase()) !== undefined)
  );
}

/** Only names of one word, since a cell such as "Red label" ends as a name does. */
function countKnownNames(row: readonly Cell[] = []): number {
  return row.filter(({ text }) => !text.trim().includes(' ') && isKnownName(text.trim())).length;
}
