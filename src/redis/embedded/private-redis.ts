import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { messageOf, StartupError } from '../../core/errors.js';
import { FolderInUseError, privateFolder } from '../../runtime/data-folder.js';
import { FileLock } from '../../runtime/file-lock.js';
import { REWRITE_CHECK_MS } from '../log-rewrite.js';
import { DiskWatch } from './disk-watch.js';
import { rewritePrivateLogIfDue } from './private-log-rewrite.js';
import { PrivateSocket } from './private-socket.js';
import { RedisProcess } from './redis-process.js';

export interface PrivateRedis {
  /** The same for as long as the gateway runs, however often Redis is restarted. */
  socketPath: string;
  /** Why the disk keeps Redis from working, if it does. */
  diskFault: () => Promise<string | undefined>;
  stop(): Promise<void>;
}

// A gateway that was killed a moment ago may not have let go yet.
const LOCK_PATIENCE_MS = 1000;
const FIRST_RESTART_DELAY_MS = 100;
const MAX_RESTART_DELAY_MS = 5000;

/** Runs a Redis that only this user can reach, in `redis/` under the data folder, and keeps it running. */
export async function startPrivateRedis(dataDir: string, logger: Logger): Promise<PrivateRedis> {
  const folder = privateFolder(dataDir, 'redis');
  const lock = await claim(folder, dataDir);
  const stopping = new AbortController();
  const { signal } = stopping;
  const socket = new PrivateSocket(folder);
  const disk = new DiskWatch(folder);
  const start = (): Promise<RedisProcess> => RedisProcess.start(folder, socket, signal);
  const release = (): void => {
    socket.dispose();
    lock.release();
  };

  let redis = await start().catch(async (error: unknown) => {
    release();
    const fault = await disk.fault();
    throw fault
      ? new StartupError(`The private Redis did not start in ${folder}. ${fault}\n${messageOf(error)}`)
      : error;
  });
  logger.info({ folder }, 'The private Redis is running');

  async function restartWhenDead(): Promise<void> {
    let delayMs = FIRST_RESTART_DELAY_MS;
    for (await redis.exited; !signal.aborted; await redis.exited) {
      if (await redis.failedToWrite()) await disk.noteFailedWrite();
      const fault = await disk.fault();
      if (fault) logger.error({ folder }, `The private Redis is down. ${fault}`);
      else logger.warn('The private Redis is down; restarting it');
      try {
        await sleep(delayMs, undefined, { signal });
        redis = await start();
        delayMs = FIRST_RESTART_DELAY_MS;
        if (signal.aborted) await redis.stop();
      } catch (error) {
        if (!signal.aborted) logger.error({ reason: messageOf(error) }, 'The private Redis did not restart');
        delayMs = Math.min(delayMs * 2, MAX_RESTART_DELAY_MS);
      }
    }
  }

  async function keepUp(): Promise<void> {
    while (!signal.aborted) {
      try {
        await rewritePrivateLogIfDue(folder, socket);
        socket.keepFresh();
      } catch (error) {
        logger.warn({ reason: messageOf(error) }, 'Upkeep of the private Redis failed; it will be tried again');
      }
      await sleep(REWRITE_CHECK_MS, undefined, { signal, ref: false }).catch(() => undefined);
    }
  }

  const supervision = restartWhenDead();
  const upkeep = keepUp();
  return {
    socketPath: socket.path,
    diskFault: () => disk.fault(),
    async stop() {
      stopping.abort();
      // A rewrite under way may finish, or a gateway that only ever runs briefly would never complete one.
      await upkeep;
      await redis.stop();
      await supervision;
      release();
    },
  };
}

/** The private Redis that is running on a data folder, if one is. `stop` only lets go of it. */
export async function findPrivateRedis(
  dataDir: string,
): Promise<Pick<PrivateRedis, 'socketPath' | 'stop'> | undefined> {
  const socket = new PrivateSocket(privateFolder(dataDir, 'redis'));
  const isRunning = (await socket.send('PING').catch(() => undefined)) === 'PONG';
  if (isRunning) return { socketPath: socket.path, stop: () => Promise.resolve(socket.dispose()) };
  socket.dispose();
  return undefined;
}

async function claim(folder: string, dataDir: string): Promise<FileLock> {
  const patience = AbortSignal.timeout(LOCK_PATIENCE_MS);
  try {
    return await FileLock.acquire(join(folder, 'gateway.lock'), 'exclusive', patience);
  } catch (error) {
    throw patience.aborted ? new FolderInUseError(dataDir) : error;
  }
}
