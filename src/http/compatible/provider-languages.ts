import type { Languages } from '../../../providers/provider.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import { providersInto } from '../../engines/routes.js';

const COMMON_LANGUAGES =
  'ar bg cs da de el en en-GB en-US es et fi fr he hi hu id it ja ko lt lv nb nl pl pt pt-BR pt-PT ro ru sk sl sv th tr uk vi zh zh-Hans zh-Hant'.split(
    ' ',
  );

/** A vendor's format has no way to say "any language", so a provider without a list offers some common ones. */
export async function languagesOf(provider: ConfiguredProvider): Promise<Languages> {
  return (await provider.languages()) ?? { sources: COMMON_LANGUAGES, targets: COMMON_LANGUAGES };
}

export interface RoutedLanguages {
  sources: string[];
  /** Each with the providers that it may be routed to. */
  targets: Map<string, ConfiguredProvider[]>;
}

/** What a job that names no provider can ask for: by the routes, else from `otherwise`, or from their fallbacks. */
export async function routedLanguages(
  registry: ProviderRegistry,
  otherwise: string | undefined,
): Promise<RoutedLanguages> {
  const { routes } = registry;
  // With neither, this says what to set up.
  if (routes.length === 0) registry.choose(otherwise);
  const sources = new Set<string>();
  const targets: RoutedLanguages['targets'] = new Map();
  const reached = registry.all.filter(
    ({ name }) => name === otherwise || routes.some(({ provider }) => provider === name),
  );
  for (const provider of reached) {
    const lists = await Promise.all(
      [provider.name, ...provider.fallback].map((name) => languagesOf(registry.choose(name))),
    );
    for (const tag of lists.flatMap((list) => list.sources)) sources.add(tag);
    for (const tag of new Set(lists.flatMap((list) => list.targets))) {
      if (providersInto(routes, tag, otherwise).includes(provider.name))
        targets.set(tag, [...(targets.get(tag) ?? []), provider]);
    }
  }
  return { sources: [...sources], targets };
}
