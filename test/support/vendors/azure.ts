import { isUnwanted, KEY, type Protocol } from './vendor.js';

const CODES = [
  'en',
  'de',
  'es',
  'fr',
  'fr-CA',
  'fil',
  'gom',
  'hne',
  'iu',
  'iu-Latn',
  'mww',
  'otq',
  'tlh-Latn',
  'tlh-Piqd',
  'yua',
  'kmr',
  'ku',
  'nb',
  'prs',
  'pt',
  'pt-PT',
  'sr-Cyrl',
  'sr-Latn',
  'zh-Hans',
  'zh-Hant',
];

const refusal = (code: number, message: string) => ({
  status: Math.floor(code / 1000),
  body: { error: { code, message } },
});
export const PREPARING = refusal(408001, 'The translation system requested is being prepared.');
const known = (code: string) => CODES.some((listed) => listed.toLowerCase() === code.toLowerCase());

export const azure: Protocol = {
  entry: (url, apiKey = KEY) => ({ type: 'azure', url, apiKey, region: 'westeurope' }),
  other: ({ url }) =>
    url.pathname === '/languages'
      ? { body: { translation: Object.fromEntries(CODES.map((code) => [code, { dir: 'ltr' }])) } }
      : undefined,
  translate({ url: { pathname, searchParams: query }, headers, body }, translate) {
    if (pathname !== '/translate') return { status: 404 };
    if (query.get('api-version') !== '3.0') return refusal(400021, 'The API version parameter is missing or invalid.');
    if (headers['ocp-apim-subscription-key'] !== KEY || headers['ocp-apim-subscription-region'] !== 'westeurope') {
      return refusal(401000, 'The request is not authorized because credentials are missing or invalid.');
    }
    const texts = JSON.parse(body).map((item) => item.Text ?? item.text);
    const [from, to] = [query.get('from') ?? undefined, query.get('to')!];
    if (texts.length > 1000) return refusal(400072, 'The array of input text has too many elements.');
    if (texts.some((text) => text.length > 50_000)) return refusal(400050, 'The input text is too long.');
    if (texts.join('').length > 50_000) return refusal(400077, 'The maximum request size has been exceeded.');
    if (from && !known(from)) return refusal(400035, 'The source language is not valid.');
    if (!known(to)) return refusal(400036, 'The target language is not valid.');
    if (texts.some(isUnwanted)) return refusal(400020, 'An element in the array of input text is not valid.');
    return {
      body: translate({ texts, from, to, markup: query.get('textType') === 'html' }).map((result) => ({
        detectedLanguage: from ? undefined : { language: result.from, score: 1 },
        translations: [{ text: result.text, to }],
      })),
    };
  },
  refusals: {
    provider_rate_limited: [refusal(429001, 'The client has exceeded request limits.'), PREPARING],
    provider_quota_exceeded: [refusal(403001, 'The subscription has exceeded its free quota.')],
    provider_timeout: [refusal(408002, 'Request timed out waiting on incoming stream.')],
    provider_rejected: [refusal(400074, 'The body of the request is not valid JSON.')],
  },
};
