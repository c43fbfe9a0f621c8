import * as z from 'zod';
import { catalogRef } from '../../catalogs/catalog.js';
import type { CatalogParts } from '../../catalogs/parts.js';
import {
  changesSchema,
  localeSchema,
  PHRASE_STATUSES,
  phraseListSchema,
  phraseViewSchema,
} from '../../catalogs/schemas.js';
import { searchPhrases } from '../../catalogs/search.js';
import { VersionEvents } from '../catalog-events.js';
import { versionTag } from '../if-match.js';
import { catalogRead, sendJson, type Route } from '../route.js';

const key = z.string().optional().describe('A read-only key, where no header can be sent.');
const locale = localeSchema.optional();

/** The calls that a read-only key, and another site's page, may make. */
export function catalogReadRoutes({ reader }: CatalogParts): Route[] {
  const { replicas } = reader;
  const events = new VersionEvents(replicas);
  return [
    catalogRead({
      path: '/v1/catalogs/:name/phrases/:id',
      operationId: 'getPhrase',
      summary: 'Get a phrase in a locale, now or at a version',
      query: z.strictObject({ locale, version: z.int().min(1).optional(), key }),
      answers: {
        200: { description: 'From the first locale of the fallback chain that has it.', schema: phraseViewSchema },
      },
      async handle({ tenant, params, query: { locale, version }, response }) {
        const ref = catalogRef(tenant, params.name!);
        const phrase =
          version === undefined
            ? (await replicas.get(ref)).phrase(params.id!, locale)
            : await reader.phraseAt(ref, params.id!, locale, version);
        response.setHeader('ETag', versionTag(phrase.version));
        return phrase;
      },
    }),
    catalogRead({
      path: '/v1/catalogs/:name/bundles/:locale',
      operationId: 'getBundle',
      summary: 'Get every phrase in a locale, with fallbacks',
      // Loaders add parameters of their own.
      query: z.object({ key }),
      headers: { 'If-None-Match': 'The ETag of the bundle that the caller holds.' },
      answers: {
        200: {
          description: 'Texts by id; a plural form is under `id_one`, `id_other` and so on.',
          schema: z.record(z.string(), z.string()),
        },
        304: { description: 'It has not changed.' },
      },
      async handle({ tenant, params, request, response }) {
        const replica = await replicas.get(catalogRef(tenant, params.name!));
        const { bytes, etag, locale } = await replica.bundle(params.locale!);
        response
          .setHeader('ETag', etag)
          .setHeader('Cache-Control', 'private, no-cache')
          .setHeader('Content-Language', locale);
        // Not `request.fresh`: fetch() sends "no-cache" with every If-None-Match. Proxies that compress put "W/" before it.
        const held = request.headers['if-none-match'];
        if (held === '*' || held?.includes(etag)) response.writeHead(304).end();
        else sendJson(response, bytes);
      },
    }),
    catalogRead({
      path: '/v1/catalogs/:name/changes',
      operationId: 'getCatalogChanges',
      summary: 'Get the phrases written and deleted since a cursor',
      query: z.strictObject({
        since: z
          .string()
          .max(100)
          .optional()
          .describe("A cursor, or a version's number. Without one that this catalog knows, the answer is all of it."),
        locale: z.array(localeSchema).max(200).optional().describe('Only what readers of these locales need.'),
        key,
      }),
      answers: { 200: { description: 'Each phrase is whole, and replaces the one held.', schema: changesSchema } },
      async handle({ tenant, params, query, response }) {
        const changes = await reader.changes(catalogRef(tenant, params.name!), query.since, query.locale);
        return Buffer.isBuffer(changes) ? sendJson(response, changes) : changes;
      },
    }),
    catalogRead({
      path: '/v1/catalogs/:name/events',
      operationId: 'watchCatalog',
      summary: 'Hear of new versions, as server-sent events',
      query: z.object({ key }),
      headers: { 'Last-Event-ID': 'The cursor last heard of. Without it, the first event is the present version.' },
      answers: {
        200: {
          description: '`version` events with `{version, cursor}`, and a last `deleted`.',
          contentTypes: ['text/event-stream'],
        },
      },
      handle: ({ tenant, params, request, response, signal }) =>
        events.stream(catalogRef(tenant, params.name!), request, response, signal()),
    }),
    catalogRead({
      path: '/v1/catalogs/:name/phrases',
      operationId: 'listPhrases',
      summary: 'List and search the phrases, with their translations',
      query: z.strictObject({
        q: z
          .string()
          .max(1000)
          .optional()
          .describe('Part of an id, a context or a text, in any case, with or without accents.'),
        locale,
        status: z.enum(PHRASE_STATUSES).optional().describe('In `locale`, or else in any target.'),
        limit: z.int().min(1).max(1000).optional(),
        cursor: z.string().optional(),
        key,
      }),
      answers: { 200: { description: 'In order of id.', schema: phraseListSchema } },
      handle: async ({ tenant, params, query }) =>
        searchPhrases(await replicas.get(catalogRef(tenant, params.name!)), query),
    }),
  ];
}
