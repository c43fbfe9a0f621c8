import { closeSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';

interface NativeLocks {
  tryLock(fd: number, options: { shared: boolean }): boolean;
}

type Mode = 'exclusive' | 'shared';

const POLL_MS = 10;
// Loaded on first use: a gateway with an outside Redis also runs where the package has no binary.
const require = createRequire(import.meta.url);

/**
 * A lock kept by the kernel, so it ends with its holders however they die and can never be stale.
 * It belongs to the open file: a child that inherits `fd` holds it too, until the child exits.
 */
export class FileLock {
  private released = false;

  private constructor(readonly fd: number) {}

  /** The lock, or undefined if someone else is in the way. The file is created if need be. */
  static tryAcquire(path: string, mode: Mode = 'exclusive'): FileLock | undefined {
    const native = require('fs-native-extensions') as NativeLocks;
    const fd = openSync(path, 'a+', 0o600);
    let lock: FileLock | undefined;
    try {
      if (native.tryLock(fd, { shared: mode === 'shared' })) lock = new FileLock(fd);
      return lock;
    } finally {
      if (!lock) closeSync(fd);
    }
  }

  static async acquire(path: string, mode: Mode, signal?: AbortSignal): Promise<FileLock> {
    for (;;) {
      const lock = FileLock.tryAcquire(path, mode);
      if (lock) return lock;
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** Whether the lock could be had now. */
  static isFree(path: string, mode: Mode): boolean {
    const lock = FileLock.tryAcquire(path, mode);
    lock?.release();
    return lock !== undefined;
  }

  release(): void {
    if (!this.released) closeSync(this.fd);
    this.released = true;
  }
}
