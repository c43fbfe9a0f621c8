import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';

/** A reader sees the old file or the new one, never a part, also after a crash. */
export async function writeAtomically(path: string, content: Uint8Array | string): Promise<void> {
  const draft = join(dirname(path), `.transplice-${randomUUID()}`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, content, { flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Where a path leads once links are followed, whether or not anything is there yet. */
export async function realLocation(path: string): Promise<string> {
  const absolute = resolve(path);
  return realpath(absolute).catch(async () => join(await realLocation(dirname(absolute)), basename(absolute)));
}

/** Whether an absolute path is the folder, or is somewhere under it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
