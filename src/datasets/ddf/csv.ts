import { CsvError, parse } from 'csv-parse';
import { stringify } from 'csv-stringify/sync';
import { MAX_VALUE_LENGTH } from '../../collections/changeset.js';
import { GatewayError } from '../../core/errors.js';
import { paced, pacedSlices } from '../../core/paced.js';
import { inPages } from '../../core/pages.js';
import { quoted } from '../../core/quoted.js';
import type { Resource } from '../dataset.js';
import { fault } from './faults.js';
import { requireUtf8 } from './folder.js';

const SLICE_BYTES = 64 * 1024;
const MAX_COLUMNS = 10_000;
const MAX_KEY_LENGTH = 1000;
const MAX_CELLS = 5_000_000;
/** Each cell is stored under its row's key and its column's name, so these can come to far more than the files. */
const ADDRESS_LENGTH_PER_BYTE = 100;
const FREE_ADDRESS_LENGTH = 10_000_000;
const QUOTE_CURE = 'Put the whole cell in quotes, and write each quote inside it twice.';

export interface Table {
  columns: string[];
  /** `line` is where the row starts. */
  rows: { line: number; cells: string[] }[];
  delimiter: string;
  lineEnd: string;
}

/** Reads the CSV files of one request, which together are held in memory and so have one limit. */
export class CsvReader {
  private cells = 0;
  private addressLengthLeft = FREE_ADDRESS_LENGTH;

  /** Keys are trimmed and line breaks in a cell become LF. Other spaces are text, unless the header is padded too. */
  async read(file: string, bytes: Buffer, resource: Resource): Promise<Table> {
    requireUtf8(file, bytes);
    this.addressLengthLeft += ADDRESS_LENGTH_PER_BYTE * bytes.length;
    const start = bytes.subarray(0, SLICE_BYTES).toString();
    // A column's name holds no delimiter, so the header shows which one the file uses, and whether it is padded.
    const [, delimiter = ',', padding] = /\w[^,;\t]*([,;\t])( )?/.exec(/\w.*/.exec(start)?.[0] ?? '') ?? [];
    const table: Table = { columns: [], rows: [], delimiter, lineEnd: /^[^\n]*\r\n/.test(start) ? '\r\n' : '\n' };
    let header: Header | undefined;
    let line = 1;
    const take = (record: string[]): null => {
      const at = line++;
      const cells = record.map((cell) =>
        /[\r\n]/.test(cell) ? cell.replace(/\r\n?|\n/g, () => (line++, '\n')) : cell,
      );
      if (cells.every(isBlank) || (!header && /^sep=$/i.test(cells.join('')))) return null;
      if (!header) {
        header = new Header(file, at, cells, resource);
        table.columns = header.columns;
      } else {
        table.rows.push({ line: at, cells: header.check(at, cells) });
        this.addressLengthLeft -= header.addressLengthOf(cells);
        if (this.addressLengthLeft < 0) {
          throw fault({ file, line: at }, 'The keys and column names are too long for so many cells. Shorten them.');
        }
      }
      this.cells += cells.length;
      if (this.cells <= MAX_CELLS) return null;
      const message = `The files that hold text have more than ${MAX_CELLS} cells. Split the package into several datasets.`;
      throw new GatewayError('body_too_large', message, { field: file });
    };

    const parser = parse({
      bom: true,
      delimiter,
      trim: padding !== undefined && delimiter !== '\t',
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      max_record_size: 8 * MAX_VALUE_LENGTH,
      on_record: take,
    });
    const outcome = new Promise<Error | void>((resolve) => parser.on('end', resolve).on('error', resolve).resume());
    for await (const slice of pacedSlices(bytes, SLICE_BYTES)) {
      if (parser.destroyed) break;
      parser.write(slice);
    }
    parser.end();
    const error = await outcome;
    if (error) throw error instanceof CsvError ? fault({ file, line }, explain(error)) : error;
    return table;
  }
}

