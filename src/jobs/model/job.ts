import * as z from 'zod';
import { DECODINGS } from '../../core/encodings.js';
import type { Limits } from '../../core/limits.js';
import { LEFT_REASONS } from '../../formats/document.js';
import { FORMAT_IDS } from '../../formats/registry.js';
import { webhookDeliverySchema } from '../../webhooks/delivery.js';

export const JOB_STATUSES = ['queued', 'running', 'completed', 'failed', 'cancelled'] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

export function hasEnded(status: JobStatus): boolean {
  return status !== 'queued' && status !== 'running';
}

const count = z.int().min(0);
const format = z.enum(FORMAT_IDS);

const section = z.string().optional().describe('In a binary file, the part of it: an entry, a slide or a cell.');

const warningSchema = z.object({
  code: z.string(),
  message: z.string(),
  item: count.optional().describe('The index in `text`, when that is an array.'),
  line: count.optional(),
  column: count.optional(),
  section,
  to: z.string().optional(),
});

const jobErrorSchema = z.object({
  code: z.string(),
  message: z.string(),
  provider: z.string().optional(),
  part: count.optional().describe('Counted from 1.'),
  attempts: count.optional(),
  item: count.optional().describe('This and the next three are the place of the text that failed, if one did.'),
  line: count.optional(),
  column: count.optional(),
  section,
  reason: z.string().optional().describe("The provider's own words."),
});

const tokenUsage = {
  inputTokens: count.optional().describe("This and the next are a language model's count. A plan estimates them."),
  outputTokens: count.optional(),
  tokenPrice: z.number().optional().describe('What the tokens cost, where the provider has a price for them.'),
};

const providerUsageSchema = z.object({ sentCharacters: count, requests: count, ...tokenUsage });

const firstProvider = z.string().describe('The provider of the first target.');
const providers = z.record(z.string(), z.string()).describe('The provider of each target.');

const waitingForSchema = z.object({
  reason: z.enum(['turn', 'rate_limit', 'provider_throttled', 'provider_down', 'another_job']),
  provider: z.string().optional(),
  until: z.iso.datetime().optional().describe('When the wait may end, if that is known.'),
});

const record = z.record(z.string(), z.unknown());

export const jobSchema = z.object({
  id: z.string(),
  status: z.enum(JOB_STATUSES),
  from: z.string().nullable().describe('As given, or as detected once all items agree.'),
  detectedLanguages: z
    .array(z.string().nullable())
    .optional()
    .describe('For each item of a completed job without `from`.'),
  to: z.array(z.string()),
  format,
  filename: z.string().nullable().describe("The source's name, if it had one."),
  provider: firstProvider,
  providers,
  label: z.string().nullable(),
  progress: z.object({ done: count, total: count }).describe('In parts. The total grows when a part is cut again.'),
  waitingFor: waitingForSchema.optional().describe('Why parts of an unfinished job are not being sent.'),
  usage: z.object({
    sourceCharacters: count,
    sentCharacters: count.describe('In requests that a provider answered or may bill, marks included.'),
    memoryCharacters: count.describe('Taken from the translation memory instead.'),
    correctionCharacters: count.optional().describe("Taken from people's corrections, if any were."),
    requests: count.describe('Failed ones included.'),
    ...tokenUsage,
  }),
  usageByProvider: z.record(z.string(), providerUsageSchema),
  translations: z
    .record(z.string(), z.union([z.string(), z.array(z.string()), record, z.array(record)]))
    .optional()
    .describe('Once the job has completed, unless its format is binary.'),
  results: z
    .record(z.string(), z.string())
    .describe('For each target, the path of its result once the job has completed.'),
  warnings: z.array(warningSchema),
  error: jobErrorSchema.nullable(),
  webhooks: z.array(webhookDeliverySchema).optional().describe('One for each ending of a job with a `webhookUrl`.'),
  metadata: z.record(z.string(), z.unknown()),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().nullable(),
  expiresAt: z.iso.datetime().nullable(),
});

export const jobListSchema = z.object({
  jobs: z.array(jobSchema).describe('Newest first, without translations.'),
  counts: z.record(z.enum(JOB_STATUSES), count),
  nextCursor: z.string().nullable(),
});

