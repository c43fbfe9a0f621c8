import { CHARACTERS } from '../../../usage/amounts.js';
import type { Budgets } from '../../../usage/budgets.js';

/** Clients take a limit of 0 as reached, so "none" is a number that no one reaches. */
const NO_LIMIT = 1e12;

export async function monthlyUsage(
  budgets: Budgets,
  tenant: string,
): Promise<{ character_count: number; character_limit: number }> {
  const [count, limits] = await Promise.all([budgets.charactersSent(tenant), budgets.read(tenant)]);
  // DeepL has no field for money, and its clients stop when the count has reached the limit.
  const isMoneySpent = limits.some(({ unit, limit, spent }) => unit !== CHARACTERS && limit > 0 && spent >= limit);
  const limit = limits.find(({ unit }) => unit === CHARACTERS)?.limit ?? NO_LIMIT;
  return { character_count: count, character_limit: isMoneySpent ? Math.min(count, limit) : limit };
}
