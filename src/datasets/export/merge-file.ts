import { isStale, type Address, type Cell, type Entry, type Origin } from '../../collections/cell.js';
import { paced } from '../../core/paced.js';
import { quoted } from '../../core/quoted.js';
import type { Resource } from '../dataset.js';
import { isBlank, type Table } from '../ddf/csv.js';
import { type Notices, type Position } from '../ddf/faults.js';
import { identityOf, rowsOf, targetsAmong, writeBoolean } from '../ddf/rows.js';
import { markOf, type MachineMarks } from '../machine-marks.js';
import type { DatasetSnapshot, StoredRow } from '../units.js';

const FORMULA_START = /^\s*([=+@-])/;

/** What the files of one language share. */
export interface LanguageExport {
  language: string;
  /** The newest version, whose history tells which texts the gateway has. */
  head: DatasetSnapshot;
  byIdentity: ReadonlyMap<string, StoredRow[]>;
  /** As found in the folder, and as they will be written. */
  oldMarks: MachineMarks;
  marks: MachineMarks;
  notices: Notices;
}

/** Writes a resource's translations into its table. No column is taken away, and no row that a person wrote. */
export class FileMerge {
  changed = false;
  private readonly indexes: Map<string, number>;

  constructor(
    private readonly context: LanguageExport,
    private readonly resource: Resource,
    private readonly file: string,
    private readonly table: Table,
  ) {
    this.indexes = new Map(table.columns.map((column, index) => [column, index]));
  }

  async run(stored: readonly StoredRow[]): Promise<void> {
    const { table, file, resource, context } = this;
    const present = new Set<StoredRow>();
    // Columns may be added while rows are merged, and those must not be read as the file's own.
    const found = rowsOf(resource, file, { ...table, columns: [...table.columns] });
    const obsolete = new Set<string[]>();
    let index = 0;
    for await (const row of found) {
      const { cells } = table.rows[index++]!;
      const targets = targetsAmong(row, context.byIdentity.get(identityOf(row)));
      const target =
        targets.length === 1 ? targets[0] : targets.find(({ path, shared }) => path === resource.path && !shared);
      const marked = ([column, text]: [string, string]): boolean => context.oldMarks.has(markOf(row.key, column, text));
      // DDF readers would show a row whose base row has gone as data.
      if (targets.length === 0 && row.cells.size > 0 && [...row.cells].every(marked)) {
        obsolete.add(cells);
        continue;
      }
      if (target) {
        present.add(target);
        for (const column of new Set([...row.cells.keys(), ...target.entries.keys()])) {
          await this.mergeCell(cells, target, column, row);
        }
      }
      for (const [column, text] of row.cells) {
        const mark = markOf(row.key, column, text);
        const survives = context.oldMarks.has(mark) && cells[this.indexes.get(column)!] === text;
        if (survives && !context.marks.has(mark)) context.marks.set(mark, context.oldMarks.get(mark)!);
      }
    }
    table.rows = table.rows.filter(({ cells }) => !obsolete.has(cells));
    this.changed ||= obsolete.size > 0;
    // One entity that shares its id needs the `is--` columns, and then an empty one would read as FALSE in any row.
    const withSets = stored.some(({ shared }) => shared);
    for await (const row of paced(stored)) if (!present.has(row)) this.append(row, withSets);
  }

  private append(row: StoredRow, withSets: boolean): void {
    const texts = this.resource.columns.flatMap((column): [string, string][] => {
      const text = this.textOf(row, row.entries.get(column), { file: this.file });
      return text === '' ? [] : [[column, text]];
    });
    if (texts.length === 0) return;
    const cells: string[] = [];
    const key = new Map(row.key);
    for (const column of this.resource.key) this.put(cells, column, key.get(column)!);
    for (const [column, member] of row.sets) {
      if (withSets || this.indexes.has(column)) this.put(cells, column, writeBoolean(member === true));
    }
    for (const [column, text] of texts) this.put(cells, column, text);
    this.table.rows.push({ line: 0, cells });
  }

  private async mergeCell(cells: string[], row: StoredRow, column: string, where: Position): Promise<void> {
    const { language, oldMarks, notices } = this.context;
    const found = cells[this.indexes.get(column) ?? -1] ?? '';
    const text = this.textOf(row, row.entries.get(column), where);
    if (found === text || (text === '' && isBlank(found))) return;
    const marked = oldMarks.has(markOf(row.key, column, found));
    const isMachines = marked && text !== '';
    const held =
      isBlank(found) || isMachines
        ? undefined
        : await this.writerOf({ unit: row.unit, field: column, locale: language }, found);
    if (held === 'person' && row.entries.get(column)?.translations.get(language)?.origin === 'machine') {
      notices.add(where, `${quoted(column)} is a person's, and is left as it is. Import the folder.`);
    } else if (isBlank(found) || isMachines || held) {
      if (text === '' && !marked)
        notices.add(where, `${quoted(column)} is emptied: only other versions have its text.`);
      this.put(cells, column, text);
    } else if (text !== '') {
      notices.add(
        where,
        `${quoted(column)} was edited since the last import, and is left as it is. Import the folder.`,
      );
    }
  }

  /** Who wrote a text, if some version holds it. Only then can it be replaced without loss. */
  private async writerOf(address: Address, text: string): Promise<Origin | undefined> {
    return (await this.context.head.history(address)).find(({ cell }) => cell?.value === text)?.cell!.origin;
  }

  private textOf({ key }: StoredRow, entry: Entry | undefined, where: Position): string {
    const { language, marks, notices } = this.context;
    const cell = entry?.translations.get(language);
    if (!entry || !cell) return '';
    const subject = `${quoted(cell.field)} of ${quoted(key.map(([, value]) => value).join(', '))}`;
    if (mayRunAsFormula(cell, entry.source)) {
      // An apostrophe in front would stop a spreadsheet, but every DDF reader would show it.
      const outcome = cell.origin === 'machine' ? 'is left out' : 'is written as its author wrote it';
      notices.add(where, `${subject} could run as a formula in a spreadsheet, and ${outcome}.`);
      if (cell.origin === 'machine') return '';
    }
    if (cell.origin === 'machine') {
      marks.set(markOf(key, cell.field, cell.value), cell.sourceHash);
      if (isStale(cell, entry.source))
        notices.add(where, `${subject} translates an older text. Translate again to renew it.`);
    }
    return cell.value;
  }

  private put(cells: string[], column: string, text: string): void {
    if (!this.indexes.has(column)) this.indexes.set(column, this.table.columns.push(column) - 1);
    cells[this.indexes.get(column)!] = text;
    this.changed = true;
  }
}

/** A sign or a dash that the base text starts with too is harmless, unless a call or a link follows. */
function mayRunAsFormula({ value }: Cell, source: Cell): boolean {
  const start = FORMULA_START.exec(value)?.[1];
  if (start === undefined) return false;
  return start === '=' || start !== FORMULA_START.exec(source.value)?.[1] || /\w\(|[|!]/.test(value);
}
