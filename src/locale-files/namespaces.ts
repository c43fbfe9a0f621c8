import { canonicalLanguage } from '../core/languages.js';
import type { CatalogView } from '../formats/keyed-file.js';
import type { FileKind } from '../messages/files/locale-file.js';
import { decodeFile, inFile, loadFormat } from './open-file.js';

// An app may divide a locale's phrases among files: i18next's namespaces, or gettext's domains.

/** `errors` for `es/errors.json`, `errors.es.json` and `errors.pot`. Empty for `es.json`. */
export function namespaceOf(path: string | undefined, locale: string): string {
  const words = (path ?? '').split(/[\\/]/).at(-1)!.split('.').slice(0, -1);
  return words.filter((word) => canonicalLanguage(word) !== locale).join('.');
}

/** The ids that other namespaces have, and this one lacks. */
export function idsElsewhere(own: readonly string[], others: readonly (readonly string[])[]): Set<string> {
  const elsewhere = new Set(others.flat());
  for (const id of own) elsewhere.delete(id);
  return elsewhere;
}

/** The ids in a file of the source locale. */
export async function idsInSource(
  { name, bytes, kind }: { name: string; bytes: Uint8Array | undefined; kind: FileKind },
  view: CatalogView,
): Promise<string[]> {
  try {
    const text = bytes ? decodeFile(bytes, kind) : '';
    return /\S/.test(text) ? [...(await loadFormat(kind)).open(text, view.locale).entries(view).keys()] : [];
  } catch (error) {
    throw inFile(name, error);
  }
}
