import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, opendir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Bytes, ByteSource } from '../core/byte-source.js';
import { readDiskSpace } from '../runtime/disk-space.js';
import { fileMissing, folderOf, ownerOf, unavailable, type BlobKey, type BlobOwner, type Blobs } from './blobs.js';

const READ_BYTES = 256 * 1024;
/** Left free, because a Redis on the same disk must be able to write in order to erase jobs. */
const SPARED_SHARE = 0.1;
const MAX_SPARED_BYTES = 512 * 2 ** 20;
const FULL =
  "The disk that holds the gateway's files is full. Try again later, delete finished jobs, or free some space.";

/** A folder for each job, with a file for each blob. Only the gateway's own user can read them. */
export class DiskBlobs implements Blobs {
  constructor(readonly location: string) {}

  async put(key: BlobKey, bytes: Bytes): Promise<{ size: number }> {
    const folder = join(this.location, folderOf(key));
    const draft = join(folder, `.${randomUUID()}`);
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(draft, whileThereIsRoom(folder, bytes), { mode: 0o600, flush: true });
      const { size } = await stat(draft);
      await rename(draft, join(folder, key.name));
      await Promise.all([folder, this.location].map(syncFolder));
      return { size };
    } catch (error) {
      await rm(draft, { force: true }).catch(() => undefined);
      throw explain(error);
    }
  }

  async open(key: BlobKey): Promise<ByteSource | undefined> {
    const path = join(this.location, folderOf(key), key.name);
    const size = (await stat(path).catch(unlessAbsent))?.size;
    if (size === undefined) return undefined;
    return { size, stream: (start = 0, end = size) => readRange(path, start, Math.min(end, size)) };
  }

  async names(owner: BlobOwner): Promise<string[]> {
    const names = await readdir(join(this.location, folderOf(owner))).catch(unlessAbsent);
    return names?.filter((name) => !name.startsWith('.')) ?? [];
  }

  async deleteAll(owner: BlobOwner): Promise<void> {
    await rm(join(this.location, folderOf(owner)), { recursive: true, force: true, maxRetries: 2 }).catch(unlessAbsent);
  }

  async freeBytes(): Promise<number> {
    return (await readDiskSpace(this.location)).freeBytes;
  }

  async *list(): AsyncGenerator<BlobOwner> {
    for await (const { name } of (await opendir(this.location).catch(unlessAbsent)) ?? []) {
      const owner = ownerOf(name);
      if (owner) yield owner;
    }
  }
}

async function* whileThereIsRoom(folder: string, bytes: Bytes): AsyncGenerator<Uint8Array> {
  for await (const chunk of bytes) {
    const { freeBytes, totalBytes } = await readDiskSpace(folder);
    if (freeBytes - chunk.length < Math.min(MAX_SPARED_BYTES, SPARED_SHARE * totalBytes)) throw unavailable(FULL);
    yield chunk;
  }
}

async function* readRange(path: string, start: number, end: number): AsyncGenerator<Uint8Array> {
  if (start >= end) return;
  const stream = createReadStream(path, { start, end: end - 1, highWaterMark: READ_BYTES });
  try {
    yield* stream;
  } catch (error) {
    unlessAbsent(error);
  }
  if (stream.bytesRead < end - start) throw fileMissing();
}

/** A file's name is durable only once the folder that holds it has been synced. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

function unlessAbsent(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  throw explain(error);
}

/** The message reaches callers, so it names no path. */
function explain(error: unknown): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (syscall === undefined) return error;
  const isFull = code === 'ENOSPC' || code === 'EDQUOT';
  return unavailable(isFull ? FULL : `The folder that holds the gateway's files cannot be used (${code}).`, error);
}
