import { z } from 'zod';
import { catalogRef } from '../../catalogs/catalog.js';
import type { CatalogParts } from '../../catalogs/parts.js';
import {
  historySchema,
  localeSchema,
  messageInputSchema,
  phraseEditSchema,
  phraseInputSchema,
  phraseViewSchema,
} from '../../catalogs/schemas.js';
import { GatewayError } from '../../core/errors.js';
import { validate } from '../../core/validate.js';
import type { Bodies } from '../bodies.js';
import { route, type Route } from '../route.js';

const PHRASES = '/v1/catalogs/:name/phrases';
const MAX_PHRASES = 100_000;
const MAX_MISSING = 1000;

const version = z.int().min(1);
const written = z.object({ id: z.string(), version });
const phraseArray = z.array(phraseInputSchema).max(MAX_PHRASES);
const phraseBatch = z.strictObject({ phrases: phraseArray });
const thePhrase = { description: 'The phrase in that locale.', schema: phraseViewSchema };
const theVersion = { description: "The catalog's version now.", schema: z.object({ version }) };

export function catalogPhraseRoutes({ catalogs, reader }: CatalogParts, bodies: Bodies): Route[] {
  return [
    route({
      method: 'post',
      path: PHRASES,
      operationId: 'addPhrases',
      summary: 'Add a phrase, or many in one version; an id that exists is replaced',
      uploads: { 'application/json': z.union([phraseInputSchema, phraseArray, phraseBatch]) },
      answers: {
        200: {
          description: '`id` for one phrase, `ids` for many.',
          schema: z.union([written, z.object({ ids: z.array(z.string()), version })]),
        },
      },
      async handle({ tenant, params, request, response }) {
        const ref = catalogRef(tenant, params.name!);
        // Each shape is checked by itself, so that a refusal speaks of the one that was meant.
        const body = await bodies.json(request, response);
        if (Array.isArray(body)) return catalogs.putPhrases(ref, validate(phraseArray, body));
        if (Object.hasOwn(body ?? {}, 'phrases')) return catalogs.putPhrases(ref, validate(phraseBatch, body).phrases);
        const { ids, version } = await catalogs.putPhrases(ref, [validate(phraseInputSchema, body)]);
        return { id: ids[0], version };
      },
    }),
    route({
      method: 'put',
      path: `${PHRASES}/:id`,
      operationId: 'putPhrase',
      summary: "Replace a phrase's source text, forms and context",
      body: phraseEditSchema,
      answers: { 200: { description: 'Its translations are stale if it changed.', schema: written } },
      async handle({ tenant, params: { name, id }, body }) {
        return { id, version: (await catalogs.putPhrases(catalogRef(tenant, name!), [{ ...body, id }])).version };
      },
    }),
    route({
      method: 'delete',
      path: `${PHRASES}/:id`,
      operationId: 'deletePhrase',
      summary: 'Delete a phrase; earlier versions keep it',
      answers: { 200: theVersion },
      handle: async ({ tenant, params }) => ({
        version: await catalogs.deletePhrase(catalogRef(tenant, params.name!), params.id!),
      }),
    }),
    route({
      method: 'get',
      path: `${PHRASES}/:id/history`,
      operationId: 'getPhraseHistory',
      summary: "List the revisions of a phrase's source, or of one translation",
      query: z.strictObject({
        locale: localeSchema.optional(),
        before: version.optional(),
        limit: z.int().min(1).max(500).optional(),
      }),
      answers: { 200: { description: 'For the next page, pass the last version as `before`.', schema: historySchema } },
      handle: ({ tenant, params, query }) => reader.history(catalogRef(tenant, params.name!), params.id!, query),
    }),
    route({
      method: 'put',
      path: `${PHRASES}/:id/translations/:locale`,
      operationId: 'putTranslation',
      summary: "Write a person's translation, which no machine replaces",
      body: messageInputSchema,
      answers: { 200: thePhrase },
      handle: ({ tenant, params, body }) =>
        catalogs.putTranslation(catalogRef(tenant, params.name!), params.id!, params.locale!, body),
    }),
    route({
      method: 'delete',
      path: `${PHRASES}/:id/translations/:locale`,
      operationId: 'deleteTranslation',
      summary: 'Remove a translation, so that the provider writes a new one',
      answers: { 200: theVersion },
      handle: async ({ tenant, params }) => ({
        version: await catalogs.deleteTranslation(catalogRef(tenant, params.name!), params.id!, params.locale!),
      }),
    }),
    route({
      method: 'post',
      path: `${PHRASES}/:id/translate`,
      operationId: 'translatePhrase',
      summary: "Translate one phrase now; a person's text is returned as it is",
      body: z.strictObject({
        from: localeSchema.optional().describe('Translate from the text in this locale. Default: the source.'),
        to: localeSchema,
        provider: z.string().max(100).optional(),
      }),
      answers: { 200: thePhrase },
      handle: ({ tenant, params, body, signal }) =>
        catalogs.translateNow(catalogRef(tenant, params.name!), params.id!, body, signal()),
    }),
    route({
      method: 'post',
      path: '/v1/catalogs/:name/missing',
      operationId: 'addMissingPhrases',
      summary: "Add the keys that i18next's saveMissing reports; no phrase is replaced",
      query: z.object({}),
      uploads: { 'application/json': z.record(z.string(), z.string()) },
      answers: { 200: theVersion },
      async handle({ tenant, params, request, response }) {
        return {
          version: await catalogs.addMissing(
            catalogRef(tenant, params.name!),
            textsOf(await bodies.json(request, response)),
          ),
        };
      },
    }),
  ];
}

/** By hand, because a schema would drop the key `__proto__`. */
function textsOf(body: unknown): [string, string][] {
  const entries = typeof body === 'object' && body !== null && !Array.isArray(body) ? Object.entries(body) : undefined;
  if (entries && entries.length <= MAX_MISSING && entries.every(([, text]) => typeof text === 'string'))
    return entries as [string, string][];
  throw new GatewayError(
    'invalid_request',
    `The body is not valid: expected up to ${MAX_MISSING} texts, as {"id": "text"}.`,
  );
}
