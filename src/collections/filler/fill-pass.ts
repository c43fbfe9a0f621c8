import { randomUUID } from 'node:crypto';
import { GatewayError } from '../../core/errors.js';
import { inPages } from '../../core/pages.js';
import { hasEnded, type Jobs } from '../../jobs/index.js';
import { describeWaitForBudget } from '../../usage/shortfall.js';
import { isMachineTextUpTo, needsFilling, type Entry, type Place } from '../cell.js';
import type { CollectionStore } from '../collection-store.js';
import type { Snapshot } from '../snapshot.js';
import { outcomeOf, unlessGone, writeTranslations } from './batch-jobs.js';
import {
  Batcher,
  fillErrorOf,
  hasSize,
  rebuild,
  UNTRANSLATABLE,
  type Answer,
  type Batch,
  type Expanded,
  type Failed,
  type Order,
  type TakesContext,
} from './batch.js';
import { mayFitInPart } from './budget-waits.js';
import { discover } from './discover.js';
import { steps, type BatchRecord, type FillState, type Notes, type Step } from './fill-state.js';
import type { FillError, FillKind } from './kind.js';
import { isUnsupported, noteUnsupported } from './unsupported.js';

const MAX_JOBS = 16;
const CELLS_PER_ROUND = 1000;
const LONGEST_DELAY_MS = 3_600_000;

/** The delay of a cell that is not retried. It stays among the wanted ones, where a new source, new settings or a request to retry wakes it. */
const NEVER_MS = 100 * 365 * 86_400_000;

/** Failures that the same text would meet again. */
const FINAL = [UNTRANSLATABLE, 'malformed_document', 'document_too_complex'];
/** Refusals of a job that end by themselves, after which the batch is submitted again. */
const TEMPORARY = ['backlog_full', 'overloaded', 'storage_unavailable'];
/** Failures that are about the text sent. */
const ABOUT_TEXT = [
  'provider_rejected',
  'provider_bad_reply',
  'provider_request_too_large',
  'malformed_document',
  'document_too_complex',
  'limits_too_small',
  'invalid_request',
];
/** Failures that are most often an outage, but that one text can cause too. */
const PERHAPS_ABOUT_TEXT = ['provider_unavailable', 'provider_timeout', 'internal_error'];

/**
 * One pass over a collection, by the process that holds its filler's lease: it finds new work, submits batches and
 * collects those that have ended. Any step may be cut short and done again.
 */
export class FillPass {
  private notes: Notes = {};

  constructor(
    private readonly store: CollectionStore,
    private readonly jobs: Jobs,
    private readonly takesContext: TakesContext,
    private readonly retryDelayMs: number,
    private readonly kind: FillKind<unknown>,
    private snapshot: Snapshot,
    private readonly fillState: FillState,
  ) {}

  async run(): Promise<void> {
    await this.catchUp();
    let batches = await this.fillState.batches();
    while (batches.length < MAX_JOBS && (await this.batchDueCells())) batches = await this.fillState.batches();
    const running = batches.filter(({ job }) => job !== undefined);
    const waiting = batches.filter(({ job }) => job === undefined);
    for (const record of waiting.slice(0, Math.max(0, MAX_JOBS - running.length))) await this.submit(record);
    for (const record of running) await this.collect(record);
  }

  private async catchUp(): Promise<void> {
    this.snapshot = await this.store.open(this.snapshot.ref);
    this.notes = await this.fillState.notes();
    await discover(this.snapshot, this.fillState, this.notes, this.targets() ?? []);
    this.notes = await this.fillState.notes();
  }

  /** Undefined if the collection is only filled on request. */
  private targets(): string[] | undefined {
    const { settings } = this.snapshot;
    return this.kind.targets?.(settings).filter((to) => !isUnsupported(this.notes, to, this.kind.route(settings)));
  }

  private orderFor(locale: string): Order | undefined {
    if (this.targets()?.includes(locale) === false) return undefined;
    if (this.notes[`stopped:${locale}`]) return undefined;
    const note = (name: string): string | undefined => this.notes[`${name}:${locale}`] || undefined;
    const order = this.batcherAt(this.snapshot).order(locale, note('provider'), note('glossaries')?.split(','));
    return { ...order, termsStamp: note('terms') };
  }

  /** Whether a wanted cell was translated before the locale's terms last changed. */
  private isOutdated(entry: Entry, locale: string): boolean {
    return isMachineTextUpTo(entry, locale, Number(this.notes[`outdated:${locale}`] ?? 0));
  }

