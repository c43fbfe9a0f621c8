import { Field, FieldChoice, judge } from '../data/fields.js';
import { kindOfKey } from '../data/key-kinds.js';
import { keysInOtherLanguages, languageOfKey } from '../data/language-keys.js';
import { readString } from '../data/read-string.js';
import { shapeOf } from '../data/value-shapes.js';
import type { DocumentOptions, LeftReason } from '../document.js';
import { Contexts } from '../kit/contexts.js';
import { markupReading } from '../kit/markup-reading.js';
import type { SplicedDocument } from '../kit/spliced-document.js';
import { WithheldText } from '../kit/withheld-text.js';
import { cellSpeller, isFormula } from './cells.js';
import { findLayout, isComment, KEY_COLUMN, type Layout } from './layout.js';
import { type Cell, rowsOf } from './scan-csv.js';

const TITLE = '(title)';
const NOTE_COLUMN = /^(?:context|comments?|notes?)$/i;

interface Column {
  field: Field;
  ruling: ReturnType<FieldChoice['ruling']>;
  isForeign: boolean;
}

export function readCsv(document: SplicedDocument): void {
  const { source, options } = document;
  const layout = findLayout(source, options);
  const choice = new FieldChoice(document, normalise);
  const columnAt = columnsOf(layout, choice, options);
  for (const { cell, column } of cellsOf(source, layout)) {
    const { field } = columnAt(column);
    if (field.kind === 'unknown') field.hasPhrases ||= ['phrase', 'sentence'].includes(shapeOf(cell.text));
  }

  const withheld = new WithheldText();
  const reading = markupReading(document, withheld);
  const spell = cellSpeller(layout.dialect.delimiter);
  for (const { cell, column } of cellsOf(source, layout)) {
    const { field, ruling, isForeign } = columnAt(column);
    const shape = shapeOf(cell.text);
    let reason: LeftReason | undefined;
    if (ruling && ruling !== 'listed') reason = ruling;
    else if (isFormula(cell)) reason = 'data';
    else if (!ruling) reason = isForeign ? 'other_language' : judge(field, shape);
    choice.record(field, reason, shape, cell.start);
    if (!reason) readString(reading, document.splices.envelopes, [cell.start, cell.end], spell(cell), {});
  }
  choice.warn();
  withheld.warn(document);
  if (!layout.isHeaderGuessed) return;
  const message = 'The first row was taken for a header, and left as written. If it is not one, add a header above it.';
  document.warnings.push({ code: 'header_assumed', message, ...document.placeAt(layout.start) });
}

export function findContexts(source: string, options: DocumentOptions): Contexts {
  const layout = findLayout(source, options);
  const names = namesOf(layout);
  const [keyColumn, noteColumn] = [KEY_COLUMN, NOTE_COLUMN].map((pattern) =>
    names.findIndex((name) => pattern.test(name)),
  );
  const contexts = new Contexts();
  for (const { cell, column, row } of cellsOf(source, layout)) {
    if (column < 0) continue;
    const key = [row[keyColumn!]?.text.trim().slice(0, 200), names[column]].filter(Boolean).join('.');
    const note = column === noteColumn ? undefined : row[noteColumn!]?.text.trim();
    contexts.open(cell.start, { ...(key && { key }), ...(note && { note }) });
    contexts.close(cell.end);
  }
  return contexts;
}

/** The cells that hold anything, less the header's. Those of a title above the table have the column -1. */
function* cellsOf(
  source: string,
  { dialect, start, header }: Layout,
): Generator<{ cell: Cell; column: number; row: Cell[] }> {
  for (const row of rowsOf(source, dialect)) {
    const isTitle = row[0]!.start < start;
    if ((header && row[0]!.start === start) || (isTitle && isComment(row))) continue;
    for (const [column, cell] of row.entries())
      if (/\S/.test(cell.text)) yield { cell, column: isTitle ? -1 : column, row };
  }
}

function namesOf({ header = [] }: Layout): string[] {
  return header.map(({ text }) => text.trim().slice(0, 200));
}

function normalise(name: string): string {
  return name.trim().toLowerCase().normalize();
}

/** A column goes by its name or by its number, from 1. */
function columnsOf(layout: Layout, choice: FieldChoice, { from }: DocumentOptions): (column: number) => Column {
  const names = namesOf(layout);
  const foreign = keysInOtherLanguages(names, from);
  const table = new Field();
  const columns = new Map<number, Column>();
  const columnAt = (index: number): Column => {
    let column = columns.get(index);
    if (column) return column;
    const name = index < 0 ? TITLE : names[index] || String(index + 1);
    const [byName, byNumber] = [normalise(name), String(index + 1)].map((key) => choice.enter(choice.start, key));
    const ruling = choice.ruling([
      [...byName![0], ...byNumber![0]],
      [...byName![1], ...byNumber![1]],
    ]);
    const isLanguage =
      name.toLowerCase() !== 'id' && name.toLowerCase() !== 'no' && languageOfKey(name.toLowerCase()) !== undefined;
    const field = new Field(name, table, isLanguage ? 'prose' : kindOfKey(name));
    columns.set(index, (column = { field, ruling, isForeign: foreign.has(name) }));
    return column;
  };
  // A column that is named and empty is no mistake.
  names.forEach((_, index) => columnAt(index));
  return columnAt;
}
