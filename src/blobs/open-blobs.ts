import { join } from 'node:path';
import type { Blobs } from './blobs.js';
import { DiskBlobs } from './disk-blobs.js';

/** Plain data, so that it can be handed to a thread. */
export interface StorageSettings {
  dir?: string;
}

/** With a private Redis, files go to the data folder unless the settings name another place. */
export function storageInDataFolder(settings: StorageSettings, dataDir: string): StorageSettings | undefined {
  return openBlobs(settings) ? undefined : { dir: join(dataDir, 'files') };
}

/** Undefined where large files stay in Redis. */
export function openBlobs({ dir }: StorageSettings): Blobs | undefined {
  return dir === undefined ? undefined : new DiskBlobs(dir);
}
