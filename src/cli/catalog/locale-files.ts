import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LocalCopy } from '../../client/index.js';
import { writeAtomically } from '../../client/write-atomically.js';
import { parseLanguage } from '../../core/languages.js';
import type { CatalogShape } from '../../messages/bundle.js';
import { writeLocaleFile, type FileOptions } from '../../messages/files/write-file.js';
import type { GatewayFlags } from '../connect.js';
import { UsageError } from '../errors.js';
import { realLocation } from '../files.js';

export interface FileFlags extends GatewayFlags, Pick<FileOptions, 'format' | 'nested'> {
  locale?: string[];
  out?: string;
}

type Destination = Omit<FileOptions, 'locale'> & { out: string };

/** Those asked for, or all. With fallbacks there is a file for any locale. */
export function localesOf(
  { sourceLocale, targetLocales }: CatalogShape,
  asked: string[] | undefined,
  fallback = false,
): string[] {
  const own = [sourceLocale, ...targetLocales];
  const locales = asked?.map((locale) => parseLanguage(locale, '--locale')) ?? own;
  const unknown = fallback ? undefined : locales.find((locale) => !own.includes(locale));
  if (unknown) throw new UsageError(`The catalog has no locale "${unknown}". It has: ${own.join(', ')}.`);
  return locales;
}

export function pathOf(locale: string, { out, format }: Destination): string {
  return join(out, `${locale}.${format === 'po' ? 'po' : 'json'}`);
}

/** A file that is already right is not touched, so that no watcher reloads it. Gives the locales that were written. */
export async function writeLocaleFiles(
  { phrases, catalog }: Pick<LocalCopy, 'phrases' | 'catalog'>,
  locales: string[],
  destination: Destination,
): Promise<string[]> {
  // All are made before the first wait, so that they are of one version.
  const files = locales.map((locale) => ({
    locale,
    content: [...writeLocaleFile(phrases, catalog, { ...destination, locale })].join(''),
  }));
  const written: string[] = [];
  for (const { locale, content } of files) {
    const path = pathOf(locale, destination);
    if (content === (await readFile(path, 'utf8').catch(() => undefined))) continue;
    await writeAtomically(await realLocation(path), content);
    written.push(locale);
  }
  return written;
}
