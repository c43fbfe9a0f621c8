import { build } from './app/build.js';
import type { FirstJob } from './app/first-job.js';
import { followConfig, warnOfBudgets } from './app/reload.js';
import { serve } from './app/serve.js';
import { startChores, work } from './app/work.js';
import type { ConfigSource } from './config/config-source.js';
import type { Config } from './config/config.js';
import { setTimings } from './core/timings.js';
import { Lifetime } from './runtime/lifetime.js';
import { createLogger } from './runtime/logger.js';
import { startTracing } from './runtime/tracing/start-tracing.js';

export interface Gateway {
  url: string;
  /** Reads the configuration file now. */
  reload(): Promise<void>;
  /** Takes no more work, finishes the requests in flight, and lets go of everything. */
  close(): Promise<void>;
}

export async function startGateway(config: Config, source?: ConfigSource, firstJob?: FirstJob): Promise<Gateway> {
  setTimings(config.timings);
  const logger = createLogger(config.logLevel);
  const lifetime = new Lifetime(logger);
  try {
    await startTracing(config.role, lifetime, logger);
    const parts = await build(config, lifetime, logger, firstJob);
    const url = await serve(parts, lifetime);
    startChores(parts, lifetime);
    if (config.role !== 'api') await work(parts, lifetime);
    const reload = await followConfig(config, source, parts, lifetime);
    await warnOfBudgets(parts);
    const { providers } = parts.services;
    logger[providers.default || providers.routes.length > 0 ? 'info' : 'warn'](providers.describeDefault());
    return { url, reload, close: () => lifetime.end() };
  } catch (error) {
    await lifetime.end();
    throw error;
  }
}
