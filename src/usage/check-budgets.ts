import { messageOf } from '../core/errors.js';
import type { ConfiguredProvider } from '../engines/configured-provider.js';
import { isPriced } from '../engines/prices.js';
import type { Guard } from '../webhooks/guard.js';
import type { Budgets } from './budgets.js';

/** Describes each budget that cannot do what it seems meant to. None stops start-up, since a worker may list no keys. */
export async function checkBudgets(
  budgets: Budgets,
  tenantsWithKeys: readonly string[],
  providers: readonly ConfiguredProvider[],
  guard: Guard,
): Promise<string[]> {
  const doubts: string[] = [];
  const currencies = new Set(providers.filter(isPriced).map(({ currency }) => currency));
  for (const tenant of budgets.tenants) {
    const { pricePerMonth, budgetWebhookUrl } = budgets.settingsOf(tenant)!;
    const doubt = (setting: string, fault: string): number => doubts.push(`"tenants.${tenant}${setting}" ${fault}`);
    if (!tenantsWithKeys.includes(tenant)) doubt('', 'has a budget, but no API key here belongs to that tenant.');
    for (const currency of Object.keys(pricePerMonth ?? {})) {
      if (!currencies.has(currency)) doubt('.pricePerMonth', `caps ${currency}, but no provider has a price in it.`);
    }
    for (const currency of pricePerMonth ? currencies : []) {
      if (!(currency in pricePerMonth!)) doubt('.pricePerMonth', `does not cap what is spent in ${currency}.`);
    }
    if (!budgetWebhookUrl) continue;
    await guard
      .checkTarget(budgetWebhookUrl)
      .catch((error: unknown) => doubt('.budgetWebhookUrl', `cannot be called. ${messageOf(error)}`));
  }
  return doubts;
}
