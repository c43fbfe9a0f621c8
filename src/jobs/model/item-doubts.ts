/** Enough for any batch of a catalog or a dataset. */
const MAX_ITEMS = 20_000;

/** The codes of each item's warnings. A job lists only the first warnings of a kind, but a collection needs them all. */
export class ItemDoubts {
  private readonly codes = new Map<number, Set<string>>();

  add(item: number, code: string): void {
    this.codes.set(item, (this.codes.get(item) ?? new Set<string>()).add(code));
  }

  /** `firsts` gives for each item the first that is equal to it, which alone was translated. */
  byItem(firsts: readonly number[]): Record<number, string[]> | undefined {
    if (this.codes.size === 0) return undefined;
    const doubted = [...firsts.entries()].filter(([, first]) => this.codes.has(first)).slice(0, MAX_ITEMS);
    return Object.fromEntries(doubted.map(([item, first]) => [item, [...this.codes.get(first)!]]));
  }
}
