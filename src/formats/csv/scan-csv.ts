import { malformed } from '../data/malformed.js';
import { checkColumnCount } from '../kit/limits.js';

export interface Cell {
  /** With its quotes. */
  start: number;
  end: number;
  isQuoted: boolean;
  text: string;
}

export interface Dialect {
  delimiter: string;
  /** Where the rows begin: after Excel's `sep=;`, if there is one. */
  start: number;
  /** Spaces follow each delimiter, and a quote may follow them. */
  isPadded: boolean;
}

/**
 * The rows of a table, with the places of their cells, which csv-parse does not give. As in spreadsheets, rows may differ
 * in length, and a quote counts only at the start of a cell.
 */
export function* rowsOf(source: string, { delimiter, start: first, isPadded }: Dialect): Generator<Cell[]> {
  const cellEnd = new RegExp(`[${delimiter}\\r\\n]|$`, 'g');
  const endFrom = (offset: number): number => {
    cellEnd.lastIndex = offset;
    return cellEnd.exec(source)!.index;
  };
  let row: Cell[] = [];
  for (let start = first; start < source.length || row.length > 0;) {
    while (isPadded && source[start] === ' ') start++;
    const closed = source[start] === '"' ? endOfQuotes(source, start) : start;
    if (closed < 0) throw malformed('CSV', source, start, 'a quote is never closed');
    const next = endFrom(closed);
    const isQuoted = closed > start && source.slice(closed, next).trim() === '';
    // `"Best" shoes` is a cell as someone typed it. Over several lines, such a quote has swallowed other rows.
    if (!isQuoted && closed > start && /[\r\n]/.test(source.slice(start, closed))) {
      throw malformed('CSV', source, start, 'a quote is not closed, or one inside the cell is not doubled');
    }
    const text = isQuoted ? source.slice(start + 1, closed - 1).replaceAll('""', '"') : source.slice(start, next);
    checkColumnCount(row.push({ start, end: isQuoted ? closed : next, isQuoted, text }));
    start = next + (source.startsWith('\r\n', next) ? 2 : 1);
    if (source[next] === delimiter) continue;
    yield row;
    row = [];
  }
}

function endOfQuotes(source: string, start: number): number {
  let quote = source.indexOf('"', start + 1);
  while (quote >= 0 && source[quote + 1] === '"') quote = source.indexOf('"', quote + 2);
  return quote < 0 ? -1 : quote + 1;
}
