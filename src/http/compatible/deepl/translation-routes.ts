import * as z from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { hasEnded, type JobRecord, type Jobs } from '../../../jobs/index.js';
import type { Bodies } from '../../bodies.js';
import { route, type Call, type Route } from '../../route.js';
import { sendResult, sendSlices } from '../../send-slices.js';
import { setJobHeaders } from '../job-headers.js';
import { JobFailure } from '../refusals.js';
import { reframe, sourceLanguages } from '../results.js';
import type { VendorJobs } from '../vendor-jobs.js';
import { dialect, inDeeplTerms } from './dialect.js';
import { sourceCodeOf } from './language-codes.js';
import { loosen } from './loose-xml.js';
import { documentRequestSchema, ROOT, textRequestSchema, type ConvertedText } from './requests.js';
import { jsonOrForm, readShortRequest } from './short-requests.js';

/** The official clients sleep five seconds after an unfinished status, and the oldest give up after five. */
const STATUS_WAIT_MS = 2000;
const STATUSES = {
  queued: 'queued',
  running: 'translating',
  completed: 'done',
  failed: 'error',
  cancelled: 'error',
} as const;

const handleSchema = z.object({ document_key: z.string() });
const translationsSchema = z.object({
  translations: z.array(
    z.object({
      text: z.string(),
      detected_source_language: z.string(),
      billed_characters: z.int().describe("This text's share of what was sent to providers."),
      model_type_used: z.string().optional().describe('With `model_type`: the type that was asked for.'),
      tag_handling_version: z.string().optional().describe('With `tag_handling`.'),
    }),
  ),
});
const statusSchema = z.object({
  document_id: z.string(),
  status: z.enum(['queued', 'translating', 'done', 'error']),
  billed_characters: z.int().optional().describe('What was sent to providers.'),
  error_message: z.string().optional(),
});

/** DeepL's API for texts and documents. */
export function deeplTranslationRoutes(vendorJobs: VendorJobs, jobs: Jobs, bodies: Bodies): Route[] {
  const common = { dialect, method: 'post', scope: 'submit', query: z.object({}) } as const;

  async function findDocument(call: Call<unknown, unknown>): Promise<JobRecord> {
    const { document_key: key } = await readShortRequest(bodies, call, handleSchema);
    const record = await jobs.find({ tenant: call.tenant, id: call.params.id! });
    if (record.spec.metadata.documentKey === key) return record;
    throw new GatewayError('not_found', 'There is no document with this id and "document_key".');
  }

  async function* translations(
    tenant: string,
    record: JobRecord,
    { characters, rooted, changes, answer }: Omit<ConvertedText, 'content'>,
  ): AsyncGenerator<string> {
    const languageOf = sourceLanguages(record);
    const total = characters.reduce((sum, each) => sum + each, 0);
    const rate = total && record.toJob().usage.sentCharacters / total;
    let counted = 0;
    yield '{"translations":';
    yield* reframe(jobs.output(tenant, record, record.spec.to[0]!), (index) => {
      // Rounding the running sum keeps the shares adding up to the whole.
      const billed = -Math.round(counted * rate) + Math.round((counted += characters[index]!) * rate);
      const language = sourceCodeOf(languageOf(index)).toUpperCase();
      const fields = JSON.stringify({ detected_source_language: language, billed_characters: billed, ...answer });
      return {
        before: `${fields.slice(0, -1)},"text":"`,
        after: '"}',
        trim: rooted[index] ? [ROOT[0].length, ROOT[1].length] : undefined,
        rewrite: changes[index] ? (xml) => loosen(xml, changes[index]!) : undefined,
      };
    });
    yield '}';
  }

  return [
    route({
      ...common,
      path: '/v2/translate',
      operationId: 'deeplTranslateText',
      summary: 'Translate texts',
      uploads: jsonOrForm(textRequestSchema),
      answers: { 200: { description: 'The translations, in order.', schema: translationsSchema } },
      async handle(call) {
        const submitted = await vendorJobs.submit(call, 'deeplText');
        const record = await vendorJobs.completed(call, submitted);
        await sendSlices(call.response.type('json'), translations(call.tenant, record, submitted));
      },
    }),
    route({
      ...common,
      path: '/v2/document',
      operationId: 'deeplUploadDocument',
      summary: 'Upload a document',
      uploads: { 'multipart/form-data': documentRequestSchema },
      answers: { 200: { description: 'The job is stored.', schema: handleSchema.extend({ document_id: z.string() }) } },
      async handle(call) {
        const submitted = await vendorJobs.submitDeeplDocument(call);
        return { document_id: submitted.job.id, document_key: submitted.fingerprint };
      },
    }),
    route({
      ...common,
      path: '/v2/document/:id',
      operationId: 'deeplGetDocumentStatus',
      summary: "Get a document's status",
      uploads: jsonOrForm(handleSchema),
      answers: { 200: { description: 'It is held for a moment if the job has not ended.', schema: statusSchema } },
      async handle(call): Promise<z.infer<typeof statusSchema>> {
        const { id } = await findDocument(call);
        const record = await jobs.wait({ tenant: call.tenant, id }, STATUS_WAIT_MS, call.signal());
        setJobHeaders(call.response, record);
        const status = STATUSES[record.status];
        return {
          document_id: id,
          status,
          billed_characters: status === 'done' ? record.toJob().usage.sentCharacters : undefined,
          error_message: status === 'error' ? inDeeplTerms(new JobFailure(record).message) : undefined,
        };
      },
    }),
    route({
      ...common,
      path: '/v2/document/:id/result',
      operationId: 'deeplDownloadDocument',
      summary: 'Download a translated document',
      uploads: jsonOrForm(handleSchema),
      answers: { 200: { description: 'The document. Text is in UTF-8.', contentTypes: ['application/octet-stream'] } },
      async handle(call) {
        const record = await findDocument(call);
        if (!hasEnded(record.status))
          throw new GatewayError('overloaded', 'The document is not translated yet.', { retryAfterSeconds: 1 });
        // Whatever the failure was, asking for the result again cannot change it.
        if (record.status !== 'completed') throw new GatewayError('wrong_job_status', new JobFailure(record).message);
        setJobHeaders(call.response, record);
        await sendResult(call.response.type('bin'), await jobs.result(call.tenant, record, record.spec.to[0]!));
      },
    }),
  ];
}
