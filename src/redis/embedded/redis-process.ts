import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '../../core/errors.js';
import { FileLock } from '../../runtime/file-lock.js';
import { trimUnwrittenTail } from './append-only-log.js';
import { SOCKET_NAME, type PrivateSocket } from './private-socket.js';

const PROGRAMS = ['redis-server', 'valkey-server'];
const LOG_NAME = 'redis.log';
const PID_NAME = 'redis.pid';
// Paths are relative to Redis's working folder, so their length and spelling never matter.
const SETTINGS = {
  port: '0',
  unixsocket: SOCKET_NAME,
  unixsocketperm: '700',
  logfile: LOG_NAME,
  appendonly: 'yes',
  appendfsync: 'always',
  'aof-load-truncated': 'yes',
  'maxmemory-policy': 'noeviction',
  // A snapshot would be a second copy of deleted text.
  save: '',
};
const POLL_MS = 10;
const TAKEOVER_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 10_000;

/** One run of the Redis program on a folder. */
export class RedisProcess {
  readonly exited: Promise<void>;

  private constructor(
    private readonly child: ChildProcess,
    private readonly folder: string,
    private readonly socket: PrivateSocket,
  ) {
    this.exited = new Promise((resolve) => child.once('exit', () => resolve()));
    // Reached when the gateway exits without closing. Redis has already written all that it acknowledged.
    const onGatewayExit = (): boolean => child.kill('SIGTERM');
    process.once('exit', onGatewayExit);
    child.once('exit', () => process.off('exit', onGatewayExit));
  }

  /** Resolves once Redis has loaded its data and answers. */
  static async start(folder: string, socket: PrivateSocket, signal: AbortSignal): Promise<RedisProcess> {
    const lock = await takeOver(folder, socket, signal);
    let redis: RedisProcess;
    try {
      trimUnwrittenTail(folder);
      startNewLog(folder);
      redis = new RedisProcess(await spawnFirstInstalled(folder, lock), folder, socket);
    } finally {
      lock.release();
    }
    try {
      writeFileSync(join(folder, PID_NAME), `${redis.child.pid}\n`);
      redis.child.once('exit', () => rmSync(join(folder, PID_NAME), { force: true }));
      while ((await socket.send('PING').catch(() => undefined)) !== 'PONG') {
        if (!redis.isRunning()) throw new StartupError(describeFailure(folder));
        await sleep(POLL_MS, undefined, { signal });
      }
      return redis;
    } catch (error) {
      await redis.stop();
      throw error;
    }
  }

  async stop(): Promise<void> {
    this.child.kill('SIGTERM');
    // It looks for a signal only ten times a second, but hears a command at once. Success has no reply.
    if (this.isRunning()) this.socket.send('SHUTDOWN').catch(() => undefined);
    // Redis refuses to shut down while it cannot write, as on a full disk.
    const timer = setTimeout(() => this.child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await this.exited;
    clearTimeout(timer);
  }

  /** Whether it ended because it could not write. Ask before the next run replaces its log. */
  async failedToWrite(): Promise<boolean> {
    if (this.child.signalCode === 'SIGXFSZ') return true;
    const log = await readFile(join(this.folder, LOG_NAME), 'utf8').catch(() => '');
    return /recover from AOF write error|persist AOF for fsync error/.test(log);
  }

  private isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }
}

/**
 * Redis inherits this lock, so the folder is free exactly when the last Redis and its forks are gone.
 * One left by a killed gateway is asked to stop through the folder's own socket: a pid could by now be anyone's.
 */
async function takeOver(folder: string, socket: PrivateSocket, signal: AbortSignal): Promise<FileLock> {
  const deadline = Date.now() + TAKEOVER_TIMEOUT_MS;
  do {
    const lock = FileLock.tryAcquire(join(folder, 'redis.lock'));
    if (lock) return lock;
    // Success closes the connection without a reply.
    await socket.send('SHUTDOWN').catch(() => undefined);
    await sleep(POLL_MS, undefined, { signal });
  } while (Date.now() < deadline);
  throw new StartupError(
    `An earlier Redis still holds ${folder} and does not stop when asked. End it (see ${PID_NAME} there) and start again.`,
  );
}

async function spawnFirstInstalled(folder: string, lock: FileLock): Promise<ChildProcess> {
  const args = Object.entries(SETTINGS).flatMap(([name, value]) => [`--${name}`, value]);
  for (const program of PROGRAMS) {
    // Detached from the terminal's process group, or Ctrl-C would stop Redis under the requests still in flight.
    const child = spawn(program, args, { cwd: folder, detached: true, stdio: ['ignore', 'ignore', 'ignore', lock.fd] });
    try {
      await once(child, 'spawn');
      return child;
    } catch (error) {
      if (!['ENOENT', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
  throw new StartupError(
    'Neither redis-server nor valkey-server is installed. Install one ("sudo apt-get install redis-server", ' +
      '"sudo dnf install valkey" or "brew install redis"), or set REDIS_URL to a Redis of your own.',
  );
}

/** Keeps the last run's log, which says why it ended, and no more. */
function startNewLog(folder: string): void {
  const log = join(folder, LOG_NAME);
  writeFileSync(log, '', { flag: 'a' });
  renameSync(log, `${log}.previous`);
  writeFileSync(log, '');
}

function describeFailure(folder: string): string {
  const log = join(folder, LOG_NAME);
  const lastLines = readFileSync(log, 'utf8').trim().split('\n').slice(-3).join('\n');
  return `The private Redis stopped while starting. Its log, ${log}, ends:\n${lastLines}`;
}
