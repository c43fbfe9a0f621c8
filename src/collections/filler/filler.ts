import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { GatewayError, StorageError } from '../../core/errors.js';
import { timings } from '../../core/timings.js';
import type { Jobs, Plan } from '../../jobs/index.js';
import { claimDue } from '../../redis/due-set.js';
import { repeat } from '../../runtime/repeat.js';
import { isMachineTextUpTo, type Address, type CollectionRef, type Entry, type Place } from '../cell.js';
import type { CollectionStore } from '../collection-store.js';
import { encodePlace } from '../encoding.js';
import { collectionKey, DUE_KEY } from '../keys.js';
import { Lease, LeaseLost } from '../lease.js';
import type { Snapshot } from '../snapshot.js';
import { unlessGone } from './batch-jobs.js';
import { Batcher, type TakesContext } from './batch.js';
import { unfilled } from './discover.js';
import { fillNow, type FillNowOptions } from './fill-now.js';
import { FillPass } from './fill-pass.js';
import { FillState, steps, type Failure, type FillStatus } from './fill-state.js';
import type { FillError, FillKind } from './kind.js';
import { forgetUnsupported, isUnsupported } from './unsupported.js';

const POLL_INTERVAL_MS = 100;
const BATCH_PATIENCE_MS = 10_000;
const MAX_PASSES = 16;
const CELLS_PER_PLAN = 1000;

export interface FillRequest {
  locale: string;
  provider?: string;
  glossaries?: string[];
  /** Narrows the missing and stale cells. */
  only?: (entry: Entry) => boolean;
}

export interface Estimate extends Pick<Plan, 'provider' | 'usage' | 'price' | 'currency'> {
  cells: number;
}

/** Turns missing and stale cells into ordinary jobs, and writes what they bring. */
export class Filler {
  private readonly kinds: Map<string, FillKind<unknown>>;

  constructor(
    private readonly redis: Redis,
    private readonly store: CollectionStore,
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
    const fillState = new FillState(this.redis, ref);
    await fillState.apply([
      steps.note(`provider:${locale}`, provider ?? ''),
      steps.note(`glossaries:${locale}`, request.glossaries?.join() ?? ''),
      steps.note(`stopped:${locale}`, ''),
    ]);
    let cells = 0;
    for await (const entries of unfilled(snapshot, locale)) {
      const wanted = entries.filter(only).map((entry) => steps.cell('want', entry, locale));
      await fillState.apply(wanted);
      cells += wanted.length;
    }
    return cells;
  }

  /** Has these cells translated again in the background, because their terms or corrections have changed. Their text stays until then. */
  async refill(ref: CollectionRef, locale: string, only: (entry: Entry) => boolean): Promise<void> {
    const fillState = new FillState(this.redis, ref);
    // Between passes: one that is under way has read the old stamp, and would write old terms after the snapshot.
    const snapshot = await Lease.wait(this.redis, fillingKey(ref), async () => {
      const head = await this.store.open(ref);
      const stamp = steps.note(`terms:${locale}`, crypto.randomUUID());
      await fillState.apply([stamp, steps.note(`outdated:${locale}`, head.version)]);
      return head;
    });
    // A worker may have found the lease taken, and skipped its pass.
    await fillState.reschedule();
    for await (const entries of snapshot.scanEntries([locale])) {
      const wanted = entries.filter((entry) => isMachineTextUpTo(entry, locale, snapshot.version) && only(entry));
      await fillState.apply(wanted.map((entry) => steps.cell('want', entry, locale)));
    }
  }

  /** Gives up what `request` asked for and has not been done yet. */
  async stop(ref: CollectionRef, locale: string): Promise<void> {
    const fillState = new FillState(this.redis, ref);
    await fillState.apply([steps.note(`stopped:${locale}`, 1)]);
    await fillState.wakeAll();
  }

