import * as z from 'zod';
import { keySetting, strictSettings, urlSetting } from '../src/core/settings.js';
import { hideCharacters, showCharacters } from './character-tags.js';
import { LanguageCodes } from './language-codes.js';
import {
  defineLimits,
  ProviderError,
  type Languages,
  type ProviderErrorCode,
  type ProviderType,
  type Refusal,
  type TranslationRequest,
} from './provider.js';

const settings = strictSettings({ apiKey: keySetting, url: urlSetting(/\/v2(\/translate)?$/).optional() });

// Variants exist as targets only. The one source code for Chinese reads both scripts.
const SOURCES = new LanguageCodes({
  'zh-Hans': 'zh',
  'zh-Hant': 'zh',
  nb: 'nb',
  fil: 'tl',
  ku: 'kmr',
  'fa-AF': 'prs',
  fa: 'fa',
  kok: 'gom',
});
const TARGETS = new LanguageCodes({
  'en-US': 'en-US',
  'en-GB': 'en-GB',
  'pt-BR': 'pt-BR',
  'pt-PT': 'pt-PT',
  'zh-Hans': 'zh-Hans',
  'zh-Hant': 'zh-Hant',
  es: 'es',
  'es-419': 'es-419',
  fr: 'fr',
  'fr-CA': 'fr-CA',
  de: 'de',
  'de-CH': 'de-CH',
  nb: 'nb',
  fil: 'tl',
  ku: 'kmr',
  fa: 'fa',
  'fa-AF': 'prs',
  kok: 'gom',
});

// XML, because HTML has no self-closing `<x2/>`. The default version differs between accounts.
const MARKUP = { tag_handling: 'xml', tag_handling_version: 'v2', outline_detection: false, splitting_tags: ['p'] };
/** Version 2 may refuse XML that has no single root. Tags are not billed. */
const ROOT_TAGS = /<\/?root ?\/?>/g;
const inRoot = (text: string): string => `<root>${text}</root>`;
/** Release 0.1.0 asked for plain French and German in their place, and remembered the answers under these tags. */
const BETA_VARIANTS = ['fr-CA', 'de-CH'];
/** HTML may hold these, but they make XML malformed, which DeepL refuses. */
const NOT_IN_XML = /[^\t\n\r -\ufffd]/g;

const translationsReply = z.object({
  translations: z.array(z.object({ text: z.string(), detected_source_language: z.string().nullish() })),
});
const languagesReply = z.array(
  z.object({
    lang: z.string(),
    usable_as_source: z.boolean(),
    usable_as_target: z.boolean(),
    features: z.record(z.string(), z.unknown()).nullish(),
  }),
);

export const deepl: ProviderType<z.infer<typeof settings>> = {
  settings,
  variables: { apiKey: 'DEEPL_API_KEY' },
  enabledBy: ['apiKey'],
  create({ apiKey, url = apiKey.endsWith(':fx') ? 'https://api-free.deepl.com' : 'https://api.deepl.com' }, http) {
    const headers = { authorization: `DeepL-Auth-Key ${apiKey}` };
    return {
      limits: defineLimits('codePoints', { maxArrayLength: 50, maxRequestLength: 128 * 1024 }),
      markup: true,
      markupOverhead: inRoot('').length,
      memoryEdition: ({ to, markup = true }) => (BETA_VARIANTS.includes(to) ? `${markup} regional` : markup),
      detects: 'text',
      options: ['formality', 'context', 'glossaryId'],
      concurrency: 8,
      shareRequests: true,
      requestBody,
      servedAs: (to) => TARGETS.servedAs(to),
      async languages(signal) {
        const list = await http.json({
          // Canadian French and Swiss German are among the beta languages.
          url: `${url}/v3/languages?resource=translate_text&include=beta`,
          headers,
          signal,
          reply: languagesReply,
        });
        const lacking = (feature: string): Languages =>
          offered(list.filter(({ features }) => features && !(feature in features)));
        const plain = lacking('tag_handling');
        const withoutFormality = lacking('formality').targets;
        return { ...offered(list), withoutMarkup: [...plain.sources, ...plain.targets], withoutFormality };
      },
      async translate(request, signal) {
        if (request.options.glossaryId && !request.from) {
          throw new ProviderError('source_language_required', 'DeepL uses a glossary only when "from" is given.');
        }
        const body = requestBody(request);
        const reply = await http.json({
          url: `${url}/v2/translate`,
          headers,
          body,
          signal,
          classify,
          reply: translationsReply,
        });
        return reply.translations.map(({ text, detected_source_language }) => ({
          text: request.markup ? showCharacters(text.replace(ROOT_TAGS, '')) : text,
          from: SOURCES.detected(detected_source_language),
        }));
      },
    };
  },
};

function offered(list: z.infer<typeof languagesReply>): Languages {
  return {
    sources: SOURCES.offered(list.filter((entry) => entry.usable_as_source).map(({ lang }) => lang)),
    targets: TARGETS.offered(list.filter((entry) => entry.usable_as_target).map(({ lang }) => lang)),
  };
}

function requestBody({ texts, markup, from, to, options }: TranslationRequest): string {
  return JSON.stringify({
    text: markup ? texts.map((text) => inRoot(hideCharacters(text, NOT_IN_XML))) : texts,
    source_lang: from && SOURCES.codeOf(from).toUpperCase(),
    target_lang: TARGETS.codeOf(to).toUpperCase(),
    // Otherwise a label or a slice of a sentence gains a capital and a full stop.
    preserve_formatting: true,
    // The plain forms fail for a target that has no formality.
    formality: options.formality && `prefer_${options.formality}`,
    context: options.context,
    glossary_id: options.glossaryId,
    ...(markup && MARKUP),
  });
}

function classify({ status, reason }: Refusal): ProviderErrorCode | undefined {
  if (status === 456) return 'provider_quota_exceeded';
  if (status === 529) return 'provider_rate_limited';
  if (status !== 400) return undefined;
  if (/tag.handling/i.test(reason)) return 'provider_refused_markup';
  if (/too (many|large|long)/i.test(reason)) return 'provider_request_too_large';
  return /(source|target)_lang.*not supported/i.test(reason) ? 'unsupported_language_pair' : undefined;
}
