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

/** Divides a request's tokens among parts of these sizes. Rounding the running sum keeps the shares adding up. */
export function shareTokens(provider: ConfiguredProvider, tokens: Tokens, sizes: readonly number[]): Usage[] {
  const total = sizes.reduce((sum, size) => sum + size, 0) || 1;
  let end = 0;
  return sizes.map((size) => {
    end += size;
    const shareOf = (whole: number): number =>
      Math.round((whole * end) / total) - Math.round((whole * (end - size)) / total);
    return {
      inputTokens: shareOf(tokens.input),
      outputTokens: shareOf(tokens.output),
      ...(isPricedByTokens(provider) && { tokenNanos: shareOf(priceOfTokens(provider, tokens) * 1000) }),
    };
  });
}
