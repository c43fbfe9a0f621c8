import { z } from 'zod';
import type { Refusal } from './http.js';
import { chatMessages, incompleteAnswer, readAnswer } from './openai-prompt.js';
import {
  defineLimits,
  ProviderError,
  type ProviderErrorCode,
  type ProviderType,
  type TranslationRequest,
} from './provider.js';
import { keySetting, strictSettings, textSetting, urlSetting } from './settings.js';

const OPENAI_URL = 'https://api.openai.com/v1/chat/completions';

const settings = strictSettings({
  model: textSetting("a model's name"),
  apiKey: keySetting.optional(),
  url: urlSetting().transform(chatUrl).optional(),
  parameters: z
    .record(z.string(), z.unknown(), { error: 'must be a mapping of further fields for each request' })
    .refine((fields) => !['model', 'messages', 'stream'].some((name) => name in fields), {
      error: 'must not hold model, messages or stream',
    })
    .optional(),
}).refine(({ apiKey, url }) => apiKey ?? url, {
  path: ['apiKey'],
  error: 'must be given, unless "url" names another server',
});

const OPENAI_LIMITS = defineLimits('bytes', { maxArrayLength: 50, maxTotalLength: 12_000 });
// Ollama's window is 4,096 tokens for prompt and answer together, and it may drop the excess without a word.
const SMALL_WINDOW_LIMITS = defineLimits('bytes', { maxArrayLength: 20, maxTotalLength: 2400, maxRequestLength: 6000 });

const completionReply = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
        finish_reason: z.string().nullish(),
      }),
    )
    .min(1),
});

export const openai: ProviderType<z.infer<typeof settings>> = {
  settings,
  variables: { model: 'OPENAI_TRANSLATE_MODEL', apiKey: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL' },
  enabledBy: ['model'],
  create({ model, apiKey, url = OPENAI_URL, parameters }, http) {
    const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : undefined;
    // No temperature and no token cap: servers and models disagree on their names and on which values they take.
    const fields = Object.fromEntries(
      Object.entries<unknown>({ model, response_format: { type: 'json_object' }, ...parameters }).filter(
        ([, value]) => value !== null,
      ),
    );
    const requestBody = (request: TranslationRequest): string =>
      JSON.stringify({ ...fields, messages: chatMessages(request) });
    return {
      limits: url === OPENAI_URL ? OPENAI_LIMITS : SMALL_WINDOW_LIMITS,
      markup: true,
      detects: 'text',
      options: ['formality', 'context'],
      concurrency: url === OPENAI_URL ? 8 : 2,
      timeoutSeconds: 300,
      model: JSON.stringify(fields),
      requestBody,
      async translate(request, signal) {
        const { choices } = await http.json({
          url,
          headers,
          body: requestBody(request),
          signal,
          classify,
          reply: completionReply,
        });
        const { message, finish_reason: finish } = choices[0]!;
        if (finish === 'length') throw incompleteAnswer('The model stopped at its token limit.', request.texts);
        if (finish === 'content_filter' || message.refusal) {
          throw new ProviderError('provider_rejected', 'The model or its content filter refused the text.');
        }
        return readAnswer(message.content ?? '', request.texts);
      },
    };
  },
};

function chatUrl(url: string): string {
  if (url.endsWith('/chat/completions')) return url;
  return `${url}${/\/v\d/.test(new URL(url).pathname) ? '' : '/v1'}/chat/completions`;
}

function classify({ status, text }: Refusal): ProviderErrorCode | undefined {
  if (text.includes('insufficient_quota')) return 'provider_quota_exceeded';
  // More tokens than the account's whole minute: waiting cannot help.
  if (status === 429) return /request too large/i.test(text) ? 'provider_request_too_large' : undefined;
  // Some builds of llama.cpp say this with status 500.
  return /context_length_exceeded|exceed_context_size|maximum context length|exceeds the (available )?context/i.test(
    text,
  )
    ? 'provider_request_too_large'
    : undefined;
}
