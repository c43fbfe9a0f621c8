import { openAsBlob } from 'node:fs';
import { access, constants, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { reasonOf, UsageError } from './errors.js';

export const MAX_HELD_BYTES = 1 << 20;

/** A large file is read only as it is sent. A pipe has no size, and cannot be read again for a retry, so it is held. */
export async function openFile(path: string): Promise<Blob | Uint8Array> {
  if ((await stat(path)).size <= MAX_HELD_BYTES) return readFile(path);
  // Or it would be reported as a broken connection.
  await access(path, constants.R_OK);
  return openAsBlob(path);
}

/** For a file that the user named, and that the command cannot do without. */
export function readNamedFile(path: string): Promise<Buffer<ArrayBuffer>> {
  return readFile(path).catch((error: unknown) => {
    throw new UsageError(`${path} cannot be read: ${reasonOf(error)}.`);
  });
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
