import type { Glossary, GlossaryInput } from 'transplice/client';

/** The column that says whether a term is kept. No language has this tag. */
export const KEEP = '';

export interface Row {
  id: number;
  source: string;
  /** By target language, and `KEEP`. An empty cell has no entry, or an empty one. */
  cells: Record<string, string>;
}

/** A glossary as it is edited: a row for each source term, and a column for each target language. */
export interface Table {
  languages: string[];
  rows: Row[];
}

/** A cell that two people have changed in different ways. Empty text is a removal. */
export interface Clash {
  source: string;
  column: string;
  mine: string;
  theirs: string;
}

type Terms = Pick<Glossary, 'terms' | 'keep'>;
/** By column, then by source term. */
type Cells = Map<string, Map<string, string>>;

let lastId = 0;

export function newRow(source = ''): Row {
  return { id: ++lastId, source, cells: {} };
}

export function tableOf(glossary: Terms): Table {
  const rows = new Map<string, Row>();
  for (const [column, cells] of cellsOf(glossary)) {
    for (const [source, text] of cells) {
      if (!rows.has(source)) rows.set(source, newRow(source));
      rows.get(source)!.cells[column] = text;
    }
  }
  return { languages: Object.keys(glossary.terms), rows: [...rows.values()] };
}

/** Throws if a row holds text that could not be stored, so that none is dropped unseen. */
export function termsOf({ languages, rows }: Table): Terms {
  const cells: Cells = new Map([...languages, KEEP].map((column) => [column, new Map<string, string>()]));
  const sources = new Set<string>();
  for (const row of rows) {
    const source = row.source.trim();
    const filled = [...cells.keys()].filter((column) => row.cells[column]?.trim());
    if (source === '' && filled.length === 0) continue;
    if (source === '') throw new Error('A row has no source term. Give it one, or remove the row.');
    if (filled.length === 0)
      throw new Error(`“${source}” has no translation. Give it one, tick Keep, or remove the row.`);
    if (sources.has(source)) throw new Error(`“${source}” is in two rows. Remove one.`);
    sources.add(source);
    for (const column of filled) cells.get(column)!.set(source, row.cells[column]!.trim());
  }
  return fromCells(cells);
}

/** Applies to `latest` what was changed between `base` and `mine`. `winner` settles the cells that both have changed. */
export function merge(
  base: Terms,
  mine: Terms,
  latest: Glossary,
  winner: 'mine' | 'theirs',
): { merged: GlossaryInput; clashes: Clash[] } {
  const [before, edited, merged] = [cellsOf(base), cellsOf(mine), cellsOf(latest)];
  const clashes: Clash[] = [];
  for (const column of new Set([...before.keys(), ...edited.keys()])) {
    const [old, own] = [before.get(column), edited.get(column)];
    const present = merged.get(column) ?? new Map<string, string>();
    for (const source of new Set([...(old?.keys() ?? []), ...(own?.keys() ?? [])])) {
      const [was, text, theirs] = [old?.get(source) ?? '', own?.get(source) ?? '', present.get(source) ?? ''];
      if (text === was || text === theirs) continue;
      if (theirs !== was) clashes.push({ source, column, mine: text, theirs });
      if (theirs !== was && winner === 'theirs') continue;
      if (text === '') present.delete(source);
      else present.set(source, text);
    }
    if (present.size > 0 || !old) merged.set(column, present);
    else if (!own) merged.delete(column);
  }
  return { merged: { ...latest, ...fromCells(merged) }, clashes };
}

function cellsOf({ terms, keep }: Terms): Cells {
  const cells: Cells = new Map(Object.entries(terms).map(([to, list]) => [to, new Map(Object.entries(list))]));
  return cells.set(KEEP, new Map(keep.map((term) => [term, 'kept'])));
}

function fromCells(cells: Cells): Terms {
  const translated = [...cells].filter(([column]) => column !== KEEP);
  return {
    terms: Object.fromEntries(translated.map(([to, list]) => [to, Object.fromEntries(list)])),
    keep: [...cells.get(KEEP)!.keys()],
  };
}
