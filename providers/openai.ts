import * as z from 'zod';
import { keySetting, strictSettings, textSetting, urlSetting } from '../src/core/settings.js';
import { DefaultFields, JSON_MODE } from './openai-defaults.js';
import { chatMessages, incompleteAnswer, readAnswer } from './openai-prompt.js';
import {
  defineLimits,
  ProviderError,
  type ProviderErrorCode,
  type ProviderType,
  type Refusal,
  type TranslationRequest,
} from './provider.js';

const OPENAI_URL = 'https://api.openai.com/v1/chat/completions';

const settings = strictSettings({
  model: textSetting("a model's name"),
  apiKey: keySetting.optional(),
  url: urlSetting().transform(chatUrl).optional(),
  prompt: textSetting('a text').optional(),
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

/** As OpenAI, llama.cpp, vLLM, Ollama and LM Studio say it. */
const PROMPT_TOO_LONG =
  /context_length_exceeded|exceed_context_size|(maximum|than the|larger) context length|exceeds (the )?(available |max )?context|context (size|length) (has been )?exceeded/i;
/** As OpenAI, Azure OpenAI, Alibaba and DeepSeek say it. */
const CONTENT_FILTERED = /content_filter|content_policy|invalid_prompt|data_inspection_failed|content exists risk/i;

const completionReply = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
        finish_reason: z.string().nullish(),
      }),
    )
    .min(1),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).optional().catch(undefined),
});

export const openai: ProviderType<z.infer<typeof settings>> = {
  settings,
  variables: { model: 'OPENAI_TRANSLATE_MODEL', apiKey: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL' },
  enabledBy: ['model'],
  create({ model, apiKey, url = OPENAI_URL, prompt, parameters }, http) {
    const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : undefined;
    const defaults = new DefaultFields(parameters);
    // No token cap: servers and models disagree on its name.
    const fieldsWith = (chosen: Record<string, unknown>): Record<string, unknown> =>
      Object.fromEntries(Object.entries({ model, ...chosen, ...parameters }).filter(([, value]) => value !== null));
    const requestBody = (request: TranslationRequest): string =>
      JSON.stringify({ ...fieldsWith(defaults.current()), messages: chatMessages(request, prompt) });

    async function complete(
      request: TranslationRequest,
      signal: AbortSignal,
    ): Promise<z.infer<typeof completionReply>> {
      const sent = defaults.current();
      try {
        return await http.json({ url, headers, body: requestBody(request), signal, classify, reply: completionReply });
      } catch (error) {
        // A request that is refused for one of its fields has not been run or billed.
        if (defaults.dropRefused(sent, error)) return complete(request, signal);
        // Azure OpenAI charges for a prompt that its filter refuses.
        throw error instanceof ProviderError && error.kind === 'text' ? error.asBilled() : error;
      }
    }

    return {
      limits: url === OPENAI_URL ? OPENAI_LIMITS : SMALL_WINDOW_LIMITS,
      markup: true,
      detects: 'text',
      varies: true,
      options: ['formality', 'context'],
      takesBrief: true,
      concurrency: url === OPENAI_URL ? 8 : 2,
      timeoutSeconds: 300,
      // Which defaults a server takes must not decide what the memory finds.
      model: JSON.stringify({ ...fieldsWith({ response_format: JSON_MODE }), messages: prompt }),
      requestBody,
      async translate(request, signal, countTokens) {
        const { choices, usage } = await complete(request, signal);
        if (usage) countTokens?.({ input: usage.prompt_tokens, output: usage.completion_tokens });
        const { message, finish_reason: finish } = choices[0]!;
        if (finish === 'length') throw incompleteAnswer('The model stopped at its token limit.', request.texts);
        if (finish === 'content_filter' || message.refusal) {
          throw new ProviderError('provider_refused_text', 'The model or its content filter refused the text.', {
            mayBeBilled: true,
          });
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
  if (PROMPT_TOO_LONG.test(text)) return 'provider_request_too_large';
  return status === 400 && CONTENT_FILTERED.test(text) ? 'provider_refused_text' : undefined;
}
