import { workerData } from 'node:worker_threads';
import { pino } from 'pino';
import { openBlobs } from './blobs/open-blobs.js';
import type { Config } from './config/config.js';
import { setTimings, timings } from './core/timings.js';
import { ProviderRegistry } from './engines/registry.js';
import type { JobRef } from './jobs/model/spec.js';
import { openTasks, type JobConfig } from './jobs/open-tasks.js';
import type { HeavyCall } from './jobs/run/heavy-tasks.js';
import { RedisConnections, whenReady, type RedisAddress } from './redis/connections.js';
import { replyOf, type ThreadReply } from './runtime/threads/thread-calls.js';

// A worker thread shares no objects with its process, so it builds the few that it needs from the same settings.
const config = workerData as Config & JobConfig & { redis: RedisAddress };
setTimings(config.timings);
const redis = new RedisConnections(config.redis, pino({ enabled: false })).failFast();
const opening = Promise.all([ProviderRegistry.create(config.providers), openBlobs(config.storage)]).then(
  ([providers, blobs]) => ({ providers, ...openTasks(redis, providers, config, blobs) }),
);
// A failure is reported to the task that waits for it.
opening.catch(() => undefined);

/** Loading this module is all there is to do. */
export function warmUp(): void {}

export default async function run({ name, input, current }: HeavyCall): Promise<ThreadReply> {
  const { providers, tasks, lastRead } = await opening;
  // A thread runs one task at a time.
  const { routing, ...tenantConfig } = current;
  providers.routing = routing;
  Object.assign(config, tenantConfig);
  // Two documents at once would double the thread's memory.
  if (name !== 'assemble' || lastRead.jobId !== (input as JobRef).id) lastRead.drop();
  const reply = await replyOf(async () => {
    await whenReady(redis, timings.redisCommandMs);
    return tasks[name](input as never);
  });
  return { ...reply, holds: lastRead.jobId };
}
