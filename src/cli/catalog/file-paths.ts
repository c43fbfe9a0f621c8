import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { canonicalLanguage } from '../../core/languages.js';
import { kindInPath, localeInPath, originsNameOf } from '../../locale-files/paths.js';
import { extensionOf, type FileFormat, type FileKind, kindOf } from '../../messages/files/locale-file.js';
import { reasonOf, UsageError } from '../errors.js';

export function originsPathOf(path: string): string {
  return join(dirname(path), originsNameOf(basename(path)));
}

export async function readIfThere(path: string): Promise<Buffer | undefined> {
  return readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw new UsageError(`${path} cannot be read: ${reasonOf(error)}.`);
    return undefined;
  });
}

/** A file in the working folder is named with that folder, if the folder is what tells its locale. */
export function nameOf(path: string): string {
  if (dirname(path) !== '.' || localeInPath(basename(path))) return path;
  const longer = join(basename(resolve('.')), path);
  return localeInPath(longer)?.isSure ? longer : path;
}

/** For each locale, its file in a folder: the one that is there, such as `pt_BR.po`, or a new one named like the source's. */
export async function pathsIn(
  folder: string,
  locales: string[],
  sourceLocale: string,
  format: FileFormat | undefined,
): Promise<Map<string, string>> {
  const kind = kindOf(format);
  const names = (await namesIn(folder)).filter((name) => kindInPath(name) === kind && extname(name) !== '.pot');
  // Flutter's files share a prefix, as in `app_en.arb`.
  const prefix =
    (kind === 'arb' &&
      names
        .map((name) => new RegExp(`^(.+_)${sourceLocale.replaceAll('-', '_')}\\.arb$`).exec(name)?.[1])
        .find(Boolean)) ||
    '';
  const find = (locale: string): string | undefined =>
    names.find(
      (name) =>
        name.startsWith(prefix) && canonicalLanguage(basename(name, extname(name)).slice(prefix.length)) === locale,
    );
  const extension = extname(find(sourceLocale) ?? '') || extensionOf(format);
  const newName = (locale: string): string =>
    prefix + (kind === 'arb' ? locale.replaceAll('-', '_') : locale) + extension;
  return new Map(locales.map((locale) => [locale, join(folder, find(locale) ?? newName(locale))]));
}

/** The source locale's file that goes with a translated one: a template, or the same path with the source's locale. */
export async function findModel(
  path: string,
  kind: FileKind,
  sourceLocale: string,
): Promise<{ path: string; bytes: Buffer } | undefined> {
  const whole = resolve(path);
  const spelling = spellingOfLocaleIn(whole);
  const at = spelling === undefined ? -1 : whole.slice(0, whole.length - extname(whole).length).lastIndexOf(spelling);
  const [before, after] = [whole.slice(0, at), whole.slice(at + (spelling?.length ?? 0))];
  const renamed =
    at < 0 ? [] : [sourceLocale, sourceLocale.replaceAll('-', '_')].map((locale) => before + locale + after);
  // Angular's `messages.es.xlf` is made from `messages.xlf`.
  const unnamed = at >= 0 && /[._]$/.test(before) ? [before.slice(0, -1) + after] : [];
  const templates = kind === 'po' ? await templatesFor(whole, unnamed[0]) : [];
  for (const candidate of [...templates, ...renamed, ...unnamed]) {
    const bytes = candidate === whole ? undefined : await readIfThere(candidate);
    if (bytes) return { path: candidate, bytes };
  }
  return undefined;
}

/** The other namespaces of a source file: the same locale's files in its folder, and `../NAME/en.json` for `en.json`. */
export async function namespacesBeside(path: string): Promise<string[]> {
  const whole = resolve(path);
  const [folder, extension, spelling] = [dirname(whole), extname(whole), spellingOfLocaleIn(whole)];
  // Folders beside the working one are other projects.
  const isByFolder = basename(whole, extension) === spelling && folder.startsWith(resolve('.') + sep);
  const folders = isByFolder ? await readdir(dirname(folder), { withFileTypes: true }) : [];
  const candidates = [
    ...(await namesIn(folder)).map((name) => join(folder, name)),
    ...folders.flatMap((each) => (each.isDirectory() ? join(folder, '..', each.name, basename(whole)) : [])),
  ];
  return candidates.filter(
    (each) =>
      each !== whole &&
      extname(each) === extension &&
      !basename(each).startsWith('.') &&
      spellingOfLocaleIn(each) === spelling,
  );
}

/** One of the same name, here or above as in `es/LC_MESSAGES/app.po`, or the only one in the folder. */
async function templatesFor(path: string, unnamed = path): Promise<string[]> {
  const folder = dirname(path);
  const here = (await namesIn(folder)).filter((name) => name.endsWith('.pot'));
  const named = ['.', '..', `..${sep}..`].map((up) => join(folder, up, `${basename(unnamed, '.po')}.pot`));
  const isForAll = here.length === 1 && canonicalLanguage(basename(path, '.po')) !== undefined;
  return [...named, ...(isForAll ? [join(folder, here[0]!)] : [])];
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).then(
    (names) => names.sort(),
    () => [],
  );
}

/** A path that names two locales names none that could be replaced. */
function spellingOfLocaleIn(path: string): string | undefined {
  try {
    return localeInPath(path)?.spelling;
  } catch {
    return undefined;
  }
}
