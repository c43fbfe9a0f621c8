import { countBelow } from '../../kit/places.js';
import type { Area } from '../areas.js';

/** Those cells of one column that matter, from the top down. */
export interface Column<Cell> {
  number: number;
  rows: number[];
  cells: Cell[];
}

/** A sparse workbook, in which an area is found without visiting its empty cells. */
export class Grid<Cell> {
  private readonly sheets: Map<number, Column<Cell>>[] = [];
  private readonly sorted: Column<Cell>[][] = [];

  /** All cells are added before any is looked for. */
  add(sheet: number, row: number, number: number, cell: Cell): void {
    const columns = (this.sheets[sheet] ??= new Map<number, Column<Cell>>());
    let column = columns.get(number);
    if (!column) columns.set(number, (column = { number, rows: [], cells: [] }));
    column.rows.push(row);
    column.cells.push(cell);
  }

  at(sheet: number, top: number, left: number): Cell | undefined {
    const [stretch] = this.columnsOf({ sheet, top, left, bottom: top, right: left });
    return stretch && stretch[1] < stretch[2] ? stretch[0].cells[stretch[1]] : undefined;
  }

  /** Each column of the area, with the range of its `cells` that lies in it, which may be empty. */
  *columnsOf({ sheet, top, left, bottom, right }: Area): Generator<[Column<Cell>, from: number, to: number]> {
    const columns = (this.sorted[sheet] ??= this.sort(sheet));
    let index = countBelow(left, columns.length, (at) => columns[at]!.number);
    for (; index < columns.length && columns[index]!.number <= right; index++) {
      const { rows } = columns[index]!;
      const above = (row: number): number => countBelow(row, rows.length, (at) => rows[at]!);
      yield [columns[index]!, above(top), above(bottom + 1)];
    }
  }

  private sort(sheet: number): Column<Cell>[] {
    const columns = [...(this.sheets[sheet]?.values() ?? [])].sort((one, other) => one.number - other.number);
    for (const column of columns) {
      const { rows, cells } = column;
      if (rows.every((row, index) => index === 0 || rows[index - 1]! <= row)) continue;
      const order = rows.map((_, index) => index).sort((one, other) => rows[one]! - rows[other]!);
      column.rows = order.map((index) => rows[index]!);
      column.cells = order.map((index) => cells[index]!);
    }
    return columns;
  }
}
