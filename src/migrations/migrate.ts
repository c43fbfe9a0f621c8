import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { messageOf, StartupError } from '../core/errors.js';
import { sharedKey } from '../redis/keys.js';
import { postponeRewrite } from '../redis/log-rewrite.js';

/** Raised with any change to what is stored that an earlier release could not read, along with a migration. */
export const FORMAT_VERSION = 2;
export const FORMAT_KEY = sharedKey('format');
/** Stands in for the format while a backup is being restored. */
export const RESTORING = 'restoring';
/** Exists from a migration's first step to its last. The format is raised first, so that no earlier release starts. */
const MIGRATION_KEY = sharedKey('migration');

/** Refuses data of a later release, and marks an empty Redis. Gives whether the data must be migrated. */
export async function checkFormat(redis: Redis): Promise<boolean> {
  // A full Redis refuses even a write that would change nothing, and it takes a gateway to make room in it.
  if (!(await redis.exists(FORMAT_KEY))) {
    await redis.setnx(FORMAT_KEY, FORMAT_VERSION);
    await postponeRewrite(redis);
  }
  const [stored, migration] = await redis.mget(FORMAT_KEY, MIGRATION_KEY);
  if (stored === RESTORING) {
    throw new StartupError(
      'A restore of this data has not finished. Let it end, or run "transplice restore --force" again.',
    );
  }
  if (Number(stored) === 1) return true;
  if (Number(stored) === FORMAT_VERSION) return migration !== null;
  throw new StartupError(
    `Redis holds data in format ${stored}, and this release reads format ${FORMAT_VERSION}. Run the release that wrote it, or a later one.`,
  );
}

/** Resolves once all is in the present format. Processes that start together share the work. */
export async function migrate(redis: Redis, tenants: readonly string[], logger: Logger): Promise<void> {
  logger.info(`Migrating the stored data to format ${FORMAT_VERSION}`);
  try {
    const { migrateToFormat2 } = await import('./format-2/migration.js');
    logger.info({ jobs: await migrateToFormat2(redis, tenants) }, 'The stored data is migrated');
  } catch (cause) {
    const message = `Migrating the stored data stopped (${messageOf(cause)}). Nothing is lost: start again, and it goes on.`;
    throw new StartupError(message, { cause });
  }
}
