import * as z from 'zod';
import { GatewayError } from '../../../core/errors.js';
import { canonicalLanguage, languageName, matchLanguage, parseLanguage } from '../../../core/languages.js';
import type { ProviderRegistry } from '../../../engines/registry.js';
import { route, type Route } from '../../route.js';
import { languagesOf } from '../provider-languages.js';
import type { ProviderFacts } from '../vendor-request.js';
import { dialect } from './dialect.js';
import { findProvider, idOf, vendorOf } from './provider-ids.js';

/** The gateway reads these itself, and divides arrays, so they hold for every provider. */
const FORMATS = ['text', 'html', 'xml'];

const summarySchema = z.object({ id: z.string(), name: z.string(), vendor: z.string(), description: z.string() });
const detailsSchema = summarySchema.extend({
  bulk: z.boolean(),
  lang_detect: z.boolean(),
  format: z.array(z.string()),
  languages: z.object({
    symmetric: z.array(z.string()).describe('Each can be translated into each other.'),
    pairs: z.array(z.object({ from: z.string(), to: z.string() })).describe('All further pairs.'),
  }),
});
const languageSchema = z.object({
  iso_name: z.string(),
  name: z.string().nullable().describe('In the language of `locale`.'),
  intento_code: z.string(),
  client_code: z.string(),
});
const filterSchema = z.object({
  from: z.string().optional(),
  to: z.string().optional(),
  lang_detect: z.boolean().optional(),
  format: z.string().optional(),
});
const localeSchema = z.object({ locale: z.string().optional() });

/** What Intento's clients ask about providers and languages. */
export function intentoProviderRoutes(registry: ProviderRegistry, providers: ProviderFacts[]): Route[] {
  const common = { dialect, method: 'get' } as const;

  function summaryOf(provider: ProviderFacts): z.infer<typeof summarySchema> {
    const { name } = provider;
    const vendor = vendorOf(provider);
    return { id: idOf(provider, providers), name, vendor, description: `${vendor} (${name})` };
  }

  async function passes({ name }: ProviderFacts, filter: z.infer<typeof filterSchema>): Promise<boolean> {
    const provider = registry.choose(name);
    if (filter.lang_detect && !provider.detects) return false;
    if (filter.format && !FORMATS.includes(filter.format)) return false;
    const from = filter.from ? parseLanguage(filter.from, 'from') : undefined;
    if (filter.to) return (await provider.matchPair(from, parseLanguage(filter.to, 'to'))) !== undefined;
    if (!from) return true;
    const languages = await provider.languages();
    return !languages || matchLanguage(from, languages.sources) !== undefined;
  }

  async function languagePairsOf(name: string): Promise<z.infer<typeof detailsSchema>['languages']> {
    const { sources, targets, pairs } = await languagesOf(registry.choose(name));
    if (pairs) return { symmetric: [], pairs };
    const both = new Set(sources.filter((tag) => targets.includes(tag)));
    const others = sources.flatMap((from) =>
      targets.filter((to) => !both.has(from) || !both.has(to)).map((to) => ({ from, to })),
    );
    return { symmetric: [...both], pairs: others };
  }

  async function allLanguages(): Promise<string[]> {
    const lists = await Promise.all(registry.all.map(languagesOf));
    return [...new Set(lists.flatMap(({ sources, targets }) => [...sources, ...targets]))].sort();
  }

  // The paths under `languages` come first, or that word would be taken for a provider's id.
  return [
    route({
      ...common,
      path: '/ai/text/translate/languages',
      operationId: 'intentoListLanguages',
      summary: 'List the languages',
      query: localeSchema,
      answers: { 200: { description: 'Those of all providers.', schema: z.array(languageSchema) } },
      handle: async ({ query }) => (await allLanguages()).map(languageDescriber(query.locale)),
    }),
    route({
      ...common,
      path: '/ai/text/translate/languages/:code',
      operationId: 'intentoGetLanguage',
      summary: 'Get a language',
      query: localeSchema,
      answers: { 200: { description: 'The language.', schema: languageSchema } },
      async handle({ params, query }) {
        const tag = canonicalLanguage(params.code!);
        if (!tag || !matchLanguage(tag, await allLanguages()))
          throw new GatewayError('not_found', 'No provider has this language.');
        return languageDescriber(query.locale)(tag);
      },
    }),
    route({
      ...common,
      path: '/ai/text/translate',
      operationId: 'intentoListProviders',
      summary: 'List the providers',
      query: filterSchema,
      answers: { 200: { description: 'Those that can do what the query asks.', schema: z.array(summarySchema) } },
      async handle({ query }) {
        const passed = await Promise.all(providers.map((provider) => passes(provider, query)));
        return providers.filter((_, index) => passed[index]).map(summaryOf);
      },
    }),
    route({
      ...common,
      path: '/ai/text/translate/:id',
      operationId: 'intentoGetProvider',
      summary: 'Get a provider',
      query: z.object({}),
      answers: { 200: { description: 'What it can do.', schema: detailsSchema } },
      async handle({ params }): Promise<z.infer<typeof detailsSchema>> {
        const provider = findProvider(params.id!, providers);
        if (!provider) throw new GatewayError('not_found', 'No provider is set up for this id.');
        return {
          ...summaryOf(provider),
          id: params.id!,
          bulk: true,
          lang_detect: registry.choose(provider.name).detects !== false,
          format: FORMATS,
          languages: await languagePairsOf(provider.name),
        };
      },
    }),
  ];
}

function languageDescriber(locale: string | undefined): (tag: string) => z.infer<typeof languageSchema> {
  const names = new Intl.DisplayNames(parseLanguage(locale || 'en', 'locale'), { type: 'language', fallback: 'none' });
  return (tag) => ({
    iso_name: languageName(tag) ?? tag,
    name: names.of(tag) ?? null,
    intento_code: tag,
    client_code: tag,
  });
}
