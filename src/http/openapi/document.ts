import { createRequire } from 'node:module';
import * as z from 'zod';
import { jobSchema } from '../../jobs/index.js';
import { budgetSchema } from '../../usage/schemas.js';
import { problemSchema } from '../problems.js';
import { scopeNeededBy, type Answer, type Dialect, type Route } from '../route.js';
import { Components, inline, type JsonSchema } from './components.js';
import { EXAMPLES, type Examples } from './examples.js';
import { capitalize, NAMED_SCHEMAS } from './schema-names.js';

const PATH_PARAMETER = /[:*](\w+)/g;

const eventSchema = z.object({
  type: z.enum(['job.completed', 'job.failed', 'job.cancelled']),
  timestamp: z.iso.datetime(),
  data: jobSchema.describe('Without its translations.'),
});
const budgetEventSchema = z.object({
  type: z.enum(['budget.warning', 'budget.exceeded']),
  timestamp: z.iso.datetime(),
  data: budgetSchema,
});
const EVENTS = [
  {
    operationId: 'jobEnded',
    summary: "Sent to a job's webhookUrl when it ends",
    name: 'JobEvent',
    schema: eventSchema,
  },
  {
    operationId: 'budgetRunningOut',
    summary: "Sent to a tenant's budgetWebhookUrl",
    name: 'BudgetEvent',
    schema: budgetEventSchema,
  },
];
const EVENT_HEADERS = {
  'webhook-id': 'The same for every attempt at one event.',
  'webhook-timestamp': 'When this attempt was made, in seconds since 1970.',
  'webhook-signature': 'A Standard Webhooks signature for each secret in force.',
};

export type Content = Record<string, { schema?: JsonSchema; examples?: Record<string, { value: unknown }> }>;

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  required: boolean;
  description?: string;
  schema?: JsonSchema;
  content?: Content;
  example?: string;
}

