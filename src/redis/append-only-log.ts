import {
  closeSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readdirSync,
  readSync,
  existsSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PrivateSocket } from './private-socket.js';

const REWRITE_INTERVAL_MS = 24 * 60 * 60 * 1000;
const POLL_MS = 100;
const BLOCK_BYTES = 65_536;

/**
 * Deleted text stays in the log until that is rewritten. The time of the last rewrite is kept in the folder,
 * so a gateway that never runs for a whole day rewrites it too.
 */
export async function rewriteLogIfDue(folder: string, socket: PrivateSocket): Promise<void> {
  const stamp = join(folder, 'last-rewrite');
  if (existsSync(stamp)) {
    // A stamp from the future means that the clock was set back.
    if (Math.abs(Date.now() - statSync(stamp).mtimeMs) < REWRITE_INTERVAL_MS) return;
    await rewriteLog(socket);
  }
  writeFileSync(stamp, `${new Date().toISOString()}\n`);
}

async function rewriteLog(socket: PrivateSocket): Promise<void> {
  await socket.send('BGREWRITEAOF');
  let state: string;
  do {
    await sleep(POLL_MS);
    state = String(await socket.send('INFO', 'persistence'));
  } while (/^aof_rewrite_(in_progress|scheduled):1/m.test(state));
  // A Redis that was restarted meanwhile also says "ok", but has timed no rewrite.
  if (!/^aof_last_bgrewrite_status:ok/m.test(state) || /^aof_last_rewrite_time_sec:-1/m.test(state)) {
    throw new Error('The rewrite did not finish; see redis.log.');
  }
}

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
