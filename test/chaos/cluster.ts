import { setTimeout as sleep } from 'node:timers/promises';
import { FILES_KEY, isMarker } from '../../src/blobs/agree-on-storage.js';
import { DiskBlobs } from '../../src/blobs/disk-blobs.js';
import { temporaryFolder } from '../support/folders.js';
import { startGateway, type CallOptions, type Gateway } from '../support/gateway.js';
import { startRedis } from '../support/redis.js';

export const PROCESSES = ['api', 'api', 'worker', 'worker', 'worker'] as const;

/** Redis, or an index in `PROCESSES`. */
export type Victim = 'redis' | number;

/** Two APIs and three workers on one Redis and one folder of files, any of which can be killed and started again. */
export async function startCluster(config: Record<string, unknown>, signal: AbortSignal) {
  const redis = await startRedis({ tcp: true });
  const files = await temporaryFolder();
  const everStarted: Gateway[] = [];
  const current: Gateway[] = [];
  let turn = 0;

  async function start(index: number) {
    current[index] = await startGateway({
      config: { ...config, storage: { dir: files.path } },
      redisUrl: redis.url,
      role: PROCESSES[index],
    });
    everStarted.push(current[index]);
  }

  async function stop() {
    await Promise.all(everStarted.map((gateway) => gateway.stop()));
    await redis.stop();
    await files.close();
  }

  await allSettled(PROCESSES.map((_, index) => start(index))).catch(async (error) => {
    await stop();
    throw error;
  });
  return {
    async killAndRestart(victim: Victim, downMs: number) {
      const alreadyDead = victim === 'redis' ? await redis.kill() : await current[victim].kill();
      if (typeof alreadyDead === 'number') throw new Error(`A process exited by itself, with code ${alreadyDead}.`);
      await sleep(downMs);
      await (victim === 'redis' ? redis.restart() : start(victim));
    },
    /** As a client would: tries each API in turn until one gives an answer that is not "try again". */
    async call(method: string, path: string, options?: CallOptions) {
      for (; ; await sleep(100, undefined, { signal })) {
        const answer = await current[turn++ % 2].call(method, path, options).catch(() => undefined);
        if (answer && answer.status !== 503) return answer;
      }
    },
    /** Whether a job's files are due to be erased, at once or later. */
    isDueForErasing: async (id: string) =>
      (await redis.client.zrangebyscore(FILES_KEY, 0, '(+inf')).some((name) => name.endsWith(id)),
    /** The ids of the jobs that have files. */
    async fileOwners() {
      const ids = [];
      for await (const owner of new DiskBlobs(files.path).list()) if (!isMarker(owner)) ids.push(owner.id);
      return ids;
    },
    loggedErrors: () =>
      everStarted
        .flatMap((gateway) => gateway.log().split('\n'))
        .filter((line) => /"level":"(error|fatal)"/.test(line)),
    stop,
  };
}

/** As `Promise.all`, but nothing is still starting when it fails. */
export async function allSettled(work: Promise<unknown>[]) {
  await Promise.allSettled(work);
  await Promise.all(work);
}
