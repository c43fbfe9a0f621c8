import { checkRemoteFiles } from '../catalogs/remote-settings.js';
import type { LiveSettings } from '../config/changes.js';
import type { ConfigSource } from '../config/config-source.js';
import { tenantsOf, type Config } from '../config/config.js';
import { canBeReread, Reloader } from '../config/reloader.js';
import { timings } from '../core/timings.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { checkBudgets } from '../usage/check-budgets.js';
import { Guard } from '../webhooks/guard.js';
import type { Parts } from './build.js';

/** Keeps the process in step with its configuration file. Gives the function that reads it at once. */
export async function followConfig(
  started: Config,
  source: ConfigSource | undefined,
  parts: Parts,
  lifetime: Lifetime,
): Promise<() => Promise<void>> {
  const { providers, budgets, logger } = parts.services;
  if (!source || !(await canBeReread(source)))
    return () => Promise.resolve(logger.warn('There is no configuration file to reload'));
  const check = (next: Config): void => checkRemoteFiles(next.catalogs.settingsFrom, tenantsOf(next));
  // Nothing is awaited here, so no call meets a new key with its old budget.
  const apply = (settings: LiveSettings): void => {
    const { apiKeys, tenants, routes, defaultProvider } = settings;
    Object.assign(parts.config, settings, { hasSeveralTenants: tenantsOf(settings).length > 1 });
    parts.keys.replace(apiKeys);
    budgets.replace(tenants);
    providers.routing = { routes, defaultProvider };
    void warnOfBudgets(parts);
  };
  const reloader = new Reloader(source, started, { check, apply }, parts.registry, logger);
  lifetime.chore('Reading the configuration file', timings.configCheckMs, () => reloader.look());
  return () => reloader.reload();
}

export async function warnOfBudgets({ config, services: { budgets, providers, logger } }: Parts): Promise<void> {
  const guard = new Guard(config.webhooks.allow);
  for (const doubt of await checkBudgets(budgets, tenantsOf(config), providers.all, guard)) logger.warn(doubt);
}
