import { COUNTS } from './entry.js';
import { columnsOf } from './reports.js';
import type { UsageReport } from './schemas.js';

/** Where a spreadsheet would begin a formula. Some read a semicolon, a tab or a line break as the end of a cell. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** The rows of a report that was made apart by currency. */
export function writeCsv({ by, rows }: Pick<UsageReport, 'by' | 'rows'>): string {
  const columns = [...columnsOf(by), ...COUNTS, 'price', 'savedPrice', 'currency'] as const;
  const lines = [columns, ...rows.map((row) => columns.map((column) => cellOf(row[column])))];
  const csv = lines.map((cells) => `${cells.join(',')}\r\n`).join('');
  // Without a byte order mark, Excel does not read UTF-8.
  return /\P{ASCII}/u.test(csv) ? `\uFEFF${csv}` : csv;
}

function cellOf(value: string | number | null | undefined): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = value.replace(FORMULA_START, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
