import { fork } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '../core/errors.js';
import { FileLock } from '../runtime/file-lock.js';
import { findAnnouncements, gatewaysFolder, usersLockPath, type Announcement } from './announcements.js';
import type { StartOrder, StartReport } from './on-demand-gateway.js';

// A gateway started for commands is a process of its own, since the command that started it may end first.
// Each command shares a lock while it runs. The gateway closes once it can have that lock alone.

const POLL_MS = 10;
// Long enough for a `serve` that has taken the folder to finish starting, or closing.
const FOLDER_PATIENCE_MS = 30_000;

export interface LocalGateway {
  url: string;
  /** For the last command to use an on-demand gateway, resolves once that has exited. */
  release(): Promise<void>;
}

/** The gateway that is running on a data folder, or else one started there. */
export async function useLocalGateway(dataDir: string, order: StartOrder, signal: AbortSignal): Promise<LocalGateway> {
  const usersPath = usersLockPath(dataDir);
  const use = await FileLock.acquire(usersPath, 'shared', signal);
  const release = async (): Promise<void> => {
    use.release();
    const isUsedByOthers = (): boolean =>
      !FileLock.isFree(usersPath, 'exclusive') && FileLock.isFree(usersPath, 'shared');
    while (findAnnouncements(dataDir).some(({ onDemand }) => onDemand) && !isUsedByOthers()) await sleep(POLL_MS);
  };
  try {
    return { url: (await findOrStart(dataDir, order, signal)).url, release };
  } catch (error) {
    await release();
    throw error;
  }
}

async function findOrStart(dataDir: string, order: StartOrder, signal: AbortSignal): Promise<Announcement> {
  const turn = await FileLock.acquire(join(gatewaysFolder(dataDir), 'start.lock'), 'exclusive', signal);
  const deadline = Date.now() + FOLDER_PATIENCE_MS;
  try {
    for (;;) {
      const [running] = findAnnouncements(dataDir);
      if (running) return running;
      signal.throwIfAborted();
      const { error, folderInUse } = await start(dataDir, order);
      if (error !== undefined && (!folderInUse || Date.now() > deadline)) throw new StartupError(error);
    }
  } finally {
    turn.release();
  }
}

function start(dataDir: string, order: StartOrder): Promise<StartReport> {
  const logPath = join(gatewaysFolder(dataDir), 'on-demand.log');
  const log = openSync(logPath, 'w', 0o600);
  // Detached, so that Ctrl-C leaves it there to take the cancellations, and to serve other commands.
  const child = fork(new URL('./on-demand-gateway.js', import.meta.url), [JSON.stringify(order)], {
    detached: true,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  // Node loads fetch at its first use, and now there is time for that.
  new Headers();
  return new Promise((resolve, reject) => {
    let report: StartReport = { error: `The gateway stopped while starting. See ${logPath}.` };
    child.once('message', (message: StartReport) => {
      report = message;
      if (message.error !== undefined) return;
      child.disconnect();
      child.unref();
      resolve(message);
    });
    child.once('close', () => resolve(report));
    child.once('error', reject);
  });
}
