import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Format } from '../../client/index.js';
import { chooseFormat } from '../../formats/identify/choose-format.js';
import { extensionOf, isProseName } from '../../formats/identify/file-names.js';
import { reasonOf, UsageError } from '../errors.js';
import { isWithin, realLocation } from '../files.js';
import type { Layout } from './folder/layout.js';
import { MANIFEST_NAME } from './folder/manifest.js';

export const STANDARD_INPUT = '-';
/** The hidden names that a site needs. Others, such as `.env`, must not be published. */
const DEPLOYED = ['.well-known', '.htaccess', '.nojekyll', '.pages', '.nav.yml'];

export interface Document {
  /** As the user would write it. */
  path: string;
  /** From `base` on: the `{path}` of `--out`. */
  relativePath: string;
  realPath: string;
  /** Whether the user named this very file, rather than a folder that holds it. */
  isNamed: boolean;
}

/** A document, and the languages that it is wanted in. */
export interface Order {
  document: Document;
  to: string[];
}

export interface Failure {
  path: string;
  reason: string;
}

export interface Found {
  documents: Document[];
  /** Whether the input was one file, and not several or a folder. */
  isSingle: boolean;
  /** The files in folders that no format reads, or that programs read, such as `robots.txt`. */
  others: (Document & { isCopyable: boolean })[];
  /** What was named and is there. */
  roots: Root[];
  /** The deepest folder that holds every input. */
  base: string;
  /** The folders in the inputs that hold a manifest. */
  manifestFolders: string[];
  /** Hidden files and folders, and `node_modules`. */
  hidden: number;
  /** Links that lead out of what was named. Their targets were not chosen to be sent anywhere. */
  outsideLinks: string[];
  failures: Failure[];
}

interface Root {
  path: string;
  absolutePath: string;
  realPath: string;
  isFolder: boolean;
}

/** The documents among the files and folders that were named, in a stable order. */
export async function findDocuments(
  inputs: string[],
  options: { format?: Format; out?: Layout; copy?: boolean },
): Promise<Found> {
  const found: Found = {
    documents: [],
    isSingle: false,
    others: [],
    roots: [],
    base: '',
    manifestFolders: [],
    hidden: 0,
    outsideLinks: [],
    failures: [],
  };
  const fail = (path: string, error: unknown): void => void found.failures.push({ path, reason: reasonOf(error) });
  if (inputs.includes(STANDARD_INPUT)) {
    if (inputs.length > 1 || options.out !== undefined) {
      throw new UsageError('Standard input ("-") goes to standard output: use it without other files or --out.');
    }
    return {
      ...found,
      isSingle: true,
      documents: [{ path: STANDARD_INPUT, relativePath: '', realPath: '', isNamed: true }],
    };
  }

  const { roots } = found;
  for (const path of inputs) {
    try {
      const isFolder = (await stat(path)).isDirectory();
      roots.push({ path, isFolder, absolutePath: resolve(path), realPath: await realLocation(path) });
    } catch (error) {
      fail(path, error);
    }
  }
  found.isSingle = inputs.length === 1 && roots[0]?.isFolder === false;
  // A pattern's folder may hold sources too, so its outputs are told apart later.
  const out = options.out && !options.out.isPattern ? await realLocation(options.out.folder) : undefined;
  found.base = commonFolder(
    roots.map(({ absolutePath, isFolder }) => (isFolder ? absolutePath : dirname(absolutePath))),
  );
  const seen = new Set<string>();

  function add(file: Omit<Document, 'relativePath'>, isDocument: boolean, isCopyable = true): void {
    const relativePath = relative(found.base, file.path);
    if (seen.has(relativePath)) return;
    seen.add(relativePath);
    if (isDocument) found.documents.push({ ...file, relativePath });
    else found.others.push({ ...file, relativePath, isCopyable });
  }

  /** `trail` holds the real paths of the folders on the way here, the last being this one. */
  async function walk(folder: string, trail: string[], isHidden = false): Promise<void> {
    const entries = await readdir(folder, { withFileTypes: true }).catch((error) => (fail(folder, error), []));
    for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (entry.name === MANIFEST_NAME) {
        if (entry.isFile()) found.manifestFolders.push(folder);
        continue;
      }
      const isDeployed = options.copy === true && DEPLOYED.includes(entry.name);
      // Office keeps a hidden lock file, such as `~$report.docx`, beside each open document.
      if ((/^(?:\.|~\$)/.test(entry.name) && !isDeployed) || entry.name === 'node_modules') {
        found.hidden++;
        continue;
      }
      const isLink = entry.isSymbolicLink();
      const realPath = isLink ? await realLocation(path) : join(trail.at(-1)!, entry.name);
      // A dangling link counts as a file, and fails as one if its name is a document's.
      const kind = isLink ? await stat(path).catch(() => undefined) : entry;
      const isFile = kind === undefined || kind.isFile();
      const isDocument = isFile && !isHidden && !isDeployed && isDocumentName(entry.name);
      const isEarlierOutput = out !== undefined && isWithin(realPath, out) && !isWithin(trail[0]!, out);
      if (isEarlierOutput || trail.includes(realPath)) continue;
      if (
        isLink &&
        (isDocument || options.copy || kind?.isDirectory()) &&
        !roots.some((root) => isWithin(realPath, root.realPath))
      ) {
        found.outsideLinks.push(path);
      } else if (kind?.isDirectory()) {
        await walk(path, [...trail, realPath], isHidden || isDeployed);
      } else {
        add({ path, realPath, isNamed: false }, isDocument, isFile);
      }
    }
  }

  // Named files come first, since one of them may also lie in a folder that would pass it over.
  for (const { path, realPath, isFolder } of roots.toSorted((one, other) => +one.isFolder - +other.isFolder)) {
    if (!isFolder) {
      const refusal = options.format ? undefined : refusalOf(path);
      if (refusal) fail(path, refusal);
      else add({ path, realPath, isNamed: true }, true);
    } else if (realPath === out) {
      throw new UsageError(
        `--out is the input folder, so the next run would take these translations for originals. Name another, such as ${join(path, 'translated')}.`,
      );
    } else {
      await walk(path, [realPath]);
    }
  }
  return found;
}

/** Undefined if the name is that of a document, or says nothing. */
function refusalOf(path: string): unknown {
  try {
    return void chooseFormat(basename(path));
  } catch (error) {
    return error;
  }
}

/** In a folder, a file without an extension is more often a program's than a person's. */
function isDocumentName(name: string): boolean {
  return !refusalOf(name) && (extensionOf(name) !== '' || isProseName(name));
}

/** Paths are kept from the deepest folder that holds every input, so no two documents get the same one. */
function commonFolder(folders: string[]): string {
  let common = folders[0] ?? '';
  for (const folder of folders) {
    while (!isWithin(folder, common) && common !== dirname(common)) common = dirname(common);
  }
  return common;
}
