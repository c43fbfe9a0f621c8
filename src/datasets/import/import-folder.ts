import { SOURCE } from '../../collections/cell.js';
import type { Draft } from '../../collections/draft.js';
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
import { RowDrafter } from './draft-rows.js';
import { readTranslationFiles, recallTranslationRows, translationFiles } from './translation-rows.js';

export interface Upload {
  folder: Folder;
  /** With it, the folder's translation files are not read. */
  actions?: ActionsFile;
}

/** Drafts the dataset as the upload describes it. Both ways in meet here: actions yield the rows that files would. */
export async function importFolder(
  draft: Draft<DatasetSettings>,
  { folder, actions: actionsFile }: Upload,
): Promise<Pick<ImportReport, 'orphans' | 'warnings'>> {
  const dataPackage = readPackage(folder);
  const csv = new CsvReader();
  const warnings = new Notices();
  const previous = draft.base;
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
  const drafted = await new RowDrafter(draft, stored, base, marks).run();

  // The order of the resources in the package means nothing, and must not make a version.
  const resources = drafted.sort((one, other) => (one.path < other.path ? -1 : 1));
  draft.settings = { ...dataPackage, resources };
  const paths = new Set(resources.map(({ path }) => path));
  const unstored = dataPackage.resources.filter(({ path }) => !paths.has(path));
  await replaceNotes(
    draft,
    { unit: UNSTORED },
    unstored.map((resource) => [UNSTORED, resource.path, JSON.stringify(resource)]),
  );
  await replaceNotes(
    draft,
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
  draft: Draft<DatasetSettings>,
  range: Range,
  notes: [unit: string, field: string, value: string][],
): Promise<void> {
  for await (const cells of draft.base?.scan(SOURCE, range) ?? []) for (const cell of cells) draft.removeSource(cell);
  for await (const [unit, field, value] of paced(notes))
    draft.setSource({ unit, field }, value, { translatable: false });
}
