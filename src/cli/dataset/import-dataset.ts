import { basename } from 'node:path';
import type { ImportReport } from '../../client/index.js';
import { withGateway, type GatewayFlags } from '../connect.js';
import { UsageError } from '../errors.js';
import { readNamedFile } from '../files.js';
import { counted, print, printColumns } from '../terminal.js';
import { conceptPaths, PACKAGE_FILE, PackageFolder } from './package-folder.js';
import { position, tellWarnings, writeKey } from './report.js';

const ORPHANS_SHOWN = 3;

interface ImportFlags extends GatewayFlags {
  actions?: string;
  orphans?: boolean;
}

export async function importDataset(name: string, dir: string, flags: ImportFlags): Promise<void> {
  const folder = await PackageFolder.at(dir);
  const dataPackage = (await folder.read([PACKAGE_FILE])).get(PACKAGE_FILE);
  if (!dataPackage) throw new UsageError(`${dir} has no ${PACKAGE_FILE}. Name the folder of a DDF data package.`);
  const start = new Map([[PACKAGE_FILE, dataPackage], ...(await folder.read(await conceptPaths(dataPackage)))]);
  const actions = flags.actions === undefined ? undefined : await readActions(flags.actions);
  const translations = (await folder.translationPaths()).filter((path) => !actions || path.endsWith('.json'));

  await withGateway(flags, async ({ datasets }, signal) => {
    // A package may have thousands of files of figures, and the gateway knows which few it needs.
    const outline = new Map([...start, ...translations.map((path) => [path, new Blob([])] as const)]);
    const needed = await datasets.neededFiles(name, outline, { actions, signal });
    const files = new Map([...start, ...(await folder.read([...needed, ...translations]))]);
    printReport(name, await datasets.import(name, files, { actions, signal }), flags.orphans);
  });
}

async function readActions(path: string): Promise<{ name: string; content: Blob }> {
  return { name: basename(path), content: new Blob([await readNamedFile(path)]) };
}

function printReport(name: string, report: ImportReport, allOrphans = false): void {
  const { version, changed, languages, orphans } = report;
  print(
    changed ? `Imported ${name} as version ${version}.` : `Nothing has changed: ${name} stays at version ${version}.`,
  );
  const ids = [...new Set([...Object.keys(languages), ...Object.keys(orphans.counts)])].sort();
  printColumns(
    ['Language', 'Added', 'Changed', 'Removed', 'Rows without a target'],
    ids.map((id) => {
      const { added = 0, changed = 0, removed = 0 } = languages[id] ?? {};
      return [id, added, changed, removed, orphans.counts[id] ?? 0];
    }),
  );
  const shown = allOrphans
    ? orphans.first
    : ids.flatMap((id) => orphans.first.filter(({ language }) => language === id).slice(0, ORPHANS_SHOWN));
  for (const { file, line, key } of shown) print(`${position(file, line)}: no target for ${writeKey(key)}`);
  const hidden = Object.values(orphans.counts).reduce((sum, count) => sum + count, 0) - shown.length;
  if (hidden > 0)
    print(`${counted(hidden, 'more row')} without a target${allOrphans ? '' : '; --orphans lists them'}.`);
  tellWarnings(report.warnings);
}
