import type { Redis } from 'ioredis';
import { GatewayError } from '../core/errors.js';
import type { ScriptArguments } from '../redis/script.js';
import { SOURCE, type Address, type Cell, type CollectionRef, type Entry, type Place, type Revision } from './cell.js';
import { coverageOf, type Counts, type Coverage, type Tally } from './coverage.js';
import * as encoding from './encoding.js';
import { collectionKey, localeKeyOf } from './keys.js';
import { LOOK_UP, OPEN, RANGE, READ_LOG, READ_VERSIONS, type ReadingScript } from './scripts.js';

/** The most cells that one script reads or writes. */
export const PAGE = 500;
const MAX_REPLY_BYTES = 1 << 20;

export interface VersionInfo {
  version: number;
  /** Names this very version: no other store, and no later collection of the same name, has it. Safe in a URL or an ETag. */
  cursor: string;
  createdAt: string;
  /** What the writer said it was doing. */
  note: string;
  settingsChanged: boolean;
  /** By locale; `SOURCE` for the sources. */
  tallies: Record<string, Tally>;
}

/** `logEnd` is the length of the log once the version was written. */
export type VersionRecord = VersionInfo & { logEnd: number };

export interface Range {
  /** Only units that start so. */
  prefix?: string;
  /** Only this unit. */
  unit?: string;
  /** Start after this place or, without `field`, after all of this unit. */
  after?: { unit: string; field?: string };
}

export function noSuchCollection({ kind, name }: CollectionRef): GatewayError {
  return new GatewayError('not_found', `There is no ${kind} "${name.slice(0, 100)}".`);
}

function expired({ kind }: CollectionRef, cure = 'Read the newest instead.'): GatewayError {
  const message = `That version of the ${kind} is older than the history that this gateway keeps. ${cure}`;
  return new GatewayError('version_expired', message, { field: 'version' });
}

/** For `catch`: a version that has expired gives undefined. */
export function unlessExpired(error: unknown): undefined {
  if (error instanceof GatewayError && error.code === 'version_expired') return undefined;
  throw error;
}

/**
 * A collection at one version. What it reads never changes. Its reads fail as `not_found` once the collection is
 * deleted, and as `version_expired` once the version is pruned.
 */
export class Snapshot<Settings = unknown> {
  readonly version: number;
  readonly cursor: string;
  private readonly key: string;

  private constructor(
    private readonly redis: Redis,
    readonly ref: CollectionRef,
    readonly info: VersionRecord,
    readonly settings: Settings,
    /** The newest version when this one was opened, that version's counts, and the oldest version then kept. */
    readonly head: Counts & { version: number; oldest: number },
  ) {
    ({ version: this.version, cursor: this.cursor } = info);
    this.key = collectionKey(ref);
  }

  static async find<Settings>(
    redis: Redis,
    ref: CollectionRef,
    version?: number,
  ): Promise<Snapshot<Settings> | undefined> {
    const reply = await OPEN.run(redis, collectionKey(ref), version === undefined ? [] : [version]);
    if (!reply) return undefined;
    const [head, counts, oldest, record, settings] = reply;
    const range = `Its versions run from ${oldest} to ${head}.`;
    if (version && version < Number(oldest)) throw expired(ref, range);
    if (record === null) {
      const message = `The ${ref.kind} has no version ${version}. ${range}`;
      throw new GatewayError('not_found', message, { field: 'version' });
    }
    const stored = JSON.parse(settings ?? '{}') as { settings: Settings };
    const newest = { ...(JSON.parse(counts) as Counts), version: Number(head), oldest: Number(oldest) };
    return new Snapshot(redis, ref, JSON.parse(record) as VersionRecord, stored.settings, newest);
  }

  /** Every locale that has ever had a translation. */
  get locales(): string[] {
    return this.head.locales.map(([locale]) => locale);
  }

  /** At the head, whichever version this is. */
  coverage(locale: string): Coverage {
    return coverageOf(this.head, locale);
  }

  async cells(addresses: readonly Address[]): Promise<(Cell | undefined)[]> {
    const localeKeys = new Map(
      [...new Set(addresses.map(({ locale }) => locale))].map((name) => [name, localeKeyOf(name)]),
    );
    const afterVersion = encoding.encodeVersion(this.version) + encoding.AFTER_FLAGS;
    const cells: (Cell | undefined)[] = [];
    while (cells.length < addresses.length) {
      const page = addresses.slice(cells.length, cells.length + PAGE);
      const pairs = page.flatMap((address) => [localeKeys.get(address.locale)!, encoding.encodePlace(address)]);
      const members = await this.read(LOOK_UP, MAX_REPLY_BYTES, afterVersion, pairs);
      members.forEach((member, index) => {
        cells.push(member === null ? undefined : encoding.decodeRevision(member, page[index]!.locale).cell);
      });
    }
    return cells;
  }

  /** For each place its source and its translations into `locales`, or undefined if it has no source. */
  async entries(places: readonly Place[], locales: readonly string[] = this.locales): Promise<(Entry | undefined)[]> {
    const sources = await this.cells(places.map(encoding.sourceOf));
    const existing = sources.filter((source) => source !== undefined);
    const entries = (await this.withTranslations(existing, locales)).values();
    return sources.map((source) => source && entries.next().value);
  }

