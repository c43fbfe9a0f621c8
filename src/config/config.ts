import * as z from 'zod';
import { s3SettingsSchema } from '../blobs/s3-settings.js';
import { countSetting, keySetting, rateSetting, switchSetting, textSetting } from '../core/settings.js';
import { DEFAULT_TIMINGS, type Timings } from '../core/timings.js';
import type { ProviderConfig } from '../engines/configured-provider.js';
import { routesSchema } from '../engines/routes.js';
import { idOfKey, type ApiKey } from '../keys/api-key.js';
import { expirySetting, scopeSetting } from '../keys/settings.js';
import { CATALOG_NAME } from '../messages/catalog-name.js';
import type { RedisAddress } from '../redis/connections.js';
import { budgetSettings } from '../usage/settings.js';
import { webhookSettingsSchema } from '../webhooks/settings.js';
import { styleSettings } from './style-settings.js';

const MEGABYTE = 1024 * 1024;
const DAY_SECONDS = 86_400;

/** The tenant of a gateway without keys, and of a key that names none. */
export const DEFAULT_TENANT = 'default';
const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

/** A section may be left out, or left empty, which YAML reads as null. */
function section<Schema extends z.ZodType>(schema: Schema, empty: unknown = {}): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => value ?? empty, schema);
}

const path = textSetting('a path');

const NAME = /^[\w.-]{1,64}$/;
const NAME_RULE = 'up to 64 letters, digits, ".", "-" and "_"';
const tenant = textSetting(NAME_RULE, NAME).default(DEFAULT_TENANT);
const catalogName = textSetting("a catalog's name", CATALOG_NAME);

const apiKeySchema = z
  .strictObject({
    tenant,
    key: keySetting,
    /** What usage is listed under. Keys may share one, as an old key and its replacement do. */
    name: textSetting('up to 64 characters on one line', /^\P{C}{1,64}$/u).optional(),
    /** Lets the key see the usage of every tenant. */
    operator: switchSetting.optional(),
    requestsPerMinute: countSetting.optional(),
    scope: scopeSetting.optional(),
    expiresAt: expirySetting.optional(),
    /** Makes the key read-only: it reads these catalogs and nothing else. */
    readCatalogs: z.array(catalogName).min(1).optional(),
  })
  .refine(({ name, key }) => name !== key, { path: ['name'], error: 'must not be the key, since reports show it' })
  .refine(({ scope, readCatalogs }) => !(scope && readCatalogs), {
    path: ['scope'],
    error: 'must be left out of a key with "readCatalogs", which only reads those',
  })
  .transform((apiKey): ApiKey => ({ ...apiKey, name: apiKey.name ?? idOfKey(apiKey.key) }));

const tenantSchema = z.strictObject({ ...budgetSettings, ...styleSettings });

const tenantsSchema = z.record(z.string().regex(NAME), section(tenantSchema), {
  error: ({ code }) => (code === 'invalid_key' ? `a tenant's name is ${NAME_RULE}` : undefined),
});

const origin = textSetting(
  'an origin such as https://shop.example, or "*"',
  /^(?:\*|[a-z][a-z+-]*:\/\/[^\s/?#@*]+\/?)$/i,
)
  // As a browser writes it: in lower case, and without a default port.
  .transform((given) =>
    given
      .toLowerCase()
      .replace(/\/$/, '')
      .replace(/^(http:.+):80$|^(https:.+):443$/, '$1$2'),
  );

const hostAndPort = textSetting('HOST:PORT', /^.+:\d{1,5}$/).refine(
  (host) => URL.canParse(`redis://${host}`),
  'must be HOST:PORT',
);

const catalogsSchema = z.strictObject({
  allowedOrigins: section(z.array(origin), []),
  settingsFrom: section(
    z
      .array(
        z.strictObject({
          tenant,
          name: catalogName,
          url: textSetting(
            'an http or https URL, with no user name or password',
            /^https?:\/\/[^\s/?#@]+(?:[/?]\S*)?$/i,
          ),
          headers: z.record(z.string(), textSetting('printable ASCII', /^[ -~]+$/)).optional(),
          intervalSeconds: rateSetting
            .refine((seconds) => seconds <= DAY_SECONDS, 'must be at most 86400')
            .default(300),
        }),
      )
      .refine(
        (files) => new Set(files.map((file) => `${file.tenant} ${file.name}`)).size === files.length,
        'must name each catalog once',
      ),
    [],
  ),
});

export const configFileSchema = z.strictObject({
  defaultProvider: textSetting('the name of a provider').optional(),
  providers: section(z.record(z.string(), z.unknown())),
  routes: section(routesSchema, []),
  apiKeys: section(z.array(apiKeySchema), []),
  tenants: section(tenantsSchema),
  webhooks: section(webhookSettingsSchema),
  catalogs: section(catalogsSchema),
  history: section(z.strictObject({ days: rateSetting.optional(), versions: countSetting.optional() })),
  jobs: section(
    z.strictObject({
      retentionSeconds: rateSetting.default(7 * DAY_SECONDS),
      deadlineSeconds: rateSetting.default(DAY_SECONDS),
      retryDelayMs: countSetting.default(1000),
      maxBacklog: countSetting.default(10_000),
    }),
  ),
  memory: section(z.strictObject({ days: rateSetting.default(90), maxBytes: countSetting.default(256 * MEGABYTE) })),
  http: section(
    z
      .strictObject({
        maxBodyBytes: countSetting.refine((bytes) => bytes <= 100 * MEGABYTE, 'must be at most 104857600').optional(),
        maxBinaryBytes: countSetting
          .refine((bytes) => bytes <= 1024 * MEGABYTE, 'must be at most 1073741824')
          .optional(),
        maxUploadBytes: countSetting.default(400 * MEGABYTE),
      })
      // Whoever has lowered the limit for bodies means all of them.
      .transform(({ maxBodyBytes, maxBinaryBytes = maxBodyBytes ?? 1024 * MEGABYTE, maxUploadBytes }) => ({
        maxBodyBytes: maxBodyBytes ?? 100 * MEGABYTE,
        maxBinaryBytes,
        maxUploadBytes,
      })),
  ),
  storage: section(z.strictObject({ dir: path.optional(), s3: s3SettingsSchema.optional() })),
  redis: section(
    z.strictObject({
      url: textSetting('a URL').optional(),
      maxBytes: countSetting.optional(),
      sentinel: z
        .strictObject({
          name: textSetting("the primary's name"),
          hosts: z.array(hostAndPort).min(1),
          password: textSetting('a password').optional(),
        })
        .optional(),
      tls: z.strictObject({ caFile: path, certFile: path, keyFile: path }).partial().optional(),
    }),
  ),
  timings: section(z.partialRecord(z.enum(Object.keys(DEFAULT_TIMINGS) as (keyof Timings)[]), countSetting)),
  logLevel: z.enum(LOG_LEVELS).default('info'),
});

export type ConfigFile = z.output<typeof configFileSchema>;
export type Role = 'all' | 'api' | 'worker';

/** Every setting, checked. Plain data, so that it can be handed to a thread. */
export interface Config extends Omit<ConfigFile, 'providers' | 'redis'> {
  providers: ProviderConfig[];
  /** Absent: the gateway runs a private Redis in `dataDir`. */
  redis?: RedisAddress;
  maxRedisBytes?: number;
  dataDir: string;
  host: string;
  port: number;
  role: Role;
}

export function tenantsOf({ apiKeys }: Pick<Config, 'apiKeys'>): string[] {
  return apiKeys.length === 0 ? [DEFAULT_TENANT] : [...new Set(apiKeys.map(({ tenant }) => tenant))];
}
