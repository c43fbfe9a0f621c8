import { setTimeout } from 'node:timers/promises';
import pRetry from 'p-retry';
import { ProviderError, type Languages } from '../../providers/provider.js';

const FRESH_MS = 60 * 60_000;
const FAILURE_REMEMBERED_MS = 30_000;
const MAX_WAIT_MS = 2000;

/** A provider's languages, fetched once for all callers. Only the first fetch is ever waited for, and not for long. */
export class LanguageList {
  #languages: Languages | undefined;
  #firstFetch: Promise<void> | undefined;
  #refreshAt = 0;

  constructor(
    private readonly fetchOnce: () => Promise<Languages>,
    private readonly closed: AbortSignal,
  ) {}

  async get(): Promise<Languages | undefined> {
    if (Date.now() >= this.#refreshAt) {
      const refreshed = this.#refresh();
      this.#firstFetch ??= Promise.race([refreshed, setTimeout(MAX_WAIT_MS, undefined, { ref: false })]);
    }
    await this.#firstFetch;
    return this.#languages;
  }

  async #refresh(): Promise<void> {
    this.#refreshAt = Infinity;
    const fetched = await pRetry(this.fetchOnce, {
      retries: 2,
      minTimeout: 200,
      signal: this.closed,
      shouldRetry: ({ error }) =>
        error instanceof ProviderError && error.kind === 'transient' && error.code !== 'provider_bad_reply',
    }).catch(() => undefined);
    // An empty list would refuse every job without saying why; the provider's own error does.
    const usable = fetched !== undefined && fetched.targets.length > 0;
    if (usable) this.#languages = fetched;
    this.#refreshAt = Date.now() + (usable ? FRESH_MS : FAILURE_REMEMBERED_MS);
  }
}
