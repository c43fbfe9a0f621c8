import { GatewayError } from '../core/errors.js';
import { canonicalLanguage } from '../core/languages.js';
import type { ProviderRegistry } from '../engines/registry.js';

/** What the command that starts a gateway is about to ask of it. */
export interface FirstJob {
  from?: string;
  to: string;
  provider?: string;
}

/** Lets that job's provider get ready while the gateway starts. Apertium takes about as long. */
export function warmUpFor(job: FirstJob, providers: ProviderRegistry): void {
  const from = typeof job.from === 'string' ? canonicalLanguage(job.from) : undefined;
  if (from === undefined) return;
  try {
    const provider = job.provider === undefined ? providers.route(from, job.to) : providers.find(job.provider);
    provider?.warmUp?.(from, job.to);
  } catch (error) {
    // The job itself will be refused, with the reason.
    if (!(error instanceof GatewayError)) throw error;
  }
}
