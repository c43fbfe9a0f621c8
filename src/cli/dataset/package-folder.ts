import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, posix, resolve } from 'node:path';
import { writeAtomically } from '../../client/write-atomically.js';
import { reasonOf, UsageError } from '../errors.js';
import { isWithin, realLocation } from '../files.js';

export const PACKAGE_FILE = 'datapackage.json';

/** A data package on disk. Nothing outside its folder is read or written, whatever its paths and links say. */
export class PackageFolder {
  private constructor(
    private readonly given: string,
    private readonly root: string,
  ) {}

  static async at(folder: string): Promise<PackageFolder> {
    if (folder === '') throw new UsageError('The folder\'s name is empty. Name one, such as ".".');
    return new PackageFolder(folder, await realLocation(folder));
  }

  /** Those of the files that exist. The gateway says if one of the others is needed. */
  async read(paths: Iterable<string>): Promise<Map<string, Blob>> {
    const files = new Map<string, Blob>();
    for (const path of paths) {
      try {
        files.set(path, new Blob([await readFile(await this.locate(path))]));
      } catch (error) {
        if (error instanceof UsageError) throw error;
        if (!isAbsence(error)) throw new UsageError(`${join(this.given, path)} cannot be read: ${reasonOf(error)}.`);
      }
    }
    return files;
  }

  /** The tables under `lang/`, and the lists of machine text beside them. */
  async translationPaths(): Promise<string[]> {
    const paths: string[] = [];
    const walk = async (path: string, above: string[]): Promise<void> => {
      const folder = await realpath(await this.locate(path));
      if (above.includes(folder)) return;
      for (const entry of await readdir(folder, { withFileTypes: true })) {
        if (entry.name.startsWith('.')) continue;
        const child = `${path}/${entry.name}`;
        const target = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => entry) : entry;
        if (target.isDirectory()) await walk(child, [...above, folder]);
        else if (/\.(csv|tsv|txt|json)$/i.test(entry.name)) paths.push(child);
      }
    };
    await walk('lang', []).catch((error: unknown) => {
      if (!isAbsence(error)) throw error;
    });
    return paths.sort();
  }

  /** Every path is checked before the first file is written. */
  async write(files: readonly { path: string; content: string }[]): Promise<void> {
    const locations = await Promise.all(files.map(({ path }) => this.locate(path)));
    for (const [index, { content }] of files.entries()) await writeAtomically(locations[index]!, content);
  }

  private async locate(path: string): Promise<string> {
    const location = await realLocation(resolve(this.root, path));
    if (isWithin(location, this.root)) return location;
    throw new UsageError(`"${path}" leaves the folder ${this.given}, and is refused. Move the file into the folder.`);
  }
}

/** The paths of the concepts files. What is wrong with the package, the gateway says. */
export async function conceptPaths(dataPackage: Blob): Promise<string[]> {
  try {
    const { resources } = JSON.parse(await dataPackage.text()) as {
      resources: { path: string; schema: { primaryKey: unknown } }[];
    };
    const concepts = resources.filter(({ schema }) => String(schema.primaryKey).trim() === 'concept');
    return concepts.map(({ path }) => posix.normalize(path.replaceAll('\\', '/')));
  } catch {
    return [];
  }
}

function isAbsence(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ENOENT';
}
