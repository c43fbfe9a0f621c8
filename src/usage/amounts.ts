import type { TranslationRequest } from '../../providers/provider.js';
import type { ConfiguredProvider } from '../engines/configured-provider.js';
import { estimateTokens, isPricedByTokens, priceOfTokens } from '../engines/prices.js';

export const CHARACTERS = 'characters';
/** Tokens are known only from the reply, so more is set aside than they are expected to cost. */
const TOKEN_MARGIN = 2;

/** By unit: `characters`, or a currency, which is counted in millionths. */
export type Amounts = Record<string, number>;

/** The price, in millionths, of `characters` and of tokens that cost `tokenPrice`. */
export function priceOf(provider: ConfiguredProvider, characters: number, tokenPrice: number): number {
  return characters * (provider.pricePerMillionCharacters ?? 0) + tokenPrice;
}

/** Adds to `amounts` what to set aside for a request of so many characters. */
export function addRequest(
  amounts: Amounts,
  provider: ConfiguredProvider,
  request: TranslationRequest,
  characters: number,
): Amounts {
  const tokenPrice = isPricedByTokens(provider) ? priceOfTokens(provider, estimateTokens(provider, request)) : 0;
  const price = Math.ceil(priceOf(provider, characters, TOKEN_MARGIN * tokenPrice));
  amounts[CHARACTERS] = (amounts[CHARACTERS] ?? 0) + characters;
  if (price > 0) amounts[provider.currency] = (amounts[provider.currency] ?? 0) + price;
  return amounts;
}

/** An amount as callers see it: characters, or whole units of its currency. */
export function shown(unit: string, amount: number): number {
  return unit === CHARACTERS ? amount : fromMillionths(amount);
}

export function fromMillionths(millionths: number): number {
  return Math.round(millionths) / 1e6;
}
