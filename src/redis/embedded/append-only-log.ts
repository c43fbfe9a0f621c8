import { closeSync, fstatSync, ftruncateSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';

const BLOCK_BYTES = 65_536;

/**
 * Redis drops a half-written last command by itself, but refuses the zeros that a power cut can leave after it.
 * Every command ends in a line break, so zeros at the end were never acknowledged.
 */
export function trimUnwrittenTail(folder: string): void {
  const logs = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.incr.aof'));
  for (const name of logs) {
    const fd = openSync(join(folder, name), 'r+');
    try {
      const { size } = fstatSync(fd);
      const written = lengthBeforeZeros(fd, size);
      if (written < size) ftruncateSync(fd, written);
    } finally {
      closeSync(fd);
    }
  }
}

function lengthBeforeZeros(fd: number, size: number): number {
  const block = Buffer.alloc(BLOCK_BYTES);
  for (let end = size; end > 0; end -= BLOCK_BYTES) {
    const start = Math.max(0, end - BLOCK_BYTES);
    const length = readSync(fd, block, 0, end - start, start);
    const last = block.subarray(0, length).findLastIndex((byte) => byte !== 0);
    if (last >= 0) return start + last + 1;
  }
  return 0;
}
