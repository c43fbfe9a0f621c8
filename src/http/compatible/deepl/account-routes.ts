import * as z from 'zod';
import { languageName } from '../../../core/languages.js';
import type { ProviderRegistry } from '../../../engines/registry.js';
import type { Budgets } from '../../../usage/budgets.js';
import type { Bodies } from '../../bodies.js';
import { route, scopeNeededBy, type ExpressRoute, type Route } from '../../route.js';
import { routedLanguages } from '../provider-languages.js';
import type { ProviderFacts } from '../vendor-request.js';
import { dialect } from './dialect.js';
import { sourceCodeOf, targetCodesOf } from './language-codes.js';
import { defaultProvider } from './options.js';
import { jsonOrForm, readShortRequest } from './short-requests.js';
import { monthlyUsage } from './usage.js';

const languageSchema = z.object({
  lang: z.string(),
  name: z.string(),
  usable_as_source: z.boolean(),
  usable_as_target: z.boolean(),
  status: z.literal('stable'),
  features: z.record(z.string(), z.object({ status: z.literal('stable') })),
});
type Language = z.infer<typeof languageSchema>;

const typeSchema = z.object({ type: z.enum(['source', 'target']).default('source') });
const resourceSchema = z.object({ resource: z.string().default('translate_text') });

/** DeepL answers these to either method, and its official clients differ in which they use. */
function byGetAndPost(get: ExpressRoute): Route[] {
  return [
    get,
    {
      ...get,
      method: 'post',
      scope: scopeNeededBy(get),
      operationId: `${get.operationId}ByPost`,
      uploads: jsonOrForm(get.query!),
    },
  ];
}

/** What DeepL's clients ask about an account: its languages and its usage. */
export function deeplAccountRoutes(
  registry: ProviderRegistry,
  providers: ProviderFacts[],
  bodies: Bodies,
  budgets: Budgets,
): Route[] {
  async function listLanguages(): Promise<Language[]> {
    const languages = await routedLanguages(registry, defaultProvider(providers)?.name);
    const sources = new Set(languages.sources.map(sourceCodeOf));
    const targets = new Set([...languages.targets.keys()].flatMap(targetCodesOf));
    const withFormality = new Set<string>();
    for (const [tag, serving] of languages.targets) {
      const formal = await Promise.all(
        serving.map(
          async (each) => each.options.includes('formality') && !(await each.withoutFormality()).includes(tag),
        ),
      );
      if (formal.every(Boolean)) for (const code of targetCodesOf(tag)) withFormality.add(code);
    }
    const stable = { status: 'stable' } as const;
    return [...new Set([...sources, ...targets])].sort().map((lang) => ({
      lang,
      name: languageName(lang) ?? lang,
      usable_as_source: sources.has(lang),
      usable_as_target: targets.has(lang),
      ...stable,
      features: { tag_handling: stable, glossary: stable, ...(withFormality.has(lang) && { formality: stable }) },
    }));
  }

  /** A glossary's languages have no variants. */
  async function glossaryLanguages(): Promise<Language[]> {
    const languages = new Map<string, Language>();
    for (const each of await listLanguages()) {
      const lang = sourceCodeOf(each.lang);
      const earlier = languages.get(lang) ?? each;
      languages.set(lang, {
        ...each,
        lang,
        name: languageName(lang) ?? lang,
        usable_as_source: earlier.usable_as_source || each.usable_as_source,
        usable_as_target: earlier.usable_as_target || each.usable_as_target,
        features: {},
      });
    }
    return [...languages.values()];
  }

  return [
    ...byGetAndPost({
      dialect,
      method: 'get',
      path: '/v2/languages',
      operationId: 'deeplListLanguagesV2',
      summary: 'List the source or the target languages',
      query: typeSchema,
      answers: {
        200: {
          description: 'Those of the providers that requests are routed to.',
          schema: z.array(
            z.object({ language: z.string(), name: z.string(), supports_formality: z.boolean().optional() }),
          ),
        },
      },
      async handle(call) {
        const { type } = await readShortRequest(bodies, call, typeSchema);
        return (await listLanguages())
          .filter((language) => language[`usable_as_${type}`])
          .map(({ lang, name, features }) => ({
            language: lang.toUpperCase(),
            name,
            supports_formality: type === 'target' ? 'formality' in features : undefined,
          }));
      },
    }),
    route({
      dialect,
      method: 'get',
      path: '/v3/languages',
      operationId: 'deeplListLanguages',
      summary: 'List the languages',
      query: resourceSchema,
      answers: {
        200: {
          description: 'None for a resource other than translation and `glossary`.',
          schema: z.array(languageSchema),
        },
      },
      async handle(call) {
        const { resource } = await readShortRequest(bodies, call, resourceSchema);
        if (resource === 'glossary') return glossaryLanguages();
        return /^translate_(text|document)$/.test(resource) ? listLanguages() : [];
      },
    }),
    route({
      dialect,
      method: 'get',
      path: '/v2/glossary-language-pairs',
      operationId: 'deeplListGlossaryLanguagePairs',
      summary: 'List the language pairs that a glossary can be made for',
      query: z.object({}),
      answers: {
        200: {
          description: 'Each source language with each target.',
          schema: z.object({
            supported_languages: z.array(z.object({ source_lang: z.string(), target_lang: z.string() })),
          }),
        },
      },
      async handle() {
        const languages = await glossaryLanguages();
        const targets = languages.filter((each) => each.usable_as_target);
        const pairs = languages
          .filter((each) => each.usable_as_source)
          .flatMap((source) => targets.map(({ lang }) => ({ source_lang: source.lang, target_lang: lang })));
        return { supported_languages: pairs.filter((pair) => pair.source_lang !== pair.target_lang) };
      },
    }),
    ...byGetAndPost({
      dialect,
      method: 'get',
      path: '/v2/usage',
      operationId: 'deeplGetUsage',
      summary: "Get this month's usage",
      query: z.object({}),
      answers: {
        200: {
          description: 'The characters that were sent to providers for the tenant, by any way in, and its budget.',
          schema: z.object({ character_count: z.int(), character_limit: z.int() }),
        },
      },
      handle: ({ tenant }) => monthlyUsage(budgets, tenant),
    }),
  ];
}
