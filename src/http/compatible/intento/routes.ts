import { z } from 'zod';
import { GatewayError } from '../../../core/errors.js';
import type { JobRecord } from '../../../jobs/job-record.js';
import { hasEnded } from '../../../jobs/job.js';
import type { Jobs } from '../../../jobs/jobs.js';
import { route, type Dialect, type Route } from '../../route.js';
import { sendSlices } from '../../send-slices.js';
import { JobFailure, renameFields, statusOf } from '../refusals.js';
import { reframe, sourceLanguages } from '../results.js';
import type { VendorJobs } from '../vendor-jobs.js';
import { idOf, vendorOf } from './provider-ids.js';
import { INTENTO_LABEL, intentoRequestSchema } from './requests.js';

const FIELD_NAMES = new Map([
  ...['text', 'to', 'from'].map((name) => [name, `context.${name}`] as const),
  ['provider', 'service.provider'],
  ['fallback', 'service.failover_list'],
]);

const dialect: Dialect = {
  name: 'Intento',
  paths: /^\/(ai|operations)\//i,
  key: { header: 'apikey', description: 'The key alone.', read: (request) => request.get('apikey') },
  errorSchema: z.object({ error: z.object({ code: z.int().describe('The HTTP status.'), message: z.string() }) }),
  refusal(error, request) {
    let [code, message] = [statusOf(error), renameFields(error.message, FIELD_NAMES)];
    if (error.code === 'unauthorized') {
      [code, message] = request.get('apikey')
        ? [403, 'The key in the "apikey" header is not known.']
        : [401, 'An API key is needed. Send yours in the "apikey" header.'];
    }
    return { status: code, body: { error: { code, message } } };
  },
};

const translationSchema = z
  .object({
    results: z.array(z.string()).describe('An array even for one text.'),
    meta: z.object({ detected_source_language: z.array(z.string()) }),
    service: z.object({ provider: z.object({ id: z.string(), name: z.string() }) }),
  })
  .meta({ id: 'IntentoTranslation' });

const operationSchema = z.object({
  id: z.string(),
  done: z.boolean(),
  response: z.array(translationSchema).nullable(),
  error: z.object({ type: z.string(), reason: z.string() }).nullable(),
});

/** Intento's text translation API. */
export function intentoRoutes(vendorJobs: VendorJobs, jobs: Jobs): Route[] {
  const { providers } = vendorJobs;
  const common = { dialect, query: z.object({}) };

  /** The one that finished the job, under the caller's own id if it is the one they asked for. */
  function providerOf(record: JobRecord): { id: string; name: string } {
    const { spec } = record;
    const name = spec.providers.findLast((_, index) => index === 0 || record.usageOf(index).sentCharacters > 0)!;
    const provider = providers.find((known) => known.name === name);
    const asked = name === spec.providers[0] ? (spec.metadata.providerId as string | undefined) : undefined;
    return { id: asked ?? (provider ? idOf(provider, providers) : name), name };
  }

  async function* translation(tenant: string, record: JobRecord, before = '', after = ''): AsyncGenerator<string> {
    const languageOf = sourceLanguages(record);
    const languages: string[] = [];
    yield `${before}{"results":`;
    yield* reframe(jobs.output(tenant, record, record.spec.to[0]!), (index) => {
      languages.push(languageOf(index));
      return { before: '"', after: '"' };
    });
    const rest = { meta: { detected_source_language: languages }, service: { provider: providerOf(record) } };
    yield `,${JSON.stringify(rest).slice(1)}${after}`;
  }

  return [
    route({
      ...common,
      method: 'post',
      path: '/ai/text/translate',
      operationId: 'intentoTranslate',
      summary: 'Translate texts',
      uploads: { 'application/json': intentoRequestSchema },
      answers: {
        200: {
          description: 'The translations or, with `async`, the id of an operation.',
          schema: z.union([translationSchema, z.object({ id: z.string() })]),
        },
      },
      async handle(call) {
        const submitted = await vendorJobs.submit(call, 'intento');
        if (submitted.async) return { id: submitted.job.id };
        const record = await vendorJobs.completed(call, submitted);
        await sendSlices(call.response.type('json'), translation(call.tenant, record));
      },
    }),
    route({
      ...common,
      method: 'get',
      path: '/operations/:id',
      operationId: 'intentoGetOperation',
      summary: 'Get the state and the result of an operation',
      answers: { 200: { description: 'The operation.', schema: operationSchema } },
      async handle({ tenant, params, response }) {
        const record = await jobs.find({ tenant, id: params.id! });
        const { id, spec, status } = record;
        if (spec.label !== INTENTO_LABEL || !spec.array)
          throw new GatewayError('not_found', 'There is no such operation.');
        if (status === 'completed') {
          const slices = translation(tenant, record, `{"id":"${id}","done":true,"response":[`, '],"error":null}');
          return sendSlices(response.type('json'), slices);
        }
        const failed = hasEnded(status) ? new JobFailure(record) : null;
        const error = failed && { type: failed.failure, reason: renameFields(failed.message, FIELD_NAMES) };
        return { id, done: hasEnded(status), response: null, error };
      },
    }),
    route({
      ...common,
      method: 'get',
      path: '/ai/text/translate',
      operationId: 'intentoListProviders',
      summary: 'List the providers',
      answers: {
        200: {
          description: 'Those that are set up.',
          schema: z.array(z.object({ id: z.string(), name: z.string(), vendor: z.string(), description: z.string() })),
        },
      },
      handle: () =>
        providers.map((provider) => ({
          id: idOf(provider, providers),
          name: provider.name,
          vendor: vendorOf(provider),
          description: `${vendorOf(provider)} (${provider.name})`,
        })),
    }),
  ];
}
