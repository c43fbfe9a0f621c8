import type { UsageFigures, UsageReport, UsageRow } from '../client/index.js';
import { describeBudget, writePrices } from '../core/usage-wording.js';
import { print, printColumns } from './terminal.js';

/** One that is 0 throughout is left out, but for the first. */
const FIGURES: Record<string, (figures: UsageFigures) => string> = {
  characters: ({ sentCharacters }) => count(sentCharacters),
  requests: ({ requests }) => count(requests),
  failed: ({ failedRequests }) => count(failedRequests),
  'tokens in': ({ inputTokens }) => count(inputTokens),
  'tokens out': ({ outputTokens }) => count(outputTokens),
  price: ({ prices }) => writePrices(prices),
  'from memory': ({ memoryCharacters }) => count(memoryCharacters),
  'from corrections': ({ correctionCharacters }) => count(correctionCharacters),
  saved: ({ prices }) => writePrices(prices, 'savedPrice'),
};

export function printReport({ since, until, tenant, by, total, rows, budgets }: UsageReport): void {
  const scope = `${tenant ?? 'all tenants'} from ${since} to ${until} (UTC)`;
  print(rows.length > 0 ? `Usage of ${scope}` : `There is no usage of ${scope}.`);
  if (rows.length > 0) {
    const figures = Object.entries(FIGURES).filter(([, of], index) => index === 0 || /[1-9]/.test(of(total)));
    const cellsOf = (row: UsageFigures): string[] => figures.map(([, of]) => of(row));
    const table = [
      ...rows.map((row) => [...by.map((name) => nameIn(row, name)), ...cellsOf(row)]),
      [...by.map((_, index) => (index === 0 ? 'total' : '')), ...cellsOf(total)],
    ];
    printColumns([...by, ...figures.map(([title]) => title)], table, by.length);
  }
  for (const budget of budgets) print(`Budget of ${budget.tenant}: ${describeBudget(budget)}`);
}

function nameIn(row: UsageRow, name: UsageReport['by'][number]): string {
  if (name === 'pair') return `${row.from ?? 'auto'} to ${row.to}`;
  return (row[name] ?? '-').replace(/\s/g, ' ');
}

function count(value: number): string {
  return value.toLocaleString('en');
}
