import type { Response } from 'express';
import * as z from 'zod';
import { resultTypeOf, translatedName } from '../../formats/identify/file-names.js';
import { formatById } from '../../formats/registry.js';
import {
  hasEnded,
  JOB_STATUSES,
  jobListSchema,
  jobSchema,
  planSchema,
  textOf,
  type JobRecord,
  type Jobs,
} from '../../jobs/index.js';
import type { Bodies } from '../bodies.js';
import { FileUploads } from '../file-uploads.js';
import { jobTarget, targetOf } from '../job-target.js';
import { route, type Route } from '../route.js';
import { sendResult, sendSlices } from '../send-slices.js';
import {
  MEDIA_TYPES,
  SUBMISSION_HEADERS,
  SUBMISSION_UPLOADS,
  submissionQuerySchema,
  submitterOf,
  withSubmission,
} from '../submissions.js';

const MAX_WAIT_SECONDS = 300;

const viewQuery = z.strictObject({
  wait: z
    .number()
    .min(0)
    .default(0)
    .describe(`Hold the answer until the job ends, for up to this many seconds (at most ${MAX_WAIT_SECONDS}).`),
  translations: z.boolean().default(true).describe('False leaves the translations out.'),
});
const theJob = { description: 'The job.', schema: jobSchema };

