import { z } from 'zod';
import {
  author,
  correctionInputSchema,
  correctionListSchema,
  correctionRevisionSchema,
  correctionSchema,
  MAX_CORRECTIONS_PER_CALL,
  replaces,
} from '../../corrections/correction.js';
import type { Corrections } from '../../corrections/corrections.js';
import { route, type Route } from '../route.js';

const languages = {
  from: z.string().optional().describe('Only those from this language.'),
  to: z.string().optional().describe('Only those into this language. `pt` stands for all its variants.'),
};

export function correctionRoutes(corrections: Corrections): Route[] {
  return [
    route({
      method: 'post',
      path: '/v1/corrections',
      operationId: 'saveCorrections',
      summary: "Store a person's translation of a segment, or several",
      body: z.union([correctionInputSchema, z.array(correctionInputSchema).max(MAX_CORRECTIONS_PER_CALL)]),
      answers: {
        200: {
          description: 'The correction as it is stored, or an array for an array.',
          schema: z.union([correctionSchema, z.array(correctionSchema)]),
        },
      },
      async handle({ tenant, body }) {
        const saved = await corrections.save(tenant, body);
        return Array.isArray(body) ? saved : saved[0];
      },
    }),
    route({
      method: 'get',
      path: '/v1/corrections',
      operationId: 'listCorrections',
      summary: 'List and search corrections',
      query: z.strictObject({
        ...languages,
        q: z.string().max(1000).optional().describe('Only those with this in their source or target.'),
        limit: z.int().min(1).max(1000).default(100),
        cursor: z
          .string()
          .regex(/^\d{1,15}$/)
          .optional()
          .describe('The `cursor` of the page before.'),
      }),
      answers: { 200: { description: 'A page of corrections.', schema: correctionListSchema } },
      handle: ({ tenant, query }) => corrections.list(tenant, query),
    }),
    route({
      method: 'get',
      path: '/v1/corrections/:id/history',
      operationId: 'getCorrectionHistory',
      summary: 'See who changed a correction, when, and to what',
      answers: {
        200: {
          description: 'Its revisions, the latest first.',
          schema: z.object({ revisions: z.array(correctionRevisionSchema) }),
        },
      },
      handle: async ({ tenant, params }) => ({ revisions: await corrections.history(tenant, params.id!) }),
    }),
    route({
      method: 'delete',
      path: '/v1/corrections/:id',
      operationId: 'deleteCorrection',
      summary: 'Remove a correction',
      query: z.strictObject({
        replaces: replaces.optional(),
        author: author.optional(),
        erase: z.boolean().optional().describe('True erases its history too.'),
      }),
      answers: { 204: { description: 'Later jobs no longer use it.' } },
      handle: ({ tenant, params, query }) =>
        corrections.delete(tenant, params.id!, query),
    }),
  ];
}
