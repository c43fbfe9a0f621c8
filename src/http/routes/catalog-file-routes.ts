import type { Request } from 'express';
import * as z from 'zod';
import { catalogRef } from '../../catalogs/catalog.js';
import {
  exportIntoQuerySchema,
  exportIntoResultSchema,
  exportQuerySchema,
  formatSchema,
  importQuerySchema,
  importResultSchema,
  MAX_PROBLEMS,
  pastSchema,
} from '../../catalogs/files/schemas.js';
import type { CatalogParts } from '../../catalogs/parts.js';
import { localeSchema } from '../../catalogs/schemas.js';
import { GatewayError } from '../../core/errors.js';
import type { GivenFile } from '../../locale-files/read-files.js';
import { type FileKind, kindOf } from '../../messages/files/locale-file.js';
import { contentTypeOf, type Bodies } from '../bodies.js';
import { readMultipart } from '../multipart.js';
import { route, type Route } from '../route.js';

const MAX_UPLOAD_BYTES = 32 * 1024 * 1024;
const MAX_PAST_IDS = 500;
const MEDIA_TYPES: Record<FileKind, string> = {
  json: 'application/json',
  arb: 'application/json',
  po: 'text/x-gettext-translation',
  xliff: 'application/xliff+xml',
  yaml: 'application/yaml',
};

const contentTypes = [...new Set(Object.values(MEDIA_TYPES))];
const aFile = z.string().describe('A locale file.');
const uploads = {
  ...Object.fromEntries(contentTypes.map((type) => [type, aFile])),
  'multipart/form-data': z
    .record(z.string(), aFile)
    .describe(
      'Each part is named for its locale, or `file`. One named `origins` is the origins file of the part before it.',
    ),
};

export function catalogFileRoutes({ files, remote }: CatalogParts, bodies: Bodies): Route[] {
  return [
    route({
      method: 'post',
      path: '/v1/catalogs/:name/import',
      operationId: 'importCatalog',
      summary: 'Import what has changed in locale files, as one version',
      query: importQuerySchema,
      uploads,
      answers: { 200: { description: 'What changed, and what was skipped.', schema: importResultSchema } },
      handle({ tenant, params, query: { locale, ...options }, request, response }) {
        const store = async (bytes: Buffer): Promise<unknown> => {
          const given = (await filesIn(request, bytes)).map((file) => ({ locale, ...file }));
          const ref = catalogRef(tenant, params.name!);
          return (await files()).import(ref, given, { ...options, fixedSettings: remote.governs(ref) });
        };
        return bodies.with(request, response, store, MAX_UPLOAD_BYTES);
      },
    }),
    route({
      method: 'get',
      path: '/v1/catalogs/:name/export',
      operationId: 'exportCatalog',
      summary: 'Get one locale as a new file',
      query: exportQuerySchema,
      answers: {
        200: {
          description: 'The file. `Transplice-Untranslated` says how many phrases it has no translation of.',
          contentTypes,
        },
      },
      async handle({ tenant, params, query, response }) {
        const { bytes, problems } = await (await files()).export(catalogRef(tenant, params.name!), query);
        const untranslated = problems.filter(({ code }) => ['untranslated', 'fallback', 'no_place'].includes(code));
        response
          .type(`${MEDIA_TYPES[kindOf(query.format)]}; charset=utf-8`)
          .set('Transplice-Untranslated', String(untranslated.length))
          .end(bytes);
      },
    }),
    route({
      method: 'post',
      path: '/v1/catalogs/:name/export',
      operationId: 'exportCatalogInto',
      summary: 'Update a locale file, changing only the entries that differ',
      scope: 'submit',
      query: exportIntoQuerySchema,
      uploads,
      answers: {
        200: { description: 'The updated file, and what was left out or kept.', schema: exportIntoResultSchema },
      },
      handle({ tenant, params, query, request, response }) {
        const update = async (body: Buffer): Promise<unknown> => {
          const [file, other] = await filesIn(request, body);
          if (!file || other) throw new GatewayError('invalid_request', 'Send one file.', { field: 'body' });
          const { bytes, problems, ...rest } = await (
            await files()
          ).exportInto(catalogRef(tenant, params.name!), file, query);
          return { content: Buffer.from(bytes).toString('base64'), ...rest, problems: problems.slice(0, MAX_PROBLEMS) };
        };
        return bodies.with(request, response, update, MAX_UPLOAD_BYTES);
      },
    }),
    route({
      method: 'get',
      path: '/v1/catalogs/:name/source-file',
      operationId: 'getCatalogSourceFile',
      summary: "Get the source locale's file as it was last imported",
      query: z.strictObject({ format: formatSchema.describe('Default: JSON.') }),
      answers: { 200: { description: 'The file, in its own encoding.', contentTypes } },
      async handle({ tenant, params, query, response }) {
        const kind = kindOf(query.format);
        const bytes = await (await files()).model(catalogRef(tenant, params.name!), kind);
        response.setHeader('Content-Type', MEDIA_TYPES[kind]).end(bytes);
      },
    }),
    route({
      method: 'post',
      path: '/v1/catalogs/:name/past',
      operationId: 'getCatalogPast',
      scope: 'submit',
      summary: "Get the texts that phrases have had, to tell a file's own edits from outdated texts",
      body: z.strictObject({ locale: localeSchema, ids: z.array(z.string()).max(MAX_PAST_IDS) }),
      answers: { 200: { description: 'For each id.', schema: pastSchema } },
      async handle({ tenant, params, body }) {
        const found = await (await files()).past(catalogRef(tenant, params.name!), body.locale, body.ids);
        return { phrases: [...found].map(([id, past]) => ({ id, ...past })) };
      },
    }),
  ];
}

async function filesIn(request: Request, body: Buffer): Promise<GivenFile[]> {
  const { type, charset } = contentTypeOf(request);
  if (type !== 'multipart/form-data') return [{ bytes: body, charset }];
  const found: GivenFile[] = [];
  for (const { name, filename, bytes } of await readMultipart(request.headers, body)) {
    const last = found.at(-1);
    if (name === 'origins' && last) last.origins = bytes.toString();
    else found.push({ name: filename || name, ...(name !== 'file' && { locale: name }), bytes });
  }
  return found;
}
