import type { Response } from 'express';
import * as z from 'zod';
import { catalogRef } from '../../catalogs/catalog.js';
import type { CatalogParts } from '../../catalogs/parts.js';
import {
  historySchema,
  localeSchema,
  lookupInputSchema,
  lookupSchema,
  messageInputSchema,
  phraseEditSchema,
  phraseInputSchema,
  phraseViewSchema,
  restoreInputSchema,
  type PhraseView,
} from '../../catalogs/schemas.js';
import { lookUpPhrases } from '../../catalogs/search.js';
import { GatewayError } from '../../core/errors.js';
import { validate } from '../../core/validate.js';
import type { Bodies } from '../bodies.js';
import { IF_MATCH, versionSeen, versionTag } from '../if-match.js';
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
      headers: IF_MATCH,
      body: phraseEditSchema,
      answers: { 200: { description: 'Its translations are stale if it changed.', schema: written } },
      async handle({ tenant, params: { name, id }, body, request }) {
        const { version } = await catalogs.putPhrases(
          catalogRef(tenant, name!),
          [{ ...body, id }],
          versionSeen(request),
        );
        return { id, version };
      },
    }),
    route({
      method: 'delete',
      path: `${PHRASES}/:id`,
      operationId: 'deletePhrase',
      summary: 'Delete a phrase; earlier versions keep it',
      headers: IF_MATCH,
      answers: { 200: theVersion },
      handle: async ({ tenant, params, request }) => ({
        version: await catalogs.deletePhrase(catalogRef(tenant, params.name!), params.id!, versionSeen(request)),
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
      method: 'post',
      path: `${PHRASES}/:id/restore`,
      operationId: 'restorePhrase',
      summary: "Write an earlier version's source or translation again, or bring back a deleted phrase",
      headers: IF_MATCH,
      body: restoreInputSchema,
      answers: { 200: thePhrase },
      handle: async ({ tenant, params: { name, id }, body, request, response }) =>
        tagged(response, await catalogs.restore(catalogRef(tenant, name!), id!, body, versionSeen(request))),
    }),
    route({
      method: 'post',
      path: '/v1/catalogs/:name/lookup',
      operationId: 'lookUpPhrases',
      scope: 'submit',
      summary: 'Get several phrases by id, with their translations',
      body: lookupInputSchema,
      answers: { 200: { description: 'They show every write made before the call.', schema: lookupSchema } },
      async handle({ tenant, params, body }) {
        const ref = catalogRef(tenant, params.name!);
        await reader.replicas.refresh(ref);
        return lookUpPhrases(await reader.replicas.get(ref), body);
      },
    }),
    route({
      method: 'put',
      path: `${PHRASES}/:id/translations/:locale`,
      operationId: 'putTranslation',
      summary: "Write a person's translation, which no machine replaces",
      headers: IF_MATCH,
      body: messageInputSchema,
      answers: { 200: thePhrase },
      async handle({ tenant, params: { name, id, locale }, body, request, response }) {
        const ref = catalogRef(tenant, name!);
        return tagged(response, await catalogs.putTranslation(ref, id!, locale!, body, versionSeen(request)));
      },
    }),
    route({
      method: 'delete',
      path: `${PHRASES}/:id/translations/:locale`,
      operationId: 'deleteTranslation',
      summary: 'Remove a translation, so that the provider writes a new one',
      headers: IF_MATCH,
      answers: { 200: theVersion },
      handle: async ({ tenant, params: { name, id, locale }, request }) => ({
        version: await catalogs.deleteTranslation(catalogRef(tenant, name!), id!, locale!, versionSeen(request)),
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

function tagged(response: Response, phrase: PhraseView): PhraseView {
  response.setHeader('ETag', versionTag(phrase.version));
  return phrase;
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
