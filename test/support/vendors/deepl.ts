import { parseXml } from '@rgrove/parse-xml';
import { isUnwanted, KEY, type Protocol } from './vendor.js';

const WITHOUT_TAG_HANDLING = ['gom', 'kmr', 'prs'];
const BETA = ['de-CH', 'fr-CA'];
const WITH_FORMALITY = /^(de|es|fr|pt)/i;
const SOURCES = ['en', 'de', 'es', 'fr', 'nb', 'pt', 'tl', 'zh', ...WITHOUT_TAG_HANDLING];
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
  ...WITHOUT_TAG_HANDLING,
  ...BETA,
];

const refusal = (status: number, message: string) => ({ status, body: { message } });
const has = (codes: string[], code: string) => codes.some((known) => known.toUpperCase() === code.toUpperCase());

/** Well formed, with one root. */
function isXml(text: string) {
  try {
    return Boolean(parseXml(text));
  } catch {
    return false;
  }
}

/** It takes JSON or a form. */
export function fieldsOf(body: string) {
  if (body.startsWith('{')) return JSON.parse(body);
  const form = new URLSearchParams(body);
  return { ...Object.fromEntries(form), text: form.getAll('text') };
}

export const deepl: Protocol = {
  entry: (url, apiKey = KEY) => ({ type: 'deepl', url, apiKey }),
  other: ({ url }) =>
    url.pathname === '/v3/languages' && url.searchParams.get('resource') === 'translate_text'
      ? {
          body: [...new Set([...SOURCES, ...TARGETS])]
            .filter((lang) => !BETA.includes(lang) || url.searchParams.has('include', 'beta'))
            .map((lang) => ({
              lang,
              usable_as_source: has(SOURCES, lang),
              usable_as_target: has(TARGETS, lang),
              features: {
                ...(!WITHOUT_TAG_HANDLING.includes(lang) && { tag_handling: { status: 'stable' } }),
                ...(WITH_FORMALITY.test(lang) && { formality: { status: 'stable' } }),
              },
            })),
        }
      : undefined,
  translate({ url, headers, body }, translate) {
    if (url.pathname !== '/v2/translate') return { status: 404 };
    if (headers.authorization !== `DeepL-Auth-Key ${KEY}`) return refusal(403, 'Forbidden');
    if (Buffer.byteLength(body) > 131_072) return { status: 413 };
    const { text, source_lang, target_lang, tag_handling, formality } = fieldsOf(body);
    if (text.length > 50) return refusal(400, 'Too many texts');
    if (source_lang && !has(SOURCES, source_lang)) return refusal(400, "Value for 'source_lang' not supported.");
    if (!has(TARGETS, target_lang)) return refusal(400, "Value for 'target_lang' not supported.");
    if (['more', 'less'].includes(formality) && !WITH_FORMALITY.test(target_lang))
      return refusal(400, "'formality' is not supported for given 'target_lang'.");
    if (tag_handling && [source_lang ?? '', target_lang].some((code) => has(WITHOUT_TAG_HANDLING, code)))
      return refusal(400, "'tag_handling' is not supported for this language pair.");
    if (tag_handling === 'xml' && (!text.every(isXml) || text.some(isUnwanted)))
      return refusal(400, 'Tag handling parsing failed, please check input.');
    const markup = tag_handling === 'xml';
    // The root is neither translated nor billed.
    const elements = text.map((each) => (markup ? /^(<\w+>)(.*)(<\/\w+>)$/s.exec(each)!.slice(1) : ['', each, '']));
    const results = translate({
      texts: elements.map(([, inner]) => inner),
      from: source_lang,
      to: target_lang,
      markup,
    });
    return {
      body: {
        translations: results.map(({ text, from }, index) => ({
          text: elements[index].with(1, text).join(''),
          detected_source_language: from.toUpperCase(),
        })),
      },
    };
  },
  refusals: {
    provider_rate_limited: [refusal(429, 'Too many requests'), refusal(529, 'Too many requests')],
    provider_quota_exceeded: [refusal(456, 'Quota exceeded'), { status: 456 }],
    provider_rejected: [refusal(400, "Value for 'glossary_id' not supported.")],
    provider_refused_markup: [{ status: 400, body: { Message: 'Tag handling parsing failed, please check input.' } }],
  },
};
