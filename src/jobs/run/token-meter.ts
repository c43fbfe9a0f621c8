import type { Tokens, TranslationRequest } from '../../../providers/provider.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { estimateTokens, isPricedByTokens, priceOfTokens } from '../../engines/prices.js';
import type { Usage } from '../model/record.js';

/** Adds up the tokens of one request. */
export class TokenMeter {
  private reported: Tokens | undefined;

  constructor(
    private readonly provider: ConfiguredProvider,
    private readonly request: TranslationRequest,
  ) {}

  readonly count = ({ input, output }: Tokens): void => {
    this.reported = { input: input + (this.reported?.input ?? 0), output: output + (this.reported?.output ?? 0) };
  };

  /** A request that is charged by tokens but reported none, as after a time-out, was not free, and is estimated. */
  read(mayBeBilled: boolean): Tokens | undefined {
    if (this.reported || !mayBeBilled || !isPricedByTokens(this.provider)) return this.reported;
    return estimateTokens(this.provider, this.request);
  }
}

/** What a job's record counts for its `share`, from 0 to 1, of a request's tokens. */
export function tokenUsage(provider: ConfiguredProvider, tokens: Tokens, share: number): Usage {
  return {
    inputTokens: Math.round(tokens.input * share),
    outputTokens: Math.round(tokens.output * share),
    ...(isPricedByTokens(provider) && { tokenNanos: Math.round(priceOfTokens(provider, tokens) * share * 1000) }),
  };
}
