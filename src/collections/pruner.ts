import type { Redis } from 'ioredis';
import { timings } from '../core/timings.js';
import type { Address, CollectionRef } from './cell.js';
import type { CollectionStore } from './collection-store.js';
import { AFTER_FLAGS, decodeTouch, encodePlace, encodeVersion } from './encoding.js';
import { unlessGone } from './filler/batch-jobs.js';
import { FillState } from './filler/fill-state.js';
import { collectionKey, localeKeyOf } from './keys.js';
import { PRUNE } from './scripts.js';
import { PAGE, unlessExpired, type Snapshot } from './snapshot.js';

const DAY_MS = 86_400_000;

/** A version expires once it is past either bound. */
export interface HistoryBounds {
  /** Since it was replaced. */
  days?: number;
  /** Counting from the newest. */
  versions?: number;
}

/** Called before these cells lose the revisions that `oldest` has no need of, and perhaps again after a crash. */
export type BeforeFreeing = (oldest: Snapshot, addresses: readonly Address[]) => Promise<void>;

/** Frees the history that is past the operator's bounds. Any number of processes may, beside readers and writers. */
export class Pruner {
  constructor(
    private readonly redis: Redis,
    private readonly store: CollectionStore,
    private readonly bounds: HistoryBounds,
    /** By kind of collection. */
    private readonly beforeFreeing: Partial<Record<string, BeforeFreeing>> = {},
  ) {}

  async pruneAll(tenants: readonly string[], kinds: readonly string[], stopping: AbortSignal): Promise<void> {
    for (const tenant of tenants) {
      for (const kind of kinds) {
        for (const name of await this.store.names(tenant, kind)) {
          if (stopping.aborted) return;
          await this.prune({ tenant, kind, name }, stopping).catch(unlessExpired).catch(unlessGone);
        }
      }
    }
  }

  /** Works in short steps. What an interrupted call leaves, the next one frees. */
  async prune(ref: CollectionRef, stopping?: AbortSignal): Promise<void> {
    const head = await this.store.open(ref);
    const version = await this.oldestToKeep(head);
    if (version === 1) return;
    const oldest = await this.store.open(ref, version);
    const { cursor, info } = oldest;
    const key = collectionKey(ref);
    const afterVersion = encodeVersion(version) + AFTER_FLAGS;
    for (let more = true; more && !stopping?.aborted;) {
      // If the start moves before the lines are read, the script notices.
      const start = Number(await this.redis.hget(key, 'logStart'));
      const count = Math.min(PAGE, info.logEnd - start);
      const lines = count > 0 ? await this.redis.lrange(`${key}:log`, 0, count - 1) : [];
      const touches = lines.map(decodeTouch);
      if (touches.length > 0) await this.beforeFreeing[ref.kind]?.(oldest, touches);
      const cells = touches.flatMap((touch) => [localeKeyOf(touch.locale), encodePlace(touch)]);
      more = (await PRUNE.run(this.redis, key, version, cursor, info.logEnd, PAGE, afterVersion, start, cells)) === 1;
    }
  }

  private async oldestToKeep(head: Snapshot): Promise<number> {
    const { days, versions = Infinity } = this.bounds;
    const byAge = days === undefined ? 1 : await versionAt(head, Date.now() - days * DAY_MS);
    const wanted = Math.max(byAge, head.version - versions + 1);
    if (wanted <= head.head.oldest) return head.head.oldest;
    // A request that began a moment ago may still be reading the version that was the newest then.
    const beingRead = await versionAt(head, Date.now() - timings.historyGraceMs);
    const beingFilled = await new FillState(this.redis, head.ref).oldestVersionNeeded();
    return Math.max(head.head.oldest, Math.min(wanted, beingRead, beingFilled));
  }
}

/** The version that was the newest at a time, or else the oldest that is kept. */
async function versionAt(head: Snapshot, time: number): Promise<number> {
  let [low, high] = [head.head.oldest, head.version];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const [record] = await head.versions({ before: middle + 1, limit: 1 });
    if (record && Date.parse(record.createdAt) > time) high = middle - 1;
    else low = middle;
  }
  return low;
}
