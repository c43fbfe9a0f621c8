import { parse as parseContentType } from 'content-type';
import * as z from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { validate } from '../../../core/validate.js';
import { parseJson } from '../../../formats/parse-json.js';
import { FORMAT_IDS } from '../../../formats/registry.js';
import {
  checkTexts,
  convertedJob,
  formatsOf,
  textsSchema,
  type Converted,
  type ProviderFacts,
  type VendorRequest,
} from '../vendor-request.js';
import { findProvider, idOf } from './provider-ids.js';

export const INTENTO_LABEL = 'intento';

const providerId = z.string().max(200);

export const intentoRequestSchema = z.object({
  context: z.object({
    text: textsSchema,
    to: z.string(),
    from: z.string().nullish().describe('Without it the provider detects one for each text.'),
    format: z.enum([...FORMAT_IDS, '']).nullish(),
    category: z.string().nullish().describe('Only a general one: custom models are refused.'),
    glossary: z.unknown().optional().describe('Refused.'),
  }),
  service: z
    .object({
      provider: z.union([providerId, z.array(providerId).max(1)]).nullish(),
      async: z.boolean().nullish().describe('Answer at once with the id of an operation.'),
      failover: z.boolean().nullish().describe('Without it, no other provider gets the text.'),
      failover_list: z
        .array(providerId)
        .max(100)
        .nullish()
        .describe("With `failover`: replaces the provider's own fallbacks."),
      processing: z.unknown().optional().describe('Refused.'),
      provider_parameters: z.unknown().optional().describe('Refused.'),
      tone: z.unknown().optional().describe('Refused.'),
    })
    .nullish(),
});

type IntentoRequest = z.infer<typeof intentoRequestSchema>;

export function convertIntento({ bytes, contentType, providers }: VendorRequest): Converted & { async: boolean } {
  const body = parseJson(bytes, parseContentType(contentType).parameters.charset);
  checkTexts((body as { context?: { text?: unknown } } | null)?.context?.text, 'context.text');
  const { context, service } = validate(intentoRequestSchema, body);
  refuseUnsupported({ context, service });
  const text = [context.text].flat();
  const id = [service?.provider].flat()[0] || undefined;
  const { format, itemFormats } = formatsOf(text, context.format ?? undefined);
  const request = {
    text,
    to: context.to,
    from: context.from || undefined,
    format,
    provider: id && (findProvider(id, providers) ?? refuseProvider(id, providers)).name,
    fallback: fallbackOf(service, providers),
    repairHtml: true,
    label: INTENTO_LABEL,
    metadata: { providerId: id },
  };
  return { ...convertedJob(request, itemFormats), async: service?.async ?? false };
}

/** Undefined leaves the choice to the provider's settings, which only a `failover` with no list asks for. */
function fallbackOf(service: IntentoRequest['service'], providers: ProviderFacts[]): string[] | undefined {
  if (!service?.failover) return [];
  if (!service.failover_list?.length) return undefined;
  // A list written for Intento names vendors that this gateway may not have.
  return [...new Set(service.failover_list.flatMap((id) => findProvider(id, providers)?.name ?? []))];
}

/** These ask for wording or masking that only an Intento account gives, and the format has no place for a warning. */
function refuseUnsupported({ context, service }: IntentoRequest): void {
  const fields = {
    'context.category': context.category?.replace(/^general(nn)?$/i, ''),
    'context.glossary': context.glossary,
    'service.processing': service?.processing,
    'service.provider_parameters': service?.provider_parameters,
    'service.tone': service?.tone,
  };
  for (const [name, value] of Object.entries(fields)) {
    // Clients write a field that is not set as null, or as an empty list or object.
    const entries: unknown[] = value && typeof value === 'object' ? Object.values(value).flat() : [value];
    if (entries.some(Boolean))
      throw new GatewayError('invalid_request', `"${name}" is not supported by this gateway. Remove it.`);
  }
}

function refuseProvider(id: string, providers: ProviderFacts[]): never {
  const ids = providers.map((provider) => idOf(provider, providers)).join(', ');
  const message = `No provider is set up for "${id}". Set "service.provider" to one of: ${ids}.`;
  throw new GatewayError('unknown_provider', message);
}
