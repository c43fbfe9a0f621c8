import type { Config } from '../config/config.js';
import { checkProvider } from '../engines/check-provider.js';
import { ProviderRegistry } from '../engines/registry.js';

export type ProviderCheck = { name: string; type: string } & Awaited<ReturnType<typeof checkProvider>>;

/** Translates one sentence with each named provider, or with all but `pseudo`. It needs no Redis. */
export async function checkProviders(config: Config, names: string[] = []): Promise<ProviderCheck[]> {
  const registry = await ProviderRegistry.create(config.providers, config.defaultProvider);
  try {
    const real = registry.all.filter(({ type }) => type !== 'pseudo');
    const chosen =
      names.length > 0 ? names.map((name) => registry.choose(name)) : real.length > 0 ? real : [registry.choose()];
    return await Promise.all(
      chosen.map(async (provider) => ({
        name: provider.name,
        type: provider.type,
        ...(await checkProvider(provider)),
      })),
    );
  } finally {
    await registry.close();
  }
}
