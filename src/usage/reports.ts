import { GatewayError } from '../core/errors.js';
import type { Budgets } from './budgets.js';
import { periodOf, type Ledger, type Line } from './ledger.js';
import type { Dimension, UsageQuery, UsageReport, UsageRow } from './schemas.js';
import { Totals } from './totals.js';

const MAX_ROWS = 50_000;

export type Column = Exclude<Dimension, 'pair'>;

export function columnsOf(by: readonly Dimension[]): Column[] {
  return [...new Set(by.flatMap((name): Column[] => (name === 'pair' ? ['from', 'to'] : [name])))];
}

/** Sums up the ledger as a caller asks. */
export class UsageReports {
  constructor(
    private readonly ledger: Ledger,
    private readonly budgets: Budgets,
  ) {}

  /** Without a `tenant` it covers them all. With `apartByCurrency`, no row has two currencies. */
  async report(query: UsageQuery, apartByCurrency = false): Promise<UsageReport> {
    const { tenant, by = ['day'] } = query;
    const period = periodOf(query);
    const columns = columnsOf(by);
    const total = new Totals();
    const groups = new Map<string, { names: (string | null)[]; totals: Totals }>();
    for (const each of tenant === undefined ? await this.ledger.tenants() : [tenant]) {
      for await (const lines of this.ledger.read(each, period)) {
        for (const line of lines) {
          const names = columns.map((column) => valueOf(line, column));
          const group = [...names, apartByCurrency ? line.currency : ''].join('\0');
          if (!groups.has(group)) groups.set(group, { names, totals: new Totals() });
          groups.get(group)!.totals.add(line.figures, line.currency);
          total.add(line.figures, line.currency);
        }
        if (groups.size > MAX_ROWS) refuseSize();
      }
    }
    const rows = [...groups.keys()].sort().map((group): UsageRow => {
      const { names, totals } = groups.get(group)!;
      return { ...Object.fromEntries(columns.map((column, index) => [column, names[index]])), ...totals.read() };
    });
    const budgets = await (tenant === undefined ? this.budgets.readAll() : this.budgets.read(tenant));
    return { ...period, tenant: tenant ?? null, by, total: total.read(), rows, budgets };
  }
}

function valueOf(line: Line, column: Column): string | null {
  return column === 'month' ? line.day.slice(0, 'YYYY-MM'.length) : line[column];
}

function refuseSize(): never {
  const message = `The report would have more than ${MAX_ROWS} rows. Ask for a shorter period, or for less in "by".`;
  throw new GatewayError('invalid_request', message, { field: 'by' });
}
