import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Announcements } from '../collections/announcements.js';
import { StartupError } from '../core/errors.js';
import { Catalogs, type CatalogServices } from './catalogs.js';
import { Overview } from './overview.js';
import { CatalogReader } from './reader.js';
import { RemoteSettings, type RemoteFile } from './remote-settings.js';
import { Replicas } from './replicas.js';

/** The longest that a lost announcement leaves a process behind. */
const CHECK_INTERVAL_MS = 1000;

export interface CatalogParts {
  catalogs: Catalogs;
  reader: CatalogReader;
  overview: Overview;
  remote: RemoteSettings;
}

interface Needs extends Omit<CatalogServices, 'replicas'> {
  tenants: readonly string[];
  redis: Redis;
  announcements: Announcements;
  logger: Logger;
  stopping: AbortSignal;
  chore(this: void, name: string, pauseMs: number, work: () => Promise<void>): void;
}

/** Builds the catalogs' objects and starts their chores. */
export function openCatalogs(files: readonly RemoteFile[], needs: Needs): CatalogParts {
  const { store, filler, redis, announcements, logger, stopping, chore } = needs;
  const stray = files.find(({ tenant }) => !needs.tenants.includes(tenant));
  if (stray) {
    throw new StartupError(
      `In "catalogs.settingsFrom", no API key could reach "${stray.name}". Set its "tenant" to one of: ${needs.tenants.join(', ')}.`,
    );
  }
  const replicas = new Replicas(store, announcements);
  const catalogs = new Catalogs({ ...needs, replicas });
  const remote = new RemoteSettings(files, catalogs, redis, logger);
  chore('Checking the cached catalogs', CHECK_INTERVAL_MS, () => replicas.checkAll());
  for (const file of files)
    chore("Reading a catalog's settings", file.intervalSeconds * 1000, () => remote.read(file, stopping));
  return {
    catalogs,
    reader: new CatalogReader(store, replicas),
    overview: new Overview(store, filler, remote),
    remote,
  };
}
