import type { DatasetExport } from '../dataset.js';
import { CsvReader, writeCsv } from '../ddf/csv.js';
import { readPackage, sameKey, withTranslations } from '../ddf/data-package.js';
import { Notices } from '../ddf/faults.js';
import { PACKAGE_FILE, translationPath, type Folder } from '../ddf/folder.js';
import { identityOf } from '../ddf/rows.js';
import { addTo } from '../groups.js';
import { marksPath, readMarks, writeMarks } from '../machine-marks.js';
import { storedRows, type DatasetSnapshot, type StoredRow } from '../units.js';
import { FileMerge, type LanguageExport } from './merge-file.js';

/** The files that bring a folder's translations to a version. `folder` has its `datapackage.json` and `lang/`, if any. */
export async function exportFolder(
  snapshot: DatasetSnapshot,
  head: DatasetSnapshot,
  folder: Folder,
): Promise<DatasetExport> {
  const notices = new Notices();
  const target = folder.has(PACKAGE_FILE) ? readPackage(folder) : undefined;
  const keys = new Map(target?.resources.map(({ path, key }) => [path, key]));
  const resources = snapshot.settings.resources.filter(({ path, key }) => {
    if (!target || sameKey(keys.get(path) ?? [], key)) return true;
    notices.add({ file: path }, `Skipped: the folder's ${PACKAGE_FILE} lacks this resource, or gives it another key.`);
    return false;
  });

  const rows = new Map<string, StoredRow[]>();
  const byIdentity = new Map<string, StoredRow[]>();
  const translated = new Set<string>();
  for (const resource of resources) {
    for await (const row of storedRows(snapshot, resource)) {
      addTo(rows, row.path, row);
      addTo(byIdentity, identityOf(row), row);
      for (const { translations } of row.entries.values())
        for (const language of translations.keys()) translated.add(language);
    }
  }

  const csv = new CsvReader();
  const files: DatasetExport['files'] = [];
  const declared = new Map(snapshot.settings.translations.map((entry) => [entry.id, entry]));
  const languages = [...new Set([...declared.keys(), ...translated])];
  for (const language of languages) {
    const oldMarks = readMarks(folder, language);
    const context: LanguageExport = { language, head, byIdentity, oldMarks, marks: new Map(), notices };
    const tables: DatasetExport['files'] = [];
    for (const resource of resources) {
      const path = translationPath(language, resource.path);
      const table = await csv.read(path, folder.get(path) ?? Buffer.alloc(0), resource);
      const merge = new FileMerge(context, resource, path, table);
      await merge.run(rows.get(resource.path) ?? []);
      if (merge.changed || table.delimiter !== ',') tables.push({ path, content: await writeCsv(table) });
    }
    // The marks go first, so that an export cut short leaves no machine text without its mark.
    const { marks } = context;
    if (marks.size !== oldMarks.size || [...marks].some(([mark, hash]) => oldMarks.get(mark) !== hash)) {
      files.push({ path: marksPath(language), content: writeMarks(marks) });
    }
    files.push(...tables);
  }

  const added = languages.filter((language) => !target?.translations.some(({ id }) => id === language));
  if (!target) notices.add({ file: PACKAGE_FILE }, 'The folder has none, so no languages were declared.');
  else if (added.length > 0) {
    const entries = added.map((id) => declared.get(id) ?? { id });
    files.push({ path: PACKAGE_FILE, content: withTranslations(folder, entries) });
  }
  return { version: snapshot.version, files, warnings: notices };
}
