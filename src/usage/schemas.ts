import * as z from 'zod';

export const DIMENSIONS = ['day', 'month', 'tenant', 'provider', 'pair', 'from', 'to', 'key', 'label'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

const count = z.int().min(0);

const error = 'expected a day such as 2027-03-31, or a month such as 2027-03';
const dateSchema = z.union(
  [
    z.string().regex(/^\d{4}-(?:0[1-9]|1[0-2])$/, { error }),
    z.iso.date({ error }),
    z.iso.datetime({ offset: true, error }),
  ],
  { error },
);

export const usageQuerySchema = z.strictObject({
  since: dateSchema.optional().describe("The first day or month, in UTC. Default: the start of `until`'s month."),
  until: dateSchema.optional().describe('The last day or month, which is included. Default: today.'),
  by: z.array(z.enum(DIMENSIONS)).optional().describe('What the rows are told apart by. Default: `day`.'),
  tenant: z.string().max(64).optional().describe("Narrows an operator's report to one tenant."),
});

export const usageFiguresSchema = z.object({
  sentCharacters: count.describe('In requests that a provider answered or may bill, marks included.'),
  memoryCharacters: count.describe('Taken from the translation memory instead.'),
  correctionCharacters: count.describe('Taken from corrections instead.'),
  requests: count.describe('Failed ones included. One that several jobs shared counts once.'),
  failedRequests: count,
  inputTokens: count,
  outputTokens: count,
  price: z.number().nullable().describe('Null if no provider had a price, or there are several currencies.'),
  savedPrice: z.number().nullable().describe('What the characters from the memory and corrections would have cost.'),
  currency: z.string().nullable(),
  prices: z
    .array(z.object({ currency: z.string(), price: z.number(), savedPrice: z.number() }))
    .describe('One for each currency.'),
});

export const usageRowSchema = z.object({
  day: z.iso.date().optional(),
  month: z.string().optional(),
  tenant: z.string().optional().describe("`(gateway)` has the circuit breaker's test sentences."),
  provider: z.string().optional(),
  from: z.string().nullable().optional().describe('Null where the provider was left to detect it.'),
  to: z.string().optional(),
  key: z.string().nullable().optional().describe("The API key's name. Null for catalogs and datasets."),
  label: z.string().nullable().optional(),
  ...usageFiguresSchema.shape,
});

export const budgetSchema = z.object({
  tenant: z.string(),
  unit: z.string().describe('`characters`, or a currency.'),
  limit: z.number(),
  spent: z.number(),
  reserved: z.number().describe('Set aside for unfinished jobs.'),
  left: z.number(),
  exceeded: z.boolean().describe('It is spent, or has turned work away this month.'),
  renewsAt: z.iso.datetime(),
});

export const usageReportSchema = z.object({
  since: z.iso.date(),
  until: z.iso.date(),
  tenant: z.string().nullable().describe('Null if the report covers all tenants.'),
  by: z.array(z.enum(DIMENSIONS)),
  total: usageFiguresSchema,
  rows: z.array(usageRowSchema).describe('In the order of `by`. Each has only the names that it is told apart by.'),
  budgets: z.array(budgetSchema).describe('For the present month, whatever the period.'),
});

export type UsageQuery = z.infer<typeof usageQuerySchema>;
export type UsageFigures = z.infer<typeof usageFiguresSchema>;
export type UsageRow = z.infer<typeof usageRowSchema>;
export type Budget = z.infer<typeof budgetSchema>;
export type UsageReport = z.infer<typeof usageReportSchema>;
