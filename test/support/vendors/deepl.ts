import { parseXml } from '@rgrove/parse-xml';
import { KEY, type Protocol } from './vendor.js';

const SOURCES = ['en', 'de', 'es', 'fr', 'nb', 'pt', 'tl', 'zh'];
const TARGETS = [
  'en-US',
  'en-GB',
  'de',
  'es',
  'es-419',
  'fr',
  'nb',
  'pt-BR',
  'pt-PT',
  'tl',
  'zh',
  'zh-Hans',
  'zh-Hant',
];

const refusal = (status: number, message: string) => ({ status, body: { message } });
const has = (codes: string[], code: string) => codes.some((known) => known.toUpperCase() === code.toUpperCase());

function isXml(text: string) {
  try {
    return Boolean(parseXml(`<root>${text}</root>`));
  } catch {
    return false;
  }
}

export const deepl: Protocol = {
  entry: (url, apiKey = KEY) => ({ type: 'deepl', url, apiKey }),
  other: ({ url }) =>
    url.pathname + url.search === '/v3/languages?resource=translate_text'
      ? {
          body: [...new Set([...SOURCES, ...TARGETS])].map((lang) => ({
            lang,
            usable_as_source: has(SOURCES, lang),
            usable_as_target: has(TARGETS, lang),
          })),
        }
      : undefined,
  translate({ url, headers, body }, translate) {
    if (url.pathname !== '/v2/translate') return { status: 404 };
    if (headers.authorization !== `DeepL-Auth-Key ${KEY}`) return refusal(403, 'Forbidden');
    if (Buffer.byteLength(body) > 131_072) return { status: 413 };
    const { text, source_lang, target_lang, tag_handling, formality } = JSON.parse(body);
    if (text.length > 50) return refusal(400, 'Too many texts');
    if (source_lang && !has(SOURCES, source_lang)) return refusal(400, "Value for 'source_lang' not supported.");
    if (!has(TARGETS, target_lang)) return refusal(400, "Value for 'target_lang' not supported.");
    if (['more', 'less'].includes(formality) && /^(EN|ZH)/.test(target_lang))
      return refusal(400, "'formality' is not supported for given 'target_lang'.");
    if (tag_handling === 'xml' && !text.every(isXml))
      return refusal(400, 'Tag handling parsing failed, please check input.');
    const results = translate({ texts: text, from: source_lang, to: target_lang, markup: tag_handling === 'xml' });
    return {
      body: { translations: results.map(({ text, from }) => ({ text, detected_source_language: from.toUpperCase() })) },
    };
  },
  refusals: {
    provider_rate_limited: [refusal(429, 'Too many requests'), refusal(529, 'Too many requests')],
    provider_quota_exceeded: [refusal(456, 'Quota exceeded'), { status: 456 }],
    provider_rejected: [{ status: 400, body: { Message: 'Tag handling parsing failed, please check input.' } }],
  },
};