/** With commas, whatever it was read with: DDF readers take nothing else. */
export async function writeCsv({ columns, rows, lineEnd }: Table): Promise<string> {
  // Unquoted, a semicolon or a tab would start a cell, and perhaps a formula, in a spreadsheet that splits on them.
  const options = { record_delimiter: lineEnd, quoted_match: /[;\t\r\n]/ };
  let text = stringify([columns], options);
  for await (const page of paced(inPages(rows, 2000))) {
    const records = page.map(({ cells }) => columns.map((_, index) => cells[index] ?? ''));
    text += stringify(records, options);
  }
  return text;
}

export function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

class Header {
  readonly columns: string[];
  private readonly names: string[];
  private readonly keyIndexes: number[];
  private readonly width: number;

  constructor(
    private readonly file: string,
    line: number,
    cells: string[],
    { key, columns }: Resource,
  ) {
    const where = { file, line };
    if (cells.length > MAX_COLUMNS) throw fault(where, `The header has more than ${MAX_COLUMNS} columns.`);
    const spellings = new Map([...columns, ...key].map((name) => [name.toLowerCase(), name]));
    const declared = new Set(spellings.size < columns.length ? columns : []);
    this.names = cells
      .map((cell) => cell.trim())
      .map((name) => (declared.has(name) ? name : (spellings.get(name.toLowerCase()) ?? name)));
    this.columns = this.names.filter(Boolean);
    this.width = this.names.findLastIndex(Boolean) + 1;
    this.keyIndexes = key.map((name) => this.names.indexOf(name));
    const missing = key.find((name) => !this.names.includes(name));
    if (missing !== undefined) {
      const found = quoted(this.columns.join(', '));
      throw fault(
        where,
        `The first row must name the columns, the key ${quoted(missing)} among them. It has ${found}.`,
      );
    }
    const seen = new Set<string>();
    for (const name of this.columns) {
      if (seen.has(name)) throw fault(where, `Two columns are named ${quoted(name)}. Remove or rename one.`);
      if (name.length > MAX_KEY_LENGTH) throw fault(where, `The column name ${quoted(name)} is too long.`);
      seen.add(name);
    }
  }

  /** Of all the row's cells that hold something. */
  addressLengthOf(cells: readonly string[]): number {
    const key = this.keyIndexes.reduce((sum, index) => sum + this.names[index]!.length + cells[index]!.length, 0);
    return cells.reduce((sum, cell, index) => (isBlank(cell) ? sum : sum + key + this.names[index]!.length), 0);
  }

  /** The row's cells under the named columns. Spreadsheets add empty ones without a name. */
  check(line: number, cells: string[]): string[] {
    const where = { file: this.file, line };
    if (cells.length < this.width || cells.some((cell, index) => !this.names[index] && !isBlank(cell))) {
      const cure = 'Give each row a cell for each named column, and quote any cell that holds the delimiter.';
      throw fault(
        where,
        `This row has ${cells.length} cell${cells.length === 1 ? '' : 's'}, and the header names ${this.columns.length} columns. ${cure}`,
      );
    }
    for (const index of this.keyIndexes) {
      const { length } = (cells[index] = cells[index]!.trim());
      if (length > 0 && length <= MAX_KEY_LENGTH) continue;
      throw fault(
        where,
        `The key ${quoted(this.names[index]!)} is ${length === 0 ? 'empty' : 'too long'} in this row.`,
      );
    }
    if (cells.some(({ length }) => length > MAX_VALUE_LENGTH)) {
      throw fault(where, `A cell of this row has more than ${MAX_VALUE_LENGTH} characters.`);
    }
    return cells.length === this.columns.length ? cells : cells.filter((_, index) => this.names[index]);
  }
}

function explain({ code, message }: CsvError): string {
  if (code === 'CSV_QUOTE_NOT_CLOSED') return `A quote opened in this row is never closed. ${QUOTE_CURE}`;
  if (code === 'CSV_MAX_RECORD_SIZE') return 'This row is larger than 8 MB. Look for a quote that is never closed.';
  return code.includes('QUOTE') ? `This row has a quote in the middle of a cell. ${QUOTE_CURE}` : message;
}
