import { statfs } from 'node:fs/promises';

/** Of the disk that holds a folder. Both are infinite where they cannot be known. */
export async function readDiskSpace(folder: string): Promise<{ freeBytes: number; totalBytes: number }> {
  const disk = await statfs(folder).catch(() => undefined);
  // Some network and virtual file systems report no size at all.
  if (!disk?.blocks) return { freeBytes: Infinity, totalBytes: Infinity };
  // The superuser may also fill the blocks that are kept back from others.
  const freeBlocks = process.getuid?.() === 0 ? disk.bfree : disk.bavail;
  return { freeBytes: freeBlocks * disk.bsize, totalBytes: disk.blocks * disk.bsize };
}
