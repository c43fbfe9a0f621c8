import * as z from 'zod';
import { keySetting, strictSettings, textSetting, urlSetting } from '../src/core/settings.js';
import { GoogleToken, readServiceAccount } from './google-token.js';
import { LanguageCodes } from './language-codes.js';
import {
  defineLimits,
  ProviderError,
  type JsonCall,
  type Provider,
  type ProviderErrorCode,
  type ProviderHttp,
  type ProviderType,
  type Refusal,
  type TextResult,
  type TranslationRequest,
} from './provider.js';

const settings = strictSettings({
  apiKey: keySetting.optional(),
  credentials: textSetting("the path of a service account's key file", /^[^{]/).optional(),
  project: textSetting('a project id', /^[\w.:-]+$/).optional(),
  location: textSetting('a location such as us-central1', /^[a-z\d-]+$/).optional(),
  url: urlSetting(/\/(language\/translate\/v2|v3)$/).optional(),
})
  .refine(({ apiKey, credentials }) => !apiKey !== !credentials, {
    path: ['apiKey'],
    error: 'or "credentials" must be given, and not both',
  })
  .refine(({ credentials, project, location }) => credentials ?? !(project ?? location), {
    path: ['credentials'],
    error: 'must be given to use "project" or "location"',
  });

type Settings = z.infer<typeof settings>;

const CODES = new LanguageCodes({
  'pt-BR': 'pt',
  'pt-PT': 'pt-PT',
  'zh-Hans': 'zh-CN',
  'zh-Hant': 'zh-TW',
  fr: 'fr',
  'fr-CA': 'fr-CA',
  nb: 'no',
  kok: 'gom',
});

const v2Translations = z.object({
  data: z.object({
    translations: z.array(
      z.object({ translatedText: z.string().optional(), detectedSourceLanguage: z.string().optional() }),
    ),
  }),
});
const v2Languages = z.object({ data: z.object({ languages: z.array(z.object({ language: z.string() })) }) });

const v3List = z.array(
  z.object({ translatedText: z.string().optional(), detectedLanguageCode: z.string().optional() }),
);
const v3Translations = z.object({ translations: v3List }).transform((reply) => reply.translations);
// With a glossary, `translations` is still there, and still ignores it.
const v3GlossaryTranslations = z
  .object({ glossaryTranslations: v3List })
  .transform((reply) => reply.glossaryTranslations);
const v3Languages = z.object({
  languages: z.array(
    z.object({
      languageCode: z.string(),
      supportSource: z.boolean().optional(),
      supportTarget: z.boolean().optional(),
    }),
  ),
});

export const google: ProviderType<Settings> = {
  settings,
  variables: { apiKey: 'GOOGLE_TRANSLATE_API_KEY', credentials: 'GOOGLE_TRANSLATE_CREDENTIALS' },
  enabledBy: ['apiKey', 'credentials'],
  async create({ url = 'https://translation.googleapis.com', ...account }, http) {
    const edition = account.apiKey ? basic(url, account.apiKey, http) : await advanced(url, account, http);
    return {
      ...edition,
      markup: true,
      detects: 'text',
      concurrency: 8,
      shareRequests: true,
      servedAs: (to) => CODES.servedAs(to),
      // Google refuses a pair such as en to en-GB, which is one language to it.
      translate: (request, signal) =>
        request.from && CODES.codeOf(request.from) === CODES.codeOf(request.to)
          ? Promise.resolve(request.texts.map((text) => ({ text })))
          : edition.translate(request, signal),
    };
  },
};

type Edition = Omit<Provider, 'markup' | 'detects' | 'concurrency'>;

function basic(url: string, apiKey: string, http: ProviderHttp): Edition {
  const base = `${url}/language/translate/v2`;
  const headers = { 'x-goog-api-key': apiKey };
  const requestBody = ({ texts, markup, from, to }: TranslationRequest): string =>
    JSON.stringify({
      q: texts,
      source: from && CODES.codeOf(from),
      target: CODES.codeOf(to),
      format: markup ? 'html' : 'text',
    });
  return {
    limits: defineLimits('codePoints', { maxArrayLength: 128, maxRequestLength: 100_000 }),
    options: [],
    model: 'v2',
    requestBody,
    async languages(signal) {
      const { data } = await http.json({ url: `${base}/languages`, headers, signal, reply: v2Languages });
      const tags = CODES.offered(data.languages.map(({ language }) => language));
      return { sources: tags, targets: tags };
    },
    async translate(request, signal) {
      const { data } = await http.json({
        url: base,
        headers,
        body: requestBody(request),
        signal,
        classify,
        reply: v2Translations,
      });
      return data.translations.map((item) => resultOf(item.translatedText, item.detectedSourceLanguage));
    },
  };
}

async function advanced(
  url: string,
  { credentials, project, location = 'global' }: Settings,
  http: ProviderHttp,
): Promise<Edition> {
  const account = await readServiceAccount(credentials!);
  const token = new GoogleToken(account, http);
  const parent = `projects/${project ?? account.project_id}/locations/${location}`;

  async function call<Reply>(details: JsonCall<Reply>, mayRenew = true): Promise<Reply> {
    const headers = { authorization: `Bearer ${await token.get()}` };
    try {
      return await http.json({ ...details, headers, classify });
    } catch (error) {
      // A token can be withdrawn before it expires.
      if (!mayRenew || (error as ProviderError).code !== 'provider_unauthorized') throw error;
      token.forget();
      return call(details, false);
    }
  }

  const requestBody = ({ texts, markup, from, to, options: { glossaryId } }: TranslationRequest): string =>
    JSON.stringify({
      contents: texts,
      sourceLanguageCode: from && CODES.codeOf(from),
      targetLanguageCode: CODES.codeOf(to),
      mimeType: markup ? 'text/html' : 'text/plain',
      glossaryConfig: glossaryId && {
        glossary: glossaryId.includes('/') ? glossaryId : `${parent}/glossaries/${glossaryId}`,
      },
    });
  return {
    limits: defineLimits('codePoints', { maxArrayLength: 1024, maxTotalLength: 30_000 }),
    // Glossaries live in a region.
    options: location === 'global' ? [] : ['glossaryId'],
    model: `v3 ${parent}`,
    requestBody,
    async languages(signal) {
      const { languages } = await call({ url: `${url}/v3/${parent}/supportedLanguages`, signal, reply: v3Languages });
      const offered = (role: 'supportSource' | 'supportTarget'): string[] =>
        CODES.offered(languages.filter((entry) => entry[role]).map((entry) => entry.languageCode));
      return { sources: offered('supportSource'), targets: offered('supportTarget') };
    },
    async translate(request, signal) {
      const { glossaryId } = request.options;
      if (glossaryId && !request.from) {
        throw new ProviderError('source_language_required', 'Google uses a glossary only when "from" is given.');
      }
      const items = await call({
        url: `${url}/v3/${parent}:translateText`,
        body: requestBody(request),
        signal,
        reply: glossaryId ? v3GlossaryTranslations : v3Translations,
      });
      return items.map((item) => resultOf(item.translatedText, item.detectedLanguageCode));
    },
  };
}

/** Google leaves the translation out of an item that failed, and does not say why. */
function resultOf(text: string | undefined, detected: string | undefined): TextResult {
  if (text === undefined) return new ProviderError('provider_bad_reply', 'The reply has no translation for this text.');
  return { text, from: CODES.detected(detected) };
}

/** Google answers 403 for a busy minute and 400 for a bad key; only the message tells. */
function classify({ status, reason }: Refusal): ProviderErrorCode | undefined {
  if (status === 403 || status === 429) {
    if (/daily limit|per day/i.test(reason)) return 'provider_quota_exceeded';
    if (/rate limit|per minute/i.test(reason)) return 'provider_rate_limited';
  }
  if (status !== 400) return undefined;
  if (/API key/i.test(reason)) return 'provider_unauthorized';
  if (/too (many|long|large)|exceeds the limit/i.test(reason)) return 'provider_request_too_large';
  return /language/i.test(reason) ? 'unsupported_language_pair' : undefined;
}