  private async batchDueCells(): Promise<boolean> {
    const due = await this.fillState.due(CELLS_PER_ROUND);
    if (due.length === 0) return false;
    // A request may have wanted cells of a version, or by a provider, that came after this pass began.
    await this.catchUp();
    for (const locale of new Set(due.map((cell) => cell.locale))) {
      const places = due.filter((cell) => cell.locale === locale);
      const order = this.orderFor(locale);
      const entries = await this.snapshot.entries(places, [locale]);
      const failures = await this.fillState.failuresOf(places, locale);
      const list: Step[] = [];
      const together: Entry[] = [];
      const refills: Entry[] = [];
      for (const [index, entry] of entries.entries()) {
        const isRefill = entry && !needsFilling(entry, locale);
        if (!order || !entry || (isRefill && !this.isOutdated(entry, locale)))
          list.push(steps.cell('drop', places[index]!, locale));
        else if (failures[index]?.alone)
          list.push(...(await this.open(this.snapshot, { ...order, isRefill }, [entry])));
        else (isRefill ? refills : together).push(entry);
      }
      if (order) {
        list.push(...(await this.open(this.snapshot, order, together)));
        list.push(...(await this.open(this.snapshot, { ...order, isRefill: true }, refills)));
      }
      await this.fillState.apply(list);
    }
    return true;
  }

  /** The steps that put these cells into new batches. */
  private async open(snapshot: Snapshot, order: Order, entries: Entry[]): Promise<Step[]> {
    const failed: Failed[] = [];
    const opened: Step[] = [];
    for await (const batch of this.batcherAt(snapshot).batches(order, entries, failed)) {
      opened.push(...steps.open({ id: randomUUID(), version: snapshot.version, order }, entriesOf(batch)));
    }
    return [...opened, ...(await this.fail(order.locale, failed, false))];
  }

  /** The batch is stored first and its id is the idempotency key, so a crash at any point leads to one job. */
  private async submit(record: BatchRecord): Promise<void> {
    const [batch, snapshot] = await this.load(record);
    if (this.isSuperseded(record) || this.hasOldTerms(record)) return this.reopen(record);
    if (batch.cells.every(({ items }) => items.length === 0)) return this.finishBatch(record, []);
    try {
      const submission = this.batcherAt(snapshot).submission(batch);
      const { id } = await this.jobs.submit({ ...submission, idempotencyKey: `fill:${record.id}` });
      await this.fillState.apply([steps.save({ ...record, job: id })]);
    } catch (error) {
      if (!(error instanceof GatewayError)) throw error;
      if (TEMPORARY.includes(error.code)) return;
      const { shortfall, renewsAt } = error.details;
      if (!shortfall) return this.finishBatch(record, fillErrorOf(error, error.code));
      if (mayFitInPart(shortfall, batch.cells.length)) {
        const halves = await this.openHalves(snapshot, record.order, entriesOf(batch));
        return this.fillState.apply([steps.close(record), ...halves]);
      }
      const message = describeWaitForBudget(shortfall.left, shortfall.unit, renewsAt!);
      await this.finishBatch(record, { code: error.code, message, isWoken: true });
      await this.fillState.awaitBudget(shortfall.unit, shortfall.needed / batch.cells.length);
    }
  }

  private async collect(record: BatchRecord): Promise<void> {
    const { jobs } = this;
    const ref = { tenant: this.snapshot.ref.tenant, id: record.job! };
    const job = await jobs.find(ref).catch(unlessGone);
    if (!job) return this.reopen(record);
    if (this.hasOldTerms(record) || (job.status !== 'completed' && this.isSuperseded(record))) {
      if (!hasEnded(job.status)) await jobs.cancel(ref).catch(() => undefined);
      return this.reopen(record);
    }
    if (!hasEnded(job.status)) return;
    await this.finishBatch(record, await outcomeOf(jobs, ref.tenant, job), job.spec.sourceCharacters);
  }

  /** Whether the locale was stopped or given another provider. The old job may be waiting for one that is down. */
  private isSuperseded({ order }: BatchRecord): boolean {
    const present = this.orderFor(order.locale);
    return !present || present.provider !== order.provider;
  }

  /** A job keeps the terms that it was accepted with. The memory answers for what they did not touch. */
  private hasOldTerms({ order }: BatchRecord): boolean {
    const present = this.orderFor(order.locale) ?? order;
    return present.termsStamp !== order.termsStamp || String(present.glossaries) !== String(order.glossaries);
  }

  /** Gives up a batch, and makes its cells due again. */
  private async reopen(record: BatchRecord): Promise<void> {
    const places = await this.fillState.placesOf(record);
    await this.fillState.apply([
      steps.close(record),
      ...places.map((at) => steps.cell('again', at, record.order.locale)),
    ]);
  }

