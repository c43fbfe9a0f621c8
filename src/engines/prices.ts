import type { Tokens, TranslationRequest } from '../../providers/provider.js';
import type { ConfiguredProvider, Prices } from './configured-provider.js';

const BYTES_PER_INPUT_TOKEN = 4;
/** A translation tends to be longer than its source, and most languages take more tokens than English. */
const BYTES_PER_OUTPUT_TOKEN = 3;
/** The JSON around each text of an answer. */
const TOKENS_AROUND_ANSWER = 8;

export function isPricedByTokens(prices: Prices): boolean {
  return (prices.pricePerMillionInputTokens ?? prices.pricePerMillionOutputTokens) !== undefined;
}

export function isPriced(prices: Prices): boolean {
  return prices.pricePerMillionCharacters !== undefined || isPricedByTokens(prices);
}

/** In millionths of the currency. */
export function priceOfTokens(prices: Prices, { input, output }: Tokens): number {
  return input * (prices.pricePerMillionInputTokens ?? 0) + output * (prices.pricePerMillionOutputTokens ?? 0);
}

/** By size alone, since each model has a tokenizer of its own. */
export function estimateTokens(provider: Pick<ConfiguredProvider, 'requestBody'>, request: TranslationRequest): Tokens {
  const { texts } = request;
  const textBytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  return {
    input: Math.ceil(Buffer.byteLength(provider.requestBody(request)) / BYTES_PER_INPUT_TOKEN),
    output: Math.ceil(textBytes / BYTES_PER_OUTPUT_TOKEN) + texts.length * TOKENS_AROUND_ANSWER,
  };
}
