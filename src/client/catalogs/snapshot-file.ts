import { writeAtomically } from '../write-atomically.js';

/** Where a local copy keeps its snapshot between runs. In a browser, wrap `localStorage` or IndexedDB. */
export interface SnapshotStorage {
  load(): string | null | undefined | Promise<string | null | undefined>;
  save(snapshot: string): void | Promise<void>;
}

export function snapshotFile(path: string): SnapshotStorage {
  const { readFile } = process.getBuiltinModule('node:fs/promises');
  return {
    load: () =>
      readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error;
        return undefined;
      }),
    save: (snapshot) => writeAtomically(path, snapshot),
  };
}
