import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import { describeLimits, providerListSchema, type ProviderList } from '../../jobs/index.js';
import { route, type Route } from '../route.js';

export function providerRoutes(registry: ProviderRegistry): Route[] {
  async function describe(provider: ConfiguredProvider): Promise<ProviderList['providers'][number]> {
    const { name, type, limits, concurrency, fallback, markup, detects, options } = provider;
    return {
      name,
      type,
      default: provider === registry.default,
      routed: registry.routes.some((each) => each.provider === name),
      limits: describeLimits(limits),
      concurrency,
      fallback,
      features: {
        markup,
        detection: detects !== false,
        formality: options.includes('formality'),
        context: options.includes('context'),
        glossaryId: options.includes('glossaryId'),
      },
      languages: (await provider.languages()) ?? null,
    };
  }

  return [
    route({
      method: 'get',
      path: '/v1/providers',
      operationId: 'listProviders',
      summary: 'List the providers, with their limits, languages and features',
      answers: { 200: { description: 'The providers.', schema: providerListSchema } },
      handle: async () => ({ providers: await Promise.all(registry.all.map(describe)) }),
    }),
  ];
}
