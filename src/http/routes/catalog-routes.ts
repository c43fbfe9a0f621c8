import * as z from 'zod';
import { catalogRef } from '../../catalogs/catalog.js';
import type { CatalogParts } from '../../catalogs/parts.js';
import { catalogSchema, catalogSummarySchema, settingsInputSchema } from '../../catalogs/schemas.js';
import type { CollectionRef } from '../../collections/cell.js';
import { GatewayError } from '../../core/errors.js';
import type { Bodies } from '../bodies.js';
import { route, type Route } from '../route.js';
import { catalogFileRoutes } from './catalog-file-routes.js';
import { catalogPhraseRoutes } from './catalog-phrase-routes.js';
import { catalogReadRoutes } from './catalog-read-routes.js';

const theCatalog = { description: 'The catalog, with its coverage and failures.', schema: catalogSchema };

export function catalogRoutes(parts: CatalogParts, bodies: Bodies): Route[] {
  const { catalogs, overview, remote } = parts;

  function ownedHere(ref: CollectionRef): CollectionRef {
    if (!remote.governs(ref)) return ref;
    const message =
      'This catalog\'s settings come from a file, named under "catalogs.settingsFrom". Change them there.';
    throw new GatewayError('catalog_conflict', message);
  }

  return [
    ...catalogReadRoutes(parts),
    ...catalogPhraseRoutes(parts, bodies),
    ...catalogFileRoutes(parts, bodies),
    route({
      method: 'get',
      path: '/v1/catalogs',
      operationId: 'listCatalogs',
      summary: 'List the catalogs, with their coverage',
      answers: {
        200: { description: 'In order of name.', schema: z.object({ catalogs: z.array(catalogSummarySchema) }) },
      },
      handle: async ({ tenant }) => ({ catalogs: await overview.list(tenant) }),
    }),
    route({
      method: 'put',
      path: '/v1/catalogs/:name',
      operationId: 'putCatalog',
      summary: 'Make a catalog, or change its locales or provider',
      body: settingsInputSchema,
      answers: { 200: theCatalog },
      async handle({ tenant, params, body }) {
        const ref = ownedHere(catalogRef(tenant, params.name!));
        await catalogs.configure(ref, body);
        return overview.status(ref);
      },
    }),
    route({
      method: 'get',
      path: '/v1/catalogs/:name',
      operationId: 'getCatalog',
      summary: "Get a catalog's settings, coverage and failures",
      answers: { 200: theCatalog },
      handle: ({ tenant, params }) => overview.status(catalogRef(tenant, params.name!)),
    }),
    route({
      method: 'delete',
      path: '/v1/catalogs/:name',
      operationId: 'deleteCatalog',
      summary: 'Erase a catalog with all its versions',
      answers: { 204: { description: 'It is gone.' } },
      handle: ({ tenant, params }) => catalogs.delete(ownedHere(catalogRef(tenant, params.name!))),
    }),
    route({
      method: 'post',
      path: '/v1/catalogs/:name/retry',
      operationId: 'retryCatalog',
      summary: 'Try the failed translations again now',
      answers: { 202: theCatalog },
      async handle({ tenant, params }) {
        const ref = catalogRef(tenant, params.name!);
        await overview.retry(ref);
        return overview.status(ref);
      },
    }),
  ];
}
