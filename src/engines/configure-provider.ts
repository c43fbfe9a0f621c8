import { matchPair } from '../../providers/match-pair.js';
import { isProviderErrorCode, ProviderError, type Provider, type TextResult } from '../../providers/provider.js';
import { messageOf } from '../core/errors.js';
import { canonicalLanguage, UNDETERMINED } from '../core/languages.js';
import { overrideLimits } from '../core/limits.js';
import type { ConfiguredProvider, ProviderConfig } from './configured-provider.js';
import { LanguageList } from './language-list.js';
import { redact, secretsIn } from './secrets.js';

const DEFAULT_TIMEOUT_SECONDS = 60;
const DEFAULT_CURRENCY = 'USD';
const LANGUAGES_TIMEOUT_SECONDS = 10;
const MAX_MESSAGE_LENGTH = 400;

/** Applies the operator's overrides, and holds any provider to the contract. `closed` ends its calls in flight. */
export function configureProvider(config: ProviderConfig, provider: Provider, closed: AbortSignal): ConfiguredProvider {
  const secrets = secretsIn(config.settings);
  const timeoutSeconds = config.timeoutSeconds ?? provider.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  const call = <Result>(seconds: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> =>
    within(seconds, closed, work).catch((error: unknown) => Promise.reject(publicError(error, secrets)));
  const list =
    provider.languages &&
    new LanguageList(() => call(LANGUAGES_TIMEOUT_SECONDS, (signal) => provider.languages!(signal)), closed);
  const markup = config.markup ?? provider.markup;

  return {
    name: config.name,
    type: config.type,
    identity: JSON.stringify([config.type, config.settings.url ?? '', provider.model ?? '']),
    limits: overrideLimits(provider.limits, config.limits ?? {}),
    markup,
    markupOverhead: provider.markupOverhead,
    memoryEdition:
      provider.memoryEdition && ((text, to) => provider.memoryEdition!({ text, to, markup: config.markup })),
    detects: provider.detects,
    varies: provider.varies,
    options: provider.options,
    takesBrief: provider.takesBrief,
    concurrency: config.concurrency ?? provider.concurrency,
    // A brief is one job's own.
    shareRequests: !provider.takesBrief && (config.shareRequests ?? provider.shareRequests ?? false),
    requestsPerSecond: config.requestsPerSecond,
    charactersPerMinute: config.charactersPerMinute,
    currency: config.currency ?? DEFAULT_CURRENCY,
    pricePerMillionCharacters: config.pricePerMillionCharacters,
    pricePerMillionInputTokens: config.pricePerMillionInputTokens,
    pricePerMillionOutputTokens: config.pricePerMillionOutputTokens,
    fallback: config.fallback,
    requestBody: (request) => provider.requestBody(request),
    warmUp: (from, to) => provider.warmUp?.(from, to),
    async languages() {
      const languages = await list?.get();
      return languages && { sources: languages.sources, targets: languages.targets, pairs: languages.pairs };
    },
    async matchPair(from, to) {
      const languages = await list?.get();
      return languages ? matchPair(languages, from, to) : { from, to };
    },
    async takesMarkup({ from, to }) {
      return markup && !(await list?.get())?.withoutMarkup?.some((tag) => tag === from || tag === to);
    },
    async withoutFormality() {
      return (await list?.get())?.withoutFormality ?? [];
    },
    async servedAs(from, to) {
      const languages = await list?.get();
      return languages ? matchPair(languages, from, to)?.to : (provider.servedAs?.(to) ?? to);
    },
    translate: (request, countTokens) =>
      call(timeoutSeconds, async (signal) => {
        const translations = await provider.translate(request, signal, (tokens) => {
          if (isCount(tokens?.input) && isCount(tokens.output)) countTokens?.(tokens);
        });
        if (translations.length !== request.texts.length) {
          throw new ProviderError(
            'provider_bad_reply',
            `The reply has ${translations.length} translations for ${request.texts.length} texts.`,
          );
        }
        return translations.map((result): TextResult => {
          if (!('text' in result)) return publicError(result, secrets);
          return { text: result.text, from: request.from ? undefined : canonicalSource(result.from) };
        });
      }).catch(async (error: ProviderError) => {
        // With a target that it lists, what it lacks is the language that it detected in one of the texts.
        const detected = error.code === 'unsupported_language_pair' && !request.from;
        if (!detected || !(await list?.get())?.targets.includes(request.to)) throw error;
        throw new ProviderError('provider_refused_text', error.message, { mayBeBilled: error.mayBeBilled });
      }),
  };
}

/** What a vendor or a module reports goes into Redis's counters, which take whole numbers only. */
function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < 2 ** 31;
}

function canonicalSource(tag: string | undefined): string | undefined {
  return tag === UNDETERMINED ? tag : canonicalLanguage(tag ?? '');
}

/** Ends on time even if `work` ignores its signal. */
async function within<Result>(
  seconds: number,
  closed: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  closed.throwIfAborted();
  const controller = new AbortController();
  let stop!: (reason: Error) => void;
  const stopped = new Promise<never>((_resolve, reject) => {
    stop = (reason) => {
      reject(reason);
      controller.abort(reason);
    };
  });
  const onClosed = (): void => stop(closed.reason as Error);
  const timer = setTimeout(
    () => stop(new ProviderError('provider_timeout', `No answer within ${seconds} s.`)),
    seconds * 1000,
  );
  closed.addEventListener('abort', onClosed);
  try {
    return await Promise.race([stopped, work(controller.signal)]);
  } finally {
    clearTimeout(timer);
    closed.removeEventListener('abort', onClosed);
  }
}

/**
 * A new error, because a cause or a stack may hold a key. The code is read by shape: an operator's module may have
 * its own copy of `ProviderError`, or none.
 */
function publicError(error: unknown, secrets: string[]): ProviderError {
  const { code, retryAfterMs, mayBeBilled } = Object(error) as Partial<ProviderError>;
  const message = redact(messageOf(error), secrets)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return new ProviderError(
    isProviderErrorCode(code) ? code : 'provider_unavailable',
    message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed()}…` : message,
    { retryAfterMs: Number.isFinite(retryAfterMs) ? retryAfterMs : undefined, mayBeBilled },
  );
}
