import type { GlossaryRef, GlossaryStore } from './glossary-store.js';
import { TermIndex } from './term-index.js';

/** A term takes about 400 bytes with its place in the index. */
const MAX_CACHED_TERMS = 250_000;
/** What an entry counts for beside its terms, so that short lists do not pile up. */
const ENTRY_WEIGHT = 20;

interface Cached {
  index: Promise<TermIndex | undefined>;
  weight: number;
}

/** The lists of terms that this thread used last. A list is known by its revision, so none is ever out of date. */
export class IndexCache {
  private readonly cached = new Map<string, Cached>();
  private weight = 0;

  constructor(private readonly store: Pick<GlossaryStore, 'terms'>) {}

  /** Undefined if the glossary has been changed since it had this list. */
  async get(
    ref: GlossaryRef,
    { revision, count }: { revision: string; count: number },
  ): Promise<TermIndex | undefined> {
    const key = `${ref.tenant} ${revision}`;
    const entry = this.cached.get(key) ?? { index: this.load(ref, revision), weight: count + ENTRY_WEIGHT };
    this.forget(key);
    for (const oldest of this.cached.keys()) {
      if (this.weight + entry.weight <= MAX_CACHED_TERMS) break;
      this.forget(oldest);
    }
    this.cached.set(key, entry);
    this.weight += entry.weight;

    let index: TermIndex | undefined;
    try {
      return (index = await entry.index);
    } finally {
      if (!index) this.forget(key);
    }
  }

  private async load(ref: GlossaryRef, revision: string): Promise<TermIndex | undefined> {
    const terms = await this.store.terms(ref, revision);
    return terms && TermIndex.of(terms);
  }

  private forget(key: string): void {
    this.weight -= this.cached.get(key)?.weight ?? 0;
    this.cached.delete(key);
  }
}
