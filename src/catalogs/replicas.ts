import { setTimeout as sleep } from 'node:timers/promises';
import type { Announcement } from '../collections/announcements.js';
import type { CollectionRef } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { noSuchCollection } from '../collections/snapshot.js';
import { GatewayError, StorageError } from '../core/errors.js';
import { timings } from '../core/timings.js';
import { catalogKind, type Settings } from './catalog.js';
import { Replica } from './replica.js';

/** Between calls of `checkAll`: the longest that a lost announcement leaves a process behind. */
export const CHECK_INTERVAL_MS = 1000;
/** How long a read waits for a version that has been announced, before it takes the one that is here. */
const PATIENCE_MS = 1000;

/** Told of each new version, and of `undefined` when the catalog is deleted. */
export type Watcher = (replica: Replica | undefined) => void;

interface Slot {
  ref: CollectionRef;
  replica?: Replica;
  watchers: Set<Watcher>;
  /** By `performance.now()`. */
  readAt: number;
  /** The last look at the store that was asked for. Looks run in turn. */
  last: Promise<unknown>;
  /** A look that has not begun, and so will see every write made before now. */
  next?: Promise<void>;
  /** Set while reads wait for an announced version. */
  announced?: Promise<unknown>;
}

/**
 * The catalogs that this process has lately been asked for. Announcements keep them current at once; `checkAll` keeps them
 * right when one is lost. While Redis is away they stay as they are.
 */
export class Replicas {
  private readonly slots = new Map<string, Slot>();

  constructor(private readonly store: CollectionStore) {}

  /** Starts to fetch an announced version. Reads wait for it, but not for long. */
  hear({ ref, head }: Announcement): void {
    const slot = ref.kind === catalogKind.name ? this.slots.get(keyOf(ref)) : undefined;
    if (!slot || (head && head.cursor === slot.replica?.snapshot.cursor)) return;
    // A look that fails is made good by the next check.
    const looked = this.look(slot).catch(() => undefined);
    const announced = Promise.race([looked, sleep(PATIENCE_MS, undefined, { ref: false })]).then(() => {
      if (slot.announced === announced) slot.announced = undefined;
    });
    slot.announced = announced;
  }

  /** Without a call to Redis, once the catalog is here. */
  async get(ref: CollectionRef): Promise<Replica> {
    let slot = this.slots.get(keyOf(ref));
    if (!slot) {
      slot = { ref, watchers: new Set(), readAt: 0, last: Promise.resolve() };
      this.slots.set(keyOf(ref), slot);
    }
    slot.readAt = performance.now();
    if (!slot.replica) await this.look(slot);
    else if (slot.announced) await slot.announced;
    if (!slot.replica) throw noSuchCollection(ref);
    return slot.replica;
  }

  /** Takes in every write made so far, if the catalog is here and Redis answers. */
  async refresh(ref: CollectionRef): Promise<void> {
    const slot = this.slots.get(keyOf(ref));
    if (!slot) return;
    await this.look(slot).catch((error: unknown) => {
      if (!(error instanceof StorageError)) throw error;
    });
  }

  /** Also lets go of the catalogs that nobody reads, but only while Redis answers, and they can be loaded again. */
  async checkAll(): Promise<void> {
    const checks = [...this.slots.values()].map(async (slot) => {
      await this.look(slot);
      if (slot.watchers.size > 0) slot.readAt = performance.now();
      else if (performance.now() - slot.readAt > timings.catalogIdleMs) this.forget(slot);
    });
    await Promise.all(checks);
  }

  /** Tells `watcher` of the present version, and of later ones until `signal` aborts. */
  async watch(ref: CollectionRef, signal: AbortSignal, watcher: Watcher): Promise<void> {
    await this.get(ref);
    if (signal.aborted) return;
    const slot = this.slots.get(keyOf(ref));
    slot?.watchers.add(watcher);
    signal.addEventListener('abort', () => slot?.watchers.delete(watcher));
    watcher(slot?.replica);
  }

  private look(slot: Slot): Promise<void> {
    slot.next ??= slot.last.then(async () => {
      slot.next = undefined;
      try {
        await this.update(slot);
      } finally {
        // Otherwise every unknown name that a caller asks for would stay in memory.
        if (!slot.replica && !slot.next) this.forget(slot);
      }
    });
    slot.last = slot.next.catch(() => undefined);
    return slot.next;
  }

  private forget(slot: Slot): void {
    if (this.slots.get(keyOf(slot.ref)) === slot) this.slots.delete(keyOf(slot.ref));
  }

  private async update(slot: Slot): Promise<void> {
    const head = await this.store.find<Settings>(slot.ref);
    if (head?.cursor === slot.replica?.snapshot.cursor) return;
    try {
      slot.replica = head && (await (slot.replica?.follow(this.store, head) ?? Replica.load(head)));
    } catch (error) {
      // Deleted while it was being read.
      if (error instanceof GatewayError && error.code === 'not_found') return this.update(slot);
      throw error;
    }
    for (const watcher of slot.watchers) watcher(slot.replica);
  }
}

function keyOf({ tenant, name }: CollectionRef): string {
  return `${tenant}:${name}`;
}
