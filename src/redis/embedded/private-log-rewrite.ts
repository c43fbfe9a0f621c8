import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REWRITE_INTERVAL_MS, rewriteLog } from '../log-rewrite.js';
import type { PrivateSocket } from './private-socket.js';

/** The time of the last rewrite is kept in the folder, so a gateway that never runs for a whole day rewrites too. */
export async function rewritePrivateLogIfDue(folder: string, socket: PrivateSocket): Promise<void> {
  const stamp = join(folder, 'last-rewrite');
  if (existsSync(stamp)) {
    // A stamp from the future means that the clock was set back.
    if (Math.abs(Date.now() - statSync(stamp).mtimeMs) < REWRITE_INTERVAL_MS) return;
    await rewriteLog((command, ...args) => socket.send(command, ...args));
  }
  writeFileSync(stamp, `${new Date().toISOString()}\n`);
}
