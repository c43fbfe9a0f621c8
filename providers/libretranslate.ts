import { decodeHTML } from 'entities/decode';
import * as z from 'zod';
import { escapeText, hasMarks } from '../src/core/marks.js';
import { keySetting, strictSettings, urlSetting } from '../src/core/settings.js';
import { LanguageCodes } from './language-codes.js';
import { LibreTranslatePace } from './libretranslate-pace.js';
import {
  defineLimits,
  ProviderError,
  type ProviderErrorCode,
  type ProviderType,
  type Refusal,
  type TranslationRequest,
} from './provider.js';

const settings = strictSettings({ url: urlSetting(/\/translate$/), apiKey: keySetting.optional() });

// The models' own codes, which every version takes. Newer ones list the same languages under BCP 47 tags.
const CODES = new LanguageCodes({
  'pt-BR': 'pb',
  'pt-PT': 'pt',
  'zh-Hans': 'zh',
  'zh-Hant': 'zt',
  nb: 'nb',
  fil: 'tl',
});

const detection = z.object({ language: z.string(), confidence: z.number() });
const translationsReply = z.object({
  translatedText: z.array(z.string()),
  detectedLanguage: z.array(detection).optional(),
});
const languagesReply = z.array(z.object({ code: z.string(), targets: z.array(z.string()) }));

export const libretranslate: ProviderType<z.infer<typeof settings>> = {
  settings,
  variables: { url: 'LIBRETRANSLATE_URL', apiKey: 'LIBRETRANSLATE_API_KEY' },
  enabledBy: ['url', 'apiKey'],
  create({ url, apiKey }, http) {
    // Errors are told apart by their wording, which is localised.
    const headers = { 'accept-language': 'en' };
    const requestBody = ({ texts, from, to }: TranslationRequest): string =>
      JSON.stringify({
        q: texts.map(protectEntities),
        source: from ? CODES.codeOf(from) : 'auto',
        target: CODES.codeOf(to),
        format: 'text',
        api_key: apiKey,
      });
    const pace = new LibreTranslatePace();
    return {
      // A server has no limits by default. These keep a request within the time-out on a small CPU.
      limits: defineLimits('codePoints', { maxItemLength: 5000, maxArrayLength: 50, maxTotalLength: 5000 }),
      // Its HTML mode translates each run of words between tags alone, so "She did <b>not</b> sign" loses its meaning.
      markup: false,
      // Release 0.1.0 did send markup, and only its answers to texts with marks were wrong.
      memoryEdition: ({ text, markup }) => markup !== false && !hasMarks(text),
      detects: 'request',
      options: [],
      concurrency: 2,
      shareRequests: true,
      timeoutSeconds: 180,
      requestBody,
      servedAs: (to) => CODES.servedAs(to),
      async languages(signal) {
        const list = await http.json({ url: `${url}/languages`, headers, signal, reply: languagesReply });
        const tags = new Map(list.map(({ code }) => [code, CODES.offered([code])]));
        const tagsOf = (codes: string[]): string[] => codes.flatMap((code) => tags.get(code) ?? CODES.offered([code]));
        const pairs = list.flatMap(({ code, targets }) =>
          tagsOf([code]).flatMap((from) => tagsOf(targets).map((to) => ({ from, to }))),
        );
        return { sources: tagsOf([...tags.keys()]), targets: [...new Set(pairs.map(({ to }) => to))], pairs };
      },
      async translate(request, signal) {
        if (request.markup)
          throw new ProviderError('provider_refused_markup', 'LibreTranslate is sent plain text only.');
        const reply = await pace.send(request.texts.length, () =>
          http.json({
            url: `${url}/translate`,
            headers,
            body: requestBody(request),
            signal,
            classify,
            reply: translationsReply,
          }),
        );
        return reply.translatedText.map((text, index) => {
          const detected = reply.detectedLanguage?.[index];
          // Where it cannot tell, it says English with no confidence.
          return {
            text,
            from: detected?.confidence ? CODES.detected(detected.language) : undefined,
          };
        });
      },
    };
  },
};

/**
 * LibreTranslate decodes the entities in its answer, even in plain text. Only an ampersand that would be decoded is
 * escaped, so that the model still reads "R&D".
 */
function protectEntities(text: string): string {
  return text.replace(/&#?\w+;?/g, (entity) => (decodeHTML(entity) === entity ? entity : escapeText(entity)));
}

function classify({ status, reason }: Refusal): ProviderErrorCode | undefined {
  // A ban for too many 429s, which the server lifts by itself.
  if (status === 403 && /limits violations/i.test(reason)) return 'provider_rate_limited';
  if (status !== 400) return undefined;
  if (/exceeds text limit/i.test(reason)) return 'provider_request_too_large';
  if (/API key/i.test(reason)) return 'provider_unauthorized';
  return /is not (supported|available as a target)/i.test(reason) ? 'unsupported_language_pair' : undefined;
}
