import type { Redis } from 'ioredis';
import type { ErrorDetails } from '../../core/errors.js';
import { inPages } from '../../core/pages.js';
import type { Budgets } from '../../usage/budgets.js';
import type { CollectionRef } from '../cell.js';
import { AWAITING_BUDGET_KEY } from '../keys.js';
import { FillState } from './fill-state.js';

/** Whether some cells of a refused batch may cost nothing, or fit what is left. */
export function mayFitInPart(
  { needed, left, freeCharacters }: Required<ErrorDetails>['shortfall'],
  cells: number,
): boolean {
  return cells > 1 && (freeCharacters > 0 || left >= needed / cells);
}

/** Has the collections that a budget turned away tried again, once it has as much left as each asked for. */
export async function wakeAffordable(redis: Redis, budgets: Budgets): Promise<void> {
  const waits = await redis.zrange(AWAITING_BUDGET_KEY, 0, '-1', 'WITHSCORES');
  const standings = new Map<string, Awaited<ReturnType<Budgets['read']>>>();
  for (const [member, amount] of inPages(waits, 2)) {
    const { unit, ...ref } = JSON.parse(member!) as CollectionRef & { unit: string };
    if (!standings.has(ref.tenant)) standings.set(ref.tenant, await budgets.read(ref.tenant));
    const left = standings.get(ref.tenant)!.find((budget) => budget.unit === unit)?.left ?? Infinity;
    // Whoever removes it does the waking. Should that process die, the cells' own hourly retry is left.
    if (left >= Number(amount) && (await redis.zrem(AWAITING_BUDGET_KEY, member!)))
      await new FillState(redis, ref).wakeAll();
  }
}
