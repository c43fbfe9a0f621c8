import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import {
  defineLimits,
  isProviderErrorCode,
  ProviderError,
  type OwnProvider,
  type ProviderErrorCode,
  type ProviderHttp,
  type ProviderModule,
  type ProviderType,
  type TranslationRequest,
} from '../../providers/provider.js';
import { messageOf, StartupError } from '../core/errors.js';
import { canonicalLanguage } from '../core/languages.js';
import { countSetting, keySetting, secondsSetting, strictSettings, textSetting, urlSetting } from '../core/settings.js';
import { allowProviderImport } from './provider-import.js';
import { isSecretName, redact, secretsIn } from './secrets.js';

const settings = strictSettings({
  module: textSetting('the path of a JavaScript module'),
  url: urlSetting().optional(),
  apiKey: keySetting.optional(),
  settings: z.record(z.string(), z.unknown(), { error: 'must be a mapping' }).optional(),
});

const unit = z.enum(['codePoints', 'utf16', 'bytes']);
const max = z.union([z.int().positive(), z.literal(Infinity)]);
const method = z.custom((value) => typeof value === 'function', { error: 'must be a function' });

const ownLimits = z.union(
  [
    z.object({
      maxItemLength: z.object({ max, unit }),
      maxArrayLength: z.object({ max, unit: z.literal('items') }),
      maxTotalLength: z.object({ max, unit }),
      maxRequestLength: z.object({ max, unit: z.literal('bytes') }),
    }),
    z
      .strictObject({ unit, maxItemLength: max, maxArrayLength: max, maxTotalLength: max, maxRequestLength: max })
      .partial()
      .transform((limits) => defineLimits(limits.unit ?? 'codePoints', limits)),
  ],
  {
    error:
      'must hold whole numbers for any of maxItemLength, maxArrayLength, maxTotalLength and maxRequestLength, and may hold a unit: codePoints, utf16 or bytes',
  },
);

const ownProvider = z
  .object(
    {
      limits: ownLimits,
      translate: method,
      languages: method.optional(),
      requestBody: method.optional(),
      markup: z.boolean({ error: 'must be true or false' }).default(false),
      detects: z.literal(['text', 'request', false], { error: 'must be "text", "request" or false' }).default(false),
      options: z
        .array(z.enum(['formality', 'context', 'glossaryId'], { error: 'must be formality, context or glossaryId' }), {
          error: 'must be a list',
        })
        .default([]),
      takesBrief: z.boolean({ error: 'must be true or false' }).optional(),
      varies: z.boolean({ error: 'must be true or false' }).optional(),
      shareRequests: z.boolean({ error: 'must be true or false' }).optional(),
      concurrency: countSetting.default(4),
      timeoutSeconds: secondsSetting.optional(),
      model: textSetting('a name').optional(),
    },
    { error: 'must be a provider, or a function that returns one' },
  )
  .refine(({ limits, requestBody }) => requestBody !== undefined || limits.maxRequestLength?.max === Infinity, {
    path: ['requestBody'],
    error: 'is needed to measure maxRequestLength',
  });

const ownTranslations = z.array(
  z.union([
    z.string().transform((text) => ({ text })),
    z.object({ text: z.string(), from: z.string().optional() }),
    z
      .object({ code: z.custom<ProviderErrorCode>(isProviderErrorCode), message: z.string() })
      .transform(({ code, message }) => new ProviderError(code, message)),
    z.instanceof(Error).transform(({ message }) => new ProviderError('provider_unavailable', message)),
  ]),
);
const tag = z.string().transform(canonicalLanguage).pipe(z.string());
const ownLanguages = z.object({
  sources: z.array(tag),
  targets: z.array(tag),
  pairs: z.array(z.object({ from: tag, to: tag })).optional(),
  withoutMarkup: z.array(tag).optional(),
  withoutFormality: z.array(tag).optional(),
});

export const ownModule: ProviderType<z.infer<typeof settings>> = {
  settings,
  async create({ module: path, settings: further, ...common }, http) {
    const given = { ...common, ...further };
    const own = await load(path, given, http);
    const checked = ownProvider.safeParse(own);
    if (!checked.success) {
      const { path: place, message } = checked.error.issues[0]!;
      throw new StartupError(`In ${path}, ${place.join('.') || 'the default export'} ${message}.`);
    }
    // The gateway's own test sentence and measurements come without one.
    const withBrief = (request: TranslationRequest): TranslationRequest =>
      checked.data.takesBrief && !request.brief
        ? { ...request, brief: { texts: request.texts.map(() => ({})), terms: [], examples: [] } }
        : request;
    return {
      ...checked.data,
      model: JSON.stringify([path, checked.data.model, further], (name, value: unknown) =>
        typeof value === 'string' && isSecretName(name) ? undefined : value,
      ),
      requestBody: (request) => own.requestBody?.(withBrief(request)) ?? JSON.stringify(request.texts),
      languages: own.languages && (async (signal) => ownLanguages.parse(await own.languages!(signal))),
      async translate(request, signal, countTokens = () => undefined) {
        const translations = ownTranslations.safeParse(await own.translate(withBrief(request), signal, countTokens));
        if (translations.success) return translations.data;
        throw new ProviderError(
          'provider_bad_reply',
          'translate() must return a list of strings, {text, from} or {code, message}.',
        );
      },
    };
  },
};

async function load(path: string, given: Record<string, unknown>, http: ProviderHttp): Promise<OwnProvider> {
  try {
    await allowProviderImport(path);
    const { default: exported } = (await import(pathToFileURL(path).href)) as { default: ProviderModule };
    return typeof exported === 'function' ? await exported(given, http) : exported;
  } catch (error) {
    throw new StartupError(`${path} could not be loaded: ${redact(messageOf(error), secretsIn(given))}`);
  }
}
