import { writeLocaleFile } from '../../messages/files/write-file.js';
import { withGateway } from '../connect.js';
import { UsageError } from '../errors.js';
import { counted, print, printable } from '../terminal.js';
import { localesOf, writeLocaleFiles, type FileFlags } from './locale-files.js';

export async function exportCatalog(name: string, flags: FileFlags & { fallback?: boolean }): Promise<void> {
  const { out, locale: asked } = flags;
  if (out === undefined && asked?.length !== 1)
    throw new UsageError('Name one --locale for standard output, or --out DIR for a file each.');
  await withGateway(flags, async (client, signal) => {
    // One answer, so that all the files are of one version.
    const { version, catalog, phrases: list } = await client.catalog(name).changes({ locales: asked, signal });
    const phrases = new Map(list.map((phrase) => [phrase.id, phrase]));
    const locales = localesOf(catalog, asked, flags.fallback);
    if (out !== undefined) {
      await writeLocaleFiles({ phrases, catalog }, locales, { ...flags, out });
      return print(`${counted(locales.length, 'file')} in ${out}, from version ${version} of ${name}.`);
    }
    const file = [...writeLocaleFile(phrases, catalog, { ...flags, locale: locales[0]! })].join('');
    process.stdout.write(process.stdout.isTTY ? printable(file) : file);
  });
}
