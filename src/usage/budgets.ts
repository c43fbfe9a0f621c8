import type { Redis } from 'ioredis';
import { CHARACTERS, shown, type Amounts } from './amounts.js';
import type { Budget } from './schemas.js';
import { READ_STANDING } from './scripts.js';
import type { BudgetSettings } from './settings.js';
import { renewalOf } from './shortfall.js';

interface Standing {
  month: string;
  units: Record<string, { spent: number; reserved: number; refusal?: { limit: number; taken: number } }>;
}

export interface WatchedBudget {
  budget: Budget;
  /** How much was spent or reserved when this limit last turned work away. */
  takenAtRefusal?: number;
}

/** The tenants' budgets. Everything asks here at the moment of use, so `replace` takes effect at once. */
export class Budgets {
  private settings = new Map<string, BudgetSettings>();

  constructor(
    private readonly redis: Redis,
    tenants: Record<string, BudgetSettings>,
  ) {
    this.replace(tenants);
  }

  replace(tenants: Record<string, BudgetSettings>): void {
    this.settings = new Map(Object.entries(tenants));
  }

  /** Those that have a budget. */
  get tenants(): string[] {
    return [...this.settings.keys()].filter((tenant) => this.limitsOf(tenant));
  }

  settingsOf(tenant: string): BudgetSettings | undefined {
    return this.settings.get(tenant);
  }

  /** Undefined for a tenant without a budget. */
  limitsOf(tenant: string): Amounts | undefined {
    const settings = this.settings.get(tenant);
    if (!settings) return undefined;
    const { charactersPerMonth, pricePerMonth = {} } = settings;
    const limits = Object.entries(pricePerMonth).map(([currency, price]) => [currency, Math.round(price * 1e6)]);
    if (charactersPerMonth !== undefined) limits.unshift([CHARACTERS, charactersPerMonth]);
    return limits.length > 0 ? (Object.fromEntries(limits) as Amounts) : undefined;
  }

  /** One for each of the tenant's limits. */
  async read(tenant: string): Promise<Budget[]> {
    return (await this.watch(tenant)).map(({ budget }) => budget);
  }

  async watch(tenant: string): Promise<WatchedBudget[]> {
    const limits = this.limitsOf(tenant);
    if (!limits) return [];
    const { month, units } = await this.standing(tenant, Object.keys(limits));
    return Object.entries(limits).map(([unit, limit]) => {
      const { spent, reserved, refusal } = units[unit]!;
      const takenAtRefusal = refusal?.limit === limit ? shown(unit, refusal.taken) : undefined;
      const budget = {
        tenant,
        unit,
        limit: shown(unit, limit),
        spent: shown(unit, spent),
        reserved: shown(unit, reserved),
        left: shown(unit, Math.max(0, limit - spent - reserved)),
        exceeded: spent >= limit || takenAtRefusal !== undefined,
        renewsAt: renewalOf(month).toISOString(),
      };
      return { budget, takenAtRefusal };
    });
  }

  async readAll(): Promise<Budget[]> {
    return (await Promise.all(this.tenants.map((tenant) => this.read(tenant)))).flat();
  }

  /** This month's, whether the tenant has a budget or not. */
  async charactersSent(tenant: string): Promise<number> {
    return (await this.standing(tenant, [CHARACTERS])).units[CHARACTERS]!.spent;
  }

  private async standing(tenant: string, units: string[]): Promise<Standing> {
    return JSON.parse(await READ_STANDING.run(this.redis, tenant, units)) as Standing;
  }
}
