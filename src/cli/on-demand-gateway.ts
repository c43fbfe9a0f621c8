// The program that `useLocalGateway` starts.
import { startGateway } from '../app.js';
import type { FirstJob } from '../app/first-job.js';
import { openConfig } from '../config/config-source.js';
import { StartupError } from '../core/errors.js';
import { FolderInUseError } from '../runtime/data-folder.js';
import { FileLock } from '../runtime/file-lock.js';
import { announce, usersLockPath } from './announcements.js';
import { listenForStop } from './signals.js';

/** The program's one argument, as JSON. */
export interface StartOrder {
  firstJob?: FirstJob;
}

export interface StartReport {
  error?: string;
  folderInUse?: boolean;
}

/** Resolves also if the command has gone meanwhile. */
function report(message: StartReport): Promise<unknown> {
  return new Promise((resolve) => process.send!(message, undefined, undefined, resolve));
}

async function serveCommands(): Promise<void> {
  const stop = listenForStop();
  const { firstJob } = JSON.parse(process.argv[2]!) as StartOrder;
  try {
    const { config, source } = openConfig({ host: '127.0.0.1', port: 0, role: 'all' }, process.env);
    const gateway = await startGateway(config, source, firstJob);
    try {
      // Both locks are held until the process exits, so that no command arrives while it closes, or leaves before.
      announce(config.dataDir, { url: gateway.url, onDemand: true });
      await report({});
      await FileLock.acquire(usersLockPath(config.dataDir), 'exclusive', stop);
    } finally {
      await gateway.close();
    }
  } catch (error) {
    if (error instanceof StartupError) {
      await report({ error: error.message, folderInUse: error instanceof FolderInUseError });
    } else if (!stop.aborted) {
      throw error;
    }
  }
}

void serveCommands().then(() => process.exit());
