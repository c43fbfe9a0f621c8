import * as z from 'zod';
import { keySetting, strictSettings, textSetting, urlSetting } from '../src/core/settings.js';
import { createSigner } from './amazon-signer.js';
import { LanguageCodes } from './language-codes.js';
import {
  defineLimits,
  ProviderError,
  type ProviderErrorCode,
  type ProviderType,
  type Refusal,
  type TextResult,
  type TranslationRequest,
} from './provider.js';

const settings = strictSettings({
  region: textSetting('a region such as eu-west-1', /^[a-z\d-]+$/),
  accessKeyId: keySetting.optional(),
  secretAccessKey: keySetting.optional(),
  sessionToken: keySetting.optional(),
  url: urlSetting().optional(),
}).refine(
  ({ accessKeyId, secretAccessKey, sessionToken }) =>
    accessKeyId ? secretAccessKey : !(secretAccessKey ?? sessionToken),
  {
    path: ['accessKeyId'],
    error: 'and "secretAccessKey" must be given together',
  },
);

const CODES = new LanguageCodes({
  'pt-BR': 'pt',
  'pt-PT': 'pt-PT',
  'zh-Hans': 'zh',
  'zh-Hant': 'zh-TW',
  fr: 'fr',
  'fr-CA': 'fr-CA',
  es: 'es',
  'es-MX': 'es-MX',
  'es-419': 'es-MX',
  fa: 'fa',
  'fa-AF': 'fa-AF',
  nb: 'no',
  fil: 'tl',
});

/** Most of these come with status 400. */
const CODE_BY_NAME: Record<string, ProviderErrorCode> = {
  ThrottlingException: 'provider_rate_limited',
  LimitExceededException: 'provider_rate_limited',
  TextSizeLimitExceededException: 'provider_request_too_large',
  UnsupportedLanguagePairException: 'unsupported_language_pair',
  DetectedLanguageLowConfidenceException: 'provider_refused_text',
  AccessDeniedException: 'provider_unauthorized',
  ExpiredTokenException: 'provider_unauthorized',
  InvalidSignatureException: 'provider_unauthorized',
  UnrecognizedClientException: 'provider_unauthorized',
};

const translationReply = z.object({ TranslatedText: z.string(), SourceLanguageCode: z.string().optional() });
/** Its list of languages does not say. See https://docs.aws.amazon.com/translate/latest/dg/customizing-translations-formality.html */
const CODES_WITH_FORMALITY = ['de', 'es', 'es-MX', 'fr', 'fr-CA', 'hi', 'it', 'ja', 'ko', 'nl', 'pt-PT'];

const languagesReply = z.object({
  Languages: z.array(z.object({ LanguageCode: z.string() })),
  NextToken: z.string().nullish(),
});
const errorReply = z.object({ __type: z.string() });

export const amazon: ProviderType<z.infer<typeof settings>> = {
  settings,
  variables: { region: 'AMAZON_TRANSLATE_REGION' },
  enabledBy: ['region'],
  create({ url, ...account }, http) {
    const endpoint = `${url ?? `https://translate.${account.region}.amazonaws.com`}/`;
    let signer: ReturnType<typeof createSigner> | undefined;

    async function call<Reply>(
      operation: string,
      body: string,
      reply: z.ZodType<Reply>,
      signal: AbortSignal,
    ): Promise<Reply> {
      const sign = await (signer ??= createSigner(account, http));
      const unsigned = {
        'content-type': 'application/x-amz-json-1.1',
        'x-amz-target': `AWSShineFrontendService_20170701.${operation}`,
      };
      return http.json({ url: endpoint, headers: await sign(endpoint, unsigned, body), body, signal, reply, classify });
    }

    return {
      limits: defineLimits('bytes', { maxItemLength: 10_000, maxArrayLength: 1, maxTotalLength: 10_000 }),
      markup: true,
      detects: 'text',
      options: ['formality', 'glossaryId'],
      concurrency: 8,
      shareRequests: true,
      // A terminology's name means something in one region only.
      model: account.region,
      requestBody,
      servedAs: (to) => CODES.servedAs(to),
      async languages(signal) {
        const codes: string[] = [];
        let NextToken: string | undefined;
        do {
          const page = await call(
            'ListLanguages',
            JSON.stringify({ MaxResults: 500, NextToken }),
            languagesReply,
            signal,
          );
          codes.push(...page.Languages.map(({ LanguageCode }) => LanguageCode));
          NextToken = page.NextToken ?? undefined;
        } while (NextToken);
        const tags = CODES.offered(codes);
        const withoutFormality = tags.filter((tag) => !CODES_WITH_FORMALITY.includes(CODES.codeOf(tag)));
        return { sources: tags, targets: tags, withoutFormality };
      },
      async translate(request, signal) {
        const results: TextResult[] = [];
        // There is one text, unless the operator has raised maxArrayLength.
        for (const text of request.texts) {
          try {
            const reply = await call(
              'TranslateText',
              requestBody({ ...request, texts: [text] }),
              translationReply,
              signal,
            );
            results.push({ text: reply.TranslatedText, from: CODES.detected(reply.SourceLanguageCode) });
          } catch (error) {
            if (request.texts.length === 1 || !(error instanceof ProviderError)) throw error;
            if (error.kind !== 'text') throw results.some((result) => 'text' in result) ? error.asBilled() : error;
            results.push(error);
          }
        }
        return results;
      },
    };
  },
};

function requestBody({ texts, from, to, options }: TranslationRequest): string {
  return JSON.stringify({
    Text: texts.join(''),
    SourceLanguageCode: from ? CODES.codeOf(from) : 'auto',
    TargetLanguageCode: CODES.codeOf(to),
    TerminologyNames: options.glossaryId && [options.glossaryId],
    // A preference: a target without formality ignores it.
    Settings: options.formality && { Formality: options.formality === 'more' ? 'FORMAL' : 'INFORMAL' },
  });
}

function classify({ headers, json }: Refusal): ProviderErrorCode | undefined {
  const type = String(headers['x-amzn-errortype'] ?? errorReply.safeParse(json).data?.__type);
  return CODE_BY_NAME[/\w+Exception/.exec(type)?.[0] ?? ''];
}
