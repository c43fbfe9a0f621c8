import type { Redis } from 'ioredis';
import { isInUse, isMarker } from '../blobs/agree-on-storage.js';
import { isBlobKey, type BlobOwner, type Blobs } from '../blobs/blobs.js';
import type { ByteSource } from '../core/byte-source.js';
import { messageOf } from '../core/errors.js';
import { FORMAT_KEY, FORMAT_VERSION, RESTORING } from '../migrations/migrate.js';
import { sharedKey } from '../redis/keys.js';
import { FolderInUseError } from '../runtime/data-folder.js';
import { BackupError, checkArchive, readArchive, type Entry, type KeyEntry, type StartEntry } from './archive.js';
import { scanKeys } from './copy-keys.js';
import { withStoredData, type DataSettings, type StoredData } from './stored-data.js';

const BATCH_KEYS = 500;
const BATCH_BYTES = 8 * 2 ** 20;
const STILL_RUNNING = 'A gateway is running on this data. Stop all its processes first, or restore to another place.';

type Entries = AsyncGenerator<Entry & { bytes: Buffer }>;
type Summary = StartEntry & { bytes: Buffer; hasFiles: boolean };

class FileGivenUp extends Error {}

/** Replaces all that is stored with a backup, and gives the time at which that was begun. */
export async function restore(settings: DataSettings, archive: ByteSource, force: boolean): Promise<string> {
  await checkArchive(archive);
  const summary = await summarise(readArchive(archive));
  await withStoredData(settings, 'exclusive', async (target) => {
    await checkTarget(target, summary, force);
    // Until the last step no gateway starts, so a restore that dies leaves nothing that passes for whole.
    await target.redis.set(FORMAT_KEY, RESTORING);
    await empty(target);
    await fill(target, readArchive(archive));
    await target.redis.set(FORMAT_KEY, summary.format);
  }).catch((error: unknown) => {
    throw error instanceof FolderInUseError ? new BackupError(STILL_RUNNING) : error;
  });
  return summary.createdAt;
}

async function summarise(entries: Entries): Promise<Summary> {
  const start = (await entries.next()).value as Summary;
  if (start.format > FORMAT_VERSION) {
    throw new BackupError(`The backup is in format ${start.format}. Use the release that wrote it, or a later one.`);
  }
  let hasFiles = false;
  for await (const entry of entries) {
    const isForeign = entry.type === 'file' ? !isBlobKey(entry.key) : entry.type === 'key' && !isOwnKey(entry.key);
    if (isForeign) throw new BackupError('The backup names a key or a file that no gateway makes.');
    if (entry.type === 'file' && !isMarker(entry.key)) hasFiles = true;
  }
  return { ...start, hasFiles };
}

function isOwnKey(key: string): boolean {
  return key.startsWith(sharedKey(''));
}

async function checkTarget({ redis, blobs }: StoredData, { bytes, hasFiles }: Summary, force: boolean): Promise<void> {
  if (await isInUse(redis)) throw new BackupError(STILL_RUNNING);
  if (hasFiles && !blobs) {
    throw new BackupError('The backup holds files, and there is no place for them. Set "storage.dir" or "storage.s3".');
  }
  // With an expiry in the past, Redis reads the value and stores nothing.
  await redis.restore(sharedKey('restore-check'), 1, bytes, 'ABSTTL').catch((error: unknown) => {
    throw new BackupError(
      `This Redis does not take the backup (${messageOf(error)}). It must have room, allow RESTORE, and be no older than the one that was backed up.`,
    );
  });
  // Asked even with `force`, so that storage that is out of reach stops the restore before anything is erased.
  const hasOwners = (await ownersIn(blobs)).length > 0;
  if (force) return;
  if (await hasKeys(redis)) {
    const what = (await redis.get(FORMAT_KEY)) === RESTORING ? 'part of a backup' : "a gateway's data";
    throw new BackupError(`Redis already holds ${what}. Add --force to erase it, or restore to another place.`);
  }
  if (hasOwners) {
    // Whether that gateway still runs cannot be seen from here.
    throw new BackupError(
      `${blobs!.location} holds the files of a gateway with another Redis. Give this one its own "storage". Add --force only if that gateway is gone for good, since its files are erased.`,
    );
  }
}

async function hasKeys(redis: Redis): Promise<boolean> {
  for await (const keys of scanKeys(redis)) if (keys.length > 0) return true;
  return false;
}

async function ownersIn(blobs: Blobs | undefined): Promise<BlobOwner[]> {
  const owners: BlobOwner[] = [];
  for await (const owner of blobs?.list() ?? []) owners.push(owner);
  return owners;
}

async function empty({ redis, blobs }: StoredData): Promise<void> {
  for await (const page of scanKeys(redis)) {
    const keys = page.filter((key) => key !== FORMAT_KEY);
    if (keys.length > 0) await redis.unlink(keys);
  }
  for (const owner of await ownersIn(blobs)) await blobs!.deleteAll(owner);
}

async function fill({ redis, blobs }: StoredData, entries: Entries): Promise<void> {
  const batch: (KeyEntry & { bytes: Buffer })[] = [];
  let batchBytes = 0;
  const send = async (): Promise<void> => {
    batchBytes = 0;
    await Promise.all(
      batch
        .splice(0)
        .map(({ key, expiresAt = 0, bytes }) =>
          bytes.length > 0 ? redis.restore(key, expiresAt, bytes, 'REPLACE', 'ABSTTL') : redis.unlink(key),
        ),
    );
  };
  for await (const entry of entries) {
    if (entry.type === 'file') {
      await blobs?.put(entry.key, chunksOfFile(entries)).catch((error: unknown) => {
        if (!(error instanceof FileGivenUp)) throw error;
      });
    } else if (entry.type === 'key' && entry.key !== FORMAT_KEY) {
      batchBytes += entry.bytes.length;
      if (batch.push(entry) >= BATCH_KEYS || batchBytes >= BATCH_BYTES) await send();
    }
  }
  await send();
}

async function* chunksOfFile(entries: Entries): AsyncGenerator<Uint8Array> {
  // Not `for await`, whose end would close the entries.
  for (let next = await entries.next(); !next.done; next = await entries.next()) {
    if (next.value.type !== 'end of file') yield next.value.bytes;
    else if (next.value.isWhole) return;
    else break;
  }
  throw new FileGivenUp();
}