export interface Operation {
  operationId: string;
  summary: string;
  description?: string;
  tags: string[];
  security: Record<string, string[]>[];
  parameters: Parameter[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, { description: string; headers?: object; content?: Content }>;
}

export interface ApiDocument {
  openapi: string;
  info: { title: string; version: string; description: string; license: { name: string; identifier: string } };
  servers: { url: string }[];
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
  webhooks: Record<string, Record<string, Operation>>;
  components: {
    schemas: Record<string, JsonSchema>;
    securitySchemes: Record<string, { type: string; description: string; scheme?: string; in?: string; name?: string }>;
  };
}

/** The OpenAPI 3.1 document of these routes, from the schemas that validate their requests. */
export function describeApi(routes: readonly Route[]): ApiDocument {
  const components = new Components();
  for (const [name, schema] of NAMED_SCHEMAS) components.refer(schema, name);
  const paths: ApiDocument['paths'] = {};
  for (const route of routes) {
    const operation = describeOperation(route, components);
    addExamples(operation, EXAMPLES[route.operationId] ?? {});
    (paths[route.path.replace(PATH_PARAMETER, '{$1}')] ??= {})[route.method] = operation;
  }
  const webhooks = Object.fromEntries(
    EVENTS.map((event) => [event.operationId, { post: describeEvent(event, components) }]),
  );
  const manifest = createRequire(import.meta.url)('transplice/package.json') as Record<
    'version' | 'description' | 'license',
    string
  >;
  const { version, description, license } = manifest;
  return {
    openapi: '3.1.0',
    info: { title: 'Transplice', version, description, license: { name: license, identifier: license } },
    servers: [{ url: '/' }],
    tags: [...new Set(routes.toSorted((one, other) => rankOf(one) - rankOf(other)).map(tagOf))].map((name) => ({
      name,
    })),
    paths,
    webhooks,
    components: { schemas: components.write({ paths, webhooks }), securitySchemes: describeKeys(routes) },
  };
}

function describeOperation(route: Route, components: Components): Operation {
  const { operationId, summary, dialect } = route;
  // JSON goes first, as viewers and generators take the first.
  const json = route.body ?? route.uploads?.['application/json'];
  const bodies = { ...(json && { 'application/json': json }), ...route.uploads };
  const bodyOf = (type: string, schema: z.ZodType): JsonSchema => {
    // A file that is read as text may be any JSON, not just a JSON string.
    if (schema instanceof z.ZodString && type === 'application/json') return { description: schema.description };
    if (schema instanceof z.ZodString || schema instanceof z.ZodFile) return inline(schema);
    return components.refer(schema, capitalize(operationId) + (type.startsWith('multipart/') ? 'Form' : 'Request'));
  };
  const answers = Object.entries(route.answers).map(([status, answer]) => {
    const name = `${capitalize(operationId)}${status === Object.keys(route.answers)[0] ? '' : status}Response`;
    return [status, describeAnswer(answer, name, components)] as const;
  });
  return {
    operationId,
    summary,
    ...(scopeNeededBy(route) === 'full' && { description: 'A key with `scope: submit` may not call this.' }),
    tags: [tagOf(route)],
    security: route.access === 'public' ? [] : [{ [schemeOf(dialect)]: [] }],
    parameters: describeParameters(route),
    ...(Object.keys(bodies).length > 0 && {
      requestBody: {
        required: !route.body?.safeParse({}).success,
        content: Object.fromEntries(
          Object.entries(bodies).map(([type, schema]) => [type, { schema: bodyOf(type, schema) }]),
        ),
      },
    }),
    responses: { ...Object.fromEntries(answers), default: describeRefusal(dialect, components) },
  };
}

function addExamples({ parameters, requestBody, responses }: Operation, { path, request, answers }: Examples): void {
  const add = (content: Content, type: string, bodies: object): void => {
    content[type]!.examples = Object.fromEntries(
      Object.entries(bodies).map(([title, value]: [string, unknown]) => [title, { value }]),
    );
  };
  for (const parameter of parameters) if (parameter.in === 'path') parameter.example = path?.[parameter.name];
  for (const [type, bodies] of Object.entries(request ?? {})) add(requestBody!.content, type, bodies);
  for (const [status, bodies] of Object.entries(answers ?? {}))
    add(responses[status]!.content!, 'application/json', bodies);
}

function describeParameters({ path, query, headers = {} }: Route): Parameter[] {
  const { properties = {}, required = [] } = query ? inline(query) : {};
  const inPath = [...path.matchAll(PATH_PARAMETER)].map(([, name]) => stringParameter(name!, 'path', true));
  const inQuery = Object.entries(properties as Record<string, JsonSchema>).map(
    ([name, { description, ...schema }]): Parameter => ({
      name,
      in: 'query',
      required: required.includes(name),
      description,
      // In a query, an object is written as JSON.
      ...(schema.type === 'object' ? { content: { 'application/json': { schema } } } : { schema }),
    }),
  );
  const inHeaders = Object.entries(headers).map(([name, about]) => stringParameter(name, 'header', false, about));
  return [...inPath, ...inQuery, ...inHeaders];
}

function stringParameter(name: string, place: Parameter['in'], required: boolean, description?: string): Parameter {
  return { name, in: place, required, description, schema: { type: 'string' } };
}

function describeAnswer(
  { description, schema, contentTypes = [] }: Answer,
  name: string,
  components: Components,
): Operation['responses'][string] {
  const content: Content = Object.fromEntries(contentTypes.map((type) => [type, {}]));
  if (schema) content['application/json'] = { schema: components.refer(schema, name) };
  return { description, ...(Object.keys(content).length > 0 && { content }) };
}

function describeRefusal(dialect: Dialect | undefined, components: Components): Operation['responses'][string] {
  const schema = components.refer(dialect?.errorSchema ?? problemSchema, `${dialect?.name}Error`);
  return {
    description: 'A refusal or a failure.',
    headers: { 'Retry-After': { description: 'Seconds, where waiting helps.', schema: { type: 'integer' } } },
    content: { [dialect ? 'application/json' : 'application/problem+json']: { schema } },
  };
}

function describeEvent(
  { operationId, summary, name, schema }: (typeof EVENTS)[number],
  components: Components,
): Operation {
  return {
    operationId,
    summary,
    tags: ['Webhooks'],
    security: [],
    parameters: Object.entries(EVENT_HEADERS).map(([header, about]) => stringParameter(header, 'header', true, about)),
    requestBody: {
      required: true,
      content: { 'application/json': { schema: components.refer(schema, name) } },
    },
    responses: { '2XX': { description: 'The event is delivered.' } },
  };
}

function describeKeys(routes: readonly Route[]): ApiDocument['components']['securitySchemes'] {
  const schemes: ApiDocument['components']['securitySchemes'] = {
    [schemeOf()]: {
      type: 'http',
      scheme: 'bearer',
      description: 'An API key. A gateway without keys needs none, and answers only its own machine.',
    },
  };
  for (const { dialect } of routes) {
    if (!dialect) continue;
    const { header, description } = dialect.key;
    schemes[schemeOf(dialect)] = { type: 'apiKey', in: 'header', name: header, description };
  }
  return schemes;
}

function schemeOf(dialect?: Dialect): string {
  return dialect ? `${dialect.name}Key` : 'BearerKey';
}

function tagOf({ path, dialect }: Route): string {
  return dialect ? `${dialect.name} format` : capitalize(/^\/v1\/(\w+)/.exec(path)?.[1] ?? 'gateway');
}

/** The gateway's own API, then other vendors', then what monitors call. */
function rankOf({ path, dialect }: Route): number {
  return path.startsWith('/v1/') ? 0 : dialect ? 1 : 2;
}