  /** Writes what a batch brought, and decides what follows for each of its cells. */
  private async finishBatch(record: BatchRecord, outcome: Answer[] | FillError, characters = 0): Promise<void> {
    const { store } = this;
    const { order } = record;
    const { locale } = order;
    if (!Array.isArray(outcome) && outcome.code === 'unsupported_language_pair' && this.kind.targets) {
      await this.fillState.apply(noteUnsupported(this.notes, locale, order));
      this.notes = await this.fillState.notes();
      // Its cells are dropped when they come due, like those of any locale that is no longer a target.
      return this.reopen(record);
    }
    const [batch, snapshot, places] = await this.load(record);
    // Translations go to cells by position. The memory answers for the items that have not changed.
    if (Array.isArray(outcome) && !hasSize(batch, outcome.length, characters)) return this.reopen(record);
    const sent = entriesOf(batch);
    const { translated, refused } = Array.isArray(outcome) ? rebuild(batch, outcome) : { translated: [], refused: [] };
    if (translated.length > 0)
      await writeTranslations(store, snapshot.ref, locale, translated, { onlyIfNeeded: !order.isRefill });

    // A cell that still needs filling is due again, since its source changed during the job. If its source is unchanged,
    // it has failed or was refused, and the steps in `follow` apply to it instead.
    const present = await (await store.open(snapshot.ref)).entries(places, [locale]);
    const written = new Set(translated.map(({ entry }) => keyOf(entry)));
    const isNeeded = (entry: Entry): boolean =>
      needsFilling(entry, locale) ||
      (order.isRefill === true && this.isOutdated(entry, locale) && !written.has(keyOf(entry)));
    const needed = present.map((entry) => (entry && isNeeded(entry) ? entry : undefined));
    const list = places.map((place, index) => steps.cell(needed[index] ? 'again' : 'drop', place, locale));
    const hashes = new Map(needed.flatMap((entry) => (entry ? [[keyOf(entry), entry.source.sourceHash]] : [])));
    const isUnchanged = (entry: Entry): boolean => hashes.get(keyOf(entry)) === entry.source.sourceHash;
    const stillRefused = refused.filter(({ entry }) => isUnchanged(entry));

    let follow: Step[];
    if (!Array.isArray(outcome)) follow = await this.afterFailure(snapshot, order, sent.filter(isUnchanged), outcome);
    else if (order.refusals > 0) follow = await this.fail(locale, stillRefused, false);
    else follow = await this.open(snapshot, { ...order, refusals: 1 }, entriesOf({ cells: stillRefused }));
    const followed = new Set(follow.map(([, subject]) => subject));
    await this.fillState.apply([steps.close(record), ...list.filter(([, cell]) => !followed.has(cell)), ...follow]);
  }

  /** Halves a batch that may hold a bad text, until that text is alone. What was paid for is in the memory. */
  private async afterFailure(snapshot: Snapshot, order: Order, entries: Entry[], error: FillError): Promise<Step[]> {
    const failedBefore = (await this.fillState.failuresOf(entries, order.locale)).some(Boolean);
    const suspect = ABOUT_TEXT.includes(error.code) || (failedBefore && PERHAPS_ABOUT_TEXT.includes(error.code));
    if (!suspect || entries.length < 2) {
      const failed = entries.map((entry) => ({ entry, error }));
      return this.fail(order.locale, failed, suspect);
    }
    return this.openHalves(snapshot, order, entries);
  }

  private async openHalves(snapshot: Snapshot, order: Order, entries: Entry[]): Promise<Step[]> {
    const halves = [...inPages(entries, Math.ceil(entries.length / 2))];
    return (await Promise.all(halves.map((half) => this.open(snapshot, order, half)))).flat();
  }

  private async fail(locale: string, failed: Failed[], alone: boolean): Promise<Step[]> {
    const earlier = await this.fillState.failuresOf(entriesOf({ cells: failed }), locale);
    const time = Date.now();
    return failed.flatMap(({ entry: { unit, field }, error: { isWoken, ...error } }, index) => {
      const attempts = (earlier[index]?.attempts ?? 0) + 1;
      const isFinal = FINAL.includes(error.code);
      const backoffMs = isWoken ? Infinity : this.retryDelayMs * 2 ** (attempts - 1);
      const delayMs = isFinal ? NEVER_MS : Math.min(LONGEST_DELAY_MS, backoffMs);
      const times = {
        failedAt: new Date(time).toISOString(),
        retryAt: isFinal ? null : new Date(time + delayMs).toISOString(),
      };
      return steps.fail({ unit, field, locale }, { ...error, attempts, alone, ...times }, delayMs);
    });
  }

  private async load(record: BatchRecord): Promise<[Batch, Snapshot, Place[]]> {
    const snapshot = await this.store.open(this.snapshot.ref, record.version);
    const places = await this.fillState.placesOf(record);
    const entries = (await snapshot.entries(places, [])).filter((entry) => entry !== undefined);
    const cells: Expanded[] = [];
    for await (const cell of this.batcherAt(snapshot).expand(record.order, entries)) cells.push(cell);
    return [{ order: record.order, cells }, snapshot, places];
  }

  private batcherAt(snapshot: Snapshot): Batcher {
    return new Batcher(this.kind, snapshot, this.takesContext);
  }
}

function entriesOf({ cells }: { cells: { entry: Entry }[] }): Entry[] {
  return cells.map(({ entry }) => entry);
}

function keyOf({ unit, field }: Place): string {
  return JSON.stringify([unit, field]);
}
