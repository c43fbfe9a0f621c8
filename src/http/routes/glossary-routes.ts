import type { Request } from 'express';
import * as z from 'zod';
import { GatewayError } from '../../core/errors.js';
import { parseLanguage } from '../../core/languages.js';
import { pacedBytes } from '../../core/paced.js';
import { decodeDocument } from '../../formats/decode-document.js';
import { MAX_GLOSSARY_BYTES, type Content } from '../../glossaries/content.js';
import { writeJsonGlossary } from '../../glossaries/files/json.js';
import type { Glossaries, Seen } from '../../glossaries/glossaries.js';
import { glossarySchema, inputSchema, listSchema, summarySchema } from '../../glossaries/schemas.js';
import type { Threads } from '../../runtime/threads/threads.js';
import { contentTypeOf, type Bodies } from '../bodies.js';
import { readJsonFile, type JsonFile } from '../glossary-json.js';
import { route, type Route } from '../route.js';

type JsonReader = (file: JsonFile) => Promise<Content>;

const language = z.string().max(64).optional();

const putQuerySchema = z.strictObject({
  from: language.describe('CSV: the source language. Default: that of the first column.'),
  to: language.describe('CSV: the target language, for two columns that do not name their languages.'),
  charset: z.string().max(40).optional().describe('For a file that is not UTF-8, such as windows-1252.'),
});

const getQuerySchema = z.strictObject({
  format: z.enum(['json', 'csv']).default('json'),
  from: language.describe("CSV: the source language, if the glossary has several. Default: the glossary's `from`."),
});

const IF_MATCH = { 'If-Match': 'A `revision`. If the glossary has another, the call is refused with 412.' };

export function glossaryRoutes(glossaries: Glossaries, bodies: Bodies, threads: Pick<Threads, 'run'>): Route[] {
  return [
    route({
      method: 'get',
      path: '/v1/glossaries',
      operationId: 'listGlossaries',
      summary: 'List the glossaries, without their terms',
      answers: { 200: { description: 'In order of name.', schema: listSchema } },
      handle: async ({ tenant }) => ({ glossaries: await glossaries.list(tenant) }),
    }),
    route({
      method: 'put',
      path: '/v1/glossaries/:name',
      operationId: 'putGlossary',
      summary: 'Store a glossary, in place of any with this name',
      query: putQuerySchema,
      headers: { ...IF_MATCH, 'If-None-Match': '`*`. If the glossary exists, the call is refused with 412.' },
      uploads: {
        'application/json': inputSchema,
        'text/csv': z.string().describe('A column for each language, as a spreadsheet saves it.'),
      },
      answers: { 200: { description: 'What the glossary now holds.', schema: summarySchema } },
      handle({ tenant, params, query, request, response }) {
        const readJson: JsonReader = (file) => readJsonFile(file, tenant, threads);
        const store = async (bytes: Buffer): Promise<unknown> =>
          glossaries.put(
            { tenant, name: params.name! },
            await readContent(request, bytes, query, readJson),
            seenBy(request),
          );
        return bodies.with(request, response, store, MAX_GLOSSARY_BYTES);
      },
    }),
    route({
      method: 'get',
      path: '/v1/glossaries/:name',
      operationId: 'getGlossary',
      summary: 'Get a glossary with its terms',
      query: getQuerySchema,
      answers: { 200: { description: 'The glossary.', schema: glossarySchema, contentTypes: ['text/csv'] } },
      async handle({ tenant, params, query: { format, from }, response }) {
        const stored = await glossaries.get({ tenant, name: params.name! });
        response.set('ETag', `"${stored.summary.revision}"`);
        if (format === 'json') return void response.type('json').end(await pacedBytes(writeJsonGlossary(stored)));
        const { writeCsvGlossary } = await import('../../glossaries/files/write-csv.js');
        const file = await pacedBytes(writeCsvGlossary(stored.content, tagOf(from, 'from')));
        response.type('text/csv; charset=utf-8').end(file);
      },
    }),
    route({
      method: 'delete',
      path: '/v1/glossaries/:name',
      operationId: 'deleteGlossary',
      summary: 'Delete a glossary that no catalog uses',
      headers: IF_MATCH,
      answers: { 204: { description: 'It is gone. Jobs that were accepted keep their terms.' } },
      handle: ({ tenant, params, request }) => glossaries.delete({ tenant, name: params.name! }, seenBy(request)),
    }),
  ];
}

function tagOf(given: string | undefined, field: string): string | undefined {
  return given === undefined ? undefined : parseLanguage(given, field);
}

function seenBy({ headers }: Request): Seen {
  if (headers['if-none-match'] === '*') return null;
  // A proxy that compresses an answer makes its tag a weak one.
  return headers['if-match'] === '*' ? undefined : headers['if-match']?.replace(/^(?:W\/)?"(.*)"$/, '$1');
}

/** The content decides unless the type is JSON's: `curl -d` calls everything a form, and Windows calls CSV a workbook. */
async function readContent(
  request: Request,
  bytes: Buffer,
  query: z.infer<typeof putQuerySchema>,
  readJson: JsonReader,
): Promise<Content> {
  const { type, charset = query.charset } = contentTypeOf(request);
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') {
    throw new GatewayError(
      'unsupported_format',
      'This is a workbook or another archive. Save the sheet as CSV, and send that.',
    );
  }
  const text = type.endsWith('json') ? undefined : decodeDocument(bytes, 'text', charset);
  if (text === undefined || /^\s*\{/.test(text)) return readJson({ bytes, charset });
  const { readCsvGlossary } = await import('../../glossaries/files/read-csv.js');
  return readCsvGlossary(text, { from: tagOf(query.from, 'from'), to: tagOf(query.to, 'to') });
}
