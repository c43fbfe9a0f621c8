import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Redis } from 'ioredis';
import { inPages } from '../core/pages.js';
import { timings } from '../core/timings.js';
import { collectionNamesKey } from '../redis/keys.js';
import type { MemoryBudget } from '../redis/memory-budget.js';
import type { ScriptArguments } from '../redis/script.js';
import type { Announcement } from './announcements.js';
import { SOURCE, type Cell, type CollectionRef, type Entry } from './cell.js';
import { applyEdit, type Changeset, type Edit } from './changeset.js';
import { Counter, NO_COUNTS, type Tally } from './coverage.js';
import { AFTER_FLAGS, decodeTouch, encodePlace, encodeRevision, encodeTouch, encodeVersion } from './encoding.js';
import { dueEntry, collectionKey, localeKeyOf, VERSIONS_CHANNEL } from './keys.js';
import { LeaseLost, type Lease } from './lease.js';
import { DELETE, READ_STAGED, STAGE, UNSTAGE, type WritingScript } from './scripts.js';
import { PAGE, type Snapshot, type VersionRecord } from './snapshot.js';

const MAX_STEP_LENGTH = 1 << 20;
/** What Redis spends on a revision beside its text. */
const OVERHEAD_BYTES = 120;

/** One change to a collection, made under its writers' lease. */
export class Writer {
  private readonly version: number;
  private readonly counter: Counter;
  private readonly tallies = new Map<string, Tally>();
  private readonly localeKeys = new Map<string, string>();
  private logLength: number;
  private unsent: [localeKey: string, member: string, line: string][] = [];
  private unsentLength = 0;

  constructor(
    private readonly redis: Redis,
    private readonly memoryBudget: MemoryBudget | undefined,
    private readonly ref: CollectionRef,
    private readonly lease: Lease,
    private readonly base: Snapshot | undefined,
  ) {
    this.version = (base?.version ?? 0) + 1;
    this.counter = new Counter(base?.head ?? NO_COUNTS);
    this.logLength = base?.info.logEnd ?? 0;
  }

  /** Takes back what an unfinished write has staged. It bears the next version's number, so it must go first. */
  async unstage(): Promise<void> {
    for (;;) {
      const lines = await this.run(READ_STAGED, PAGE);
      if (lines.length === 0) return;
      const revisions = lines
        .map(decodeTouch)
        .flatMap((touch) => [this.localeKey(touch.locale), encodePlace(touch) + encodeVersion(this.version)]);
      await this.run(UNSTAGE, lines.at(-1)!, AFTER_FLAGS, revisions);
    }
  }

  /** Gives the new version, or undefined if the changeset changes nothing. */
  async write(changeset: Changeset, note: string): Promise<VersionRecord | undefined> {
    for (const edits of inPages(changeset.edits.values(), PAGE)) {
      const entries = await this.base?.entries(edits, this.localesTouchedBy(edits));
      for (const [index, edit] of edits.entries()) {
        this.compare(edit, entries?.[index], applyEdit(entries?.[index], edit, this.version));
        if (this.unsent.length >= PAGE || this.unsentLength >= MAX_STEP_LENGTH) await this.stage();
      }
    }
    const settings = JSON.stringify({ version: this.version, settings: changeset.settings });
    const settingsChanged = !isDeepStrictEqual((JSON.parse(settings) as Changeset).settings, this.base?.settings);
    if (this.base && this.tallies.size === 0 && !settingsChanged) return undefined;

    const { version, ref } = this;
    const cursor = `${version}.${randomBytes(9).toString('base64url')}`;
    const record: VersionRecord = {
      version,
      cursor,
      createdAt: new Date().toISOString(),
      note,
      settingsChanged,
      tallies: Object.fromEntries(this.tallies),
      logEnd: this.logLength + this.unsent.length,
    };
    await this.stage({
      version,
      record: JSON.stringify(record),
      settings: settingsChanged ? settings : undefined,
      counts: JSON.stringify(this.counter.counts),
      namesKey: collectionNamesKey(ref.tenant, ref.kind),
      name: ref.name,
      announcement: JSON.stringify({ ref, head: { version, cursor } } satisfies Announcement),
    });
    return record;
  }

  async delete(): Promise<boolean> {
    const { ref } = this;
    const announcement = JSON.stringify({ ref } satisfies Announcement);
    return (
      (await this.run(
        DELETE,
        dueEntry(ref),
        VERSIONS_CHANNEL,
        collectionNamesKey(ref.tenant, ref.kind),
        ref.name,
        announcement,
      )) === 1
    );
  }

  /** Undefined, for all locales, if a source changes: that makes every translation of it stale. */
  private localesTouchedBy(edits: Edit[]): string[] | undefined {
    if (edits.some(({ source }) => source !== undefined)) return undefined;
    return [...new Set(edits.flatMap(({ translations }) => [...(translations?.keys() ?? [])]))];
  }

  private compare(edit: Edit, before: Entry | undefined, after: Entry | undefined): void {
    this.counter.count(-1, before?.source, before?.translations.values() ?? []);
    this.counter.count(1, after?.source, after?.translations.values() ?? []);
    this.revise(edit, SOURCE, before?.source, after?.source);
    for (const locale of new Set([...(before?.translations.keys() ?? []), ...(after?.translations.keys() ?? [])])) {
      this.revise(edit, locale, before?.translations.get(locale), after?.translations.get(locale));
    }
  }

  private revise({ unit, field }: Edit, locale: string, old: Cell | undefined, cell: Cell | undefined): void {
    if (old === cell) return;
    const tally = this.tallies.get(locale) ?? { added: 0, changed: 0, removed: 0 };
    this.tallies.set(locale, tally);
    if (!old) tally.added++;
    else if (cell) tally.changed++;
    else tally.removed++;
    const member = encodeRevision({ unit, field }, { version: this.version, cell });
    const line = encodeTouch({ unit, field, locale, removed: !cell });
    this.unsent.push([this.localeKey(locale), member, line]);
    this.unsentLength += member.length + line.length;
  }

  private async stage(commit?: object): Promise<void> {
    await this.memoryBudget?.require(this.ref.tenant, this.unsentLength + OVERHEAD_BYTES * this.unsent.length);
    await this.run(
      STAGE,
      dueEntry(this.ref),
      VERSIONS_CHANNEL,
      timings.collectionLeaseMs,
      this.logLength,
      commit ? JSON.stringify(commit) : '',
      this.unsent.flat(),
    );
    this.logLength += this.unsent.length;
    this.unsent = [];
    this.unsentLength = 0;
  }

  private localeKey(locale: string): string {
    if (!this.localeKeys.has(locale)) this.localeKeys.set(locale, localeKeyOf(locale));
    return this.localeKeys.get(locale)!;
  }

  private async run<Reply, Rest extends ScriptArguments>(
    script: WritingScript<Reply, Rest>,
    ...args: NoInfer<Rest>
  ): Promise<Reply> {
    const reply = await script.run(this.redis, collectionKey(this.ref), this.lease.token, ...args);
    if (reply === null) throw new LeaseLost();
    return reply;
  }
}
