import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';

/** Where a path leads once links are followed, whether or not anything is there yet. */
export async function realLocation(path: string): Promise<string> {
  const absolute = resolve(path);
  return realpath(absolute).catch(async () => join(await realLocation(dirname(absolute)), basename(absolute)));
}

/** Whether an absolute path is the folder, or is somewhere under it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
