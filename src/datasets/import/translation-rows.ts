import { SOURCE } from '../../collections/cell.js';
import { paced } from '../../core/paced.js';
import type { DatasetSettings } from '../dataset.js';
import type { CsvReader } from '../ddf/csv.js';
import type { Notices } from '../ddf/faults.js';
import { PACKAGE_FILE, translationPath, type Folder } from '../ddf/folder.js';
import { identityOf, rowsOf, type Row } from '../ddf/rows.js';
import { addTo } from '../groups.js';
import { ORPHANS, type DatasetSnapshot, type StoredRow } from '../units.js';

/** What the translation files say, or would say after some actions: by language, the rows of each identity. */
export class TranslationRows {
  readonly languages = new Map<string, Map<string, Row[]>>();

  add(language: string, row: Row): void {
    if (!this.languages.has(language)) this.languages.set(language, new Map());
    addTo(this.languages.get(language)!, identityOf(row), row);
  }

  like(language: string, row: Row): Row[] {
    return this.languages.get(language)?.get(identityOf(row)) ?? [];
  }

  /** The resources that some row points into. */
  async paths(): Promise<Set<string>> {
    const paths = new Set<string>();
    for (const identities of this.languages.values()) {
      for await (const rows of paced(identities.values())) for (const { path } of rows) paths.add(path);
    }
    return paths;
  }
}

/** The uploaded translation files that DDF readers would use, with a notice for each other one. */
export function* translationFiles(
  folder: Folder,
  { translations, resources }: DatasetSettings,
  notices?: Notices,
): Generator<[language: string, resource: DatasetSettings['resources'][number]]> {
  const byPath = new Map(resources.map((resource) => [resource.path, resource]));
  const declared = new Set(translations.map(({ id }) => id));
  const undeclared = new Set<string>();
  for (const file of [...folder.keys()].sort()) {
    const [, language, path] = /^lang\/([^/]+)\/(.+)$/.exec(file) ?? [];
    if (language === undefined) continue;
    const resource = byPath.get(path!);
    if (!declared.has(language)) undeclared.add(language);
    else if (resource && resource.kind !== 'synonyms') yield [language, resource];
    else if (/\.csv$/i.test(file)) notices?.add({ file }, `Skipped: it translates no resource of ${PACKAGE_FILE}.`);
  }
  for (const language of undeclared) notices?.add({ file: `lang/${language}` }, undeclaredLanguage(language));
}

export function undeclaredLanguage(language: string): string {
  return `Skipped: "${language}" is not among the "translations" of ${PACKAGE_FILE}.`;
}

export async function readTranslationFiles(
  folder: Folder,
  dataPackage: DatasetSettings,
  csv: CsvReader,
  notices: Notices,
): Promise<TranslationRows> {
  const rows = new TranslationRows();
  for (const [language, resource] of translationFiles(folder, dataPackage, notices)) {
    const file = translationPath(language, resource.path);
    const table = await csv.read(file, folder.get(file)!, resource);
    if (table.columns.length === 0) notices.add({ file }, 'The file is empty, and counts as having no translations.');
    for await (const row of rowsOf(resource, file, table)) rows.add(language, row);
  }
  return rows;
}

type OrphanRecord = Pick<Row, 'path' | 'kind' | 'key' | 'sets'> & { language: string; column: string };

/** The unit under which one cell of an orphan is kept. */
export function orphanUnit(language: string, { path, kind, key, sets }: Row, column: string): string {
  return ORPHANS.prefix + JSON.stringify({ language, path, kind, key, sets, column } satisfies OrphanRecord);
}

/** The translation files as the last import left them: people's cells, and the orphans. */
export async function recallTranslationRows(
  snapshot: DatasetSnapshot,
  stored: Iterable<StoredRow>,
): Promise<TranslationRows> {
  const rows = new TranslationRows();
  const add = (
    language: string,
    { path, kind, key, sets }: Omit<OrphanRecord, 'language' | 'column'>,
    column: string,
    text: string,
  ): void => {
    const row: Row = { file: translationPath(language, path), path, kind, key, sets, cells: new Map() };
    const same = rows.like(language, row).find((other) => JSON.stringify(other.sets) === JSON.stringify(sets));
    (same ?? row).cells.set(column, text);
    if (!same) rows.add(language, row);
  };
  for await (const row of paced(stored)) {
    // Where the id is enough, a translation follows its entity into other sets.
    const target = row.shared ? row : { ...row, sets: [] };
    for (const { field, translations } of row.entries.values()) {
      for (const { locale, value, origin } of translations.values()) {
        if (origin === 'person') add(locale, target, field, value);
      }
    }
  }
  for await (const cells of snapshot.scan(SOURCE, ORPHANS)) {
    for (const { unit, value } of cells) {
      const record = JSON.parse(unit.slice(ORPHANS.prefix.length)) as OrphanRecord;
      add(record.language, record, record.column, value);
    }
  }
  return rows;
}
