import { writePrice } from './prices.js';

// What the command and the console both say of usage.

type Prices = readonly { currency: string; price: number; savedPrice: number }[];

/** Each currency's amount, since they cannot be added. Empty if nothing had a price. */
export function writePrices(prices: Prices, figure: 'price' | 'savedPrice' = 'price'): string {
  return prices.map((each) => writePrice(each[figure], each.currency)).join(' + ');
}

export function describeBudget(
  budget: Record<'limit' | 'spent' | 'reserved', number> & Record<'unit' | 'renewsAt', string>,
): string {
  const { unit, limit, spent, reserved, renewsAt } = budget;
  const write = (amount: number): string => (unit === 'characters' ? amount.toLocaleString('en') : writePrice(amount));
  const forJobs = reserved > 0 ? `, and ${write(reserved)} reserved for unfinished jobs` : '';
  return `${write(spent)} of ${write(limit)} ${unit} spent${forJobs}. It renews on ${renewsAt.slice(0, 'YYYY-MM-DD'.length)}.`;
}
