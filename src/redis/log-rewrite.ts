import { setTimeout as sleep } from 'node:timers/promises';
import { ReplyError, type Redis } from 'ioredis';
import type { Logger } from 'pino';
import { messageOf } from '../core/errors.js';
import { readInfo } from './info.js';
import { sharedKey } from './keys.js';

/*
 * Deleted text stays in Redis's append-only log until that is rewritten. It is promised gone within a day, and the
 * hour to spare is for the next check, the rewrite itself and a few more tries.
 */
export const REWRITE_INTERVAL_MS = 23 * 60 * 60 * 1000;
export const REWRITE_CHECK_MS = 10 * 60 * 1000;
const POLL_MS = 100;
/** It lapses when the next rewrite is due. */
const REWRITTEN_KEY = sharedKey('log-rewritten');

/** Every process may call this. One of them does the rewrite, and if it fails or stops, the next check tries again. */
export async function rewriteOutsideLogIfDue(redis: Redis, logger: Logger, stopping: AbortSignal): Promise<void> {
  if ((await readInfo(redis, 'persistence')).aof_enabled !== '1') return;
  if (!(await redis.set(REWRITTEN_KEY, '', 'PX', REWRITE_CHECK_MS, 'NX'))) return;
  try {
    await rewriteLog((command, ...args) => redis.call(command, ...args), stopping);
  } catch (error) {
    if (!isForbidden(error)) throw error;
    logger.warn(
      { reason: messageOf(error) },
      'Redis does not let the gateway rewrite its log, so deleted text stays there. Allow BGREWRITEAOF, or run it daily.',
    );
  }
  await postponeRewrite(redis);
}

/** For a log that holds no deleted text yet. */
export async function postponeRewrite(redis: Redis): Promise<void> {
  await redis.set(REWRITTEN_KEY, '', 'PX', REWRITE_INTERVAL_MS);
}

/** Managed services remove the command or deny it, each in its own words. */
function isForbidden(error: unknown): boolean {
  return error instanceof ReplyError && !/in progress|Can't execute/.test(messageOf(error));
}

/** Resolves once the log has been rewritten. */
export async function rewriteLog(
  send: (command: string, ...args: string[]) => Promise<unknown>,
  signal?: AbortSignal,
): Promise<void> {
  await send('BGREWRITEAOF');
  let state: string;
  do {
    await sleep(POLL_MS, undefined, { signal });
    state = String(await send('INFO', 'persistence'));
  } while (/^aof_rewrite_(in_progress|scheduled):1/m.test(state));
  // A Redis that was restarted meanwhile also says "ok", but has timed no rewrite.
  if (!/^aof_last_bgrewrite_status:ok/m.test(state) || /^aof_last_rewrite_time_sec:-1/m.test(state)) {
    throw new Error("The rewrite did not finish. Redis's own log says why.");
  }
}
