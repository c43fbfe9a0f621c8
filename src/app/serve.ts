import type { IncomingMessage } from 'node:http';
import { tenantsOf } from '../config/config.js';
import { Access } from '../http/access.js';
import { Bodies } from '../http/bodies.js';
import { compatibleRoutes } from '../http/compatible/compatible-routes.js';
import { createApi } from '../http/create-api.js';
import { listen } from '../http/listen.js';
import { openApiRoutes } from '../http/openapi/openapi-routes.js';
import { catalogRoutes } from '../http/routes/catalog-routes.js';
import { consoleRoutes } from '../http/routes/console-routes.js';
import { correctionRoutes } from '../http/routes/correction-routes.js';
import { datasetRoutes } from '../http/routes/dataset-routes.js';
import { formatRoutes } from '../http/routes/format-routes.js';
import { glossaryRoutes } from '../http/routes/glossary-routes.js';
import { healthRoutes } from '../http/routes/health-routes.js';
import { jobRoutes } from '../http/routes/job-routes.js';
import { keyRoutes } from '../http/routes/key-routes.js';
import { providerRoutes } from '../http/routes/provider-routes.js';
import { reviewRoutes } from '../http/routes/review-routes.js';
import { usageRoutes } from '../http/routes/usage-routes.js';
import { webhookRoutes } from '../http/routes/webhook-routes.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { TENANTS_LEFT_OUT } from '../runtime/tenant-metrics.js';
import { Ledger } from '../usage/ledger.js';
import type { Parts } from './build.js';

/** Starts the HTTP server, and gives its URL. A worker answers only for its health and metrics. */
export async function serve(parts: Parts, lifetime: Lifetime): Promise<string> {
  const { config, redis, registry, catalogs, datasets } = parts;
  const { providers, budgets, threads, metrics, logger } = parts.services;
  const { jobs, deduplication, webhooks, readBacklog } = parts.jobSide;
  const { stopping } = lifetime;
  const access = new Access(parts.keys, config.catalogs.allowedOrigins);
  const readMetrics = async (request: IncomingMessage): Promise<string> => {
    const showsTenants = await access.isFromOperator(request);
    // While Redis is away the gauges keep their last values.
    await Promise.allSettled([
      readBacklog(tenantsOf(config)).then((backlog) => metrics.show(backlog)),
      showsTenants && budgets.readAll().then((all) => metrics.tenants.showBudgets(all)),
    ]);
    return (await registry.metrics()) + (showsTenants ? await metrics.tenants.registry.metrics() : TENANTS_LEFT_OUT);
  };
  const bodies = new Bodies(config.http, parts.jobSide.files !== undefined, () => config.hasSeveralTenants);
  const routes = healthRoutes(redis, stopping, readMetrics, parts.privateRedis?.diskFault);
  if (config.role !== 'worker') {
    routes.push(
      ...jobRoutes(jobs, bodies),
      ...reviewRoutes(jobs),
      ...correctionRoutes(parts.jobSide.corrections, bodies, threads),
      ...providerRoutes(providers),
      ...formatRoutes(),
      ...webhookRoutes(webhooks, jobs),
      ...keyRoutes(parts.keys),
      ...usageRoutes(new Ledger(redis), budgets),
      ...catalogRoutes(catalogs, bodies),
      ...datasetRoutes(datasets, bodies),
      ...glossaryRoutes(parts.glossaries, bodies, threads),
      ...compatibleRoutes(jobs, bodies, deduplication, providers, parts.glossaries, threads, budgets),
      ...consoleRoutes(),
      ...openApiRoutes(routes),
    );
  }
  const listener = await listen(createApi(routes, { access, bodies, logger, stopping }), config.host, config.port);
  lifetime.onStop(async () => {
    await listener.close();
    await parts.keys.sweep().catch(() => undefined);
  });
  return listener.url;
}
