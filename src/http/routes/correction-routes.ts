import * as z from 'zod';
import {
  author,
  correctionImportSchema,
  correctionInputSchema,
  correctionListSchema,
  correctionRevisionSchema,
  correctionSchema,
  MAX_CORRECTIONS_PER_CALL,
  replaces,
} from '../../corrections/correction.js';
import type { Corrections } from '../../corrections/corrections.js';
import type { Threads } from '../../runtime/threads/threads.js';
import { contentTypeOf, type Bodies } from '../bodies.js';
import { route, type Route } from '../route.js';
import { sendSlices } from '../send-slices.js';

const TMX_TYPE = 'application/x-tmx+xml';

const languages = {
  from: z.string().optional().describe('Only those from this language.'),
  to: z.string().optional().describe('Only those into this language. `pt` stands for all its variants.'),
};

export function correctionRoutes(corrections: Corrections, bodies: Bodies, threads: Threads): Route[] {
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
      async handle({ tenant, body, keyName }) {
        const saved = await corrections.save(tenant, body, keyName);
        return Array.isArray(body) ? saved : saved[0];
      },
    }),
    route({
      method: 'get',
      path: '/v1/corrections',
      operationId: 'listCorrections',
      summary: 'List and search corrections',
      ignoresEmptyQuery: true,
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
      method: 'post',
      path: '/v1/corrections/import',
      operationId: 'importCorrections',
      summary: 'Store the units of a TMX file, or the reviewed units of an XLIFF file',
      query: z.strictObject({
        from: z.string().optional().describe("The source language. By default the file's."),
        to: z.string().optional().describe('Take only this language, and store any variant of it under this tag.'),
        author: author.optional().describe("For the units that name none. By default the API key's name."),
        overwrite: z.boolean().optional().describe("True also replaces corrections that are newer than the file's."),
      }),
      uploads: { 'application/xml': z.string().describe('The file. Its content tells its format.') },
      answers: { 200: { description: 'What became of its units.', schema: correctionImportSchema } },
      async handle({ tenant, query, request, response, keyName }) {
        const { importFile } = await import('../../corrections/files/import-file.js');
        const options = { author: keyName, ...query, charset: contentTypeOf(request).charset };
        return bodies.streamed(request, response, bodies.limitFor(true), (body) => {
          const upload = { chunks: body.chunks, willHold: () => body.limitTo(bodies.limitFor(false)) };
          return importFile(corrections.storeOf(tenant), upload, options, (task) => threads.run({ tenant, ...task }));
        });
      },
    }),
    route({
      method: 'get',
      path: '/v1/corrections/export',
      operationId: 'exportCorrections',
      summary: 'Get corrections as a TMX file',
      query: z.strictObject(languages),
      answers: { 200: { description: 'TMX 1.4, the oldest first.', contentTypes: [TMX_TYPE] } },
      async handle({ tenant, query, response }) {
        const { writeTmx } = await import('../../corrections/files/write-tmx.js');
        const { pairs, pages } = await corrections.all(tenant, query);
        await sendSlices(
          response.attachment('corrections.tmx').type(`${TMX_TYPE}; charset=utf-8`),
          writeTmx(pairs, pages),
        );
      },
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
      async handle({ tenant, params, query, keyName }) {
        await corrections.delete(tenant, params.id!, { author: keyName, ...query });
      },
    }),
  ];
}
