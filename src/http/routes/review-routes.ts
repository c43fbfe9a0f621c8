import * as z from 'zod';
import { segmentListSchema, type Jobs } from '../../jobs/index.js';
import { jobTarget, targetOf } from '../job-target.js';
import { route, type Route } from '../route.js';
import { sendSlices } from '../send-slices.js';

const XLIFF_TYPE = 'application/xliff+xml';

export function reviewRoutes(jobs: Jobs): Route[] {
  return [
    route({
      method: 'get',
      path: '/v1/jobs/:id/segments',
      operationId: 'listSegments',
      summary: "List a job's segments with their translations",
      ignoresEmptyQuery: true,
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
    route({
      method: 'get',
      path: '/v1/jobs/:id/xliff',
      operationId: 'exportJob',
      summary: "Get a job's segments as a file for a translator",
      query: z.strictObject({ to: jobTarget }),
      answers: {
        200: { description: 'XLIFF 1.2. Import the reviewed file as corrections.', contentTypes: [XLIFF_TYPE] },
      },
      async handle({ tenant, params, query, response }) {
        const record = await jobs.find({ tenant, id: params.id! });
        const to = targetOf(record, query.to);
        const { writeXliff } = await import('../../corrections/files/write-xliff.js');
        const pages = await jobs.reviews.segments(tenant, record, to);
        const { filename: name = record.id, from } = record.spec;
        response.attachment(`${name}.${to}.xlf`).type(`${XLIFF_TYPE}; charset=utf-8`);
        await sendSlices(response, writeXliff(pages, { name, from, to }));
      },
    }),
  ];
}
