import { setMaxListeners } from 'node:events';
import { INSTALL_APERTIUM } from '../../providers/apertium-program.js';
import { ProviderError } from '../../providers/provider.js';
import { GatewayError, messageOf, StartupError } from '../core/errors.js';
import { configureProvider } from './configure-provider.js';
import type { ConfiguredProvider, ProviderConfig } from './configured-provider.js';
import { HttpClient } from './http.js';
import { PROVIDER_TYPES } from './provider-types.js';
import { checkRouting, findRoute, type Route, type Routing } from './routes.js';

const NO_PROVIDER = `No translation provider is set up. ${INSTALL_APERTIUM}, or set a vendor's key such as DEEPL_API_KEY, and restart.`;

/** The gateway's providers, and the rule for which one a job gets. */
export class ProviderRegistry {
  private constructor(
    readonly all: ConfiguredProvider[],
    /** Those that could serve a job that names none, unless a default is set. */
    private readonly eligible: string[],
    /** It is replaced when the settings change, so nothing may keep what follows from it. */
    public routing: Routing,
    /** Ends calls in flight and closes the connections. */
    readonly close: () => Promise<void>,
  ) {}

  get routes(): readonly Route[] {
    return this.routing.routes;
  }

  get default(): ConfiguredProvider | undefined {
    const { candidates } = this;
    return candidates.length === 1 ? this.find(candidates[0]!) : undefined;
  }

  private get candidates(): string[] {
    const { defaultProvider } = this.routing;
    return defaultProvider === undefined ? this.eligible : [defaultProvider];
  }

  /** Makes no network call. */
  static async create(
    configs: ProviderConfig[],
    defaultProvider?: string,
    routes: readonly Route[] = [],
  ): Promise<ProviderRegistry> {
    const routing = { routes, defaultProvider };
    checkRouting(routing, configs);
    const http = new HttpClient();
    const closing = new AbortController();
    setMaxListeners(0, closing.signal);
    const all = await Promise.all(configs.map((config) => createProvider(config, http, closing.signal)));
    return new ProviderRegistry(all, candidatesAmong(configs), routing, () => {
      closing.abort(new ProviderError('provider_unavailable', 'The gateway is shutting down.'));
      return http.close();
    });
  }

  find(name: string): ConfiguredProvider | undefined {
    return this.all.find((provider) => provider.name === name);
  }

  /** The provider for a job, which may have named one. */
  choose(name?: string): ConfiguredProvider {
    const provider = name === undefined ? this.default : this.find(name);
    if (provider) return provider;
    const details = { field: 'provider' };
    if (name !== undefined) {
      const names = this.all.map((known) => known.name).join(', ');
      throw new GatewayError(
        'unknown_provider',
        `There is no provider "${name.slice(0, 64)}". Set "provider" to one of: ${names}.`,
        details,
      );
    }
    if (this.candidates.length === 0) throw new GatewayError('no_provider', NO_PROVIDER);
    throw new GatewayError(
      'provider_required',
      `Several providers are set up and none is the default. Set "provider" to one of: ${this.candidates.join(', ')}.`,
      details,
    );
  }

  /** The provider for one target of a job that names none. */
  route(from: string | undefined, to: string): ConfiguredProvider {
    const name = findRoute(this.routes, from, to)?.provider;
    if (name !== undefined || this.default || this.routes.length === 0) return this.choose(name);
    const pair = from === undefined ? `to "${to}" without "from"` : `from "${from}" to "${to}"`;
    const names = this.all.map((provider) => provider.name).join(', ');
    const message = `No route matches a job ${pair}, and no provider is the default. Set "provider" to one of: ${names}.`;
    throw new GatewayError('provider_required', message, { field: 'provider' });
  }

  describeDefault(): string {
    if (this.default) {
      const { name, type } = this.default;
      return `Default provider: ${name === type ? name : `${name} (${type})`}.`;
    }
    if (this.routes.length > 0) return 'No default provider: a job that no route matches must name one.';
    if (this.candidates.length === 0) return NO_PROVIDER;
    return `No default provider: each job must name one of ${this.candidates.join(', ')}. Set defaultProvider to choose.`;
  }
}

async function createProvider(
  config: ProviderConfig,
  http: HttpClient,
  closed: AbortSignal,
): Promise<ConfiguredProvider> {
  try {
    return configureProvider(config, await PROVIDER_TYPES.get(config.type)!.create(config.settings, http), closed);
  } catch (error) {
    throw new StartupError(`providers.${config.name}: ${messageOf(error)}`);
  }
}

/** Whatever the operator set up outranks an Apertium that is merely installed. Fake text is never a default. */
function candidatesAmong(configs: ProviderConfig[]): string[] {
  const real = configs.filter(({ type }) => type !== 'pseudo');
  const asked = real.filter(({ unasked }) => !unasked);
  return (asked.length > 0 ? asked : real).map(({ name }) => name);
}
