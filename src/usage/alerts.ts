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
    for (const { budget, takenAtRefusal = 0 } of await this.budgets.watch(tenant)) {
      const { limit, spent, reserved, exceeded } = budget;
      // A tenant that was never meant to spend has not run out.
      if (limit === 0 && spent === 0) continue;
      const isNearLimit = (amount: number): boolean => 100 * amount >= warnAtPercent * limit;
      if (isNearLimit(Math.max(spent + reserved, takenAtRefusal))) await this.send('budget.warning', budget, url);
      // One large job may be turned away while most of the budget is left. The real end must still be told.
      const isEarly = spent < limit && !isNearLimit(takenAtRefusal);
      if (exceeded) await this.send('budget.exceeded', budget, url, isEarly);
    }
  }

  private async send(type: string, budget: Budget, url: string | undefined, isEarly = false): Promise<void> {
    const { tenant, unit, limit, renewsAt } = budget;
    const id = `evt_budget_${digest(JSON.stringify([type, tenant, unit, limit, renewsAt, url, isEarly]))}`;
    if (this.sent.has(id)) return;
    const body = JSON.stringify({ type, timestamp: new Date().toISOString(), data: budget });
    if (url) await this.webhooks.send({ id, tenant, url, type, body, keepUntil: Date.parse(renewsAt) + DAY_MS });
    this.sent.add(id);
    const news = type === 'budget.warning' ? 'is running out' : isEarly ? 'has turned work away' : 'has run out';
    this.logger.warn(budget, `A budget ${news}`);
  }
}
