import { createVerify, generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codePoints, isUnwanted, KEY, type Order, type Protocol } from './vendor.js';

const CODES = [
  'en',
  'de',
  'es',
  'fr',
  'fil',
  'gom',
  'hrx',
  'iw',
  'jw',
  'mni-Mtei',
  'ms',
  'ms-Arab',
  'no',
  'yua',
  'pt',
  'pt-PT',
  'zh',
  'zh-CN',
  'zh-TW',
];
const PARENT = /^\/v3\/projects\/shop\/locations\/[\w-]+/;

const refusal = (code: number, message: string) => ({ status: code, body: { error: { code, message } } });
const refusals = {
  provider_rate_limited: [
    refusal(403, 'User Rate Limit Exceeded'),
    refusal(429, "Quota exceeded for limit 'Characters per minute'"),
  ],
  provider_quota_exceeded: [refusal(403, 'Daily Limit Exceeded')],
  provider_rejected: [refusal(400, 'Invalid Value')],
};

function refusePair({ from, to }: Order) {
  const known = [to, from ?? to].every((code) => code === 'he' || CODES.includes(code));
  return known && from !== to ? undefined : refusal(400, `Bad language pair: ${from}|${to}`);
}

export const googleV2: Protocol = {
  entry: (url, apiKey = KEY) => ({ type: 'google', url, apiKey }),
  other: ({ url }) =>
    url.pathname === '/language/translate/v2/languages'
      ? { body: { data: { languages: CODES.map((language) => ({ language })) } } }
      : undefined,
  translate({ url, headers, body }, translate) {
    if (url.pathname !== '/language/translate/v2') return { status: 404 };
    if ((headers['x-goog-api-key'] ?? url.searchParams.get('key')) !== KEY)
      return refusal(400, 'API key not valid. Please pass a valid API key.');
    if (Buffer.byteLength(body) > 100_000) return refusal(400, 'Request payload size exceeds the limit.');
    const { q, source, target, format = 'html' } = JSON.parse(body);
    if (q.length > 128) return refusal(400, 'Too many text segments');
    // This is how it says that it could not detect a language.
    if (!source && q.some(isUnwanted)) return refusal(500, 'Internal error encountered.');
    const order = { texts: q, from: source, to: target, markup: format === 'html' };
    return (
      refusePair(order) ?? {
        body: {
          data: {
            translations: translate(order).map(({ text, from }) => ({
              translatedText: text,
              detectedSourceLanguage: source ? undefined : from,
            })),
          },
        },
      }
    );
  },
  refusals,
};

/** Its service accounts' key files are written under `folder`. */
export function googleV3(folder: string): Protocol {
  const [own, stranger] = [2048, 1024].map((modulusLength) => generateKeyPairSync('rsa', { modulusLength }));
  return {
    entry(url, key = KEY) {
      const credentials = join(mkdtempSync(join(folder, 'google-')), 'key.json');
      const private_key = (key === KEY ? own : stranger).privateKey.export({ type: 'pkcs8', format: 'pem' });
      writeFileSync(
        credentials,
        JSON.stringify({
          type: 'service_account',
          project_id: 'shop',
          client_email: 'mt@shop.example',
          private_key,
          token_uri: `${url}/token`,
        }),
      );
      return { type: 'google', url, credentials };
    },
    other({ url, body }) {
      if (url.pathname.replace(PARENT, '') === '/supportedLanguages') {
        return {
          body: {
            languages: CODES.map((languageCode) => ({ languageCode, supportSource: true, supportTarget: true })),
          },
        };
      }
      if (url.pathname !== '/token') return undefined;
      const [header, claims, signature] = new URLSearchParams(body).get('assertion')!.split('.');
      const signed = createVerify('RSA-SHA256')
        .update(`${header}.${claims}`)
        .verify(own.publicKey, signature, 'base64url');
      return signed && JSON.parse(Buffer.from(claims, 'base64url').toString()).scope.endsWith('/cloud-translation')
        ? { body: { access_token: KEY, expires_in: 3599, token_type: 'Bearer' } }
        : { status: 400, body: { error: 'invalid_grant', error_description: 'Invalid JWT Signature.' } };
    },
    translate({ url, headers, body }, translate) {
      if (url.pathname.replace(PARENT, '') !== ':translateText') return { status: 404 };
      if (headers.authorization !== `Bearer ${KEY}`)
        return refusal(401, 'Request had invalid authentication credentials.');
      const {
        contents,
        sourceLanguageCode,
        targetLanguageCode,
        mimeType = 'text/html',
        glossaryConfig,
      } = JSON.parse(body);
      if (contents.length > 1024) return refusal(400, 'Too many text segments');
      if (codePoints(contents) > 30_000) return refusal(400, 'Text is too long.');
      const order = {
        texts: contents,
        from: sourceLanguageCode,
        to: targetLanguageCode,
        markup: mimeType === 'text/html',
      };
      const refused = refusePair(order);
      if (refused) return refused;
      const translations = translate(order).map(({ text, from }, index) => ({
        translatedText: isUnwanted(contents[index]) ? undefined : text,
        detectedLanguageCode: sourceLanguageCode ? undefined : from,
      }));
      const glossaryTranslations =
        glossaryConfig &&
        translations.map(({ translatedText }) => ({
          translatedText: `${translatedText} by ${glossaryConfig.glossary}`,
        }));
      return { body: { translations, glossaryTranslations } };
    },
    refusals,
  };
}
