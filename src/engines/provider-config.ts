import { resolve } from 'node:path';
import * as z from 'zod';
import { installedModes } from '../../providers/apertium-program.js';
import type { ProviderType } from '../../providers/provider.js';
import { StartupError } from '../core/errors.js';
import {
  amountSetting,
  countSetting,
  currencySetting,
  rateSetting,
  secondsSetting,
  strictSettings,
  switchSetting,
  textSetting,
} from '../core/settings.js';
import type { ProviderConfig } from './configured-provider.js';
import { PROVIDER_TYPES } from './provider-types.js';

/** A name becomes part of a queue's name. */
const NAME = /^[a-z\d][\w-]{0,63}$/i;
/** An entry with one of these names its own server or account, which the environment's key is not meant for. */
const OWN_ACCOUNT = ['url', 'apiKey', 'credentials', 'accessKeyId'];
const PATH_SETTINGS = ['module', 'credentials'];

const providerName = textSetting('the name of a provider');
const commonSettings = z
  .object({
    limits: strictSettings({
      maxItemLength: countSetting,
      maxArrayLength: countSetting,
      maxTotalLength: countSetting,
      maxRequestLength: countSetting,
    }).partial(),
    markup: switchSetting,
    shareRequests: switchSetting,
    concurrency: countSetting,
    requestsPerSecond: rateSetting,
    charactersPerMinute: countSetting,
    timeoutSeconds: secondsSetting,
    currency: currencySetting,
    pricePerMillionCharacters: amountSetting,
    pricePerMillionInputTokens: amountSetting,
    pricePerMillionOutputTokens: amountSetting,
    fallback: z.union([z.array(providerName), providerName.transform((name) => [name])], {
      error: 'must be a list of provider names',
    }),
  })
  .partial();
const COMMON_KEYS = Object.keys(commonSettings.shape);

/** The file's providers, then those that the environment turns on, then those that need no setting up. */
export function readProviderConfigs(
  entries: Record<string, unknown>,
  env: NodeJS.ProcessEnv,
  configDir: string,
): ProviderConfig[] {
  const configs = Object.entries(entries).map(([name, entry]) => readEntry(name, entry ?? {}, env, configDir));
  const isFree = (name: string): boolean => !configs.some((config) => config.name === name);

  for (const [name, type] of PROVIDER_TYPES) {
    const enabled = type.enabledBy?.some((setting) => setting in settingsFrom(env, type));
    if (enabled && isFree(name) && !configs.some((config) => config.type === name))
      configs.push(readEntry(name, {}, env, configDir));
  }
  const addUnasked = (type: string): number =>
    configs.push({ name: type, type, settings: {}, fallback: [], unasked: true });
  if (isFree('apertium') && installedModes(env).length > 0) addUnasked('apertium');
  if (isFree('pseudo')) addUnasked('pseudo');

  for (const config of configs) checkFallback(config, configs);
  return configs;
}

function readEntry(name: string, entry: unknown, env: NodeJS.ProcessEnv, configDir: string): ProviderConfig {
  const place = `providers.${name}`;
  if (!NAME.test(name)) {
    throw new StartupError(
      `${place}: a name has up to 64 letters, digits, "-" and "_", and starts with a letter or digit.`,
    );
  }
  if (typeof entry !== 'object' || Array.isArray(entry))
    throw new StartupError(`${place} must be a mapping with a "type".`);
  const { type: typeName = name, ...given } = entry as Record<string, unknown>;
  const type = PROVIDER_TYPES.get(typeName as string);
  if (!type) throw new StartupError(`${place}.type must be one of: ${[...PROVIDER_TYPES.keys()].join(', ')}.`);

  const own = Object.fromEntries(Object.entries(given).filter(([key]) => !COMMON_KEYS.includes(key)));
  const variables = OWN_ACCOUNT.some((key) => key in own) ? {} : (type.variables ?? {});
  const label = (path: string): string =>
    variables[path] && !(path in own) ? `${place}.${path} (or ${variables[path]})` : `${place}.${path}`;
  const common = parse(commonSettings, given, label);
  const settings = parse(type.settings, { ...settingsFrom(env, { variables }), ...own }, label) as Record<
    string,
    unknown
  >;
  for (const key of PATH_SETTINGS) {
    // A path in the file is relative to the file; one in a variable, to the working directory.
    if (typeof settings[key] === 'string') settings[key] = resolve(key in own ? configDir : '.', settings[key]);
  }
  return { name, type: typeName as string, settings, ...common, fallback: [...new Set(common.fallback)] };
}

function settingsFrom(
  env: NodeJS.ProcessEnv,
  { variables = {} }: Pick<ProviderType, 'variables'>,
): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(variables).flatMap(([key, variable]) => (env[variable]?.trim() ? [[key, env[variable]]] : [])),
  );
}

function parse<Value>(schema: z.ZodType<Value>, value: unknown, label: (path: string) => string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // A misspelt key also makes the right one missing; the misspelling is the cause.
  const { issues } = result.error;
  const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (!unknown) throw new StartupError(`${label(issues[0]!.path.join('.'))} ${issues[0]!.message}.`);
  const known = unknown.path.length > 0 ? [unknown.message] : ['type', unknown.message, ...COMMON_KEYS];
  throw new StartupError(
    `${label([...unknown.path, unknown.keys[0]].join('.'))} is not a setting. Use any of: ${known.filter(Boolean).join(', ')}.`,
  );
}

function checkFallback({ name, fallback }: ProviderConfig, configs: ProviderConfig[]): void {
  const others = configs.map((config) => config.name).filter((other) => other !== name);
  const wrong = fallback.find((other) => !others.includes(other));
  if (wrong !== undefined) {
    throw new StartupError(
      `providers.${name}.fallback names "${wrong}", which is not another provider. There are: ${others.join(', ')}.`,
    );
  }
}
