import type { Redis } from 'ioredis';
import { GatewayError } from '../core/errors.js';
import { collectionNamesKey } from '../redis/keys.js';
import type { MemoryBudget } from '../redis/memory-budget.js';
import type { CollectionRef } from './cell.js';
import { Changeset } from './changeset.js';
import type { Tally } from './coverage.js';
import { collectionKey } from './keys.js';
import { Lease, LeaseLost } from './lease.js';
import { noSuchCollection, Snapshot } from './snapshot.js';
import { Writer } from './writer.js';

const MAX_LEASES = 3;

export interface WriteOptions {
  /** Make the collection if there is none. Otherwise that is `not_found`. */
  create?: boolean;
  /** Shown in the list of versions: a word such as `import`. */
  note?: string;
}

export interface Written<Result> {
  /** The head after the write. */
  version: number;
  cursor: string;
  /** False if the changeset changed nothing, and so made no version. */
  changed: boolean;
  /** By locale; `SOURCE` for the sources. */
  tallies: Record<string, Tally>;
  /** What the writer's function returned. */
  result: Result;
}

/** Versioned collections of cells. They never expire, though a `Pruner` may drop their old versions. */
export class CollectionStore {
  /** The end of this process's queue for each collection: only its first writer asks Redis for the lease. */
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(
    private readonly redis: Redis,
    private readonly memoryBudget?: MemoryBudget,
  ) {}

  /** The collection at a version, by default its newest. A later one is `not_found`, and one too old `version_expired`. */
  find<Settings>(ref: CollectionRef, version?: number): Promise<Snapshot<Settings> | undefined> {
    return Snapshot.find(this.redis, ref, version);
  }

  /** As `find`, and an unknown collection is `not_found` too. */
  async open<Settings>(ref: CollectionRef, version?: number): Promise<Snapshot<Settings>> {
    const snapshot = await this.find<Settings>(ref, version);
    if (!snapshot) throw noSuchCollection(ref);
    return snapshot;
  }

  async names(tenant: string, kind: string): Promise<string[]> {
    return (await this.redis.smembers(collectionNamesKey(tenant, kind))).sort();
  }

  /**
   * Waits to be the collection's only writer, lets `change` fill a changeset, and makes that one version or nothing.
   * If `change` throws, nothing is written. It runs again if the lease is lost, so it should only read and edit;
   * it must not write to the same collection.
   */
  write<Settings, Result = void>(
    ref: CollectionRef,
    change: (changeset: Changeset<Settings>) => Result | Promise<Result>,
    { create = false, note = '' }: WriteOptions = {},
  ): Promise<Written<Result>> {
    return this.underLease(ref, async (lease) => {
      const base = await this.find<Settings>(ref);
      const writer = new Writer(this.redis, this.memoryBudget, ref, lease, base);
      await writer.unstage();
      if (!base && !create) throw noSuchCollection(ref);
      const changeset = new Changeset(base);
      const result = await change(changeset);
      // What a failure leaves staged is taken back by the next writer, or else by the filler.
      const made = await writer.write(changeset, note);
      const { version, cursor } = made ?? base!;
      return { version, cursor, changed: made !== undefined, tallies: made?.tallies ?? {}, result };
    });
  }

  /** Erases the collection with all its versions. False if there was none. */
  delete(ref: CollectionRef): Promise<boolean> {
    return this.underLease(ref, (lease) => new Writer(this.redis, this.memoryBudget, ref, lease, undefined).delete());
  }

  /** Frees what a writer that died has staged, unless another is at work. */
  async tidy(ref: CollectionRef): Promise<void> {
    const key = collectionKey(ref);
    const [lines, [logStart, logEnd]] = await Promise.all([
      this.redis.llen(`${key}:log`),
      this.redis.hmget(key, 'logStart', 'logEnd'),
    ]);
    if (Number(logStart) + lines <= Number(logEnd)) return;
    await Lease.ifFree(this.redis, `${key}:writing`, async (lease) => {
      await new Writer(this.redis, this.memoryBudget, ref, lease, await this.find(ref)).unstage();
    });
  }

  private underLease<Result>(ref: CollectionRef, work: (lease: Lease) => Promise<Result>): Promise<Result> {
    const key = collectionKey(ref);
    const attempt = async (): Promise<Result> => {
      for (let leases = 0; leases < MAX_LEASES; leases++) {
        try {
          return await Lease.wait(this.redis, `${key}:writing`, work);
        } catch (error) {
          if (!(error instanceof LeaseLost)) throw error;
        }
      }
      const message = 'The gateway kept losing touch with Redis, and changed nothing. Try again.';
      throw new GatewayError('storage_unavailable', message, { retryAfterSeconds: 1 });
    };
    const done = (this.queues.get(key) ?? Promise.resolve()).then(attempt);
    const end: Promise<void> = done
      .catch(() => undefined)
      .then(() => {
        if (this.queues.get(key) === end) this.queues.delete(key);
      });
    this.queues.set(key, end);
    return done;
  }
}
