import { decodeHTML } from 'entities/decode';
import { codePoints, KEY, type Protocol } from './vendor.js';

const CODES = ['en', 'de', 'es', 'fr', 'nb', 'pt', 'pt-BR', 'tl', 'zh-Hans', 'zh-Hant'];
const ALIASES = { pb: 'pt-BR', zh: 'zh-Hans', zt: 'zh-Hant' };

const refusal = (status: number, error: string) => ({ status, body: { error } });

/** As if started with `--api-keys --char-limit 5000 --batch-limit 50`. */
export const libretranslate: Protocol = {
  entry: (url, apiKey = KEY) => ({ type: 'libretranslate', url, apiKey }),
  other: ({ url }) =>
    url.pathname === '/languages'
      ? { body: CODES.map((code) => ({ code, targets: code === 'tl' ? ['en'] : CODES })) }
      : undefined,
  translate({ url, body }, translate) {
    if (url.pathname !== '/translate') return { status: 404 };
    const { q, source, target, format, api_key } = JSON.parse(body);
    if (api_key !== KEY) return refusal(403, 'Invalid API key');
    if (q.length > 50) return refusal(400, `Invalid request: request (${q.length}) exceeds text limit (50)`);
    const longest = Math.max(...q.map((text) => codePoints([text])));
    if (longest > 5000) return refusal(400, `Invalid request: request (${longest}) exceeds text limit (5000)`);
    const unknown = [source, target].find((code) => code !== 'auto' && !CODES.includes(ALIASES[code] ?? code));
    if (unknown) return refusal(400, `${unknown} is not supported`);
    const results = translate({
      texts: q,
      from: source === 'auto' ? undefined : source,
      to: target,
      markup: format === 'html',
    });
    return {
      body: {
        // It writes HTML with a serialiser that knows no self-closing tags, then decodes every entity.
        translatedText: results.map(({ text }) =>
          decodeHTML(format === 'html' ? text.replace(/<(\w+)\/>/g, '<$1></$1>') : text),
        ),
        detectedLanguage:
          source === 'auto' ? results.map(() => ({ language: results[0].from, confidence: 90 })) : undefined,
      },
    };
  },
  refusals: {
    provider_rate_limited: [refusal(429, 'Slowdown: 20 per 1 minute')],
    provider_unauthorized: [refusal(400, 'Please contact the server operator to get an API key')],
    provider_unavailable: [refusal(500, 'Cannot translate text: out of memory')],
  },
};
