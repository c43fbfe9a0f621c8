import type { ProviderRegistry } from '../../engines/registry.js';
import type { Glossaries } from '../../glossaries/glossaries.js';
import type { Jobs, RequestDeduplication } from '../../jobs/index.js';
import type { Threads } from '../../runtime/threads/threads.js';
import type { Budgets } from '../../usage/budgets.js';
import type { Bodies } from '../bodies.js';
import type { Route } from '../route.js';
import { deeplAccountRoutes } from './deepl/account-routes.js';
import { deeplGlossaryRoutes } from './deepl/glossary-routes.js';
import { deeplTranslationRoutes } from './deepl/translation-routes.js';
import { intentoProviderRoutes } from './intento/provider-routes.js';
import { intentoRoutes } from './intento/routes.js';
import { VendorJobs } from './vendor-jobs.js';

/** Other vendors' APIs, over the same jobs as the gateway's own. */
export function compatibleRoutes(
  jobs: Jobs,
  bodies: Bodies,
  deduplication: RequestDeduplication,
  providers: ProviderRegistry,
  glossaries: Glossaries,
  threads: Threads,
  budgets: Budgets,
): Route[] {
  const vendorJobs = new VendorJobs(jobs, deduplication, bodies, threads, providers, glossaries);
  return [
    ...deeplTranslationRoutes(vendorJobs, jobs, bodies),
    ...deeplAccountRoutes(providers, vendorJobs.providers, bodies, budgets),
    ...deeplGlossaryRoutes(glossaries, bodies),
    ...intentoRoutes(vendorJobs, jobs),
    ...intentoProviderRoutes(providers, vendorJobs.providers),
  ];
}