const plannedPartSchema = z.object({
  to: z.string(),
  provider: z.string(),
  segments: count,
  characters: count,
  maxItemLength: count.describe("This and the next three say how much of the provider's limit of that name is used."),
  maxArrayLength: count,
  maxTotalLength: count,
  maxRequestLength: count,
});

const limitSchema = z.object({ max: count.nullable().describe('Null where there is no limit.'), unit: z.string() });

const limitsSchema = z.object({
  maxItemLength: limitSchema,
  maxArrayLength: limitSchema,
  maxTotalLength: limitSchema,
  maxRequestLength: limitSchema,
});

/** JSON has no Infinity. */
export function describeLimits(limits: Limits): z.infer<typeof limitsSchema> {
  const describe = ({ max, unit }: Limits[keyof Limits]): z.infer<typeof limitSchema> => ({
    max: max === Infinity ? null : max,
    unit,
  });
  return {
    maxItemLength: describe(limits.maxItemLength),
    maxArrayLength: describe(limits.maxArrayLength),
    maxTotalLength: describe(limits.maxTotalLength),
    maxRequestLength: describe(limits.maxRequestLength),
  };
}

const fieldUseSchema = z.object({
  path: z.string().describe('With * for any index. In CSV, the column.'),
  translated: z.boolean(),
  values: count,
  reason: z.enum(LEFT_REASONS).optional().describe('Why the values are left.'),
});

export const planSchema = z.object({
  from: z.string().nullable(),
  to: z.array(z.string()),
  format,
  provider: firstProvider,
  providers,
  limits: limitsSchema,
  usage: jobSchema.shape.usage,
  price: z.number().nullable().describe('Null unless each provider has a price, and all in one currency.'),
  currency: z.string().nullable(),
  fitsBudget: z.boolean().describe("False if the tenant's budget would refuse the job now. A warning then says why."),
  fields: z.array(fieldUseSchema).optional().describe('JSON, YAML and CSV: the first 10,000 fields, taken or left.'),
  parts: z.array(plannedPartSchema).describe('The first 10,000; `usage.requests` counts them all.'),
  warnings: z.array(warningSchema),
});

export const providerListSchema = z.object({
  providers: z.array(
    z.object({
      name: z.string(),
      type: z.string(),
      default: z.boolean(),
      routed: z.boolean().describe('Whether one of the `routes` leads to it.'),
      limits: limitsSchema,
      concurrency: count,
      fallback: z.array(z.string()),
      features: z.object({
        markup: z.boolean(),
        detection: z.boolean(),
        formality: z.boolean(),
        context: z.boolean(),
        glossaryId: z.boolean(),
      }),
      languages: z
        .object({
          sources: z.array(z.string()),
          targets: z.array(z.string()),
          pairs: z.array(z.object({ from: z.string(), to: z.string() })).optional(),
        })
        .nullable()
        .describe('Null when the provider has no list, or it cannot be had now.'),
    }),
  ),
});

export const formatListSchema = z.object({
  formats: z.array(
    z.object({
      id: format,
      name: z.string(),
      extensions: z.array(z.string()),
      mediaTypes: z.array(z.string()).describe("The first is the result's."),
      options: z.array(z.string()).describe('The job options that shape how it is read.'),
      binary: z.boolean().describe('It is sent as a file, and its jobs have `results` but no `translations`.'),
      preview: z
        .enum(['prose', 'page', 'markdown', 'table', 'source'])
        .optional()
        .describe('How it is best shown, unless it is binary.'),
      decoding: z.enum(DECODINGS).optional().describe('Whose rules say how a file may declare its encoding.'),
    }),
  ),
});

export type FormatList = z.infer<typeof formatListSchema>;
export type Job = z.infer<typeof jobSchema>;
export type JobList = z.infer<typeof jobListSchema>;
export type JobError = z.infer<typeof jobErrorSchema>;
export type WaitingFor = z.infer<typeof waitingForSchema>;
export type JobWarning = z.infer<typeof warningSchema>;
export type Plan = z.infer<typeof planSchema>;
export type PlannedPart = z.infer<typeof plannedPartSchema>;
export type ProviderList = z.infer<typeof providerListSchema>;
