import { fromMillionths } from './amounts.js';
import { COUNTS, type Figures } from './entry.js';
import type { UsageFigures } from './schemas.js';

type Counts = Record<(typeof COUNTS)[number], number>;

/** Adds up figures, with the prices of each currency apart. */
export class Totals {
  private readonly counts = Object.fromEntries(COUNTS.map((name) => [name, 0])) as Counts;
  private readonly prices = new Map<string, { price: number; savedPrice: number }>();

  add(figures: Figures, currency: string | null): void {
    for (const name of COUNTS) this.counts[name] += figures[name] ?? 0;
    if (currency === null) return;
    const { price = 0, savedPrice = 0 } = this.prices.get(currency) ?? {};
    this.prices.set(currency, {
      price: price + (figures.price ?? 0),
      savedPrice: savedPrice + (figures.savedPrice ?? 0),
    });
  }

  read(): UsageFigures {
    const prices = [...this.prices.keys()].sort().map((currency) => {
      const { price, savedPrice } = this.prices.get(currency)!;
      return { currency, price: fromMillionths(price), savedPrice: fromMillionths(savedPrice) };
    });
    if (prices.length === 1) return { ...this.counts, ...prices[0]!, prices };
    const nothing = prices.length === 0 && Object.values(this.counts).every((count) => count === 0) ? 0 : null;
    return { ...this.counts, price: nothing, savedPrice: nothing, currency: null, prices };
  }
}
