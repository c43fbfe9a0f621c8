import { bundleEntries, type CatalogShape } from '../bundle.js';
import { fallbackChain } from '../fallback.js';
import type { Phrase } from '../message.js';
import { checkFormat, type FileFormat } from './locale-file.js';
import { writeJson } from './write-json.js';
import { writePo } from './write-po.js';

export interface FileOptions {
  locale: string;
  format?: FileFormat;
  /** JSON: make objects of dotted ids. */
  nested?: boolean;
  /** Fill the gaps from the fallback chain. Such a file is for a program, not for a translator. */
  fallback?: boolean;
}

/** In slices, each made when it is asked for. */
export function writeLocaleFile(
  phrases: ReadonlyMap<string, Phrase>,
  catalog: CatalogShape,
  options: FileOptions,
): Iterable<string> {
  const { locale, format, nested = false, fallback } = options;
  checkFormat(format, catalog.syntax);
  const chain = fallback ? fallbackChain(locale, catalog) : [locale];
  if (format === 'po') return writePo(phrases, catalog, locale, chain);
  return writeJson(bundleEntries(phrases, catalog, locale, chain), nested);
}
