import type { Redis } from 'ioredis';
import pRetry from 'p-retry';
import type { Logger } from 'pino';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { parse as parseYaml, YAMLParseError } from 'yaml';
import type { CollectionRef } from '../collections/cell.js';
import { GatewayError, messageOf, StartupError, StorageError } from '../core/errors.js';
import { validate } from '../core/validate.js';
import { tenantKey } from '../redis/keys.js';
import { catalogRef } from './catalog.js';
import type { Catalogs } from './catalogs.js';
import { settingsInputSchema, type RemoteStatus } from './schemas.js';

const MAX_FILE_BYTES = 64 * 1024;
const TIMEOUT_MS = 10_000;

export interface RemoteFile {
  tenant: string;
  name: string;
  /** It may hold a token, so it is never shown or logged. */
  url: string;
  headers?: Record<string, string>;
  intervalSeconds: number;
}

/** Catalogs whose settings are a file at a URL. A file that cannot be had or used changes nothing. */
export class RemoteSettings {
  constructor(
    readonly files: readonly RemoteFile[],
    private readonly catalogs: Catalogs,
    private readonly redis: Redis,
    private readonly logger: Logger,
  ) {}

  governs({ tenant, name }: CollectionRef): boolean {
    return this.files.some((file) => file.tenant === tenant && file.name === name);
  }

  async status(ref: CollectionRef): Promise<RemoteStatus | undefined> {
    if (!this.governs(ref)) return undefined;
    return (
      (JSON.parse((await this.redis.get(statusKey(ref))) ?? 'null') as RemoteStatus | null) ?? {
        checkedAt: null,
        error: null,
      }
    );
  }

  async read(file: RemoteFile, stopping: AbortSignal): Promise<void> {
    const ref = catalogRef(file.tenant, file.name);
    let error: string | null = null;
    try {
      const text = await pRetry(() => download(file, stopping), { retries: 2, minTimeout: 250, signal: stopping });
      const settings = validate(settingsInputSchema, parseYaml(text, { logLevel: 'error' }));
      await this.catalogs.configure(ref, { glossaries: [], ...settings });
    } catch (cause) {
      if (stopping.aborted || cause instanceof StorageError) throw cause;
      error = reasonOf(cause);
      this.logger.warn(
        { tenant: file.tenant, catalog: file.name, reason: error },
        "A catalog's settings file was not used",
      );
    }
    await this.redis.set(
      statusKey(ref),
      JSON.stringify({ checkedAt: new Date().toISOString(), error } satisfies RemoteStatus),
    );
  }
}

class DownloadError extends Error {}

async function download({ url, headers }: RemoteFile, stopping: AbortSignal): Promise<string> {
  const dispatcher = new EnvHttpProxyAgent({ maxResponseSize: MAX_FILE_BYTES, proxyTunnel: false });
  const abort = (): void => void dispatcher.destroy();
  stopping.addEventListener('abort', abort);
  try {
    const response = await fetch(url, {
      headers: { ...headers, 'accept-encoding': 'identity' },
      dispatcher,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return await response.text();
    throw new DownloadError(`The URL answered with status ${response.status}.`);
  } catch (error) {
    if (error instanceof DownloadError) throw error;
    const { name, cause } = error as Error & { cause?: { code?: string } };
    throw new DownloadError(`The file cannot be fetched (${cause?.code ?? name}).`);
  } finally {
    stopping.removeEventListener('abort', abort);
    abort();
  }
}

function reasonOf(error: unknown): string {
  if (error instanceof YAMLParseError) return `The file is not valid JSON or YAML, at line ${error.linePos?.[0].line}.`;
  return error instanceof GatewayError ? error.message.replace(/^The body/, 'The file') : messageOf(error);
}

function statusKey({ tenant, name }: CollectionRef): string {
  return tenantKey(tenant, 'catalog-settings', name);
}

/** Stops start-up if a file is for a tenant that does not exist. */
export function checkRemoteFiles(files: readonly RemoteFile[], tenants: readonly string[]): void {
  const stray = files.find(({ tenant }) => !tenants.includes(tenant));
  if (!stray) return;
  throw new StartupError(
    `In "catalogs.settingsFrom", no API key could reach "${stray.name}". Set its "tenant" to one of: ${tenants.join(', ')}.`,
  );
}
