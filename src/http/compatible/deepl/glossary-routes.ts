import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { validate } from '../../../core/validate.js';
import { checkPairCount, MAX_GLOSSARY_BYTES, type Content, type Dictionary } from '../../../glossaries/content.js';
import { linesOf } from '../../../glossaries/encoding.js';
import type { Glossaries } from '../../../glossaries/glossaries.js';
import type { GlossaryRef } from '../../../glossaries/glossary-store.js';
import { MAX_TITLE_LENGTH, type GlossarySummary } from '../../../glossaries/schemas.js';
import type { Bodies } from '../../bodies.js';
import { route, type Call, type Route } from '../../route.js';
import { rawRequest } from '../vendor-jobs.js';
import { dialect } from './dialect.js';
import {
  dictionarySchema,
  languagesOf,
  pairSchema,
  readDictionary,
  withListedDictionaries,
} from './glossary-entries.js';
import * as shapes from './glossary-shapes.js';
import { readFields } from './requests.js';
import { jsonOrForm, readShortRequest } from './short-requests.js';

type AnyCall = Call<unknown, unknown>;

const TSV = 'text/tab-separated-values';

const name = z.string().min(1).max(MAX_TITLE_LENGTH);
const v2RequestSchema = dictionarySchema.extend({ name });
const v3RequestSchema = z.object({ name, dictionaries: z.array(dictionarySchema).default([]) });
const v3ChangeSchema = v3RequestSchema.partial({ name: true });

const common = { dialect, query: z.object({}) };
const gone = { 204: { description: 'It is gone.' } };

/** DeepL's calls for glossaries, over the gateway's stored ones. */
export function deeplGlossaryRoutes(glossaries: Glossaries, bodies: Bodies): Route[] {
  return [...version2(glossaries, bodies), ...version3(glossaries, bodies)];
}

function version2(glossaries: Glossaries, bodies: Bodies): Route[] {
  const theGlossary = { description: 'The glossary.', schema: shapes.v2InfoSchema };
  return [
    route({
      ...common,
      method: 'post',
      path: '/v2/glossaries',
      operationId: 'deeplCreateGlossaryV2',
      summary: 'Make a glossary for one pair of languages',
      uploads: jsonOrForm(v2RequestSchema),
      answers: { 201: theGlossary },
      async handle(call) {
        const fields = await readRequest(bodies, call, v2RequestSchema);
        return shapes.v2InfoOf(await create(glossaries, call, fields.name, [fields]));
      },
    }),
    route({
      ...common,
      method: 'get',
      path: '/v2/glossaries',
      operationId: 'deeplListGlossariesV2',
      summary: 'List the glossaries that have one pair of languages',
      answers: {
        200: { description: 'Without terms.', schema: z.object({ glossaries: z.array(shapes.v2InfoSchema) }) },
      },
      handle: async ({ tenant }) => ({
        glossaries: (await glossaries.list(tenant)).filter(({ pairs }) => pairs.length === 1).map(shapes.v2InfoOf),
      }),
    }),
    route({
      ...common,
      method: 'get',
      path: '/v2/glossaries/:id',
      operationId: 'deeplGetGlossaryV2',
      summary: 'Get a glossary that has one pair of languages',
      answers: { 200: theGlossary },
      handle: async (call) => shapes.v2InfoOf(withOnePair(await glossaries.summary(refOf(call)))),
    }),
    route({
      ...common,
      method: 'get',
      path: '/v2/glossaries/:id/entries',
      operationId: 'deeplGetGlossaryEntriesV2',
      summary: 'Get the terms of a glossary that has one pair of languages',
      answers: { 200: { description: 'A line for each term.', contentTypes: [TSV] } },
      async handle(call) {
        const { summary, content } = await glossaries.get(refOf(call));
        withOnePair(summary);
        call.response.type(`${TSV}; charset=utf-8`).end(entriesOf(content.dictionaries[0]!));
      },
    }),
    route({
      ...common,
      method: 'delete',
      path: '/v2/glossaries/:id',
      operationId: 'deeplDeleteGlossaryV2',
      summary: 'Delete a glossary',
      answers: gone,
      handle: (call) => glossaries.delete(refOf(call)),
    }),
  ];
}

