import { join } from 'node:path';
import type { Blobs } from './blobs.js';
import { DiskBlobs } from './disk-blobs.js';
import type { S3Settings } from './s3-settings.js';

/** Plain data, so that it can be handed to a thread. */
export interface StorageSettings {
  dir?: string;
  s3?: S3Settings;
}

/** With a private Redis, files go to the data folder unless the settings name another place. */
export function storageInDataFolder({ dir, s3 }: StorageSettings, dataDir: string): StorageSettings | undefined {
  return (dir ?? s3) ? undefined : { dir: join(dataDir, 'files') };
}

/** Undefined where large files stay in Redis. */
export async function openBlobs({ dir, s3 }: StorageSettings): Promise<Blobs | undefined> {
  if (s3) return new (await import('./s3-blobs.js')).S3Blobs(s3);
  return dir === undefined ? undefined : new DiskBlobs(dir);
}
