import { GatewayError } from '../../core/errors.js';
import { parseLanguage } from '../../core/languages.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import type { JobRequest } from '../model/request.js';
import type { JobSpec } from '../model/spec.js';

/** Decides, for each target, which provider translates it and which take over from that one. */
export async function chooseProviders(
  request: Pick<JobRequest, 'provider' | 'fallback' | 'glossaryId'>,
  from: string | undefined,
  targets: string[],
  registry: ProviderRegistry,
): Promise<Pick<JobSpec, 'providers' | 'routes' | 'glossaryProvider'>> {
  const routes: Record<string, string[]> = {};
  let glossaryProvider: string | undefined;
  for (const to of targets) {
    const chosen = request.provider === undefined ? registry.route(from, to) : registry.choose(request.provider);
    if (request.glossaryId !== undefined) glossaryProvider ??= chosen.name;
    const candidates = [...new Set([chosen.name, ...(request.fallback ?? chosen.fallback)])].map(
      (name) => registry.find(name) ?? refuseFallback(name, registry),
    );
    const first = await indexOfFirstAble(candidates, from, to);
    if (first < 0) await refusePair(chosen, from, to);
    routes[to] = candidates.slice(first).map(({ name }) => name);
  }
  const providers = [...new Set(Object.values(routes).flat())];
  const areAlike = Object.values(routes).every((names) => names.join() === providers.join());
  return { providers, routes: areAlike ? undefined : routes, glossaryProvider };
}

/** The provider that such a job would go to, or undefined if it would be refused. */
export async function firstProviderOf(
  { provider, from, to }: { provider?: string; from: string; to: string },
  registry: ProviderRegistry,
): Promise<ConfiguredProvider | undefined> {
  try {
    const targets = [parseLanguage(to, 'to')];
    const { providers } = await chooseProviders({ provider }, parseLanguage(from, 'from'), targets, registry);
    return registry.find(providers[0]!);
  } catch (error) {
    if (error instanceof GatewayError) return undefined;
    throw error;
  }
}

/** Whether the providers that such a job could go to all list their languages, and none has this pair. */
export function lacksPair(
  { provider, from, to }: { provider?: string; from: string; to: string },
  registry: ProviderRegistry,
): Promise<boolean> {
  return chooseProviders({ provider }, from, [to], registry).then(
    () => false,
    (error: unknown) => {
      if (!(error instanceof GatewayError)) throw error;
      return error.code === 'unsupported_language_pair';
    },
  );
}

async function indexOfFirstAble(
  providers: ConfiguredProvider[],
  from: string | undefined,
  to: string,
): Promise<number> {
  for (const [index, provider] of providers.entries()) {
    if (from === undefined && !provider.detects) continue;
    if (to === from || (await provider.matchPair(from, to))) return index;
  }
  return -1;
}

async function refusePair(provider: ConfiguredProvider, from: string | undefined, to: string): Promise<never> {
  if (from === undefined && (await provider.matchPair(from, to))) {
    const message = `The provider "${provider.name}" cannot detect languages. Give the source language in "from".`;
    throw new GatewayError('source_language_required', message, { field: 'from' });
  }
  const field = from !== undefined && (await provider.matchPair(undefined, to)) ? 'from' : 'to';
  const pairs = (await provider.languages())?.pairs ?? [];
  const offer =
    pairs.length > 0 && pairs.length <= 12
      ? `It has ${pairs.map((pair) => `${pair.from} to ${pair.to}`).join(', ')}.`
      : 'GET /v1/providers lists the languages of each.';
  const message = `The provider "${provider.name}" does not translate ${from ? `from "${from}" ` : ''}to "${to}". Change "${field}" or "provider". ${offer}`;
  throw new GatewayError('unsupported_language_pair', message, { field });
}

function refuseFallback(name: string, registry: ProviderRegistry): never {
  const names = registry.all.map((provider) => provider.name).join(', ');
  throw new GatewayError('unknown_provider', `"${name}" in "fallback" is not a provider. Use one of: ${names}.`, {
    field: 'fallback',
  });
}
