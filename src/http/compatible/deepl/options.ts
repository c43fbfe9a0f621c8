import { z } from 'zod';
import { GatewayError } from '../../../core/errors.js';
import type { JobOptions } from '../../../jobs/job-request.js';
import { providerOfType, type ProviderFacts } from '../vendor-request.js';

const DEEPL_LABEL = 'deepl';

/** They ask for wording that only DeepL's own account features give, and the format has no place for a warning. */
const REFUSED_FIELDS = ['style_id', 'style_profile_id', 'translation_memory_id', 'custom_instructions'];

export const listSchema = z.union([z.string(), z.array(z.string())]).describe('An array, or names joined by commas.');

/** What a text and a document have in common. */
export const optionsSchema = z.object({
  target_lang: z.string(),
  source_lang: z.string().optional().describe('Without it the provider detects one.'),
  formality: z.enum(['default', 'more', 'less', 'prefer_more', 'prefer_less']).optional(),
  glossary_id: z.string().optional().describe("A glossary kept at the provider's vendor."),
  glossary_ids: listSchema.optional().describe('At most one.'),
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

export function jobOptionsOf(fields: z.infer<typeof optionsSchema>, providers: ProviderFacts[]): JobOptions {
  const name = fields.provider ?? defaultProvider(providers)?.name;
  const provider = providers.find((known) => known.name === name);
  const [glossaryId, another] = listOf([fields.glossary_id ?? [], fields.glossary_ids ?? []].flat());
  if (another) refuse('Only one glossary can be used. Give it in "glossary_id".');
  const formality = /more|less/.exec(fields.formality ?? '')?.[0] as JobOptions['formality'];

  // A provider that is not known is the job's to refuse.
  if (provider && glossaryId && !provider.options.includes('glossaryId'))
    refuse(`The provider "${name}" has no glossaries. Remove "glossary_id".`);
  if (provider && formality && fields.formality === formality && !provider.options.includes('formality'))
    refuse(`The provider "${name}" has no formality. Set "formality" to "prefer_${formality}", or remove it.`);
  return {
    to: fields.target_lang,
    from: fields.source_lang,
    provider: name,
    formality,
    glossaryId,
    label: DEEPL_LABEL,
  };
}

function refuse(message: string): never {
  throw new GatewayError('invalid_request', message);
}
