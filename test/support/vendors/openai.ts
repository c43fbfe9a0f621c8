import { KEY, type Protocol } from './vendor.js';

const WINDOW_TOKENS = 4096;

const refusal = (status: number, type: string, message: string) => ({
  status,
  body: { error: { message, type, code: type } },
});

export function completion(content: unknown, finish_reason = 'stop') {
  const message = {
    role: 'assistant',
    content: typeof content === 'string' || content === null ? content : JSON.stringify(content),
  };
  return { body: { choices: [{ index: 0, message, finish_reason }] } };
}

/** A model with Ollama's window, at a pessimistic two bytes a token. It answers the items in reverse. */
export const openai: Protocol = {
  entry: (url, apiKey = KEY) => ({ type: 'openai', url, apiKey, model: 'small' }),
  translate({ url, headers, body }, translate) {
    if (url.pathname !== '/v1/chat/completions') return { status: 404 };
    if (headers.authorization !== `Bearer ${KEY}`)
      return refusal(401, 'invalid_api_key', 'Incorrect API key provided.');
    const [system, user] = JSON.parse(body).messages.map(({ content }) => content);
    const promptTokens = Buffer.byteLength(system + user) / 2;
    if (promptTokens > WINDOW_TOKENS) return refusal(400, 'context_length_exceeded', 'The prompt is too long.');
    const { items } = JSON.parse(user);
    const [, from, to] = /(?: from .*?\(([\w-]+)\))? into .*\(([\w-]+)\)\./.exec(system)!;
    const results = translate({ texts: items.map(({ text }) => text), from, to, markup: system.includes('<g1>') });
    const answer = JSON.stringify({
      items: results.map((result, index) => ({ id: items[index].id, ...result })).reverse(),
    });
    const room = (WINDOW_TOKENS - promptTokens) * 2;
    return Buffer.byteLength(answer) > room ? completion(answer.slice(0, room / 4), 'length') : completion(answer);
  },
  refusals: {
    provider_rate_limited: [refusal(429, 'rate_limit_exceeded', 'Rate limit reached.')],
    provider_quota_exceeded: [refusal(429, 'insufficient_quota', 'You exceeded your current quota.')],
    provider_request_too_large: [
      refusal(429, 'rate_limit_exceeded', 'Request too large for small on tokens per min (TPM).'),
      refusal(500, 'exceed_context_size_error', 'The request is too long.'),
      { status: 400, body: { object: 'error', message: "This model's maximum context length is 4096 tokens." } },
    ],
    provider_rejected: [
      refusal(404, 'model_not_found', 'The model does not exist.'),
      completion(null, 'content_filter'),
    ],
    provider_bad_reply: [completion(null), completion('Sure! Here is the translation.')],
  },
};
