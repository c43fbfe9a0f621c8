import type { ImportQuery } from '../../catalogs/files/schemas.js';
import { ApiError, type CatalogStatus, type FileToImport, type ImportResult } from '../../client/index.js';
import { describeProblem } from '../../locale-files/problems.js';
import { withGateway, type GatewayFlags } from '../connect.js';
import { readNamedFile } from '../files.js';
import { counted, print, tell } from '../terminal.js';
import { nameOf, originsPathOf, readIfThere } from './file-paths.js';
import { reportFailures, waitForTranslations } from './wait-for-translations.js';

/** Every text that is not valid is listed, beside this many others. */
const MAX_LISTED = 100;

export interface ImportFlags extends ImportQuery, GatewayFlags {
  wait?: boolean;
  timeout?: number;
}

export async function importCatalog(name: string, paths: string[], flags: ImportFlags): Promise<void> {
  const { locale, format, from, to, provider, glossaries, prune, strict, force, timeout } = flags;
  const wait = flags.wait ?? timeout !== undefined;
  const files = await Promise.all(paths.map((path) => read(path, locale)));
  await withGateway(flags, async (client, signal) => {
    const catalog = client.catalog(name);
    const before = await catalog.status({ signal }).catch(unlessNew);
    const result = await catalog.import(files, {
      format,
      from,
      to,
      provider,
      glossaries,
      prune,
      strict,
      force,
      signal,
    });
    report(name, result);
    const status = wait ? await waitForTranslations(catalog, { timeout }, signal) : await catalog.status({ signal });
    if (wait) return reportFailures(status!);
    for (const [target, { unsupported }] of Object.entries(status!.coverage))
      if (unsupported && !before?.targetLocales.includes(target)) tell(unsupported);
  });
}

function report(name: string, { version, changes, skipped, problems }: ImportResult): void {
  const listed = problems.slice(0, problems.filter(({ code }) => code === 'invalid_message').length + MAX_LISTED);
  for (const problem of listed) tell(`Skipped: ${describeProblem(problem)}`);
  if (skipped > listed.length) tell(`Skipped ${counted(skipped - listed.length, 'more text')}.`);
  for (const [locale, { added, changed, removed }] of Object.entries(changes))
    print(`${locale}: ${added} added, ${changed} changed, ${removed} removed`);
  print(`${Object.keys(changes).length === 0 ? 'No phrase changed. ' : ''}${name} is at version ${version}.`);
}

async function read(path: string, locale: string | undefined): Promise<FileToImport> {
  const bytes = await readNamedFile(path);
  const origins = (await readIfThere(originsPathOf(path)))?.toString();
  return { name: locale === undefined ? nameOf(path) : path, locale, content: new Blob([bytes]), origins };
}

function unlessNew(error: unknown): CatalogStatus | undefined {
  if (error instanceof ApiError && error.code === 'not_found') return undefined;
  throw error;
}
