import * as z from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { canonicalLanguage, matchLanguage } from '../../../core/languages.js';
import { findRoute } from '../../../engines/routes.js';
import { MAX_CONTEXT_LENGTH, type JobOptions } from '../../../jobs/index.js';
import { providerOfType, type ProviderFacts, type Routing } from '../vendor-request.js';
import { glossaryOptionsOf } from './glossary-ids.js';
import { targetTagOf } from './language-codes.js';

const DEEPL_LABEL = 'deepl';

/** They ask for wording that only DeepL's own account features give, and the format has no place for a warning. */
const REFUSED_FIELDS = ['style_id', 'style_profile_id', 'translation_memory_id', 'custom_instructions'];

export const listSchema = z.union([z.string(), z.array(z.string())]).describe('An array, or names joined by commas.');

/** A form spells a boolean as a digit, and some clients send that digit in JSON too. */
export const flagSchema = z.literal([true, false, 'true', 'false', '1', '0', 1, 0]);

export function isOff(flag: unknown): boolean {
  return flag === false || flag === 'false' || flag === '0' || flag === 0;
}

/** What a text and a document have in common. */
export const optionsSchema = z.object({
  target_lang: z.string(),
  source_lang: z.string().optional().describe('Without it the provider detects one.'),
  formality: z.enum(['default', 'more', 'less', 'prefer_more', 'prefer_less']).optional(),
  glossary_id: z.string().optional().describe("A stored glossary, or else one kept at the provider's vendor."),
  glossary_ids: listSchema.optional().describe('Several. The first that has a term decides it.'),
  provider: z.string().optional().describe("Not one of DeepL's fields: a configured provider's name."),
});

export function listOf(list: string | string[] = []): string[] {
  return [list].flat().flatMap((names) => names.split(',').flatMap((name) => name.trim() || []));
}

/** Clients write an option that is not set as null or as nothing. */
export function givenFields(fields: Record<string, unknown>): Record<string, unknown> {
  const given = Object.entries(fields).filter(
    ([name, value]) => name === 'text' || !(value === null || (value as string | unknown[]).length === 0),
  );
  const refused = given.find(([name]) => REFUSED_FIELDS.includes(name));
  if (refused) refuse(`"${refused[0]}" is not supported by this gateway. Remove it.`);
  return Object.fromEntries(given);
}

export function defaultProvider(providers: ProviderFacts[]): ProviderFacts | undefined {
  return providers.find(({ isDefault }) => isDefault) ?? providerOfType(providers, 'deepl');
}

export function jobOptionsOf(
  fields: z.infer<typeof optionsSchema>,
  { providers, routes, glossaries = [] }: Routing,
): JobOptions {
  const to = targetTagOf(fields.target_lang);
  // The provider must be known here, to refuse what it lacks. A language that is not known is the job's to refuse.
  const [source, target] = [fields.source_lang, to].map((tag) => tag && canonicalLanguage(tag));
  const routed = target ? findRoute(routes, source, target)?.provider : undefined;
  const name = fields.provider ?? routed ?? defaultProvider(providers)?.name;
  const provider = providers.find((known) => known.name === name);
  const ids = listOf([fields.glossary_id ?? [], fields.glossary_ids ?? []].flat());
  const { glossaryId, ...stored } = glossaryOptionsOf(ids, glossaries, source, target);
  const formality = /more|less/.exec(fields.formality ?? '')?.[0] as JobOptions['formality'];

  // A provider that is not known is the job's to refuse.
  if (provider && glossaryId && !provider.options.includes('glossaryId'))
    refuse(`No stored glossary has this id, and the provider "${name}" has none of its own. Remove "glossary_id".`);
  const needsFormality = formality !== undefined && fields.formality === formality;
  if (provider && needsFormality && !hasFormality(provider, to))
    refuse(
      `The provider "${name}" has no formality for this "target_lang". Set "formality" to "prefer_${formality}", or remove it.`,
    );

  // A fallback would translate without what was demanded, and the answer could not say so.
  const isFormal = (each: string): boolean => providers.some((known) => known.name === each && hasFormality(known, to));
  const fallback = glossaryId ? [] : needsFormality ? provider?.fallback.filter(isFormal) : undefined;
  return {
    to,
    from: fields.source_lang,
    provider: name,
    fallback,
    formality,
    glossaryId,
    ...stored,
    label: DEEPL_LABEL,
  };
}

/** A context that is too long for a job does no harm where no provider would be given it. */
export function contextOf(
  context: string | undefined,
  job: JobOptions,
  providers: ProviderFacts[],
): string | undefined {
  if (context === undefined || context.length <= MAX_CONTEXT_LENGTH) return context?.toWellFormed();
  const first = providers.find(({ name }) => name === job.provider);
  const names = [job.provider, ...(job.fallback ?? first?.fallback ?? [])];
  if (providers.some(({ name, options }) => names.includes(name) && options.includes('context')))
    refuse(`"context" has more than ${MAX_CONTEXT_LENGTH} characters. Send only the sentences around the text.`);
  return undefined;
}

function hasFormality({ options, targets }: ProviderFacts, to: string): boolean {
  const tag = canonicalLanguage(to);
  const served = tag && targets && matchLanguage(tag, targets.all);
  return options.includes('formality') && !(served && targets.withoutFormality.includes(served));
}

function refuse(message: string): never {
  throw new GatewayError('invalid_request', message);
}