  /** What `request` would send. A text that recurs in batches far apart is counted in each, so this errs high. */
  async estimate(ref: CollectionRef, request: FillRequest): Promise<Estimate> {
    const { locale, provider, only = () => true } = request;
    const snapshot = await this.store.open(ref);
    const batcher = new Batcher(this.kindOf(ref), snapshot, this.takesContext);
    const { provider: name, usage, price, currency } = await this.checkRoute(batcher, request);
    const estimate: Estimate = { cells: 0, provider: name, usage, price, currency };
    const add = async (entries: Entry[]): Promise<void> => {
      estimate.cells += entries.length;
      for await (const batch of batcher.batches(batcher.order(locale, provider, request.glossaries), entries)) {
        const plan = await this.jobs.plan(batcher.submission(batch));
        for (const [figure, amount] of Object.entries(plan.usage) as [keyof typeof usage, number][])
          usage[figure] = Math.round(((usage[figure] ?? 0) + amount) * 1e6) / 1e6;
        if (estimate.price !== null) estimate.price = Math.round((estimate.price + plan.price!) * 1e6) / 1e6;
      }
    };
    const waiting: Entry[] = [];
    for await (const entries of unfilled(snapshot, locale)) {
      waiting.push(...entries.filter(only));
      if (waiting.length >= CELLS_PER_PLAN) await add(waiting.splice(0, CELLS_PER_PLAN));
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
    const fillState = new FillState(this.redis, ref);
    const cells = places.map((place) => ({ ...place, locale }));
    await fillState.apply(cells.map((cell) => steps.hold(cell, BATCH_PATIENCE_MS + waitMs)));
    try {
      // A batch that has these cells already is waited for, and its results then come from the translation memory.
      const deadline = performance.now() + BATCH_PATIENCE_MS;
      const usual = kind.route(snapshot.settings);
      const isAlike =
        (options.provider ?? usual.provider) === usual.provider && (options.from ?? usual.from) === usual.from;
      while (isAlike && !signal.aborted && performance.now() < deadline && (await fillState.isAnyInBatch(cells))) {
        await sleep(POLL_INTERVAL_MS);
      }
      const readStamp = async (): Promise<string | undefined> => (await fillState.notes())[`terms:${locale}`];
      const stamp = await readStamp();
      const failed = await fill();
      // A refill meanwhile has passed over these cells, which may now have the old terms.
      if ((await readStamp()) !== stamp) {
        const own = new Set(places.map(encodePlace));
        await this.refill(ref, locale, (entry) => own.has(encodePlace(entry)));
      }
      return failed;
    } finally {
      // If Redis is away, the hold runs out instead.
      await fillState.apply(cells.map((cell) => steps.hold(cell, 0))).catch(() => undefined);
    }
  }

  status(ref: CollectionRef): Promise<FillStatus> {
    return new FillState(this.redis, ref).status();
  }

  /** Some of the cells whose last try failed, in no order. */
  async failures(
    ref: CollectionRef,
    { locale, limit = 100 }: { locale?: string; limit?: number } = {},
  ): Promise<(Address & Failure)[]> {
    const failures: (Address & Failure)[] = [];
    for await (const failure of new FillState(this.redis, ref).failures(locale)) {
      failures.push(failure);
      if (failures.length >= limit) break;
    }
    return failures;
  }

  /** The targets that are left unfilled because the provider refused their language pair. */
  async unsupported({ ref, settings }: Snapshot): Promise<string[]> {
    const kind = this.kindOf(ref);
    const notes = await new FillState(this.redis, ref).notes();
    return kind.targets?.(settings).filter((locale) => isUnsupported(notes, locale, kind.route(settings))) ?? [];
  }

  /** Tries the failed cells again now, and the targets that the provider refused. */
  async retry(ref: CollectionRef): Promise<void> {
    const snapshot = await this.store.open(ref);
    const fillState = new FillState(this.redis, ref);
    await fillState.wakeAll();
    for (const locale of await this.unsupported(snapshot)) {
      await fillState.apply([forgetUnsupported(locale)]);
      for await (const entries of unfilled(snapshot, locale)) {
        await fillState.apply(entries.map((entry) => steps.cell('want', entry, locale)));
      }
    }
  }

  /** Does the background work until `stopping` aborts. Any number of processes may. */
  async run(stopping: AbortSignal, logger: Logger): Promise<void> {
    const passes = new Set<Promise<unknown>>();
    await repeat('The filler', POLL_INTERVAL_MS, stopping, logger, async () => {
      // A collection that is claimed comes due again, unless its pass ends well and reschedules it.
      const due = await claimDue(this.redis, DUE_KEY, MAX_PASSES - passes.size, timings.collectionLeaseMs / 2);
      for (const member of due) {
        const pass: Promise<unknown> = this.runPass(JSON.parse(member) as CollectionRef)
          .catch(unlessGone)
          .catch((error: unknown) => {
            if (error instanceof LeaseLost || error instanceof StorageError || stopping.aborted) return;
            // The results stay in their job until Redis has room for them.
            if (error instanceof GatewayError && error.code === 'overloaded') return;
            logger.error({ err: error }, 'Filling a collection failed');
          })
          .finally(() => passes.delete(pass));
        passes.add(pass);
      }
    });
    await Promise.all(passes);
  }

  private async runPass(ref: CollectionRef): Promise<void> {
    const { store, jobs, takesContext, retryDelayMs } = this;
    let passed = false;
    await Lease.ifFree(this.redis, fillingKey(ref), async ({ token }) => {
      await store.tidy(ref);
      const snapshot = await store.find(ref);
      if (snapshot)
        await new FillPass(
          store,
          jobs,
          takesContext,
          retryDelayMs,
          this.kindOf(ref),
          snapshot,
          new FillState(this.redis, ref, token),
        ).run();
      passed = true;
    });
    // Only after the lease is released. Otherwise another process could claim the next pass, find the lease taken,
    // and skip it.
    if (passed) await new FillState(this.redis, ref).reschedule();
  }

  /** An empty plan is refused for an unknown provider or language pair, as each job would be. */
  private checkRoute(batcher: Batcher, { locale, provider, glossaries }: FillRequest): Promise<Plan> {
    return this.jobs.plan(batcher.submission({ order: batcher.order(locale, provider, glossaries), cells: [] }));
  }

  private kindOf({ kind }: CollectionRef): FillKind<unknown> {
    const known = this.kinds.get(kind);
    if (!known) throw new Error(`The filler was not told of the kind "${kind}".`);
    return known;
  }
}

/** The lease that a fill pass holds. */
function fillingKey(ref: CollectionRef): string {
  return `${collectionKey(ref)}:filling`;
}
