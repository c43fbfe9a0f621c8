import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { messageOf, StartupError } from '../core/errors.js';
import { sharedKey } from '../redis/keys.js';
import { scriptsIn } from '../redis/script.js';
import type { Subscriber } from '../redis/subscriber.js';
import type { BlobOwner, Blobs } from './blobs.js';

/** A due-set of the jobs that may have files outside Redis. The job scripts spell it too. */
export const FILES_KEY = sharedKey('files');
const STORAGE_KEY = sharedKey('storage');
const IN_REDIS = 'redis';
/** No tenant can have this name. */
const MARKER_TENANT = '+storage';

const load = scriptsIn(new URL('./lua/', import.meta.url));
const IDENTIFY = load<string>('identify');
const CHOOSE = load<'chosen' | 'changed' | 'has files' | 'in use'>('choose-storage');

export function isMarker({ tenant }: BlobOwner): boolean {
  return tenant === MARKER_TENANT;
}

/** Every running process listens to one of these. */
function storageChannel(redis: Redis, storage: string): string {
  return sharedKey('storage', String(redis.options.db ?? 0), storage);
}

/** Whether any process is running on this Redis, unless it is a private one with files in its own data folder. */
export async function isInUse(redis: Redis): Promise<boolean> {
  return (await redis.pubsub('CHANNELS', storageChannel(redis, '*'))).length > 0;
}

/** False if jobs have files in some other place than `blobs`. */
export async function seesFiles(redis: Redis, blobs: Blobs | undefined): Promise<boolean> {
  const { owner, id: name } = await redis.hgetall(STORAGE_KEY);
  if (!owner || !name || !(await redis.exists(FILES_KEY))) return true;
  return (await blobs?.open({ tenant: MARKER_TENANT, id: owner, name })) !== undefined;
}

/**
 * Refuses to start a process that would keep files where the others on its Redis cannot read them. Paths prove nothing,
 * since two machines may have one path and one volume two. So Redis names an empty marker blob that each must see.
 *
 * Each process subscribes to a channel named for its storage, which shows whether any still uses it. `subscriber` is
 * absent for a private Redis with files in its own data folder: there is nobody to disagree with.
 */
export async function agreeOnStorage(redis: Redis, blobs: Blobs | undefined, subscriber?: Subscriber): Promise<void> {
  const channelOf = (storage: string): string => storageChannel(redis, storage);
  const readChoice = async (): Promise<string> => (await redis.hget(STORAGE_KEY, 'id')) ?? IN_REDIS;
  for (;;) {
    const chosen = await readChoice();
    const own = blobs ? await findOrMakeMarker(redis, blobs, chosen, !subscriber) : IN_REDIS;
    await subscriber?.subscribe(channelOf(own), () => undefined);
    if (own === chosen) {
      if ((await readChoice()) === chosen) return;
    } else {
      const reply = await CHOOSE.run(
        redis,
        STORAGE_KEY,
        FILES_KEY,
        chosen,
        channelOf(chosen),
        own,
        Number(!subscriber),
      );
      if (reply === 'chosen') return;
      if (reply !== 'changed') throw disagreement(reply, chosen, blobs);
    }
  }
}

/** Gives the name of the marker. */
async function findOrMakeMarker(redis: Redis, blobs: Blobs, chosen: string, isPrivate: boolean): Promise<string> {
  const owner = { tenant: MARKER_TENANT, id: await IDENTIFY.run(redis, STORAGE_KEY, randomUUID()) };
  try {
    if (await blobs.open({ ...owner, name: chosen })) return chosen;
    for await (const other of blobs.list()) {
      if (!isMarker(other) || other.id === owner.id) continue;
      // Each gateway would erase the other's files as orphans.
      if (!isPrivate) throw belongsElsewhere(blobs);
      await blobs.deleteAll(other);
    }
    const name = randomUUID();
    await blobs.put({ ...owner, name }, []);
    return name;
  } catch (error) {
    if (error instanceof StartupError) throw error;
    const reason = messageOf((error as Error).cause ?? error);
    throw new StartupError(`Files cannot be kept in ${blobs.location} (${reason}). Check the "storage" setting.`);
  }
}

function belongsElsewhere({ location }: Blobs): StartupError {
  return new StartupError(
    `${location} holds the files of another Redis. Give each gateway its own "storage". If this Redis has lost its data, empty ${location}.`,
  );
}

function disagreement(reason: 'has files' | 'in use', chosen: string, blobs: Blobs | undefined): StartupError {
  const own = `This process would keep large files in ${blobs?.location ?? 'Redis'}`;
  const theirs = chosen === IN_REDIS ? 'in Redis' : 'in a place that it does not see';
  const cure = 'Give every process the same "storage" setting, and for a folder mount the same volume in each.';
  return new StartupError(
    reason === 'in use'
      ? `${own}, but a running process of this gateway keeps them ${theirs}. ${cure} To change it, stop them all first.`
      : `${own}, but this gateway's jobs have theirs ${theirs}. ${cure} If those files are lost for good, run "redis-cli HDEL ${STORAGE_KEY} id".`,
  );
}
