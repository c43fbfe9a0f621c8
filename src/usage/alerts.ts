import type { Logger } from 'pino';
import { digest } from '../redis/keys.js';
import type { Webhooks } from '../webhooks/webhooks.js';
import type { Budgets } from './budgets.js';
import type { Budget } from './schemas.js';

const WARN_AT_PERCENT = 80;
/** With more, they take turns, so that watching them stays a small load. */
const TENANTS_PER_SWEEP = 50;
const DAY_MS = 86_400_000;

/**
 * Tells of budgets that are running out. It looks at where they stand, so no crash can lose an alert. An event's id
 * names its budget and month, so it is delivered once however many processes send it.
 */
export class BudgetAlerts {
  private readonly sent = new Set<string>();
  private waiting: string[] = [];

  constructor(
    private readonly budgets: Budgets,
    private readonly webhooks: Webhooks,
    private readonly logger: Logger,
  ) {}

  async sweep(): Promise<void> {
    if (this.waiting.length === 0) this.waiting = this.budgets.tenants;
    await Promise.all(this.waiting.splice(0, TENANTS_PER_SWEEP).map((tenant) => this.check(tenant)));
  }

  private async check(tenant: string): Promise<void> {
    const { budgetWebhookUrl: url, warnAtPercent = WARN_AT_PERCENT } = this.budgets.settingsOf(tenant) ?? {};
    for (const budget of await this.budgets.read(tenant)) {
      const isLow = 100 * (budget.spent + budget.reserved) >= warnAtPercent * budget.limit;
      if (isLow || budget.exceeded) await this.send('budget.warning', budget, url);
      if (budget.exceeded) await this.send('budget.exceeded', budget, url);
    }
  }

  private async send(type: string, budget: Budget, url: string | undefined): Promise<void> {
    const { tenant, unit, limit, renewsAt } = budget;
    const id = `evt_budget_${digest(JSON.stringify([type, tenant, unit, limit, renewsAt, url]))}`;
    if (this.sent.has(id)) return;
    const body = JSON.stringify({ type, timestamp: new Date().toISOString(), data: budget });
    if (url) await this.webhooks.send({ id, tenant, url, type, body, keepUntil: Date.parse(renewsAt) + DAY_MS });
    this.sent.add(id);
    this.logger.warn(budget, type === 'budget.warning' ? 'A budget is running out' : 'A budget has run out');
  }
}
