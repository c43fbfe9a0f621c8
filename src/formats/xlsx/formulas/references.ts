import { type Area, LAST_COLUMN, LAST_ROW, NO_SPREAD, type Spread, wholeSheet } from '../areas.js';
import { type Token, UnreadableFormula } from './tokenize.js';
import { type Scope, type Trace, traceFormula } from './trace.js';
import { isArea, shared, type Value } from './values.js';

export interface Table {
  name: string;
  area: Area;
  headerRows: number;
  totalsRows: number;
  /** Each column's index, by its name in lower case. */
  columns: ReadonlyMap<string, number>;
}

export interface DefinedName {
  formula: string;
  /** The only sheet on which it is known, if it is not the whole workbook's. */
  sheet?: number;
  trace?: Trace;
  value?: Value;
  isTraced?: boolean;
}

/** A name's relative references move with whichever cell uses it. */
const ANYWHERE: Spread = { up: LAST_ROW, down: LAST_ROW, left: LAST_COLUMN, right: LAST_COLUMN };
const MAX_NAME_DEPTH = 20;

/** A workbook's sheets, tables and defined names, as formulas refer to them. */
export class References {
  private readonly sheets: Map<string, number>;
  private readonly allSheets: number[];
  private readonly allCells: Area[];
  private readonly tables = new Map<string, Table>();
  private readonly names = new Map<string, DefinedName[]>();
  private depth = 0;

  constructor(sheetNames: readonly string[]) {
    this.sheets = new Map(sheetNames.map((name, index) => [name.toLowerCase(), index]));
    this.allSheets = [...sheetNames.keys()];
    this.allCells = this.allSheets.map(wholeSheet);
  }

  addTable(table: Table): void {
    this.tables.set(table.name.toLowerCase(), table);
  }

  addName(name: string, defined: DefinedName): void {
    this.names.set(name.toLowerCase(), [...(this.names.get(name.toLowerCase()) ?? []), defined]);
  }

  sheet(name: string): number | undefined {
    return this.sheets.get(name.toLowerCase());
  }

  /** `sheet` is undefined for a formula that is on none. */
  scope(sheet: number | undefined, spread = NO_SPREAD): Scope {
    const sheets = (prefix: string | undefined): number[] => {
      if (prefix === undefined) return sheet === undefined ? this.allSheets : [sheet];
      const ends = prefix.split(':').flatMap((name) => this.sheet(name) ?? []);
      return this.allSheets.slice(Math.min(...ends), Math.max(...ends) + 1);
    };
    return {
      spread,
      sheets,
      name: (name, prefix) => this.value(name, prefix === undefined ? sheet : this.sheet(prefix)),
      table: (token) => this.areasOf(token, sheet),
      everywhere: () => this.allCells,
    };
  }

  /** All that has a name: what a drop-down list that depends on another can show. */
  namedAreas(): Area[] {
    const shown = [...this.names].filter(([name]) => !name.startsWith('_xlnm.')).flatMap(([, defined]) => defined);
    const named = shown.flatMap((defined) => this.trace(defined)?.result.sources.filter(isArea) ?? []);
    return [...named, ...[...this.tables.values()].map(({ area }) => area)];
  }

  /** Undefined for a name that depends on itself. */
  trace(defined: DefinedName): Trace | undefined {
    if (defined.isTraced) return defined.trace;
    defined.isTraced = true;
    try {
      if (++this.depth > MAX_NAME_DEPTH) throw new UnreadableFormula();
      defined.trace = traceFormula(defined.formula, this.scope(defined.sheet, ANYWHERE));
    } finally {
      this.depth--;
    }
    defined.value = shared(defined.trace.result);
    return defined.trace;
  }

  /** What a defined name or a table's name stands for on a sheet. */
  value(name: string, sheet: number | undefined): Value | undefined {
    const table = this.tables.get(name.toLowerCase());
    if (table) {
      const area = rowsOf(table, []);
      return { sources: [area], area };
    }
    const all = this.names.get(name.toLowerCase()) ?? [];
    const local = all.filter((defined) => sheet === undefined || defined.sheet === sheet);
    const values = (local.length > 0 ? local : all.filter((defined) => defined.sheet === undefined)).map((defined) => {
      if (!this.trace(defined)) throw new UnreadableFormula();
      return defined.value!;
    });
    return values.length > 1 ? { sources: values.flatMap(({ sources }) => sources) } : values[0];
  }

  private areasOf({ text, columns = [], rows = [] }: Token, sheet: number | undefined): Area[] {
    const named = this.tables.get(text.toLowerCase());
    const tables = named ? [named] : text ? [] : [...this.tables.values()].filter(({ area }) => area.sheet === sheet);
    return tables.flatMap((table) => {
      const area = rowsOf(table, rows);
      if (columns.length === 0) return [area];
      const indexes = columns.map((column) => table.columns.get(column.text.toLowerCase()) ?? NaN);
      if (indexes.includes(NaN)) return named ? [area] : [];
      return [{ ...area, left: area.left + Math.min(...indexes), right: area.left + Math.max(...indexes) }];
    });
  }
}

function rowsOf({ area, headerRows, totalsRows }: Table, rows: readonly string[]): Area {
  if (rows.includes('#all')) return area;
  const data = { ...area, top: area.top + headerRows, bottom: area.bottom - totalsRows };
  const [hasHeaders, hasTotals] = [rows.includes('#headers'), rows.includes('#totals')];
  if (rows.length === 1 && hasHeaders) return { ...area, bottom: area.top };
  if (rows.length === 1 && hasTotals) return { ...area, top: area.bottom };
  return { ...area, top: hasHeaders ? area.top : data.top, bottom: hasTotals ? area.bottom : data.bottom };
}
