import { setMaxListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { Option } from 'commander';
import type { FirstJob } from '../app/first-job.js';
import { ApiError, TranspliceClient, type ConnectionError } from '../client/index.js';
import { messageOf } from '../core/errors.js';
import { hasExpired, scopeOf, type ApiKey } from '../keys/api-key.js';
import { dataDirOf } from '../runtime/data-folder.js';
import { UsageError } from './errors.js';
import { useLocalGateway } from './on-demand.js';
import { listenForStop } from './signals.js';
import { tell } from './terminal.js';

const NOTICE_INTERVAL_MS = 30_000;

export interface GatewayFlags {
  url?: string;
}

/** The option of every command that is a client. */
export function urlOption(): Option {
  return new Option(
    '--url <gateway>',
    'the gateway to call, with TRANSPLICE_API_KEY (default: the one on this machine)',
  );
}

/** Runs a command's work against its gateway. The signal aborts on Ctrl-C. */
export async function withGateway<Result>(
  { url }: GatewayFlags,
  work: (client: TranspliceClient, signal: AbortSignal) => Promise<Result>,
  firstJob?: FirstJob,
): Promise<Result> {
  // Node would optimise fetch's WebAssembly parser, and a short command would wait for that before it could exit.
  setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
  const signal = listenForStop();
  setMaxListeners(0, signal);
  const apiKey = process.env.TRANSPLICE_API_KEY || undefined;
  try {
    if (url !== undefined) return await work(createClient(url, apiKey), signal);
    const key = apiKey ?? keyOfOnlyTenant(await configuredKeys());
    const gateway = await useLocalGateway(dataDirOf(process.env), { firstJob }, signal);
    try {
      return await work(createClient(gateway.url, key), signal);
    } finally {
      await gateway.release();
    }
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof ApiError && error.code === 'unauthorized')) throw error;
    throw new UsageError(
      apiKey
        ? 'The gateway does not accept the key in TRANSPLICE_API_KEY.'
        : 'The gateway asks for an API key. Set TRANSPLICE_API_KEY to yours.',
    );
  } finally {
    // The code cache can be saved only under the flags that the process started with.
    setFlagsFromString('--wasm-tier-up --wasm-dynamic-tiering');
  }
}

async function configuredKeys(): Promise<ApiKey[]> {
  // Loading the settings' schema would take longer than translating a sentence.
  if (!process.env.TRANSPLICE_CONFIG && !process.env.TRANSPLICE_API_KEYS) return [];
  const { loadConfig } = await import('../config/load-config.js');
  return loadConfig({ host: '127.0.0.1' }, process.env).apiKeys;
}

/** Among several tenants, a guess would put the work in another's jobs and memory. */
function keyOfOnlyTenant(keys: readonly ApiKey[]): string | undefined {
  if (new Set(keys.map(({ tenant }) => tenant)).size !== 1) return undefined;
  const valid = keys.filter((key) => !hasExpired(key));
  const widest = ['full', 'submit', 'catalogs'].flatMap((scope) => valid.filter((key) => scopeOf(key) === scope));
  return (widest[0] ?? keys[0])!.key;
}

function createClient(url: string, apiKey: string | undefined): TranspliceClient {
  let noticedAt = -Infinity;
  const onRetry = (error: ApiError | ConnectionError): void => {
    if (Date.now() - noticedAt < NOTICE_INTERVAL_MS) return;
    noticedAt = Date.now();
    tell(`Waiting to try again: ${error.message}`);
  };
  try {
    return new TranspliceClient({ url, apiKey, onRetry, maxRetryMs: Infinity });
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
