import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { seesFiles } from '../blobs/agree-on-storage.js';
import type { BlobKey, Blobs } from '../blobs/blobs.js';
import { inChunksOf } from '../blobs/chunks.js';
import { GatewayError } from '../core/errors.js';
import { FORMAT_KEY, RESTORING } from '../migrations/migrate.js';
import { BackupError, writeArchive, type Entry } from './archive.js';
import { copyKeys } from './copy-keys.js';
import { withStoredData, type DataSettings, type StoredData } from './stored-data.js';

const CHUNK_BYTES = 2 ** 20;

/** Hands `save` the bytes of a backup. */
export async function backUp(
  settings: DataSettings,
  save: (bytes: AsyncIterable<Uint8Array>) => Promise<void>,
): Promise<void> {
  if (!settings.redis && !existsSync(join(settings.dataDir, 'redis'))) throw nothingIn(settings.dataDir);
  await withStoredData(settings, 'shared', (data) => save(inChunksOf(CHUNK_BYTES, writeArchive(entriesOf(data)))));
}

/** Redis comes first: a file is written before a key names it, so each one that the copied keys name is there by then. */
async function* entriesOf({ redis, blobs }: StoredData): AsyncGenerator<Entry> {
  const format = await redis.get(FORMAT_KEY);
  if (format === null || format === RESTORING) throw nothingIn('This Redis');
  if (!(await seesFiles(redis, blobs))) {
    throw new BackupError(
      `The gateway's files are not in ${blobs?.location ?? 'Redis'}. Give this command the gateway's own "storage" setting, with --config or TRANSPLICE_STORAGE_DIR.`,
    );
  }
  const bytes = await redis.dumpBuffer(FORMAT_KEY);
  yield { type: 'start', format: Number(format), createdAt: new Date().toISOString(), bytes };
  yield* copyKeys(redis);
  if (!blobs) return;
  for await (const owner of blobs.list()) {
    for (const name of await blobs.names(owner)) yield* copyFile(blobs, { ...owner, name });
  }
}

async function* copyFile(blobs: Blobs, key: BlobKey): AsyncGenerator<Entry> {
  const source = await blobs.open(key);
  if (!source) return;
  yield { type: 'file', key };
  let isWhole = true;
  try {
    for await (const bytes of source.stream()) yield { type: 'chunk', bytes };
  } catch (error) {
    if (!(error instanceof GatewayError && error.code === 'file_missing')) throw error;
    isWhole = false;
  }
  yield { type: 'end of file', isWhole };
}

function nothingIn(place: string): BackupError {
  return new BackupError(
    `${place} holds no gateway's data. Give this command the gateway's own --data-dir, --config or REDIS_URL.`,
  );
}
