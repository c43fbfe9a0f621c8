import { lutimesSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';

export const SOCKET_NAME = 'redis.sock';
// macOS allows 103 bytes and Linux 107.
const MAX_PATH_BYTES = 100;
const MAX_TEMPORARY_FOLDER_BYTES = 60;
const REPLY_TIMEOUT_MS = 5000;

/** The way to the socket in Redis's folder. A deep folder is reached through a short link in a private one. */
export class PrivateSocket {
  readonly path: string;
  private readonly shortcut?: { parent: string; link: string };

  constructor(folder: string) {
    this.path = join(folder, SOCKET_NAME);
    if (fitsSocketAddress(this.path, MAX_PATH_BYTES)) return;
    const temporary = fitsSocketAddress(tmpdir(), MAX_TEMPORARY_FOLDER_BYTES) ? tmpdir() : '/tmp';
    const parent = mkdtempSync(join(temporary, 'transplice-'));
    this.shortcut = { parent, link: join(parent, 'data') };
    symlinkSync(folder, this.shortcut.link);
    this.path = join(this.shortcut.link, SOCKET_NAME);
  }

  /** Runs one command on a connection of its own. */
  async send(command: string, ...args: string[]): Promise<unknown> {
    const redis = new Redis({
      path: this.path,
      retryStrategy: () => null,
      enableReadyCheck: false,
      commandTimeout: REPLY_TIMEOUT_MS,
      disconnectTimeout: 0,
    });
    // The command's rejection says the same.
    redis.on('error', () => {});
    try {
      return await redis.call(command, ...args);
    } finally {
      redis.disconnect();
    }
  }

  /** Systems sweep what has lain untouched in their temporary folder for some days. */
  keepFresh(): void {
    if (this.shortcut) lutimesSync(this.shortcut.link, new Date(), new Date());
  }

  dispose(): void {
    if (this.shortcut) rmSync(this.shortcut.parent, { recursive: true, force: true });
  }
}

/** Clients read the path as a URL, where `?`, `#` and `%` would mean something else. */
function fitsSocketAddress(path: string, maxBytes: number): boolean {
  return path.length <= maxBytes && /^[\w./-]+$/.test(path);
}
