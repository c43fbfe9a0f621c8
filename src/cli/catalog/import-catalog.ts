import { readFile } from 'node:fs/promises';
import { basename, dirname, extname, resolve } from 'node:path';
import type { ImportQuery } from '../../catalogs/schemas.js';
import type { FileToImport } from '../../client/index.js';
import { canonicalLanguage } from '../../core/languages.js';
import { withGateway, type GatewayFlags } from '../connect.js';
import { reasonOf, UsageError } from '../errors.js';
import { counted, print, tell } from '../terminal.js';

/** Most three-letter words are the code of some language: `app`, `new`, `nav`. */
const LOCALE_IN_PATH = /^(?:[a-z]{2}|fil|yue|ckb|ast|haw|ceb)(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?$/i;

export async function importCatalog(name: string, paths: string[], flags: ImportQuery & GatewayFlags): Promise<void> {
  const { locale, format, from, to, provider, prune } = flags;
  const files = await Promise.all(paths.map((path) => read(path, locale)));
  await withGateway(flags, async (client, signal) => {
    const { version, changes, skipped, warnings } = await client
      .catalog(name)
      .import(files, { format, from, to, provider, prune, signal });
    for (const warning of warnings) tell(`Skipped: ${warning}`);
    if (skipped > warnings.length) tell(`Skipped ${counted(skipped - warnings.length, 'more text')}.`);
    for (const [own, { added, changed, removed }] of Object.entries(changes))
      print(`${own}: ${added} added, ${changed} changed, ${removed} removed`);
    print(`${Object.keys(changes).length === 0 ? 'No phrase changed. ' : ''}${name} is at version ${version}.`);
  });
}

async function read(path: string, locale: string | undefined): Promise<FileToImport> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new UsageError(`${path} cannot be read: ${reasonOf(error)}.`);
  });
  const knowsItself =
    extname(path) === '.pot' || /^(?:msgstr )?"(?:.*\\n)?Language: *[a-z]/m.test(bytes.toString('latin1', 0, 65_536));
  return { name: path, locale: locale ?? (knowsItself ? undefined : localeInPath(path)), content: new Blob([bytes]) };
}

/** As in `es.json`, `messages.es.json`, `es/translation.json` and `es/LC_MESSAGES/app.po`. */
function localeInPath(path: string): string | undefined {
  const folder = basename(dirname(resolve(path)).replace(/[\\/]LC_MESSAGES$/, ''));
  const names = [...basename(path, extname(path)).split('.'), folder].filter((name) => LOCALE_IN_PATH.test(name));
  const [locale, other] = new Set(names.flatMap((name) => canonicalLanguage(name) ?? []));
  if (other === undefined) return locale;
  throw new UsageError(`${path} could be in "${locale}" or in "${other}". Say which with --locale.`);
}
