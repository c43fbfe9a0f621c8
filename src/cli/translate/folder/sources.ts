import { join, relative, sep } from 'node:path';
import { isWithin, realLocation } from '../../files.js';
import type { Document, Found } from '../find-documents.js';
import type { Layout } from './layout.js';
import { Manifest } from './manifest.js';

/**
 * Takes translations out of what was found, since they may lie beside or inside their sources. `strays` are the files
 * that are left out only for where they lie.
 */
export async function withoutOutputs(
  found: Found,
  layout: Layout,
  manifest: Manifest,
  languages: string[],
): Promise<{ sources: Found; strays: string[] }> {
  const recorded = new Set<string>();
  // Runs with another --out have manifests of their own.
  const others = await Promise.all(found.manifestFolders.map((folder) => Manifest.open(folder)));
  for (const each of [manifest, ...others]) {
    const folder = await realLocation(each.folder);
    for (const { output, source } of each.entries()) {
      const sourcePath = each.pathOf(source);
      if (found.roots.some(({ absolutePath }) => isWithin(sourcePath, absolutePath)))
        recorded.add(join(folder, output));
    }
  }

  const folder = await realLocation(layout.folder);
  // Where the input is itself a language's place, as docs/en is in docs/{lang}/{path}, its files are sources.
  const isInput = (language: string): boolean =>
    found.roots.some(({ realPath }) => layout.couldHold(language, relative(folder, realPath + sep + 'any')));
  const known = new Set([...languages, ...manifest.entries().map(({ to }) => to)]);
  const taken = [...known].filter((language) => !isInput(language));

  const strays: string[] = [];
  function isSource({ path, realPath, isNamed }: Document): boolean {
    if (recorded.has(realPath)) return false;
    if (isNamed || !isWithin(realPath, folder)) return true;
    const output = relative(folder, realPath);
    if (!taken.some((language) => layout.couldHold(language, output))) return true;
    strays.push(path);
    return false;
  }
  const sources = { ...found, documents: found.documents.filter(isSource), others: found.others.filter(isSource) };
  return { sources, strays };
}
