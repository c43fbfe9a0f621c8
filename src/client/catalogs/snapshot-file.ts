/** Where a local copy keeps its snapshot between runs. In a browser, wrap `localStorage` or IndexedDB. */
export interface SnapshotStorage {
  load(): string | null | undefined | Promise<string | null | undefined>;
  save(snapshot: string): void | Promise<void>;
}

/** Node's modules are asked for here, not imported, so that a browser's bundler never meets them. */
export function snapshotFile(path: string): SnapshotStorage {
  const { mkdir, readFile, rename, rm, writeFile } = process.getBuiltinModule('node:fs/promises');
  const folder = process.getBuiltinModule('node:path').dirname(path);
  return {
    load: () =>
      readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') throw error;
        return undefined;
      }),
    // Processes that share the file, or a crash, leave one whole snapshot or another.
    async save(snapshot) {
      const draft = `${path}.${crypto.randomUUID()}`;
      await mkdir(folder, { recursive: true });
      try {
        await writeFile(draft, snapshot, { flush: true });
        await rename(draft, path);
      } finally {
        await rm(draft, { force: true });
      }
    },
  };
}
