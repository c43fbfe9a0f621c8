import type { Redis } from 'ioredis';
import { inPages } from '../../core/pages.js';
import { timings } from '../../core/timings.js';
import type { Address, CollectionRef, Place } from '../cell.js';
import { decodeAddress, encodeAddress, escapeName } from '../encoding.js';
import { AWAITING_BUDGET_KEY, dueEntry, collectionKey } from '../keys.js';
import { LeaseLost } from '../lease.js';
import { PAGE } from '../snapshot.js';
import type { Order } from './batch.js';
import type { FillError } from './kind.js';
import { APPLY, READ_DUE, RESCHEDULE } from './scripts.js';

/** A batch as stored. With the collection at `version`, it gives the same request each time. */
export interface BatchRecord {
  id: string;
  version: number;
  order: Order;
  /** Absent until it is submitted. */
  job?: string;
}

export interface Failure extends FillError {
  attempts: number;
  failedAt: string;
  /** Null if another try would fail in the same way. */
  retryAt: string | null;
  /** The cell itself is at fault, so from now on it is sent in a batch of its own. */
  alone: boolean;
}

/** Named values: the version and settings last seen, what each locale was asked for, and counts by locale. */
export type Notes = Record<string, string>;

export interface FillStatus {
  /** False from a change until the filler has looked at it. */
  upToDate: boolean;
  /** Cells waiting for a translation, and cells whose last try failed and which will be tried again. */
  locales: Record<string, { pending: number; failed: number }>;
}

/**
 * - `want`: the cell needs a translation. It is due after a short wait, so that others can share its request.
 * - `wake`: if it has failed, it is due now.
 * - `again`: it is due now, even if it was in a batch.
 * - `send`: it is in a batch.
 * - `drop`: it needs no translation any more.
 *
 * All but `send` clear the cell's failure.
 */
type CellStep = 'want' | 'wake' | 'again' | 'send' | 'drop';
export type Step = [name: string, subject: string, argument: string | number];

export const steps = {
  cell: (name: CellStep, { unit, field }: Place, locale: string): Step => [
    name,
    encodeAddress({ unit, field, locale }),
    name === 'want' ? timings.fillBufferMs : '',
  ],
  fail: (address: Address, failure: Failure, delayMs: number): Step[] => [
    ['fail', encodeAddress(address), JSON.stringify(failure)],
    ['delay', encodeAddress(address), delayMs],
  ],
  /** Makes a cell due after so long, unless it is in a batch. */
  hold: (address: Address, delayMs: number): Step => ['hold', encodeAddress(address), delayMs],
  save: (batch: BatchRecord): Step => ['batch', batch.id, JSON.stringify(batch)],
  open: (batch: BatchRecord, places: readonly Place[]): Step[] => [
    steps.save(batch),
    ['cells', batch.id, JSON.stringify(places.map(({ unit, field }) => [unit, field]))],
    ...places.map((place) => steps.cell('send', place, batch.order.locale)),
  ],
  close: ({ id }: BatchRecord): Step => ['close', id, ''],
  note: (name: string, value: string | number): Step => ['note', name, value],
};

/** What the filler stores about one collection: the cells that need translating, its batches, and its failures. */
export class FillState {
  private readonly key: string;

  /** With the token of the filler's lease, writes fail as `LeaseLost` once that has passed. */
  constructor(
    private readonly redis: Redis,
    private readonly ref: CollectionRef,
    private readonly token = '',
  ) {
    this.key = collectionKey(ref);
  }

  /** All or nothing. */
  async apply(list: readonly Step[]): Promise<void> {
    if (list.length === 0) return;
    const applied = await APPLY.run(this.redis, this.key, dueEntry(this.ref), this.token, list.flat());
    if (!applied && this.token) throw new LeaseLost();
  }

  notes(): Promise<Notes> {
    return this.redis.hgetall(`${this.key}:fill`);
  }

  async due(count: number): Promise<Address[]> {
    return (await READ_DUE.run(this.redis, this.key, timings.fillBufferMs, count)).map(decodeAddress);
  }

  async isAnyInBatch(addresses: readonly Address[]): Promise<boolean> {
    return (await this.redis.zmscore(`${this.key}:wanted`, addresses.map(encodeAddress))).includes('inf');
  }

  async batches(): Promise<BatchRecord[]> {
    return (await this.redis.hvals(`${this.key}:batches`)).map((batch) => JSON.parse(batch) as BatchRecord);
  }

  /** The filler reads the log after the version that it last saw, and each batch at its own version. */
  async oldestVersionNeeded(): Promise<number> {
    // In this order, since a batch that is made meanwhile is of no earlier version than the one last seen.
    const seen = Number((await this.notes()).version ?? 0);
    return (await this.batches()).reduce((oldest, { version }) => Math.min(oldest, version), seen);
  }

  async placesOf({ id }: BatchRecord): Promise<Place[]> {
    const places = JSON.parse((await this.redis.hget(`${this.key}:batch-cells`, id)) ?? '[]') as [string, string][];
    return places.map(([unit, field]) => ({ unit, field }));
  }

  async failuresOf(places: readonly Place[], locale: string): Promise<(Failure | undefined)[]> {
    if (places.length === 0) return [];
    const cells = places.map(({ unit, field }) => encodeAddress({ unit, field, locale }));
    const failures = await this.redis.hmget(`${this.key}:failures`, ...cells);
    return failures.map((failure) => (failure === null ? undefined : (JSON.parse(failure) as Failure)));
  }

  async *failures(locale?: string): AsyncGenerator<Address & Failure> {
    const prefix = locale === undefined ? '' : `${escapeName(locale)}\0`;
    for await (const page of this.redis.hscanStream(`${this.key}:failures`, { count: PAGE })) {
      for (const [cell, failure] of inPages(page as string[], 2)) {
        if (cell!.startsWith(prefix)) yield { ...decodeAddress(cell!), ...(JSON.parse(failure!) as Failure) };
      }
    }
  }

  /** Makes every failed cell due now. */
  async wakeAll(): Promise<void> {
    const list: Step[] = [];
    for await (const failure of this.failures()) {
      list.push(steps.cell('wake', failure, failure.locale));
      if (list.length >= PAGE) await this.apply(list.splice(0));
    }
    await this.apply(list);
  }

  /** Asks for `wakeAll` once the tenant's budget has this much left. */
  async awaitBudget(unit: string, amount: number): Promise<void> {
    const { tenant, kind, name } = this.ref;
    await this.redis.zadd(AWAITING_BUDGET_KEY, 'LT', amount, JSON.stringify({ tenant, kind, name, unit }));
  }

  async status(): Promise<FillStatus> {
    const [version, notes] = await Promise.all([this.redis.hget(this.key, 'version'), this.notes()]);
    const locales = Object.entries(notes).flatMap(([name, wanted]) => {
      if (!name.startsWith('wanted:') || wanted === '0') return [];
      const locale = name.slice('wanted:'.length);
      const failed = Number(notes[`failed:${locale}`] ?? 0);
      return [[locale, { pending: Number(wanted) - failed, failed }] as const];
    });
    return { upToDate: version === notes.version, locales: Object.fromEntries(locales) };
  }

  async reschedule(): Promise<void> {
    await RESCHEDULE.run(this.redis, this.key, dueEntry(this.ref), timings.fillPollMs, timings.collectionLeaseMs);
  }
}