function version3(glossaries: Glossaries, bodies: Bodies): Route[] {
  const theGlossary = { description: 'The glossary.', schema: shapes.v3InfoSchema };
  return [
    route({
      ...common,
      method: 'post',
      path: '/v3/glossaries',
      operationId: 'deeplCreateGlossary',
      summary: 'Make a glossary',
      uploads: jsonOrForm(v3RequestSchema),
      answers: { 201: theGlossary },
      async handle(call) {
        const fields = await readRequest(bodies, call, v3RequestSchema);
        return shapes.v3InfoOf(await create(glossaries, call, fields.name, fields.dictionaries));
      },
    }),
    route({
      ...common,
      method: 'get',
      path: '/v3/glossaries',
      operationId: 'deeplListGlossaries',
      summary: 'List the glossaries',
      answers: {
        200: { description: 'Without terms.', schema: z.object({ glossaries: z.array(shapes.v3InfoSchema) }) },
      },
      handle: async ({ tenant }) => ({ glossaries: (await glossaries.list(tenant)).map(shapes.v3InfoOf) }),
    }),
    route({
      ...common,
      method: 'get',
      path: '/v3/glossaries/:id',
      operationId: 'deeplGetGlossary',
      summary: 'Get a glossary',
      answers: { 200: theGlossary },
      handle: async (call) => shapes.v3InfoOf(await glossaries.summary(refOf(call))),
    }),
    route({
      ...common,
      method: 'patch',
      path: '/v3/glossaries/:id',
      operationId: 'deeplUpdateGlossary',
      summary: 'Rename a glossary, or add terms to it',
      uploads: jsonOrForm(v3ChangeSchema),
      answers: { 200: theGlossary },
      async handle(call) {
        const fields = await readRequest(bodies, call, v3ChangeSchema);
        const added = await readDictionaries(fields.dictionaries);
        const change = (content: Content): Content =>
          shapes.withAdded({ ...content, title: fields.name ?? content.title }, added, 'merge');
        return shapes.v3InfoOf(await glossaries.update(refOf(call), change));
      },
    }),
    route({
      ...common,
      method: 'delete',
      path: '/v3/glossaries/:id',
      operationId: 'deeplDeleteGlossary',
      summary: 'Delete a glossary',
      answers: gone,
      handle: (call) => glossaries.delete(refOf(call)),
    }),
    route({
      dialect,
      method: 'get',
      path: '/v3/glossaries/:id/entries',
      operationId: 'deeplGetGlossaryEntries',
      summary: "Get a glossary's terms for one pair of languages",
      query: pairSchema.partial(),
      answers: {
        200: { description: 'That one dictionary.', schema: z.object({ dictionaries: z.array(dictionarySchema) }) },
      },
      async handle(call) {
        const pair = await readShortRequest(bodies, call, pairSchema);
        const dictionary = dictionaryFor(pair, (await glossaries.get(refOf(call))).content);
        return {
          dictionaries: [{ ...shapes.codesOf(dictionary), entries: entriesOf(dictionary), entries_format: 'tsv' }],
        };
      },
    }),
    route({
      ...common,
      method: 'put',
      path: '/v3/glossaries/:id/dictionaries',
      operationId: 'deeplReplaceGlossaryDictionary',
      summary: "Replace a glossary's terms for one pair of languages",
      uploads: jsonOrForm(dictionarySchema),
      answers: { 200: { description: 'The dictionary.', schema: shapes.dictionaryInfoSchema } },
      async handle(call) {
        const dictionary = await readDictionary(await readRequest(bodies, call, dictionarySchema));
        const { pairs } = await glossaries.update(refOf(call), (content) =>
          shapes.withAdded(content, [dictionary], 'replace'),
        );
        return shapes.dictionaryInfoOf(pairs.find((pair) => shapes.isSamePair(pair, dictionary))!);
      },
    }),
    route({
      dialect,
      method: 'delete',
      path: '/v3/glossaries/:id/dictionaries',
      operationId: 'deeplDeleteGlossaryDictionary',
      summary: "Delete a glossary's terms for one pair of languages",
      query: pairSchema.partial(),
      answers: gone,
      async handle(call) {
        const pair = await readShortRequest(bodies, call, pairSchema);
        await glossaries.update(refOf(call), (content) => {
          const deleted = dictionaryFor(pair, content);
          return shapes.withDictionaries(
            content,
            content.dictionaries.filter((each) => each !== deleted),
          );
        });
      },
    }),
  ];
}

function refOf({ tenant, params }: AnyCall): GlossaryRef {
  return { tenant, name: params.id! };
}

async function readRequest<Fields>(
  bodies: Bodies,
  { request, response }: AnyCall,
  schema: z.ZodType<Fields>,
): Promise<Fields> {
  const fields = await bodies.with(
    request,
    response,
    (bytes) => readFields(rawRequest(request, bytes)),
    MAX_GLOSSARY_BYTES,
  );
  return validate(schema, withListedDictionaries(fields));
}

async function readDictionaries(given: z.infer<typeof dictionarySchema>[]): Promise<Dictionary[]> {
  checkPairCount(given.length);
  const dictionaries: Dictionary[] = [];
  for (const each of given) dictionaries.push(await readDictionary(each));
  return dictionaries;
}

/** DeepL's names need not be unique and may be any text, so the glossary is stored under an id. */
async function create(
  glossaries: Glossaries,
  { tenant }: AnyCall,
  title: string,
  given: z.infer<typeof dictionarySchema>[],
): Promise<GlossarySummary> {
  const content = shapes.withAdded({ title, dictionaries: [], keep: [] }, await readDictionaries(given), 'merge');
  return glossaries.put({ tenant, name: randomUUID() }, content);
}

function withOnePair(summary: GlossarySummary): GlossarySummary {
  if (summary.pairs.length === 1) return summary;
  const message = `The glossary has ${summary.pairs.length} pairs of languages. Read it through /v3/glossaries.`;
  throw new GatewayError('invalid_request', message);
}

function dictionaryFor(pair: z.infer<typeof pairSchema>, { dictionaries }: Content): Dictionary {
  const wanted = languagesOf(pair);
  const dictionary = dictionaries.find((each) => shapes.isSamePair(each, wanted));
  if (dictionary) return dictionary;
  throw new GatewayError('not_found', `The glossary has no dictionary from ${wanted.from} to ${wanted.to}.`);
}

function entriesOf({ terms }: Dictionary): string {
  return linesOf(terms).join('\n');
}
