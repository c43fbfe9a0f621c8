import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder } from '../runtime/data-folder.js';
import { FileLock } from '../runtime/file-lock.js';

// A gateway tells commands its address in a file that it keeps locked while it lives.
// A file without a lock is never believed: by now its port may be another program's, and would get keys and text.

const EXTENSION = '.url';
const LOOPBACK_FOR_ANY: Record<string, string> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };

export interface Announcement {
  url: string;
  /** Whether it was started for commands, and ends after the last of them. */
  onDemand: boolean;
}

export function gatewaysFolder(dataDir: string): string {
  return privateFolder(dataDir, 'gateways');
}

/** Shared by the commands that are using the folder's gateway. */
export function usersLockPath(dataDir: string): string {
  return join(gatewaysFolder(dataDir), 'users.lock');
}

/** Returns the function that withdraws the announcement. */
export function announce(dataDir: string, { url, onDemand }: Announcement): () => void {
  const address = new URL(url);
  address.hostname = LOOPBACK_FOR_ANY[address.hostname] ?? address.hostname;
  const draft = join(gatewaysFolder(dataDir), randomUUID());
  const lock = FileLock.tryAcquire(draft)!;
  writeFileSync(draft, JSON.stringify({ url: address.origin, onDemand }));
  renameSync(draft, draft + EXTENSION);
  return () => {
    rmSync(draft + EXTENSION, { force: true });
    lock.release();
  };
}

/** The gateways that are running on a data folder. */
export function findAnnouncements(dataDir: string): Announcement[] {
  const folder = gatewaysFolder(dataDir);
  return readdirSync(folder)
    .filter((name) => name.endsWith(EXTENSION))
    .flatMap((name) => readIfLive(join(folder, name)) ?? []);
}

function readIfLive(path: string): Announcement | undefined {
  try {
    const text = readFileSync(path, 'utf8');
    if (!FileLock.isFree(path, 'shared')) return JSON.parse(text) as Announcement;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
  rmSync(path, { force: true });
  return undefined;
}
