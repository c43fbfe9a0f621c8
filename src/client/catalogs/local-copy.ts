import type { Changes } from '../../catalogs/schemas.js';
import type { Bundle, CatalogShape } from '../../messages/bundle.js';
import type { Formatter, Values } from '../../messages/format.js';
import type { Phrase, Syntax } from '../../messages/message.js';
import { pause } from '../waiting.js';
import { backoffMs, type Feed } from './feed.js';
import type { HeldPhrases } from './held-phrases.js';
import { snapshotFile, type SnapshotStorage } from './snapshot-file.js';

const CALL_TIMEOUT_MS = 120_000;

export interface LocalCopyOptions {
  /** The locale of `t`. Default: the source. */
  locale?: string;
  /** Hold only what readers of these need. Default: all. */
  locales?: string[];
  /** A file's path, in Node, or any other storage. It is read at the start and written after each change. */
  snapshot?: string | SnapshotStorage;
  /** Flat bundles shipped with the app, by locale, the source's first. They serve until the gateway has answered. */
  bundles?: Record<string, Bundle>;
  /** The syntax of `bundles`. Default plain. */
  syntax?: Syntax;
  /** How often to ask for changes, in case an event is lost. Default 30 seconds. */
  pollMs?: number;
  /** False to poll only. */
  events?: boolean;
  /** Called once `t` gives the new texts. */
  onChange?: (copy: LocalCopy) => void;
  /** Told of what fails in the background. The copy keeps what it has, and tries again. */
  onError?: (error: unknown) => void;
}

/** A catalog in memory. */
export class LocalCopy {
  locale: string | undefined;
  private held: HeldPhrases | undefined;
  private shipped: HeldPhrases | undefined;
  private unsaved = false;
  private readonly storage: SnapshotStorage | undefined;
  private readonly formatter: Formatter;
  private readonly closing = new AbortController();
  private lastSync: Promise<unknown> = Promise.resolve();
  private nextSync: Promise<void> | undefined;
  private poller = new AbortController();

  private constructor(
    private readonly formatting: typeof import('./formatting.js'),
    private readonly options: LocalCopyOptions,
    private readonly feed?: Feed,
  ) {
    const { locale, snapshot, bundles = {}, syntax = 'plain' } = options;
    this.locale = locale;
    this.storage = typeof snapshot === 'string' ? snapshotFile(snapshot) : snapshot;
    this.formatter = new formatting.Formatter();
    this.shipped = formatting.HeldPhrases.ofBundles(bundles, syntax);
  }

  /**
   * Resolves at once if there is a snapshot or a bundle, and otherwise when the gateway has answered.
   * Called directly, it makes a copy that has no gateway; `Catalog.localCopy` makes one that follows its catalog.
   */
  static async open(options: LocalCopyOptions, feed?: Feed): Promise<LocalCopy> {
    const copy = new LocalCopy(await import('./formatting.js'), options, feed);
    await copy.restore().catch((error: unknown) => options.onError?.(error));
    const isEmpty = !copy.held && !copy.shipped;
    if (isEmpty && !feed) throw new Error('There is no snapshot, bundle or gateway to start from.');
    if (isEmpty) await copy.sync();
    if (feed) copy.follow(feed, !isEmpty);
    return copy;
  }

  /** The phrase with its values filled in. It makes no call and never throws: an unknown phrase gives its id. */
  readonly t = (id: string, values?: Values, locale = this.locale): string => {
    const [held, shipped] = [this.held?.finder(locale), this.shipped?.finder(locale)];
    return this.formatter.format(id, this.catalog.syntax, (key) => held?.(key) ?? shipped?.(key), values);
  };

  /** 0 while there are only bundles. */
  get version(): number {
    return this.current.version;
  }

  get catalog(): CatalogShape {
    return this.current.catalog;
  }

  get phrases(): ReadonlyMap<string, Phrase> {
    return this.current.phrases;
  }

  /** Takes in every change made before this call, and saves the snapshot. */
  sync(): Promise<void> {
    this.nextSync ??= this.lastSync.then(() => {
      this.nextSync = undefined;
      return this.fetchChanges();
    });
    this.lastSync = this.nextSync.catch(() => undefined);
    return this.nextSync;
  }

  /** Stops following the catalog, so that the process can exit. `t` goes on working. */
  async close(): Promise<void> {
    this.closing.abort();
    this.poller.abort();
    await this.lastSync;
  }

  private get current(): HeldPhrases {
    return (this.held ?? this.shipped)!;
  }

  /** What a snapshot was made for. A delta would not fill in one that was made for something else. */
  private get scope(): string {
    return `${this.feed?.catalog.name} ${this.options.locales?.toSorted().join() ?? '*'}`;
  }

  private async restore(): Promise<void> {
    const text = await this.storage?.load();
    if (!text) return;
    const { scope, changes } = JSON.parse(text) as { scope: string; changes: Changes };
    if (this.feed && !scope.startsWith(`${this.feed.catalog.name} `))
      throw new Error("The snapshot is another catalog's.");
    this.held = this.formatting.HeldPhrases.of(changes);
    if (scope !== this.scope) this.held.cursor = undefined;
  }

  private async fetchChanges(): Promise<void> {
    if (!this.feed) return;
    const { locales, onChange, onError } = this.options;
    const changes = await withTimeout(this.closing.signal, (signal) =>
      this.feed!.catalog.changes({ since: this.held?.cursor, locales, signal }),
    );
    const isNews = changes.full || changes.phrases.length + changes.deleted.length > 0 || this.shipped !== undefined;
    this.held = changes.full ? this.formatting.HeldPhrases.of(changes) : this.held!.apply(changes);
    // From here on a phrase that only a bundle has is one that was deleted.
    this.shipped = undefined;
    this.unsaved ||= isNews;
    if (isNews) onChange?.(this);
    try {
      if (this.unsaved) await this.storage?.save(JSON.stringify({ scope: this.scope, changes: this.held }));
      this.unsaved = false;
    } catch (error) {
      onError?.(error);
    }
  }

  /** One loop asks for changes: when its pause is over, or when an event cuts the pause short. */
  private follow(feed: Feed, isDue: boolean): void {
    const { pollMs = 30_000, events = true, onError } = this.options;
    const { signal } = this.closing;
    const poll = async (): Promise<void> => {
      for (let [waitMs, failures] = [isDue ? 0 : pollMs, 0]; ;) {
        await pause(waitMs, this.poller.signal).catch(() => undefined);
        if (signal.aborted) return;
        this.poller = new AbortController();
        try {
          await this.sync();
          [waitMs, failures] = [pollMs, 0];
        } catch (error) {
          if (signal.aborted) return;
          waitMs = Math.min(pollMs, backoffMs(failures++));
          onError?.(error);
        }
      }
    };
    void poll();
    if (events) void feed.listen((cursor) => cursor !== this.held?.cursor && this.poller.abort(), signal);
  }
}

/** A connection that has gone silent must not hold up every later sync. */
async function withTimeout<Result>(
  closing: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  closing.throwIfAborted();
  const call = new AbortController();
  const abort = (): void => call.abort();
  const timer = setTimeout(abort, CALL_TIMEOUT_MS);
  closing.addEventListener('abort', abort);
  try {
    return await work(call.signal);
  } finally {
    clearTimeout(timer);
    closing.removeEventListener('abort', abort);
  }
}
