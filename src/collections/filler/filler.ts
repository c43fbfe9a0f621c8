import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { GatewayError, StorageError } from '../../core/errors.js';
import type { Jobs, Plan } from '../../jobs/index.js';
import { repeat } from '../../runtime/repeat.js';
import type { Address, CollectionRef, Entry, Place } from '../cell.js';
import { collectionKey } from '../store-keys.js';
import type { Store } from '../store.js';
import { Turn, TurnLost } from '../turn.js';
import { unlessGone } from './batch-jobs.js';
import { Batcher, type TakesContext } from './batch.js';
import { unfilled } from './discover.js';
import { fillNow, type FillNowOptions } from './fill-now.js';
import type { FillError, FillKind } from './kind.js';
import { TAKE_FROM_AGENDA } from './ledger-scripts.js';
import { Ledger, steps, type Failure, type FillStatus } from './ledger.js';
import { Visit } from './visit.js';

const AGENDA_INTERVAL_MS = 100;
const BATCH_PATIENCE_MS = 10_000;
const MAX_VISITS = 16;
const CELLS_PER_PLAN = 1000;

export interface FillRequest {
  locale: string;
  provider?: string;
  /** Narrows the missing and stale cells. */
  only?: (entry: Entry) => boolean;
}

export interface Estimate extends Pick<Plan, 'provider' | 'usage' | 'price'> {
  cells: number;
}

/** Turns missing and stale cells into ordinary jobs, and writes what they bring. */
export class Filler {
  private readonly kinds: Map<string, FillKind<unknown>>;

  constructor(
    private readonly redis: Redis,
    private readonly store: Store,
    private readonly jobs: Jobs,
    kinds: readonly FillKind[],
    private readonly takesContext: TakesContext,
    /** The wait before a failed cell's first retry. It doubles each time, up to an hour. */
    private readonly retryDelayMs: number,
  ) {
    this.kinds = new Map(kinds.map((kind) => [kind.name, kind as FillKind<unknown>]));
  }

  /** Has a locale's missing and stale cells filled in the background, once. Gives their number. */
  async request(ref: CollectionRef, request: FillRequest): Promise<number> {
    const { locale, provider, only = () => true } = request;
    const snapshot = await this.store.open(ref);
    await this.checkRoute(new Batcher(this.kindOf(ref), snapshot, this.takesContext), request);
    const ledger = new Ledger(this.redis, ref);
    await ledger.apply([steps.note(`provider:${locale}`, provider ?? ''), steps.note(`stopped:${locale}`, '')]);
    let cells = 0;
    for await (const entries of unfilled(snapshot, locale)) {
      const wanted = entries.filter(only).map((entry) => steps.cell('want', entry, locale));
      await ledger.apply(wanted);
      cells += wanted.length;
    }
    return cells;
  }

  /** Gives up what `request` asked for and has not been done yet. */
  async stop(ref: CollectionRef, locale: string): Promise<void> {
    const ledger = new Ledger(this.redis, ref);
    await ledger.apply([steps.note(`stopped:${locale}`, 1)]);
    await ledger.wakeAll();
  }

  /** What `request` would send. A text that recurs in batches far apart is counted in each, so this errs high. */
  async estimate(ref: CollectionRef, request: FillRequest): Promise<Estimate> {
    const { locale, provider, only = () => true } = request;
    const snapshot = await this.store.open(ref);
    const batcher = new Batcher(this.kindOf(ref), snapshot, this.takesContext);
    const { provider: name, usage, price } = await this.checkRoute(batcher, request);
    const estimate: Estimate = { cells: 0, provider: name, usage, price };
    const add = async (entries: Entry[]): Promise<void> => {
      estimate.cells += entries.length;
      for await (const batch of batcher.batches(batcher.order(locale, provider), entries)) {
        const plan = await this.jobs.plan(batcher.submission(batch));
        for (const figure of Object.keys(usage) as (keyof typeof usage)[]) usage[figure] += plan.usage[figure];
        if (estimate.price !== null) estimate.price = Math.round((estimate.price + plan.price!) * 1e6) / 1e6;
      }
    };
    const waiting: Entry[] = [];
    for await (const entries of unfilled(snapshot, locale)) {
      if (waiting.push(...entries.filter(only)) >= CELLS_PER_PLAN) await add(waiting.splice(0, CELLS_PER_PLAN));
    }
    await add(waiting);
    return estimate;
  }

