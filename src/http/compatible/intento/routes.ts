import * as z from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { hasEnded, type JobRecord, type Jobs } from '../../../jobs/index.js';
import { route, type Route } from '../../route.js';
import { sendSlices } from '../../send-slices.js';
import { setJobHeaders } from '../job-headers.js';
import { JobFailure } from '../refusals.js';
import { reframe, sourceLanguages } from '../results.js';
import type { VendorJobs } from '../vendor-jobs.js';
import { dialect, inIntentoTerms } from './dialect.js';
import { findProvider, idOf } from './provider-ids.js';
import { INTENTO_LABEL, intentoRequestSchema } from './requests.js';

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
    const asked = spec.metadata.providerId as string | undefined;
    if (asked && findProvider(asked, providers) === provider) return { id: asked, name };
    return { id: provider ? idOf(provider, providers) : name, name };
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
      scope: 'submit',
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
        setJobHeaders(response, record);
        if (status === 'completed') {
          const slices = translation(tenant, record, `{"id":"${id}","done":true,"response":[`, '],"error":null}');
          return sendSlices(response.type('json'), slices);
        }
        const failed = hasEnded(status) ? new JobFailure(record) : null;
        const error = failed && { type: failed.failure, reason: inIntentoTerms(failed.message) };
        return { id, done: hasEnded(status), response: null, error };
      },
    }),
  ];
}
