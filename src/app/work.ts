import { catalogKind } from '../catalogs/catalog.js';
import { CHECK_INTERVAL_MS } from '../catalogs/replicas.js';
import { wakeAffordable } from '../collections/filler/budget-waits.js';
import { tenantsOf } from '../config/config.js';
import { timings } from '../core/timings.js';
import { datasetKind } from '../datasets/datasets.js';
import { openJobs } from '../jobs/open-jobs.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { BudgetAlerts } from '../usage/alerts.js';
import { startWebhookWorker } from '../webhooks/webhook-worker.js';
import type { Parts } from './build.js';

/** The upkeep that every process does, whatever its role. */
export function startChores({ config, keys, jobSide, catalogs, replicas, refills }: Parts, lifetime: Lifetime): void {
  lifetime.chore('Tending the keys', timings.keySweepMs, () => keys.sweep());
  lifetime.chore('The reconciler', timings.sweepMs, jobSide.reconcile);
  const { files } = jobSide;
  if (files) {
    lifetime.chore('Erasing files', timings.sweepMs, () => files.sweep());
    lifetime.chore('Looking for orphaned files', timings.orphanMs, () => files.findOrphans(lifetime.stopping));
  }
  lifetime.chore("Counting tenants' storage", timings.jobReviewMs, () => jobSide.recount(tenantsOf(config)));
  lifetime.chore("Following glossaries' changes", timings.firstReviewMs, () => refills.sweep());
  lifetime.chore('Checking the cached catalogs', CHECK_INTERVAL_MS, () => replicas.checkAll());
  for (const file of config.catalogs.settingsFrom) {
    const read = (): Promise<void> => catalogs.remote.read(file, lifetime.stopping);
    lifetime.chore("Reading a catalog's settings", file.intervalSeconds * 1000, read);
  }
}

/** Starts what a process does unless its role is `api`: webhook calls, provider requests and the filler. */
export async function work(
  { config, connections, redis: failFast, services, jobSide, filler, pruner, catalogCorrections }: Parts,
  lifetime: Lifetime,
): Promise<void> {
  const { metrics, logger } = services;
  const redis = connections.waiting();
  const onAttempt = (outcome: string): void => metrics.webhookAttempted(outcome);
  const webhookWorker = startWebhookWorker({ redis, settings: config.webhooks, logger, onAttempt });
  lifetime.onStop(() => webhookWorker.close());
  const jobWorkers = await openJobs(redis, config, services).startWorkers();
  lifetime.chore('Tending the providers', timings.sweepMs, jobSide.tendProviders);
  lifetime.onStop(() => jobWorkers.close());
  const alerts = new BudgetAlerts(services.budgets, jobSide.webhooks, logger);
  lifetime.chore('Watching the budgets', timings.sweepMs, () => alerts.sweep());
  lifetime.chore('Resuming fills that wait for a budget', timings.sweepMs, () =>
    wakeAffordable(failFast, services.budgets),
  );
  lifetime.chore('Bringing corrections into catalogs', timings.sweepMs, () => catalogCorrections.sweep());
  const filling = filler.run(lifetime.stopping, logger);
  lifetime.onStop(() => filling);
  if (config.history.days ?? config.history.versions) {
    const prune = (): Promise<void> =>
      pruner.pruneAll(tenantsOf(config), [catalogKind.name, datasetKind.name], lifetime.stopping);
    lifetime.chore('Pruning history', timings.historySweepMs, prune);
  }
}
