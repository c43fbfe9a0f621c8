import { z } from 'zod';
import type { ProviderRegistry } from '../../../../providers/registry.js';
import { languageName } from '../../../core/languages.js';
import { route, type Route } from '../../route.js';
import type { ProviderFacts } from '../vendor-request.js';
import { dialect } from './dialect.js';
import { defaultProvider } from './options.js';
import type { MonthlyUsage } from './usage.js';

/** Clients take a limit of 0 as reached, so "none" is a number that no one reaches. */
const CHARACTER_LIMIT = 1e12;
/** For a provider that has no list and takes any language. */
const COMMON_LANGUAGES =
  'ar bg cs da de el en en-GB en-US es et fi fr he hi hu id it ja ko lt lv nb nl pl pt pt-BR pt-PT ro ru sk sl sv th tr uk vi zh zh-Hans zh-Hant';

const languageSchema = z.object({
  lang: z.string(),
  name: z.string(),
  usable_as_source: z.boolean(),
  usable_as_target: z.boolean(),
  status: z.literal('stable'),
  features: z.record(z.string(), z.object({ status: z.literal('stable') })),
});
type Language = z.infer<typeof languageSchema>;

/** What DeepL's clients ask about an account: its languages and its usage. */
export function deeplAccountRoutes(
  registry: ProviderRegistry,
  providers: ProviderFacts[],
  usage: MonthlyUsage,
): Route[] {
  async function listLanguages(): Promise<Language[]> {
    const provider = registry.choose(defaultProvider(providers)?.name);
    const common = COMMON_LANGUAGES.split(' ');
    const { sources, targets } = (await provider.languages()) ?? { sources: common, targets: common };
    // DeepL's source languages have no variants.
    const bareSources = new Set(sources.map((tag) => tag.split('-')[0]!));
    const stable = { status: 'stable' } as const;
    return [...new Set([...bareSources, ...targets])].sort().map((lang) => ({
      lang,
      name: languageName(lang) ?? lang,
      usable_as_source: bareSources.has(lang),
      usable_as_target: targets.includes(lang),
      ...stable,
      features: { tag_handling: stable, ...(provider.options.includes('formality') && { formality: stable }) },
    }));
  }

  return [
    route({
      dialect,
      method: 'get',
      path: '/v2/languages',
      operationId: 'deeplListLanguagesV2',
      summary: 'List the source or the target languages',
      query: z.object({ type: z.enum(['source', 'target']).default('source') }),
      answers: {
        200: {
          description: "The provider's languages.",
          schema: z.array(
            z.object({ language: z.string(), name: z.string(), supports_formality: z.boolean().optional() }),
          ),
        },
      },
      handle: async ({ query: { type } }) =>
        (await listLanguages())
          .filter((language) => language[`usable_as_${type}`])
          .map(({ lang, name, features }) => ({
            language: lang.toUpperCase(),
            name,
            supports_formality: type === 'target' ? 'formality' in features : undefined,
          })),
    }),
    route({
      dialect,
      method: 'get',
      path: '/v3/languages',
      operationId: 'deeplListLanguages',
      summary: 'List the languages',
      query: z.object({ resource: z.string().default('translate_text') }),
      answers: { 200: { description: 'None for a resource other than translation.', schema: z.array(languageSchema) } },
      handle: ({ query }) => (/^translate_(text|document)$/.test(query.resource) ? listLanguages() : []),
    }),
    route({
      dialect,
      method: 'get',
      path: '/v2/usage',
      operationId: 'deeplGetUsage',
      summary: "Get this month's usage",
      query: z.object({}),
      answers: {
        200: {
          description: "The characters that the tenant has submitted in DeepL's format.",
          schema: z.object({ character_count: z.int(), character_limit: z.int() }),
        },
      },
      handle: async ({ tenant }) => ({ character_count: await usage.read(tenant), character_limit: CHARACTER_LIMIT }),
    }),
  ];
}
