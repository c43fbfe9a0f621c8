import { readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** As `writeAtomically` names a file until it is whole. */
const DRAFT = /^\.transplice-(\d{1,9})-[\da-f-]{36}$/;

/** Removes what killed runs left half written beside these paths, before it is committed or deployed with them. */
export async function removeDeadDrafts(paths: readonly string[]): Promise<void> {
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    for (const name of await readdir(folder).catch(() => [])) {
      const writer = DRAFT.exec(name)?.[1];
      // A run for another language may be at work in the same folder.
      if (writer && !isRunning(Number(writer))) await rm(join(folder, name), { force: true });
    }
  }
}

/** In a container each run may have the same id, and this one has written nothing yet. */
function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
