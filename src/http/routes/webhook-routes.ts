import * as z from 'zod';
import { jobSchema, type Jobs } from '../../jobs/index.js';
import type { Webhooks } from '../../webhooks/webhooks.js';
import { route, type Route } from '../route.js';

const theSecret = {
  description: 'The secret that signs this tenant’s webhooks.',
  schema: z.object({ secret: z.string() }),
};

export function webhookRoutes(webhooks: Webhooks, jobs: Jobs): Route[] {
  return [
    route({
      method: 'get',
      path: '/v1/webhooks/secret',
      operationId: 'getWebhookSecret',
      summary: 'Get the signing secret, which is made on first use',
      answers: { 200: theSecret },
      handle: async ({ tenant }) => ({ secret: await webhooks.secret(tenant) }),
    }),
    route({
      method: 'post',
      path: '/v1/webhooks/secret/rotate',
      operationId: 'rotateWebhookSecret',
      summary: 'Make a new signing secret; the old one also signs for a day',
      answers: { 200: theSecret },
      handle: async ({ tenant }) => ({ secret: await webhooks.rotateSecret(tenant) }),
    }),
    route({
      method: 'post',
      path: '/v1/jobs/:id/webhook',
      operationId: 'resendWebhook',
      scope: 'submit',
      summary: "Send a job's last event again",
      answers: { 202: { description: 'The job.', schema: jobSchema } },
      handle: async ({ tenant, params }) => jobs.describe(tenant, await jobs.resendWebhook({ tenant, id: params.id! })),
    }),
  ];
}
