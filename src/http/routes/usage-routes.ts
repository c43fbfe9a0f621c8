import * as z from 'zod';
import { GatewayError } from '../../core/errors.js';
import type { Budgets } from '../../usage/budgets.js';
import { writeCsv } from '../../usage/csv.js';
import type { Ledger } from '../../usage/ledger.js';
import { UsageReports } from '../../usage/reports.js';
import { usageQuerySchema, usageReportSchema } from '../../usage/schemas.js';
import { route, type Route } from '../route.js';

export function usageRoutes(ledger: Ledger, budgets: Budgets): Route[] {
  const reports = new UsageReports(ledger, budgets);
  return [
    route({
      method: 'get',
      path: '/v1/usage',
      operationId: 'getUsage',
      summary: 'See what was sent, saved and paid, and where the budget stands',
      query: usageQuerySchema.extend({
        format: z.enum(['json', 'csv']).optional().describe('Default: as the Accept header says, else JSON.'),
      }),
      ignoresEmptyQuery: true,
      answers: {
        200: {
          description: "The caller's tenant or, for an operator's key, all tenants.",
          schema: usageReportSchema,
          contentTypes: ['text/csv'],
        },
      },
      async handle({ tenant, isOperator, query: { format, ...query }, request, response }) {
        if (!isOperator && (query.tenant ?? tenant) !== tenant) {
          const message = 'Only a key with "operator: true" sees the usage of another tenant.';
          throw new GatewayError('forbidden', message, { field: 'tenant' });
        }
        const isCsv = (format ?? request.accepts('json', 'csv')) === 'csv';
        const report = await reports.report(isOperator ? query : { ...query, tenant }, isCsv);
        if (!isCsv) return report;
        response.attachment(`usage-${report.since}-${report.until}.csv`).send(writeCsv(report));
      },
    }),
    route({
      method: 'delete',
      path: '/v1/usage/labels',
      operationId: 'eraseUsageLabel',
      summary: "Erase a label from your tenant's usage",
      query: z.strictObject({ label: z.string().min(1) }),
      answers: { 204: { description: 'No row has the label now. Its figures are under `(other)`.' } },
      handle: ({ tenant, query }) => ledger.eraseLabel(tenant, query.label),
    }),
  ];
}