  /**
   * Translates these cells now, current or not, and writes them. A person's cell is skipped and costs nothing.
   * Gives those that failed; a refusal of the job itself, such as an unknown provider, is thrown.
   */
  async fillNow(ref: CollectionRef, places: readonly Place[], options: FillNowOptions): Promise<(Place & FillError)[]> {
    const { locale, waitMs, signal } = options;
    const kind = this.kindOf(ref);
    const snapshot = await this.store.open(ref);
    const batcher = new Batcher(kind, snapshot, this.takesContext);
    const fill = (): Promise<(Place & FillError)[]> =>
      fillNow(this.store, this.jobs, batcher, snapshot, places, options);
    if (places.length === 0 || !kind.targets?.(snapshot.settings).includes(locale)) return fill();

    // The background wants these cells too, and two requests in flight would both be paid for.
    const ledger = new Ledger(this.redis, ref);
    const cells = places.map((place) => ({ ...place, locale }));
    await ledger.apply(cells.map((cell) => steps.hold(cell, BATCH_PATIENCE_MS + waitMs)));
    try {
      // What a batch brings is in the memory afterwards.
      const deadline = performance.now() + BATCH_PATIENCE_MS;
      const usual = kind.route(snapshot.settings);
      const isAlike =
        (options.provider ?? usual.provider) === usual.provider && (options.from ?? usual.from) === usual.from;
      while (isAlike && !signal.aborted && performance.now() < deadline && (await ledger.isAnyInBatch(cells))) {
        await sleep(AGENDA_INTERVAL_MS);
      }
      return await fill();
    } finally {
      // If Redis is away, the hold runs out instead.
      await ledger.apply(cells.map((cell) => steps.hold(cell, 0))).catch(() => undefined);
    }
  }

  status(ref: CollectionRef): Promise<FillStatus> {
    return new Ledger(this.redis, ref).status();
  }

  /** Some of the cells whose last try failed, in no order. */
  async failures(
    ref: CollectionRef,
    { locale, limit = 100 }: { locale?: string; limit?: number } = {},
  ): Promise<(Address & Failure)[]> {
    const failures: (Address & Failure)[] = [];
    for await (const failure of new Ledger(this.redis, ref).failures(locale)) {
      if (failures.push(failure) >= limit) break;
    }
    return failures;
  }

  /** Tries the failed cells again now. */
  retry(ref: CollectionRef): Promise<void> {
    return new Ledger(this.redis, ref).wakeAll();
  }

  /** Does the background work until `stopping` aborts. Any number of processes may. */
  async run(stopping: AbortSignal, logger: Logger): Promise<void> {
    const visits = new Set<Promise<unknown>>();
    await repeat('The filler', AGENDA_INTERVAL_MS, stopping, logger, async () => {
      for (const member of await TAKE_FROM_AGENDA.run(this.redis, MAX_VISITS - visits.size)) {
        const visit: Promise<unknown> = this.visit(JSON.parse(member) as CollectionRef)
          .catch(unlessGone)
          .catch((error: unknown) => {
            if (error instanceof TurnLost || error instanceof StorageError || stopping.aborted) return;
            // The results stay in their job until Redis has room for them.
            if (error instanceof GatewayError && error.code === 'overloaded') return;
            logger.error({ err: error }, 'Filling a collection failed');
          })
          .finally(() => visits.delete(visit));
        visits.add(visit);
      }
    });
    await Promise.all(visits);
  }

  private async visit(ref: CollectionRef): Promise<void> {
    const { store, jobs, takesContext, retryDelayMs } = this;
    let visited = false;
    await Turn.ifFree(this.redis, `${collectionKey(ref)}:fillers`, async ({ token }) => {
      await store.tidy(ref);
      const snapshot = await store.find(ref);
      if (snapshot)
        await new Visit(
          store,
          jobs,
          takesContext,
          retryDelayMs,
          this.kindOf(ref),
          snapshot,
          new Ledger(this.redis, ref, token),
        ).run();
      visited = true;
    });
    // Only after the turn has ended, or a process called by this could find it taken, and the call would be lost.
    if (visited) await new Ledger(this.redis, ref).reschedule();
  }

  /** An empty plan is refused for an unknown provider or language pair, as each job would be. */
  private checkRoute(batcher: Batcher, { locale, provider }: FillRequest): Promise<Plan> {
    return this.jobs.plan(batcher.submission({ order: batcher.order(locale, provider), cells: [] }));
  }

  private kindOf({ kind }: CollectionRef): FillKind<unknown> {
    const known = this.kinds.get(kind);
    if (!known) throw new Error(`The filler was not told of the kind "${kind}".`);
    return known;
  }
}
