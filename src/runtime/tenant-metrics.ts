import { Counter, Gauge, Registry } from 'prom-client';

export interface SentFigures {
  sentCharacters?: number;
  requests?: number;
  inputTokens?: number;
  outputTokens?: number;
  /** In millionths. */
  price?: number;
}

/** A comment, which Prometheus skips, for whoever looks why a scrape has no tenants. */
export const TENANTS_LEFT_OUT =
  '# Metrics with a tenant label are left out. For those, send a key that has "operator: true" as "Authorization: Bearer KEY".\n';

const BUDGET_FIGURES = ['limit', 'spent', 'reserved'] as const;
type BudgetState = { tenant: string; unit: string } & Record<(typeof BUDGET_FIGURES)[number], number>;

/** The metrics that name a tenant. They have a registry of their own, since not every caller may see them. */
export class TenantMetrics {
  readonly registry = new Registry();
  private readonly jobs = this.counter('jobs', 'Jobs accepted, and ended.', 'status');
  private readonly characters = this.counter('characters', 'Characters that a provider may bill.', 'provider');
  private readonly requests = this.counter('requests', 'Requests to a provider.', 'provider');
  private readonly tokens = this.counter('tokens', "A language model's tokens.", 'provider', 'direction');
  private readonly price = this.counter('price', 'The price of what was sent.', 'provider', 'currency');
  private readonly budgets = new Gauge({
    name: 'transplice_tenant_budget',
    help: "This month's budget: its limit, and what is spent and reserved.",
    labelNames: ['tenant', 'unit', 'figure'],
    registers: [this.registry],
  });

  countJob(tenant: string, status: string): void {
    this.jobs.inc({ tenant, status });
  }

  countRequest(tenant: string, provider: string, currency: string, figures: SentFigures): void {
    const { sentCharacters = 0, requests = 0, inputTokens, outputTokens, price } = figures;
    this.characters.inc({ tenant, provider }, sentCharacters);
    this.requests.inc({ tenant, provider }, requests);
    if (inputTokens) this.tokens.inc({ tenant, provider, direction: 'input' }, inputTokens);
    if (outputTokens) this.tokens.inc({ tenant, provider, direction: 'output' }, outputTokens);
    if (price) this.price.inc({ tenant, provider, currency }, price / 1e6);
  }

  showBudgets(budgets: readonly BudgetState[]): void {
    this.budgets.reset();
    for (const { tenant, unit, ...figures } of budgets) {
      for (const figure of BUDGET_FIGURES) this.budgets.set({ tenant, unit, figure }, figures[figure]);
    }
  }

  private counter(name: string, help: string, ...labels: string[]): Counter {
    const labelNames = ['tenant', ...labels];
    return new Counter({ name: `transplice_tenant_${name}_total`, help, labelNames, registers: [this.registry] });
  }
}
