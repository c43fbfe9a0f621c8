import type { ConfiguredProvider } from '../engines/configured-provider.js';
import { isPriced } from '../engines/prices.js';

/** Whose the circuit breaker's test sentences are. No tenant can have this name. */
export const GATEWAY_TENANT = '(gateway)';
/** Stands for the labels or languages that a day had no more rows for, and for erased labels. */
const OTHER = '(other)';

export const COUNTS = [
  'sentCharacters',
  'memoryCharacters',
  'correctionCharacters',
  'requests',
  'failedRequests',
  'inputTokens',
  'outputTokens',
] as const;

/** Prices are in millionths of the row's currency. */
export type Figures = Partial<Record<(typeof COUNTS)[number] | 'price' | 'savedPrice', number>>;

/** What the ledger tells apart, besides the tenant and the day. */
export interface Row {
  provider: string;
  /** Null if the provider has no price. */
  currency: string | null;
  key: string | null;
  from: string | null;
  to: string;
  label: string | null;
}

/** An addition to one row. The row's name comes in three pieces, since ledger.lua may do without the last two. */
export interface Entry {
  account: string;
  pair: string;
  label: string;
  figures: Figures;
}

/** Whose work it is. A job's spec is one. */
export interface Owner {
  keyName?: string;
  label?: string;
}

export type Payee = Pick<ConfiguredProvider, 'name' | 'currency' | 'pricePerMillionCharacters'>;

export function entryOf(owner: Owner, provider: Payee, pair: { from?: string; to: string }, figures: Figures): Entry {
  return {
    account: [provider.name, isPriced(provider) ? provider.currency : '', owner.keyName].join('\t'),
    pair: [pair.from, pair.to].join('\t'),
    label: writeLabel(owner.label),
    figures,
  };
}

/** As JSON, since it may hold a tab, or half a surrogate pair, which Redis's JSON refuses. */
export function writeLabel(label: string | undefined): string {
  return label === undefined ? '' : JSON.stringify(label);
}

/** The entry for text that did not have to be sent, if there is any. */
export function savingsOf(
  owner: Owner,
  provider: Payee,
  pair: { from?: string; to: string },
  { memoryCharacters = 0, correctionCharacters = 0 }: Figures,
): Entry[] {
  const characters = memoryCharacters + correctionCharacters;
  if (characters === 0) return [];
  const savedPrice = characters * (provider.pricePerMillionCharacters ?? 0);
  return [entryOf(owner, provider, pair, { memoryCharacters, correctionCharacters, savedPrice })];
}

export function readRow(name: string): Row {
  const [provider, currency, key, from, to, label] = name.split('\t') as [string, ...string[]];
  return {
    provider,
    currency: currency || null,
    key: key || null,
    from: from === '*' ? OTHER : from || null,
    to: to === '*' ? OTHER : to!,
    label: label === '*' ? OTHER : label ? (JSON.parse(label) as string) : null,
  };
}
