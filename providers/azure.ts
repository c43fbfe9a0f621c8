import * as z from 'zod';
import { keySetting, strictSettings, textSetting, urlSetting } from '../src/core/settings.js';
import { LanguageCodes } from './language-codes.js';
import {
  defineLimits,
  type ProviderErrorCode,
  type ProviderType,
  type Refusal,
  type TranslationRequest,
} from './provider.js';

const settings = strictSettings({
  apiKey: keySetting,
  region: textSetting('a region such as westeurope', /^[a-z\d]+$/i).optional(),
  category: textSetting('the category id of a custom model').optional(),
  url: urlSetting(/\/translate$/)
    // The portal shows a resource's own endpoint without the path that Translator has there.
    .transform((url) => (url.endsWith('.cognitiveservices.azure.com') ? `${url}/translator/text/v3.0` : url))
    .optional(),
});

const CODES = new LanguageCodes({
  'pt-BR': 'pt',
  'pt-PT': 'pt-pt',
  'zh-Hans': 'zh-Hans',
  'zh-Hant': 'zh-Hant',
  'sr-Cyrl': 'sr-Cyrl',
  'sr-Latn': 'sr-Latn',
  'mn-Cyrl': 'mn-Cyrl',
  'mn-Mong': 'mn-Mong',
  fr: 'fr',
  'fr-CA': 'fr-ca',
  fa: 'fa',
  'fa-AF': 'prs',
  nb: 'nb',
  ckb: 'ku',
  ku: 'kmr',
  kok: 'gom',
  hmn: 'mww',
  lg: 'lug',
  ny: 'nya',
  rn: 'run',
});

const CODE_BY_NUMBER: Record<number, ProviderErrorCode> = {
  400003: 'unsupported_language_pair',
  400005: 'provider_refused_text',
  400019: 'unsupported_language_pair',
  400020: 'provider_refused_text',
  400023: 'unsupported_language_pair',
  400035: 'unsupported_language_pair',
  400036: 'unsupported_language_pair',
  400050: 'provider_request_too_large',
  400072: 'provider_request_too_large',
  400077: 'provider_request_too_large',
  403001: 'provider_quota_exceeded',
  // A custom model is being prepared, which takes minutes: longer than the retries of a failure last.
  408001: 'provider_rate_limited',
};

const FREE_TIER_CHARACTERS_PER_MINUTE = 33_300;

const translationsReply = z.array(
  z.object({
    translations: z.array(z.object({ text: z.string() })).min(1),
    detectedLanguage: z.object({ language: z.string() }).nullish(),
  }),
);
const languagesReply = z.object({ translation: z.record(z.string(), z.unknown()) });
const errorReply = z.object({ error: z.object({ code: z.coerce.number() }) });

export const azure: ProviderType<z.infer<typeof settings>> = {
  settings,
  variables: { apiKey: 'AZURE_TRANSLATOR_KEY', region: 'AZURE_TRANSLATOR_REGION' },
  enabledBy: ['apiKey'],
  create({ apiKey, region, category, url = 'https://api.cognitive.microsofttranslator.com' }, http) {
    const headers = {
      'content-type': 'application/json; charset=UTF-8',
      'ocp-apim-subscription-key': apiKey,
      ...(region && { 'ocp-apim-subscription-region': region }),
    };
    const tier = new TierGuess();
    return {
      limits: defineLimits('utf16', { maxItemLength: 50_000, maxArrayLength: 1000, maxTotalLength: 50_000 }),
      markup: true,
      detects: 'text',
      options: [],
      concurrency: 8,
      shareRequests: true,
      timeoutSeconds: category ? 150 : undefined,
      model: category,
      requestBody,
      servedAs: (to) => CODES.servedAs(to),
      async languages(signal) {
        const list = await http.json({
          url: `${url}/languages?api-version=3.0&scope=translation`,
          headers,
          signal,
          reply: languagesReply,
        });
        const tags = CODES.offered(Object.keys(list.translation));
        return { sources: tags, targets: tags };
      },
      async translate(request, signal) {
        const query = new URLSearchParams({
          'api-version': '3.0',
          ...(request.from && { from: CODES.codeOf(request.from) }),
          to: CODES.codeOf(request.to),
          textType: request.markup ? 'html' : 'plain',
          ...(category && { category }),
        });
        const large = request.texts.reduce((sum, text) => sum + text.length, 0) > FREE_TIER_CHARACTERS_PER_MINUTE;
        const reply = await http.json({
          url: `${url}/translate?${query.toString()}`,
          headers,
          body: requestBody(request),
          signal,
          reply: translationsReply,
          classify: (refusal) => (large && refusal.status === 429 ? tier.largeRefused() : classify(refusal)),
        });
        if (large) tier.largeAccepted();
        return reply.map(({ translations, detectedLanguage }) => ({
          text: translations[0]!.text,
          from: CODES.detected(detectedLanguage?.language),
        }));
      },
    };
  },
};

/**
 * A key does not tell its tier, and pacing everyone for the free one would slow the paid ones twenty-fold. But the
 * free tier's minute holds less than one full request, which no wait can then get through. So when large requests
 * have met nothing but 429 for over a minute, they count as too large.
 */
class TierGuess {
  #paid = false;
  #firstRefusedAt: number | undefined;

  largeAccepted(): void {
    this.#paid = true;
  }

  largeRefused(): ProviderErrorCode {
    this.#firstRefusedAt ??= Date.now();
    return !this.#paid && Date.now() - this.#firstRefusedAt > 60_000
      ? 'provider_request_too_large'
      : 'provider_rate_limited';
  }
}

function requestBody({ texts }: TranslationRequest): string {
  return JSON.stringify(texts.map((text) => ({ Text: text })));
}

function classify({ json }: Refusal): ProviderErrorCode | undefined {
  return CODE_BY_NUMBER[errorReply.safeParse(json).data?.error.code ?? 0];
}
