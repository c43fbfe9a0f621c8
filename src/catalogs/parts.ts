import type { Catalogs } from './catalogs.js';
import type { CatalogFiles } from './files/catalog-files.js';
import type { Overview } from './overview.js';
import type { CatalogReader } from './reader.js';
import type { RemoteSettings } from './remote-settings.js';

/** What the catalogs' routes are served by. */
export interface CatalogParts {
  catalogs: Catalogs;
  /** Loaded when it is first needed, with the parsers that it uses. */
  files: () => Promise<CatalogFiles>;
  reader: CatalogReader;
  overview: Overview;
  remote: RemoteSettings;
}
