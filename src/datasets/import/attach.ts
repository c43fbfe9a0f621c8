import { paced } from '../../core/paced.js';
import { quoted } from '../../core/quoted.js';
import type { ImportReport } from '../dataset.js';
import { type Notices } from '../ddf/faults.js';
import { targetsAmong, type Row } from '../ddf/rows.js';
import { isNumeric } from '../ddf/text-columns.js';
import type { BaseFiles, Target } from './base-files.js';
import { orphanUnit, type TranslationRows } from './translation-rows.js';

const MAX_LISTED_ORPHANS = 10_000;

export interface Orphans {
  report: ImportReport['orphans'];
  /** Their cells, by unit. */
  cells: Map<string, string>;
}

/** Gives each translated cell to its base row. Where two rows give the same cell, the later one counts. */
export async function attach(translations: TranslationRows, base: BaseFiles, notices: Notices): Promise<Orphans> {
  const orphans: Orphans = { report: { counts: {}, first: [] }, cells: new Map() };
  const columns = new Map(base.files.map(({ resource }) => [resource.path, new Set(resource.columns)]));
  const noticed = new Set<string>();

  /** False if the cell has no place in the target. */
  function give(target: Target, language: string, row: Row, column: string, text: string): boolean {
    const inBase = columns.get(target.path)!.has(column);
    if (!inBase && !noticed.has(`${row.file}\n${column}`)) {
      noticed.add(`${row.file}\n${column}`);
      notices.add({ file: row.file }, `The column ${quoted(column)} is not in ${target.path}.`);
    }
    if (target.kind === 'datapoints') {
      if (!inBase) return false;
      // A figure copied along with its row is not a translation.
      if (text === target.cells.get(column) && isNumeric(text)) return true;
    }
    target.translations ??= new Map();
    const texts = target.translations.get(column) ?? new Map<string, string>();
    if (row.file.startsWith('lang/') && (texts.get(language) ?? text) !== text) {
      notices.add(row, `An earlier row has the same key. This row's ${quoted(column)} replaces that one's.`);
    }
    target.translations.set(column, texts.set(language, text));
    return true;
  }

  for (const [language, identities] of translations.languages) {
    let count = 0;
    for await (const [identity, rows] of paced(identities)) {
      // A row that actions have cleared has no line, and is gone.
      for (const row of rows.filter(({ cells, line }) => cells.size > 0 || line !== undefined)) {
        const targets = targetsAmong(row, base.withIdentity(identity));
        for (const [column, text] of row.cells) {
          const given = targets.filter((target) => give(target, language, row, column, text));
          if (given.length === 0) orphans.cells.set(orphanUnit(language, row, column), text);
        }
        if (targets.length > 0) continue;
        count++;
        const { file, line, key } = row;
        const { first } = orphans.report;
        if (first.length < MAX_LISTED_ORPHANS) first.push({ language, file, line, key: Object.fromEntries(key) });
      }
    }
    if (count > 0) orphans.report.counts[language] = count;
  }
  return orphans;
}