  /** A locale's cells in pages, none empty, ordered by the bytes of unit and then field. */
  async *scan(locale: string, { prefix = '', unit, after }: Range = {}): AsyncGenerator<Cell[]> {
    const start = unit === undefined ? encoding.escapeName(prefix) : `${encoding.escapeName(unit)}\0`;
    // No text holds the byte 0xff.
    const end = Buffer.concat([Buffer.from(`(${start}`), Buffer.of(0xff)]);
    let from = start;
    if (after) {
      const { unit, field } = after;
      const past =
        field === undefined
          ? `${encoding.escapeName(unit)}\x01`
          : `${encoding.encodePlace({ unit, field })}${encoding.AFTER_FLAGS}`;
      if (Buffer.compare(Buffer.from(past), Buffer.from(start)) > 0) from = past;
    }
    // A cell's revisions come oldest first, so the last one seen is its value once the next cell begins.
    let last: (Revision & { place: string }) | undefined;
    // A page that ends with that revision hands it to the next, which thereby sees if it has been pruned meanwhile.
    let handedOn: string | undefined;
    for (;;) {
      const members = await this.read(
        RANGE,
        MAX_REPLY_BYTES,
        localeKeyOf(locale),
        'ZRANGEBYLEX',
        `[${from}`,
        end,
        PAGE,
      );
      if (handedOn !== undefined && members[0] === handedOn) members.shift();
      else if (handedOn !== undefined) last = undefined;
      const cells: Cell[] = [];
      for (const member of members) {
        const revision = encoding.decodeRevision(member, locale);
        handedOn = revision.version > this.version ? undefined : member;
        from = revision.place + encoding.encodeVersion(revision.version) + (handedOn ? '' : encoding.AFTER_FLAGS);
        if (!handedOn) continue;
        if (last?.cell && last.place !== revision.place) cells.push(last.cell);
        last = revision;
      }
      if (members.length === 0 && last?.cell) cells.push(last.cell);
      if (cells.length > 0) yield cells;
      if (members.length === 0) return;
    }
  }

  /** As `scan`, over the sources, each with its translations into `locales`. */
  async *scanEntries(locales: readonly string[] = this.locales, range?: Range): AsyncGenerator<Entry[]> {
    for await (const sources of this.scan(SOURCE, range)) yield await this.withTranslations(sources, locales);
  }

  /** A cell's revisions up to this version, newest first. Pruning leaves those that a kept version reads. */
  async history(address: Address, { before = Infinity, limit = 100 } = {}): Promise<Revision[]> {
    const place = encoding.encodePlace(address);
    const revisions: Revision[] = [];
    while (revisions.length < limit) {
      const below = revisions.at(-1)?.version ?? Math.min(before, this.version + 1);
      const [from, to] = [`(${place}${encoding.encodeVersion(below)}`, `[${place}`];
      const members = await this.read(
        RANGE,
        MAX_REPLY_BYTES,
        localeKeyOf(address.locale),
        'ZREVRANGEBYLEX',
        from,
        to,
        Math.min(limit, PAGE),
      );
      if (members.length === 0) break;
      for (const member of members) {
        const { version, cell } = encoding.decodeRevision(member, address.locale);
        revisions.push({ version, cell });
      }
    }
    return revisions.slice(0, limit);
  }

  /** The kept versions up to this one, newest first; 500 at most. */
  async versions({ before = Infinity, limit = 100 } = {}): Promise<VersionInfo[]> {
    const newest = Math.min(before - 1, this.version);
    const numbers = Array.from({ length: Math.min(limit, PAGE, newest) }, (_, index) => newest - index);
    return (await this.records(numbers)).map(({ version, cursor, createdAt, note, settingsChanged, tallies }) => {
      return { version, cursor, createdAt, note, settingsChanged, tallies };
    });
  }

  /** The version that a cursor names, or undefined if it is not in this version's kept past and the reader must load afresh. */
  async versionOf(cursor: string): Promise<number | undefined> {
    const version = Number(/^([1-9]\d{0,9})\./.exec(cursor)?.[1] ?? Infinity);
    if (version > this.version) return undefined;
    return (await this.records([version]))[0]?.cursor === cursor ? version : undefined;
  }

  /** The log after a version, without values. A cell appears once for each version that touched it. */
  async *touches(since: number): AsyncGenerator<encoding.Touch[]> {
    const { logEnd } = this.info;
    for (let at = await this.logEndOf(since); at < logEnd; at += PAGE) {
      yield (await this.read(READ_LOG, at, Math.min(at + PAGE, logEnd) - 1)).map(encoding.decodeTouch);
    }
  }

  private async logEndOf(version: number): Promise<number> {
    if (version >= this.version) return this.info.logEnd;
    if (version < 1) return 0;
    const [record] = await this.records([version]);
    if (!record) throw expired(this.ref);
    return record.logEnd;
  }

  private async records(versions: number[]): Promise<VersionRecord[]> {
    if (versions.length === 0) return [];
    return (await this.read(READ_VERSIONS, versions)).map((record) => JSON.parse(record) as VersionRecord);
  }

  private async withTranslations(sources: Cell[], locales: readonly string[]): Promise<Entry[]> {
    const entries = sources.map((source): Entry => {
      return { unit: source.unit, field: source.field, source, translations: new Map() };
    });
    for (const locale of this.locales.filter((name) => locales.includes(name))) {
      const cells = await this.cells(sources.map(({ unit, field }) => ({ unit, field, locale })));
      cells.forEach((cell, index) => cell && entries[index]!.translations.set(locale, cell));
    }
    return entries;
  }

  private async read<Reply, Rest extends ScriptArguments>(
    script: ReadingScript<Reply, Rest>,
    ...args: NoInfer<Rest>
  ): Promise<Reply> {
    const reply = await script.run(this.redis, this.key, this.version, this.cursor, ...args);
    if (reply === null) throw noSuchCollection(this.ref);
    if (reply === 'expired') throw expired(this.ref);
    return reply;
  }
}
