import { ProviderError } from './provider.js';

const UNIT_MS: Record<string, number> = { second: 1000, minute: 60_000, hour: 3_600_000, day: 86_400_000 };
const MINUTE_MS = 60_000;
const CLOCK_MARGIN_MS = 1000;
/** The server's operator may have raised the limit since. */
const LIMIT_REMEMBERED_MS = 3_600_000;

interface Limit {
  texts: number;
  forgetAt: number;
  spent: { texts: number; at: number }[];
}

/**
 * LibreTranslate counts each text of an array as a request, and may ban a client for meeting 429 a few times. It names
 * its limit only in that refusal, so the first one is remembered, and what would draw another is not sent.
 */
export class LibreTranslatePace {
  readonly #limitByWindowMs = new Map<number, Limit>();

  async send<Reply>(texts: number, call: () => Promise<Reply>): Promise<Reply> {
    this.#requireRoom(texts);
    const spending = { texts, at: Date.now() };
    for (const { spent } of this.#limitByWindowMs.values()) spent.push(spending);
    try {
      return await call();
    } catch (error) {
      throw error instanceof ProviderError && error.kind === 'throttled' ? this.#learnFrom(error) : error;
    } finally {
      // The server counts a request when it has answered it.
      spending.at = Date.now();
    }
  }

  #requireRoom(texts: number): void {
    const now = Date.now();
    for (const [windowMs, limit] of this.#limitByWindowMs) {
      if (now > limit.forgetAt) {
        this.#limitByWindowMs.delete(windowMs);
        continue;
      }
      const message = `The server takes ${limit.texts} texts in ${windowMs / 1000} s.`;
      if (texts > limit.texts) throw new ProviderError('provider_request_too_large', message);
      limit.spent = limit.spent.filter(({ at }) => at + windowMs > now);
      if (limit.spent.reduce((sum, each) => sum + each.texts, texts) <= limit.texts) continue;
      const retryAfterMs = limit.spent[0]!.at + windowMs - now + CLOCK_MARGIN_MS;
      throw new ProviderError('provider_rate_limited', message, { retryAfterMs });
    }
  }

  /** The refusal, with the wait that it implies. It reads "Slowdown: 20 per 1 minute". */
  #learnFrom({ code, message, retryAfterMs }: ProviderError): ProviderError {
    const [, texts, count, unit] = /([1-9]\d*) per (\d+) (second|minute|hour|day)/.exec(message) ?? [];
    if (unit === 'day') return new ProviderError('provider_quota_exceeded', message);
    const windowMs = unit ? Number(count) * UNIT_MS[unit]! : MINUTE_MS;
    const waitMs = retryAfterMs ?? windowMs + CLOCK_MARGIN_MS;
    if (unit) {
      const now = Date.now();
      // The window is full until the wait is over.
      const spent = [{ texts: Number(texts), at: now + Math.min(0, waitMs - windowMs) }];
      this.#limitByWindowMs.set(windowMs, {
        texts: Number(texts),
        forgetAt: now + waitMs + LIMIT_REMEMBERED_MS,
        spent,
      });
    }
    return new ProviderError(code, message, { retryAfterMs: waitMs });
  }
}
