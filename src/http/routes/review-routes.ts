import { z } from 'zod';
import { segmentListSchema, type Jobs } from '../../jobs/index.js';
import { jobTarget, targetOf } from '../job-target.js';
import { route, type Route } from '../route.js';

export function reviewRoutes(jobs: Jobs): Route[] {
  return [
    route({
      method: 'get',
      path: '/v1/jobs/:id/segments',
      operationId: 'listSegments',
      summary: "List a job's segments with their translations",
      query: z.strictObject({
        to: jobTarget,
        q: z.string().max(1000).optional().describe('Only those with this in their source, translation or key.'),
        order: z
          .enum(['document', 'doubtful'])
          .default('document')
          .describe('`doubtful` puts those with warnings first.'),
        limit: z.int().min(1).max(1000).default(100),
        cursor: z.int().min(0).optional().describe('The `cursor` of the page before.'),
      }),
      answers: { 200: { description: 'A page of segments.', schema: segmentListSchema } },
      async handle({ tenant, params, query }) {
        const record = await jobs.find({ tenant, id: params.id! });
        return jobs.reviews.list(tenant, record, targetOf(record, query.to), query);
      },
    }),
  ];
}
