import { isUnwanted, KEY, type Protocol } from './vendor.js';

const WINDOW_TOKENS = 4096;

const refusal = (status: number, type: string, message: string) => ({
  status,
  body: { error: { message, type, code: type } },
});

export function completion(content: unknown, finish_reason = 'stop', usage?: object) {
  const message = {
    role: 'assistant',
    content: typeof content === 'string' || content === null ? content : JSON.stringify(content),
  };
  return { body: { choices: [{ index: 0, message, finish_reason }], usage } };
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
    if (isUnwanted(user)) return completion(null, 'content_filter');
    const [, from, to] = /(?: from .*?\(([\w-]+)\))? into .*\(([\w-]+)\)\./.exec(system)!;
    const results = translate({ texts: items.map(({ text }) => text), from, to, markup: system.includes('<g1>') });
    const answer = JSON.stringify({
      items: results.map((result, index) => ({ id: items[index].id, ...result })).reverse(),
    });
    const room = (WINDOW_TOKENS - promptTokens) * 2;
    const isCut = Buffer.byteLength(answer) > room;
    const content = isCut ? answer.slice(0, room / 4) : answer;
    const usage = {
      prompt_tokens: Math.ceil(promptTokens),
      completion_tokens: Math.ceil(Buffer.byteLength(content) / 2),
    };
    return completion(content, isCut ? 'length' : 'stop', usage);
  },
  refusals: {
    provider_rate_limited: [refusal(429, 'rate_limit_exceeded', 'Rate limit reached.')],
    provider_quota_exceeded: [refusal(429, 'insufficient_quota', 'You exceeded your current quota.')],
    provider_request_too_large: [
      refusal(429, 'rate_limit_exceeded', 'Request too large for small on tokens per min (TPM).'),
      refusal(500, 'exceed_context_size_error', 'The request is too long.'),
      { status: 400, body: { object: 'error', message: "This model's maximum context length is 4096 tokens." } },
      refusal(
        400,
        'invalid_request_error',
        'the prompt is longer than the context length currently available to the model',
      ),
      {
        status: 400,
        body: { error: 'The number of tokens to keep from the initial prompt is greater than the context length' },
      },
      {
        status: 400,
        body: {
          error:
            'Trying to keep the first 6547 tokens when context overflows. Try to load the model with a larger context length',
        },
      },
    ],
    provider_rejected: [refusal(404, 'model_not_found', 'The model does not exist.')],
    provider_refused_text: [
      completion(null, 'content_filter'),
      refusal(400, 'content_filter', 'The response was filtered.'),
    ],
    provider_bad_reply: [completion(null), completion('Sure! Here is the translation.')],
  },
};

/** A server that answers 400 with whatever `objection` finds in a request's fields. */
function objecting(objection: (fields: Record<string, { type?: string }>) => unknown): Protocol {
  return {
    ...openai,
    translate(request, translate) {
      const error = objection(JSON.parse(request.body));
      return error ? { status: 400, body: { error } } : openai.translate(request, translate);
    },
  };
}

export const lmStudio = objecting(
  ({ response_format }) =>
    response_format?.type === 'json_object' && "'response_format.type' must be 'json_schema' or 'text'",
);
export const withoutJsonMode = objecting(
  ({ response_format }) => response_format && { message: 'This model has no JSON mode.' },
);
export const reasoningModel = objecting(
  ({ temperature }) =>
    temperature !== undefined && { message: "Unsupported value: 'temperature' does not support 0 with this model." },
);
