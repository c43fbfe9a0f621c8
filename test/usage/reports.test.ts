import { shareTokens } from '../../src/jobs/run/token-meter.js';
import { checkBudgets } from '../../src/usage/check-budgets.js';
import { Budgets } from '../../src/usage/budgets.js';
import { writeCsv } from '../../src/usage/csv.js';
import { periodOf } from '../../src/usage/ledger.js';
import { Totals } from '../../src/usage/totals.js';
import { Guard } from '../../src/webhooks/guard.js';

test.each([
  [{}, '2028-02-01', '2028-02-10'],
  [{ since: '2027-12' }, '2027-12-01', '2028-02-10'],
  [{ until: '2028-02' }, '2028-02-01', '2028-02-29'],
  [{ since: '2027-12-31', until: '2027-12' }, '2027-12-31', '2027-12-31'],
  [{ since: '2028-02-01T00:30:00+01:00' }, '2028-01-31', '2028-02-10'],
])('%j runs from %s to %s', (query, since, until) => {
  expect(periodOf(query, new Date('2028-02-10T23:59:00Z'))).toEqual({ since, until });
});

test('a period that ends before it begins is refused', () => {
  expect(() => periodOf({ since: '2027-03', until: '2027-02' })).toThrow('"since" is after "until"');
});

test.each([
  ['=1+1', "'=1+1"],
  ['+49 30', "'+49 30"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['a;-1', `"a;'-1"`],
  ['say "hi", then\n=go', `"say ""hi"", then\n'=go"`],
  ['catalog:web-app', 'catalog:web-app'],
])('the label %j stays text in CSV', (label, cell) => {
  const csv = writeCsv({ by: ['label'], rows: [{ label, ...new Totals().read() }] });
  expect(csv.slice(csv.indexOf('\n') + 1)).toBe(`${cell},0,0,0,0,0,0,0,0,0,\r\n`);
});

test('CSV has a byte order mark only where Excel needs one', () => {
  const first = (label: string) => writeCsv({ by: ['label'], rows: [{ label, ...new Totals().read() }] })[0];
  expect([first('shop'), first('café')]).toEqual(['l', '\uFEFF']);
});

test("the shares of a request's tokens add up to the whole", () => {
  const shares = shareTokens({ pricePerMillionInputTokens: 1 } as never, { input: 100, output: 2 }, [5, 5, 5]);
  const sum = (name: keyof (typeof shares)[0]) => shares.reduce((total, share) => total + share[name]!, 0);
  expect([sum('inputTokens'), sum('outputTokens'), sum('tokenNanos')]).toEqual([100, 2, 100_000]);
});

test('a budget that cannot do what it seems meant to is named', async () => {
  const budgets = new Budgets(undefined as never, {
    shpo: { charactersPerMonth: 1 },
    blog: { pricePerMonth: { EUR: 1 }, budgetWebhookUrl: 'http://127.0.0.1/alerts' },
  });
  const providers = [{ currency: 'USD', pricePerMillionCharacters: 1 }] as never;
  expect(await checkBudgets(budgets, ['shop', 'blog'], providers, new Guard([]))).toEqual([
    expect.stringMatching(/tenants.shpo.*no API key/),
    expect.stringMatching(/caps EUR, but no provider/),
    expect.stringMatching(/does not cap what is spent in USD/),
    expect.stringMatching(/budgetWebhookUrl" cannot be called/),
  ]);
});