export function jobRoutes(jobs: Jobs, bodies: Bodies): Route[] {
  const files = new FileUploads(bodies, jobs.uploads);

  async function sendJob(
    response: Response,
    tenant: string,
    record: JobRecord,
    withTranslations: boolean,
  ): Promise<void> {
    const job = await jobs.describe(tenant, record);
    const hasTranslations = record.status === 'completed' && !formatById(record.spec.format).binary;
    if (!withTranslations || !hasTranslations) return void response.json(job);
    // All are opened first, so that a missing file is refused before the answer has begun.
    const results = await Promise.all(record.spec.to.map((to) => jobs.result(tenant, record, to)));
    async function* slices(): AsyncGenerator<string> {
      yield `${JSON.stringify(job).slice(0, -1)},"translations":{`;
      const quote = record.spec.array || record.spec.record ? '' : '"';
      for (const [index, to] of record.spec.to.entries()) {
        yield `${index > 0 ? ',' : ''}${JSON.stringify(to)}:${quote}`;
        for await (const slice of textOf(results[index]!)) yield quote ? JSON.stringify(slice).slice(1, -1) : slice;
        yield quote;
      }
      yield '}}';
    }
    await sendSlices(response.type('json'), slices());
  }

  return [
    route({
      method: 'post',
      path: '/v1/jobs',
      operationId: 'submitJob',
      scope: 'submit',
      summary: 'Submit a text, a record, an array or a document',
      query: submissionQuerySchema.extend(viewQuery.shape),
      uploads: SUBMISSION_UPLOADS,
      headers: { 'Idempotency-Key': 'For a day, the same key and body give the same job.', ...SUBMISSION_HEADERS },
      answers: {
        202: { ...theJob, description: 'The job is stored and will end.' },
        200: { ...theJob, description: 'The job has ended.' },
      },
      async handle(call) {
        const { tenant, request, response } = call;
        const { wait, translations, ...query } = call.query;
        const idempotencyKey = request.get('Idempotency-Key') || undefined;
        const job = await withSubmission(bodies, files, call, query, (content) =>
          jobs.submit({ ...submitterOf(call), content, idempotencyKey }),
        );
        response.locals.jobId = job.id;
        const record = await jobs.waitForNew(job, waitMs(wait), call.signal());
        response.status(hasEnded(record.status) ? 200 : 202).location(`/v1/jobs/${job.id}`);
        await sendJob(response, tenant, record, translations);
      },
    }),
    route({
      method: 'get',
      path: '/v1/jobs',
      operationId: 'listJobs',
      summary: 'List jobs, newest first',
      query: z.strictObject({
        label: z.string().optional(),
        status: z.enum(JOB_STATUSES).optional(),
        limit: z.int().min(1).max(1000).default(50),
        cursor: z.int().min(0).optional().describe('The `nextCursor` of the page before.'),
      }),
      answers: { 200: { description: 'A page of jobs.', schema: jobListSchema } },
      handle: ({ tenant, query }) => jobs.list(tenant, query),
    }),
    route({
      method: 'post',
      path: '/v1/jobs/retry',
      operationId: 'retryJobs',
      scope: 'submit',
      summary: 'Resume all failed jobs that have a label',
      query: z.strictObject({ label: z.string().min(1) }),
      answers: { 202: { description: 'How many were resumed.', schema: z.object({ retried: z.int() }) } },
      handle: async ({ tenant, query }) => ({ retried: await jobs.retryFailed(tenant, query.label) }),
    }),
    route({
      method: 'get',
      path: '/v1/jobs/:id',
      operationId: 'getJob',
      summary: 'Get a job',
      query: viewQuery,
      answers: { 200: theJob },
      async handle({ tenant, params, query, response, signal }) {
        const record = await jobs.wait({ tenant, id: params.id! }, waitMs(query.wait), signal());
        await sendJob(response, tenant, record, query.translations);
      },
    }),
    route({
      method: 'get',
      path: '/v1/jobs/:id/result',
      operationId: 'getResult',
      summary: 'Get one translation alone',
      query: z.strictObject({
        to: jobTarget,
        corrected: z.boolean().default(false).describe('True adds the corrections made since. Nothing is sent for it.'),
        wait: viewQuery.shape.wait,
      }),
      answers: {
        200: {
          description: 'The document, or a JSON array if `text` was one.',
          schema: z.unknown(),
          contentTypes: MEDIA_TYPES,
        },
      },
      async handle({ tenant, params, query, response, signal }) {
        const record = await jobs.wait({ tenant, id: params.id! }, waitMs(query.wait), signal());
        const to = targetOf(record, query.to);
        const corrected = query.corrected ? await jobs.reviews.correctedResult(tenant, record, to) : undefined;
        const result = corrected ?? (await jobs.result(tenant, record, to));
        const { array, filename, extension = '' } = record.spec;
        const name = (filename ?? 'translation') + extension;
        const format = formatById(record.spec.format);
        const type = array ? 'application/json' : resultTypeOf(name, format);
        if ((filename || format.binary) && !array) response.attachment(translatedName(name, to, format));
        response.setHeader('Content-Type', format.binary ? type : `${type}; charset=utf-8`);
        await sendResult(response.set('Content-Language', to), result);
      },
    }),
    route({
      method: 'post',
      path: '/v1/jobs/:id/cancel',
      operationId: 'cancelJob',
      scope: 'submit',
      summary: 'Stop a job',
      answers: { 200: theJob },
      handle: async ({ tenant, params }) => jobs.describe(tenant, await jobs.cancel({ tenant, id: params.id! })),
    }),
    route({
      method: 'post',
      path: '/v1/jobs/:id/retry',
      operationId: 'retryJob',
      scope: 'submit',
      summary: 'Resume a failed or cancelled job, sending only what is missing',
      query: viewQuery,
      answers: {
        202: { ...theJob, description: 'The job runs again.' },
        200: { ...theJob, description: 'The job has ended again.' },
      },
      async handle({ tenant, params, query, response, signal }) {
        const job = { tenant, id: params.id! };
        await jobs.retry(job);
        const record = await jobs.wait(job, waitMs(query.wait), signal());
        await sendJob(response.status(hasEnded(record.status) ? 200 : 202), tenant, record, query.translations);
      },
    }),
    route({
      method: 'delete',
      path: '/v1/jobs/:id',
      operationId: 'deleteJob',
      summary: 'Erase a job and its text',
      answers: { 204: { description: 'It is gone.' } },
      handle: ({ tenant, params }) => jobs.delete({ tenant, id: params.id! }),
    }),
    route({
      method: 'post',
      path: '/v1/plans',
      operationId: 'planJob',
      scope: 'submit',
      summary: 'See what a job would send, and send nothing',
      query: submissionQuerySchema,
      headers: SUBMISSION_HEADERS,
      uploads: SUBMISSION_UPLOADS,
      answers: { 200: { description: 'The plan.', schema: planSchema } },
      handle: (call) =>
        withSubmission(bodies, files, call, call.query, (content) => jobs.plan({ ...submitterOf(call), content })),
    }),
    route({
      method: 'delete',
      path: '/v1/memory',
      operationId: 'eraseMemory',
      summary: "Erase the tenant's translation memory",
      answers: { 204: { description: 'It is gone.' } },
      handle: ({ tenant }) => jobs.eraseMemory(tenant),
    }),
  ];
}

function waitMs(seconds: number): number {
  return Math.min(seconds, MAX_WAIT_SECONDS) * 1000;
}
