import { readDiskSpace } from '../../runtime/disk-space.js';

/** With less than this, Redis may start and answer, but the next few jobs stop it again. */
const MIN_FREE_BYTES = 2 ** 20;
const FAILURE_REMEMBERED_MS = 30_000;

const FULL = 'The disk that holds the data folder is full. Free some space on it.';
const CANNOT_WRITE =
  'Redis cannot write to the data folder. Its disk is too full for the write or is faulty, or a quota or a limit on file size is reached.';

/** Knows when the disk is why the private Redis cannot work. Redis stops at a failed write, and takes that write back. */
export class DiskWatch {
  private failure: { at: number; freeBytes: number } | undefined;

  constructor(private readonly folder: string) {}

  async noteFailedWrite(): Promise<void> {
    this.failure = { at: performance.now(), freeBytes: await this.freeBytes() };
  }

  /** The cause and its cure, if there is one now. It names no path, since `/readyz` is public. */
  async fault(): Promise<string | undefined> {
    const freeBytes = await this.freeBytes();
    if (freeBytes < MIN_FREE_BYTES) return FULL;
    const { failure } = this;
    if (!failure || performance.now() - failure.at > FAILURE_REMEMBERED_MS) return undefined;
    return freeBytes < failure.freeBytes + MIN_FREE_BYTES ? CANNOT_WRITE : undefined;
  }

  private async freeBytes(): Promise<number> {
    return (await readDiskSpace(this.folder)).freeBytes;
  }
}
