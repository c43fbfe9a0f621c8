import { hash } from 'node:crypto';
import type { CollectionStore } from '../collections/collection-store.js';
import type { Snapshot } from '../collections/snapshot.js';
import { parseLanguage } from '../core/languages.js';
import { pacedBytes } from '../core/paced.js';
import { bundleEntries } from '../messages/bundle.js';
import { fallbackChain } from '../messages/fallback.js';
import { noSuchPhrase, type Settings } from './catalog.js';
import { changesOf, idsChangedSince, phraseIn } from './changes.js';
import { readRecords, recordOf, viewPhrase, type PhraseRecord } from './phrase-record.js';

const MAX_READERS = 1000;
const MAX_BODIES = 64;

/** JSON that is made once and sent many times. */
export interface Body {
  bytes: Buffer;
  /** A hash of the bytes rather than the version, so that a change in another locale makes no reader download again. */
  etag: string;
}

/** What follows from the locale that a caller asks for. */
interface Reader {
  locale: string;
  chain: string[];
  /** Equal for readers who get the same bundle. */
  bundleKey: string;
}

/** A whole catalog at one version, in memory. It moves to the next version in one step. */
export class Replica {
  private readonly readers = new Map<string, Reader>();
  private readonly bodies = new Map<string, Promise<Body>>();
  private sortedIds: string[] | undefined;
  private isLent = false;

  private constructor(
    public snapshot: Snapshot<Settings>,
    private phrases: Map<string, PhraseRecord>,
  ) {}

  static async load(snapshot: Snapshot<Settings>): Promise<Replica> {
    const phrases = new Map<string, PhraseRecord>();
    for await (const entries of snapshot.scanEntries(snapshot.settings.targetLocales)) {
      for (const entry of entries) phrases.set(entry.unit, recordOf(entry, snapshot.settings));
    }
    return new Replica(snapshot, phrases);
  }

  get settings(): Settings {
    return this.snapshot.settings;
  }

  /** This replica brought up to `head`, or a new one if no delta leads there. */
  async follow(store: CollectionStore, head: Snapshot<Settings>): Promise<Replica> {
    const ids = await idsChangedSince(store, head, this.snapshot.cursor);
    if (!ids) return Replica.load(head);
    const records = await readRecords(head, ids);
    if (this.isLent) [this.phrases, this.isLent] = [new Map(this.phrases), false];
    for (const [index, id] of ids.entries()) {
      const record = records[index];
      if (!record || !this.phrases.has(id)) this.sortedIds = undefined;
      if (record) this.phrases.set(id, record);
      else this.phrases.delete(id);
    }
    this.snapshot = head;
    this.bodies.clear();
    return this;
  }

  get ids(): readonly string[] {
    return (this.sortedIds ??= [...this.phrases.keys()].sort());
  }

  record(id: string): PhraseRecord | undefined {
    return this.phrases.get(id);
  }

  phrase(id: string, locale = this.settings.sourceLocale): ReturnType<typeof viewPhrase> {
    const { chain } = this.reader(locale);
    const record = this.phrases.get(id);
    if (!record) throw noSuchPhrase(id);
    return viewPhrase(record, chain, this.settings);
  }

  /** The phrases of this version, for work that yields to the event loop. Later versions are written to a copy. */
  lend(): ReadonlyMap<string, PhraseRecord> {
    this.isLent = true;
    return this.phrases;
  }

  /** `locale` is the first of the chain: the one that serves unless a phrase lacks it. */
  async bundle(given: string): Promise<Body & { locale: string }> {
    const { locale, chain, bundleKey } = this.reader(given);
    const { bytes, etag } = await this.body(bundleKey, () => {
      const entries = bundleEntries(this.lend(), this.settings, locale, chain);
      return listed('{', entries, ([key, text]) => `${JSON.stringify(key)}:${JSON.stringify(text)}`, '}');
    });
    return { bytes, etag, locale: chain[0]! };
  }

  /** The answer of `changes` to a reader who has nothing. */
  async everything(locales: readonly string[]): Promise<Buffer> {
    const { bytes } = await this.body(`all ${locales.join()}`, () => {
      const rest = JSON.stringify({ ...changesOf(this.snapshot, locales, []), phrases: undefined });
      const write = (phrase: PhraseRecord): string => JSON.stringify(phraseIn(locales, phrase));
      return listed(`${rest.slice(0, -1)},"phrases":[`, this.lend().values(), write, ']}');
    });
    return bytes;
  }

  private reader(given: string): Reader {
    return remember(this.readers, given, MAX_READERS, () => {
      const locale = parseLanguage(given, 'locale');
      const chain = fallbackChain(locale, this.settings);
      return { locale, chain, bundleKey: `${chain.join()} ${new Intl.PluralRules(locale).resolvedOptions().locale}` };
    });
  }

  private body(key: string, make: () => Iterable<string>): Promise<Body> {
    return remember(this.bodies, key, MAX_BODIES, async () => {
      const bytes = await pacedBytes(make());
      return { bytes, etag: `"${hash('sha256', bytes, 'base64url').slice(0, 27)}"` };
    });
  }
}

function* listed<Item>(
  start: string,
  items: Iterable<Item>,
  write: (item: Item) => string,
  end: string,
): Generator<string> {
  let comma = '';
  yield start;
  for (const item of items) {
    yield comma + write(item);
    comma = ',';
  }
  yield end;
}

/** Past `max` entries, the oldest goes. */
function remember<Value>(memory: Map<string, Value>, key: string, max: number, make: () => Value): Value {
  let value = memory.get(key);
  if (value === undefined) {
    value = make();
    memory.set(key, value);
    if (memory.size > max) memory.delete(memory.keys().next().value!);
  }
  return value;
}
