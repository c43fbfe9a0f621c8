import { dirname, resolve } from 'node:path';
import { StartupError } from '../core/errors.js';
import { withoutBrackets } from '../core/hosts.js';
import { describeFault } from '../core/validate.js';
import { readProviderConfigs } from '../engines/provider-config.js';
import type { ApiKey } from '../keys/api-key.js';
import type { RedisAddress } from '../redis/connections.js';
import { dataDirOf } from '../runtime/data-folder.js';
import { isLoopback } from '../runtime/loopback.js';
import { configFileSchema, type Config, type ConfigFile, type Role } from './config.js';
import { readConfigFile } from './read-config-file.js';

export interface Flags {
  config?: string;
  port?: number;
  host?: string;
  dataDir?: string;
  role?: Role;
}

const MAKE_A_KEY =
  'Make one with `openssl rand -hex 24`, and set TRANSPLICE_API_KEYS=TENANT:KEY or list it under "apiKeys".';

export function configPathOf(flags: Flags, env: NodeJS.ProcessEnv): string | undefined {
  return flags.config ?? (env.TRANSPLICE_CONFIG || undefined);
}

/**
 * The one place that reads flags, the environment and the configuration file, in that order of precedence.
 * `text` is the file's, if it has been read already.
 */
export function loadConfig(flags: Flags, env: NodeJS.ProcessEnv, text?: string): Config {
  const path = configPathOf(flags, env);
  const folder = path === undefined ? process.cwd() : dirname(resolve(path));
  const { providers, redis, storage, ...settings } = checkSettings({
    ...(path === undefined ? {} : readConfigFile(path, env, text)),
    ...(env.TRANSPLICE_LOG_LEVEL && { logLevel: env.TRANSPLICE_LOG_LEVEL }),
  });
  const role = flags.role ?? 'all';
  const storageDir = env.TRANSPLICE_STORAGE_DIR ? resolve(env.TRANSPLICE_STORAGE_DIR) : storage.dir;
  if (storageDir && storage.s3) {
    throw new StartupError(
      'Files are kept in one place. Set "storage.s3", or else "storage.dir" or TRANSPLICE_STORAGE_DIR.',
    );
  }
  const config: Config = {
    ...settings,
    apiKeys: [...settings.apiKeys, ...keysFromEnvironment(env.TRANSPLICE_API_KEYS ?? '')],
    providers: readProviderConfigs(providers, env, folder),
    redis: redisAddress({ ...redis, url: env.REDIS_URL || redis.url }, folder),
    storage: { ...storage, dir: storageDir && resolve(folder, storageDir) },
    maxRedisBytes: redis.maxBytes,
    dataDir: resolve(flags.dataDir ?? dataDirOf(env)),
    host: flags.host ?? '127.0.0.1',
    port: flags.port ?? (role === 'worker' ? 0 : 8080),
    role,
  };
  checkKeys(config);
  if (role !== 'all' && !config.redis) {
    throw new StartupError(`--role ${role} is one process of several, and they need a Redis to share. Set REDIS_URL.`);
  }
  return config;
}

function checkSettings(given: Record<string, unknown>, source?: string): ConfigFile {
  const result = configFileSchema.safeParse(given, { reportInput: true });
  if (result.success) return result.data;
  const { message } = describeFault(result.error, configFileSchema, 'setting');
  throw new StartupError(source ? `In ${source}, ${message}` : message);
}

function keysFromEnvironment(list: string): ApiKey[] {
  const apiKeys = list
    .split(/[,\n]/)
    .filter((entry) => entry.trim() !== '')
    .map((entry) => /^(?:(?<tenant>[^:]*):)?(?<key>.*)$/s.exec(entry)!.groups);
  return checkSettings({ apiKeys }, 'TRANSPLICE_API_KEYS (TENANT:KEY,TENANT:KEY)').apiKeys;
}

function checkKeys({ apiKeys, host }: Config): void {
  if (apiKeys.length === 0 && !isLoopback(host)) {
    throw new StartupError(`Without an API key, anyone who can reach ${host} could spend your quota. ${MAKE_A_KEY}`);
  }
  if (new Set(apiKeys.map(({ key }) => key)).size < apiKeys.length) {
    throw new StartupError(`The same API key is listed twice. Give each entry its own. ${MAKE_A_KEY}`);
  }
}

function redisAddress({ url, sentinel, tls }: ConfigFile['redis'], folder: string): RedisAddress | undefined {
  if (url === undefined && !sentinel) return undefined;
  const address = url?.replace(/^unix:(\/\/)?/, '') ?? 'redis://sentinel';
  if (!address.startsWith('/') && !(/^rediss?:\/\//.test(address) && URL.canParse(address))) {
    throw new StartupError('REDIS_URL must be redis://HOST:PORT, rediss://HOST:PORT for TLS, or the path of a socket.');
  }
  const hosts = sentinel?.hosts.map((host) => new URL(`redis://${host}`));
  return {
    url: address,
    sentinel: sentinel && {
      ...sentinel,
      hosts: hosts!.map(({ hostname, port }) => ({ host: withoutBrackets(hostname), port: Number(port) })),
    },
    tls: tls && Object.fromEntries(Object.entries(tls).map(([name, file]) => [name, resolve(folder, file)])),
  };
}
