import { SOURCE } from '../../collections/cell.js';
import type { Changeset } from '../../collections/changeset.js';
import type { Range } from '../../collections/snapshot.js';
import { paced } from '../../core/paced.js';
import type { DatasetSettings, ImportReport, Resource } from '../dataset.js';
import { CsvReader } from '../ddf/csv.js';
import { readPackage } from '../ddf/data-package.js';
import { Notices } from '../ddf/faults.js';
import type { Folder } from '../ddf/folder.js';
import { readMarks } from '../machine-marks.js';
import { ORPHANS, storedRows, UNSTORED, type DatasetSnapshot, type StoredRow } from '../units.js';
import { applyActions, readActions, type Action, type ActionsFile } from './actions.js';
import { attach } from './attach.js';
import { BaseFiles } from './base-files.js';
import { RowEditor } from './row-edits.js';
import { readTranslationFiles, recallTranslationRows, translationFiles } from './translation-rows.js';

export interface Upload {
  folder: Folder;
  /** With it, the folder's translation files are not read. */
  actions?: ActionsFile;
}

/** Edits the dataset to be as the upload describes it. An actions file yields the same rows as a folder would. */
export async function importFolder(
  changeset: Changeset<DatasetSettings>,
  { folder, actions: actionsFile }: Upload,
): Promise<Pick<ImportReport, 'orphans' | 'warnings'>> {
  const dataPackage = readPackage(folder);
  const csv = new CsvReader();
  const warnings = new Notices();
  const previous = changeset.base;
  const stored = new Map<string, StoredRow>();
  for (const resource of previous?.settings.resources ?? []) {
    for await (const row of storedRows(previous!, resource)) stored.set(row.unit, row);
  }

  const translations = actionsFile
    ? await recallTranslationRows(previous!, stored.values())
    : await readTranslationFiles(folder, dataPackage, csv, warnings);
  if (actionsFile) {
    const oldResources = [...previous!.settings.resources, ...(await unstoredResources(previous!))];
    await applyActions(translations, await readActions(actionsFile), [oldResources, dataPackage], warnings);
  }

  const base = new BaseFiles(folder, csv, warnings);
  for (const resource of await base.start(dataPackage.resources, await translations.paths())) await base.read(resource);
  const orphans = await attach(translations, base, warnings);
  const marks = new Map(dataPackage.translations.map(({ id }) => [id, readMarks(folder, id)]));
  const edited = await new RowEditor(changeset, stored, base, marks).run();

  // The order of the resources in the package means nothing, and must not make a version.
  const resources = edited.sort((one, other) => (one.path < other.path ? -1 : 1));
  changeset.settings = { ...dataPackage, resources };
  const paths = new Set(resources.map(({ path }) => path));
  const unstored = dataPackage.resources.filter(({ path }) => !paths.has(path));
  await replaceNotes(
    changeset,
    { unit: UNSTORED },
    unstored.map((resource) => [UNSTORED, resource.path, JSON.stringify(resource)]),
  );
  await replaceNotes(
    changeset,
    ORPHANS,
    [...orphans.cells].map(([unit, text]) => [unit, '', text]),
  );
  return { orphans: orphans.report, warnings };
}

/** The base files that an import will read. Of the translation files only the names count, and they may be empty. */
export async function neededFiles(
  { folder, actions }: Upload,
  previous: DatasetSnapshot | undefined,
): Promise<string[]> {
  const dataPackage = readPackage(folder);
  const translated = actions
    ? pathsTouched(await readActions(actions), previous!)
    : [...translationFiles(folder, dataPackage)].map(([, { path }]) => path);
  const base = new BaseFiles(folder, new CsvReader(), new Notices());
  const others = await base.start(dataPackage.resources, new Set(translated));
  return [...base.files.map(({ resource }) => resource), ...others].map(({ path }) => path);
}

export async function unstoredResources(snapshot: DatasetSnapshot): Promise<Resource[]> {
  const resources: Resource[] = [];
  for await (const cells of snapshot.scan(SOURCE, { unit: UNSTORED })) {
    resources.push(...cells.map(({ value }) => JSON.parse(value) as Resource));
  }
  return resources;
}

function pathsTouched(actions: Action[], { settings }: DatasetSnapshot): string[] {
  return [...settings.resources, ...actions.flatMap(({ write }) => write ?? [])].map(({ path }) => path);
}

async function replaceNotes(
  changeset: Changeset<DatasetSettings>,
  range: Range,
  notes: [unit: string, field: string, value: string][],
): Promise<void> {
  for await (const cells of changeset.base?.scan(SOURCE, range) ?? [])
    for (const cell of cells) changeset.removeSource(cell);
  for await (const [unit, field, value] of paced(notes))
    changeset.setSource({ unit, field }, value, { translatable: false });
}
