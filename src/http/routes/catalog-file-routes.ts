import type { Request } from 'express';
import { z } from 'zod';
import { catalogRef, ownLocale } from '../../catalogs/catalog.js';
import type { LocaleFile } from '../../catalogs/importer.js';
import type { CatalogParts } from '../../catalogs/parts.js';
import { exportQuerySchema, importQuerySchema, importResultSchema } from '../../catalogs/schemas.js';
import { poCharsetOf } from '../../core/encodings.js';
import { GatewayError } from '../../core/errors.js';
import { pacedBytes } from '../../core/paced.js';
import { decodeDocument } from '../../formats/decode-document.js';
import { writeLocaleFile } from '../../messages/files/write-file.js';
import { contentTypeOf, type Bodies } from '../bodies.js';
import { readMultipart } from '../multipart.js';
import { route, type Route } from '../route.js';

const MAX_IMPORT_BYTES = 32 * 1024 * 1024;

const aFile = z.string().describe('A JSON or PO file.');

export function catalogFileRoutes({ catalogs, reader, remote }: CatalogParts, bodies: Bodies): Route[] {
  return [
    route({
      method: 'post',
      path: '/v1/catalogs/:name/import',
      operationId: 'importCatalog',
      summary: 'Import locale files as one version, or not at all',
      query: importQuerySchema,
      uploads: {
        'application/json': aFile,
        'text/x-gettext-translation': aFile,
        'multipart/form-data': z.record(z.string(), aFile).describe('Each part is named for its locale, or `file`.'),
      },
      answers: { 200: { description: 'What changed, and what was skipped.', schema: importResultSchema } },
      handle({ tenant, params, query: { locale, ...options }, request, response }) {
        const store = async (bytes: Buffer): Promise<unknown> => {
          const files = (await readFiles(request, bytes)).map((file) => ({ locale, ...file }));
          const ref = catalogRef(tenant, params.name!);
          return catalogs.import(ref, files, { ...options, fixedSettings: remote.governs(ref) });
        };
        return bodies.with(request, response, store, MAX_IMPORT_BYTES);
      },
    }),
    route({
      method: 'get',
      path: '/v1/catalogs/:name/export',
      operationId: 'exportCatalog',
      summary: 'Get one locale as a file',
      query: exportQuerySchema,
      answers: { 200: { description: 'The file.', contentTypes: ['application/json', 'text/x-gettext-translation'] } },
      async handle({ tenant, params, query, response }) {
        const ref = catalogRef(tenant, params.name!);
        await reader.replicas.refresh(ref);
        const replica = await reader.replicas.get(ref);
        const { settings } = replica;
        const locale = ownLocale(settings, query.locale ?? settings.sourceLocale);
        const file = await pacedBytes(writeLocaleFile(replica.lend(), settings, { ...query, locale }));
        response
          .type(`${query.format === 'po' ? 'text/x-gettext-translation' : 'application/json'}; charset=utf-8`)
          .end(file);
      },
    }),
  ];
}

async function readFiles(request: Request, body: Buffer): Promise<LocaleFile[]> {
  const { type, charset } = contentTypeOf(request);
  if (type !== 'multipart/form-data') return [{ content: decode(body, charset) }];
  return (await readMultipart(request.headers, body)).map(({ name, filename, bytes }) => ({
    name: filename || name,
    ...(name !== 'file' && { locale: name }),
    content: decode(bytes, undefined, filename || name),
  }));
}

function decode(bytes: Buffer, charset: string | undefined, name = 'The file'): string {
  const declared = charset ?? poCharsetOf(bytes);
  try {
    return decodeDocument(bytes, 'text', declared).replace(/^\uFEFF/, '');
  } catch (cause) {
    const message = `${name} cannot be read as ${declared?.slice(0, 40) ?? 'UTF-8'}. Save it as UTF-8, and say so in its header if it has one.`;
    throw new GatewayError('invalid_encoding', message, {}, { cause });
  }
}
