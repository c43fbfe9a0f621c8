import type { CountTokens, Languages, Provider, TextResult, TranslationRequest } from '../../providers/provider.js';
import type { LimitOverrides } from '../core/limits.js';

export interface Prices {
  currency?: string;
  pricePerMillionCharacters?: number;
  pricePerMillionInputTokens?: number;
  pricePerMillionOutputTokens?: number;
}

/** One entry under `providers:`, checked. Plain data, so that it can be handed to a thread. */
export interface ProviderConfig extends Prices {
  name: string;
  /** A built-in type, or `module` for the operator's own. */
  type: string;
  /** The keys that belong to the type. */
  settings: Record<string, unknown>;
  limits?: LimitOverrides;
  markup?: boolean;
  shareRequests?: boolean;
  concurrency?: number;
  requestsPerSecond?: number;
  charactersPerMinute?: number;
  timeoutSeconds?: number;
  fallback: string[];
  /** Added only because it is there, not because the operator set it up. */
  unasked?: boolean;
}

/** A provider with the operator's overrides applied. */
export interface ConfiguredProvider
  extends
    Prices,
    Pick<
      Provider,
      | 'limits'
      | 'markup'
      | 'markupOverhead'
      | 'detects'
      | 'varies'
      | 'options'
      | 'takesBrief'
      | 'concurrency'
      | 'requestBody'
      | 'warmUp'
    > {
  name: string;
  type: string;
  /** Differs between any two providers whose answers may differ: type, URL and model, but never a key. */
  identity: string;
  /** Where given, it stands for `markup` in the key of a text's memory entry. */
  memoryEdition?: (text: string, to: string) => boolean | string;
  shareRequests: boolean;
  currency: string;
  requestsPerSecond?: number;
  charactersPerMinute?: number;
  fallback: string[];
  /** Cached. Undefined when the provider has no list, or it cannot be had within a few seconds. */
  languages(): Promise<Languages | undefined>;
  /**
   * The provider's nearest tags for a pair, or undefined if its list lacks the pair. Without a list the tags pass
   * as they are, and the provider is the judge.
   */
  matchPair(from: string | undefined, to: string): Promise<{ from?: string; to: string } | undefined>;
  /** Whether it takes markup for a pair that `matchPair` gave. */
  takesMarkup(pair: { from?: string; to: string }): Promise<boolean>;
  /** Those of its listed targets for which it ignores `formality`. */
  withoutFormality(): Promise<string[]>;
  /** The variant in which text for `to` comes back: `de` for `de-AT`. Undefined if its list lacks the pair. */
  servedAs(from: string | undefined, to: string): Promise<string | undefined>;
  /** Bounded by the time-out. Gives one result for each text or fails with a `ProviderError`, nothing else. */
  translate(request: TranslationRequest, countTokens?: CountTokens): Promise<TextResult[]>;
}
