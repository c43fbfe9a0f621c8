import { parse as parseContentType } from 'content-type';
import { z } from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { validate } from '../../../core/validate.js';
import { parseJson } from '../../../jobs/parse-json.js';
import {
  checkTexts,
  convertedJob,
  formatOf,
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
    format: z.enum(['text', 'html', 'xml', '']).nullish(),
  }),
  service: z
    .object({
      provider: z.union([providerId, z.array(providerId).max(1)]).nullish(),
      async: z.boolean().nullish().describe('Answer at once with the id of an operation.'),
      failover: z.boolean().nullish().describe("False turns the provider's own fallbacks off."),
      failover_list: z.array(providerId).max(100).nullish().describe('With `failover`: replaces those fallbacks.'),
    })
    .nullish(),
});

export function convertIntento({ bytes, contentType, providers }: VendorRequest): Converted & { async: boolean } {
  const body = parseJson(bytes, parseContentType(contentType).parameters.charset);
  checkTexts((body as { context?: { text?: unknown } } | null)?.context?.text, 'context.text');
  const { context, service } = validate(intentoRequestSchema, body);
  const text = [context.text].flat();
  const id = [service?.provider].flat()[0] || undefined;
  // A list written for Intento names vendors that this gateway may not have.
  const listed = new Set(service?.failover_list?.flatMap((each) => findProvider(each, providers)?.name ?? []));
  const job = convertedJob({
    text,
    to: context.to,
    from: context.from || undefined,
    format: context.format || formatOf(text),
    provider: id && (findProvider(id, providers) ?? refuseProvider(id, providers)).name,
    fallback: service?.failover === false ? [] : service?.failover && listed.size > 0 ? [...listed] : undefined,
    repairHtml: true,
    label: INTENTO_LABEL,
    metadata: { providerId: id },
  });
  return { ...job, async: service?.async ?? false };
}

function refuseProvider(id: string, providers: ProviderFacts[]): never {
  const ids = providers.map((provider) => idOf(provider, providers)).join(', ');
  const message = `No provider is set up for "${id}". Set "service.provider" to one of: ${ids}.`;
  throw new GatewayError('unknown_provider', message);
}
