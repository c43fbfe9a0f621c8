import type { ProviderError, TranslationRequest } from '../../../providers/provider.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import { stamped, untilStored } from '../../redis/once.js';
import type { TenantMetrics } from '../../runtime/tenant-metrics.js';
import { CHARACTERS, priceOf, type Amounts } from '../../usage/amounts.js';
import { entryOf, GATEWAY_TENANT, type Entry } from '../../usage/entry.js';
import type { Usage } from '../model/record.js';
import { partName, type LeasedPart } from '../scheduling/lines.js';
import { countersOf } from '../state/job-store.js';

/** What one part had in a request. A test sentence belongs to no part. */
export interface Passenger {
  leased?: LeasedPart;
  request: TranslationRequest;
  /** In the job's own tags, which the provider may spell differently. */
  pair: { from?: string; to: string };
  tokens?: Usage;
}

interface Share {
  entry: Entry;
  spent: Amounts;
  job?: string;
  part?: string;
  /** For the job's record, if the request failed. Those of a reply are stored with its outcomes. */
  counters?: Record<string, number>;
}

/** What one request cost. It travels with the next script that its run calls, and is counted once. */
export class Receipt {
  private readonly tenant: string;
  private readonly shares: Share[];
  private isDelivered = false;

  constructor(
    private readonly provider: ConfiguredProvider,
    passengers: readonly Passenger[],
    error: ProviderError | undefined,
    private readonly stopping: AbortSignal,
  ) {
    this.tenant = passengers[0]!.leased?.job.tenant ?? GATEWAY_TENANT;
    this.shares = passengers.map((passenger, index) => shareOf(provider, passenger, Number(index === 0), error));
  }

  countIn(metrics: TenantMetrics): void {
    const { name, currency } = this.provider;
    for (const { entry } of this.shares) metrics.countRequest(this.tenant, name, currency, entry.figures);
  }

  /** Runs a script with the receipt as an argument, or with '' if an earlier one has taken it. */
  deliverWith<Reply>(script: (receipt: string) => Promise<Reply>): Promise<Reply> {
    if (this.isDelivered) return script('');
    this.isDelivered = true;
    const { tenant, shares } = this;
    return stamped((stamp) => untilStored(() => script(JSON.stringify({ stamp, tenant, shares })), this.stopping));
  }
}

function shareOf(
  provider: ConfiguredProvider,
  { leased, request, pair, tokens }: Passenger,
  requests: number,
  error: ProviderError | undefined,
): Share {
  const characters = charactersIn(request);
  const sentCharacters = !error || error.mayBeBilled ? characters : 0;
  const { inputTokens, outputTokens, tokenNanos = 0 } = tokens ?? {};
  const price = priceOf(provider, sentCharacters, tokenNanos / 1000);
  const figures = { sentCharacters, requests, failedRequests: error && requests, inputTokens, outputTokens, price };
  const share: Share = {
    entry: entryOf(leased?.spec ?? {}, provider, pair, figures),
    spent: { [CHARACTERS]: sentCharacters, ...(price > 0 && { [provider.currency]: price }) },
    job: leased?.job.id,
    part: leased && partName(leased),
  };
  if (error && leased) {
    const { providers, maxCharacters } = leased.spec;
    share.counters = countersOf({ requests: 1, sentCharacters, ...tokens }, providers.indexOf(provider.name));
    if (maxCharacters !== undefined && !error.mayBeBilled) share.counters.charged = -characters;
  }
  return share;
}
