import { isDeepStrictEqual } from 'node:util';
import { StartupError } from '../core/errors.js';
import { checkRouting, unknownProviderIn } from '../engines/routes.js';
import type { Config } from './config.js';

const LIVE_SETTINGS = ['apiKeys', 'tenants', 'routes', 'defaultProvider'] as const;

/** The settings that take effect without a restart. */
export type LiveSettings = Pick<Config, (typeof LIVE_SETTINGS)[number]>;

export interface Change {
  settings: LiveSettings;
  /** The names of the settings that now differ from those in force, and of those that must wait. Never their values. */
  changed: string[];
  needRestart: string[];
}

/** What a process that is `running` with some settings can take of the `next` ones. Throws if it must take none. */
export function planChange(running: Config, next: Config): Change {
  if (running.apiKeys.length > 0 && next.apiKeys.length === 0) {
    throw new StartupError('It lists no API key, which would open the gateway to all. If you mean that, restart it.');
  }
  checkRouting(next, next.providers);
  // A route may name a provider that only a restart will bring. A key's removal must not wait for that.
  const { routes, defaultProvider } = unknownProviderIn(next, running.providers) ? running : next;
  const settings = { apiKeys: next.apiKeys, tenants: next.tenants, routes, defaultProvider };
  return {
    settings,
    changed: LIVE_SETTINGS.filter((name) => !isDeepStrictEqual(running[name], settings[name])),
    needRestart: differences(asInFile({ ...running, ...settings }), asInFile(next)),
  };
}

function asInFile({ providers, redis, maxRedisBytes, ...rest }: Config): Mapping {
  return {
    ...rest,
    providers: Object.fromEntries(providers.map((provider) => [provider.name, provider])),
    redis: { ...redis, maxBytes: maxRedisBytes },
  };
}

type Mapping = Record<string, unknown>;

/** Names such as `logLevel` and `jobs.maxBacklog`. */
function differences(one: Mapping, other: Mapping): string[] {
  return differingKeys(one, other).flatMap((name) => {
    const [first, second] = [one[name], other[name]];
    return isMapping(first) && isMapping(second) ? differingKeys(first, second).map((key) => `${name}.${key}`) : [name];
  });
}

function differingKeys(one: Mapping, other: Mapping): string[] {
  return Object.keys({ ...one, ...other }).filter((key) => !isDeepStrictEqual(one[key], other[key]));
}

function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
