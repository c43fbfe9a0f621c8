import { isStale, type Cell } from './cell.js';

export interface LocaleCounts {
  /** All of the locale's cells, by who wrote them. */
  person: number;
  machine: number;
  /** Translations of translatable sources, by whether the source has changed since. */
  current: number;
  stale: number;
  /** Machine text that came with warnings. Absent while there has been none. */
  doubtful?: number;
}

/** Kept up to date by each write, so reading it costs nothing. */
export interface Counts {
  sources: number;
  translatable: number;
  /** Every locale that has ever had a cell. */
  locales: [locale: string, counts: LocaleCounts][];
}

export interface Coverage extends LocaleCounts {
  missing: number;
}

/** What a version did in one locale. */
export interface Tally {
  added: number;
  changed: number;
  removed: number;
}

export const NO_COUNTS: Counts = { sources: 0, translatable: 0, locales: [] };
const NO_CELLS: LocaleCounts = { person: 0, machine: 0, current: 0, stale: 0 };

export function coverageOf({ translatable, locales }: Counts, locale: string): Coverage {
  const counts = locales.find(([name]) => name === locale)?.[1] ?? NO_CELLS;
  return { ...counts, missing: translatable - counts.current - counts.stale };
}

/** Follows a write: each entry that it touches is taken away as it was, and added as it will be. */
export class Counter {
  private sources: number;
  private translatable: number;
  private readonly locales: Map<string, LocaleCounts>;

  constructor(counts: Counts) {
    ({ sources: this.sources, translatable: this.translatable } = counts);
    this.locales = new Map(structuredClone(counts.locales));
  }

  count(sign: 1 | -1, source: Cell | undefined, translations: Iterable<Cell>): void {
    if (!source) return;
    this.sources += sign;
    if (source.translatable) this.translatable += sign;
    for (const cell of translations) {
      const counts = this.locales.get(cell.locale) ?? { ...NO_CELLS };
      this.locales.set(cell.locale, counts);
      counts[cell.origin] += sign;
      if (cell.doubts) counts.doubtful = (counts.doubtful ?? 0) + sign;
      if (source.translatable) counts[isStale(cell, source) ? 'stale' : 'current'] += sign;
    }
  }

  get counts(): Counts {
    return { sources: this.sources, translatable: this.translatable, locales: [...this.locales] };
  }
}
