import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, StartupError } from '../core/errors.js';

export class FolderInUseError extends StartupError {
  constructor(dataDir: string) {
    super(
      `Another Transplice is running on ${dataDir}. Stop it, or give this one its own folder with --data-dir. ` +
        'To run several processes as one gateway, set REDIS_URL for each.',
    );
  }
}

export function dataDirOf(env: NodeJS.ProcessEnv): string {
  const shared = env.XDG_DATA_HOME || join(env.HOME || homedir(), '.local', 'share');
  return resolve(env.TRANSPLICE_DATA_DIR || join(shared, 'transplice'));
}

/** A subfolder that only its owner can enter. A data folder that exists keeps its mode, as it may serve others too. */
export function privateFolder(dataDir: string, name: string): string {
  const folder = resolve(dataDir, name);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  } catch (error) {
    throw new StartupError(
      `The data folder ${dataDir} cannot be used (${messageOf(error)}). ` +
        'Name a folder of your own with --data-dir or TRANSPLICE_DATA_DIR.',
      { cause: error },
    );
  }
  return folder;
}
