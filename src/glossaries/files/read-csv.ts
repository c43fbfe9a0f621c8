import { GatewayError } from '../../core/errors.js';
import { isSameLanguage } from '../../core/languages.js';
import { Pacer } from '../../core/paced.js';
import { quoted } from '../../core/quoted.js';
import { findLayout } from '../../formats/csv/layout.js';
import { rowsOf, type Dialect } from '../../formats/csv/scan-csv.js';
import { addTerm, checkPairCount, cleanTerm, refuseTerm, tidy } from '../content.js';
import type { Content, Dictionary, TermPlace } from '../content.js';
import { unguardCell } from './cell-guard.js';
import { readHeading, type Heading } from './headings.js';

/** Canonical tags, for a file that does not name its languages or does not have its source first. */
export interface CsvLanguages {
  from?: string;
  to?: string;
}

export interface Row {
  cells: string[];
  place: TermPlace;
}

interface Columns {
  from: string | undefined;
  source: number;
  targets: Map<number, Dictionary>;
  keep: number;
  /** Those that have a heading, and are passed over. */
  notes: Set<number>;
}

/** The header is looked for in so many rows. */
const OPENING_ROWS = 10;
const YES = /^(?:y|yes|x|true|1|keep|✓|✔)$/i;
const NO = /^(?:n|no|false|0|-|)$/i;

/** The rows that are not blank. */
export function* filledRows(text: string, dialect: Dialect): Generator<Row> {
  let line = dialect.start > 0 ? 2 : 1;
  for (const row of rowsOf(text, dialect)) {
    const cells = row.map((cell) => tidy(cell.text));
    if (cells.some(Boolean)) yield { cells, place: { name: `Line ${line}`, line } };
    line += row.reduce((sum, cell) => sum + (cell.text.match(/\r\n?|\n/g)?.length ?? 0), 1);
  }
}

/** A table with a column for each language, as a spreadsheet saves it. */
export async function readCsvGlossary(file: string, languages: CsvLanguages): Promise<Content> {
  const text = file.replace(/^\ufeff/, '');
  const { dialect } = findLayout(text, {});
  const opening: Row[] = [];
  for (const row of filledRows(text, dialect)) if (opening.push(row) === OPENING_ROWS) break;
  const { columns, header } = findColumns(opening, languages);

  const keep = new Set<string>();
  const pacer = new Pacer();
  for (const row of filledRows(text, dialect)) {
    if (pacer.isDue) await pacer.breathe();
    const isRepeatedHeader = header?.cells.every((cell, index) => cell === row.cells[index]);
    if (row.place.line! > (header?.place.line ?? 0) && !isRepeatedHeader) readRow(row, columns, keep);
  }
  return { from: columns.from, dictionaries: [...columns.targets.values()], keep: [...keep] };
}

function readRow({ cells, place }: Row, columns: Columns, keep: Set<string>): void {
  const source = unguardCell(cells[columns.source] ?? '');
  for (const [column, cell] of cells.entries()) {
    if (cell === '' || column === columns.source || columns.notes.has(column)) continue;
    if (column === columns.keep && NO.test(cell)) continue;
    if (source === '') refuseTerm(place, `has ${quoted(cell)}, but no source term.`);
    const dictionary = columns.targets.get(column);
    if (dictionary) addTerm(dictionary, source, unguardCell(cell), place);
    else if (column !== columns.keep) {
      refuseTerm(
        place,
        `has ${quoted(cell)} in column ${column + 1}, which has no heading. Name the column, or quote a term that holds the delimiter.`,
      );
    } else if (YES.test(cell)) keep.add(cleanTerm(source, place));
    else refuseTerm(place, `has ${quoted(cell)} in the column "keep". Write "yes" there, or nothing.`);
  }
}

function findColumns(opening: Row[], given: CsvLanguages): { columns: Columns; header?: Row } {
  const namesColumns = ({ cells }: Row): boolean => {
    const headings = cells.filter(Boolean).map(readHeading);
    const known = headings.filter((heading) => heading !== undefined && heading !== 'notes');
    // Where the caller names the languages, a first row such as `no,no` or `German,alemán` is a term.
    return known.length > 1 && (given.to === undefined || known.some((each) => isColumnOf(each, given.to!)));
  };
  const at = opening.findIndex(namesColumns);
  const isTitle = ({ cells }: Row): boolean => cells.filter(Boolean).length < 2 || cells[0]!.startsWith('#');
  if (at >= 0 && (given.to === undefined || opening.slice(0, at).every(isTitle))) {
    return { columns: columnsOf(opening[at]!, opening.slice(at + 1), given), header: opening[at] };
  }
  const { from, to } = given;
  if (from === undefined || to === undefined || !opening.some(({ cells }) => cells[1])) {
    const message =
      'The file needs a first row that names its languages, such as "en,es,fr". For two columns of terms without one, give "from" and "to".';
    throw new GatewayError('invalid_request', message);
  }
  const targets = new Map([[1, { from, to, terms: new Map() }]]);
  return { columns: { from, source: 0, targets, keep: -1, notes: new Set() } };
}

function isColumnOf(heading: Heading | undefined, language: string): boolean {
  return heading === 'target' || (typeof heading === 'object' && isSameLanguage(heading.language, language));
}

function columnsOf({ cells, place }: Row, below: Row[], given: CsvLanguages): Columns {
  const headings = cells.map((cell, column): Heading | undefined => {
    if (cell === '') return undefined;
    // These number the rows more often than they mean Indonesian and Norwegian.
    const isNumbering = below.length > 0 && below.every((row) => /\d/.test(row.cells[column] ?? ''));
    if (/^(?:id|no\.?|nr\.?)$/i.test(cell) && isNumbering) return 'notes';
    const cure = 'Use a tag such as "es" or "pt-BR", or begin the heading with # to have the column passed over.';
    return readHeading(cell) ?? refuseTerm(place, `has the heading ${quoted(cell)}, which is not a language. ${cure}`);
  });
  const tags = headings.map((heading) => (typeof heading === 'object' ? heading.language : undefined));
  const source = [
    headings.indexOf('source'),
    given.from === undefined ? tags.findIndex(Boolean) : tags.indexOf(given.from),
    tags.findIndex((tag) => tag && given.from && isSameLanguage(tag, given.from)),
  ].find((column) => column >= 0);
  if (source === undefined)
    refuseTerm(place, `has no column for the source language, ${given.from ?? 'such as "en"'}.`);
  const from = given.from ?? tags[source];

  const targets = new Map<number, Dictionary>();
  for (const [column, heading] of headings.entries()) {
    if (column === source || (heading !== 'target' && !tags[column])) continue;
    const to = tags[column] ?? given.to;
    if (from === undefined || to === undefined) {
      refuseTerm(place, 'does not name both languages. Use headings such as "en" and "es", or give "from" and "to".');
    }
    if ([...targets.values()].some((each) => each.to === to)) refuseTerm(place, `has two columns for ${to}. Keep one.`);
    checkPairCount(targets.set(column, { from, to, terms: new Map() }).size);
  }
  const notes = new Set(headings.flatMap((heading, column) => (heading === 'notes' ? [column] : [])));
  return { from, source, targets, keep: headings.indexOf('keep'), notes };
}
