import { decodeHTML } from 'entities/decode';
import { codePoints, isUnwanted, KEY, type Protocol } from './vendor.js';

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
    if (q.some(isUnwanted)) return refusal(500, 'Cannot translate text: list index out of range');

    const model = (texts: string[]) =>
      translate({ texts, from: source === 'auto' ? undefined : source, to: target, markup: false });
    // In HTML, the model sees each run of text between tags alone.
    const inRuns = (html: string) => html.replace(/(?<=^|>)[^<]+/g, (run) => model([run])[0].text);
    const results = format === 'html' ? q.map((html) => ({ text: inRuns(html), from: 'en' })) : model(q);
    return {
      body: {
        translatedText: results.map(({ text }) => decodeHTML(text)),
        detectedLanguage:
          source === 'auto' ? results.map(() => ({ language: results[0].from, confidence: 90 })) : undefined,
      },
    };
  },
  refusals: {
    provider_unauthorized: [refusal(400, 'Please contact the server operator to get an API key')],
    provider_unavailable: [refusal(500, 'Cannot translate text: out of memory')],
    provider_quota_exceeded: [refusal(429, 'Slowdown: 1000 per 1 day')],
    provider_rate_limited: [
      refusal(403, 'Too many request limits violations'),
      refusal(429, 'Slowdown: 20 per 1 minute'),
    ],
  },
};

/** As if also started with `--req-limit` and `--req-flood-threshold 3`. Each text counts as a request. */
export function rateLimited(limit: number, unit: 'minute' | 'second') {
  let [windowEnd, spent, offences] = [0, 0, 0];
  const protocol: Protocol = {
    ...libretranslate,
    translate(request, translate) {
      if (Date.now() >= windowEnd) [windowEnd, spent] = [Date.now() + (unit === 'minute' ? 60_000 : 1000), 0];
      if (offences >= 3) return refusal(403, 'Too many request limits violations');
      spent += JSON.parse(request.body).q.length;
      if (spent <= limit) return libretranslate.translate(request, translate);
      offences++;
      return refusal(429, `Slowdown: ${limit} per 1 ${unit}`);
    },
  };
  return { ...protocol, offences: () => offences };
}
