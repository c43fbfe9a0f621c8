import { readFileSync } from 'node:fs';
import pMap from 'p-map';
import { request } from 'undici';
import { DEFAULT_TIMINGS } from '../src/core/timings.js';
import { formatById, type FormatId } from '../src/formats/registry.js';
import type { Job } from '../src/jobs/model/job.js';
import { startEngine, type Engine, type EngineOptions } from '../test/support/engine.js';
import { temporaryFolder } from '../test/support/folders.js';
import { startGateway, type Gateway } from '../test/support/gateway.js';
import { startRedis, type TestRedis } from '../test/support/redis.js';
import { buildRelease, type Release } from '../test/support/release.js';

export interface Rig {
  gateway: Gateway;
  engine: Engine;
  redis: TestRedis;
  /** Posts a job and waits for it to complete. */
  run(body: Record<string, unknown> | Buffer, query?: Record<string, string>): Promise<Job>;
}

export interface RigOptions extends EngineOptions {
  concurrency?: number;
  /** Worker processes beside the gateway, which then only answers HTTP. */
  workers?: number;
  /** Runs release 0.1.0 instead of the present build. */
  isRelease?: boolean;
  /** Further settings. */
  config?: Record<string, unknown>;
}

export const COMMON_LIMITS = { maxArrayLength: 128, maxItemLength: 30_000, maxTotalLength: 30_000 };

let release: Release | undefined;

/** The command of 0.1.0, which is built on first use. */
export async function releaseProgram(): Promise<string> {
  return (release ??= await buildRelease()).program;
}

export const removeRelease = () => release?.close();

/** A module of the build. Run through tsx, each closure in it would cost more. */
export function built(path: string) {
  return import(new URL(`../dist/src/${path}.js`, import.meta.url).href);
}

/** The built gateway with its default settings, on a fresh Redis that syncs every write to disk, and a local engine. */
export async function withRig<Result>(
  { concurrency = 16, workers = 0, isRelease, config: more, ...options }: RigOptions,
  use: (rig: Rig) => Promise<Result>,
) {
  const program = isRelease ? await releaseProgram() : undefined;
  const [files, redis, engine] = await Promise.all([
    temporaryFolder(),
    startRedis(),
    startEngine({ record: false, limits: COMMON_LIMITS, ...options }),
  ]);
  const newer = !isRelease && { timings: DEFAULT_TIMINGS, storage: { dir: files.path } };
  const config = { ...more, providers: { engine: engine.provider({ concurrency }) }, ...newer };
  const processes: Gateway[] = [];
  try {
    for (const role of workers === 0 ? ['all'] : ['api', ...Array(workers).fill('worker')]) {
      processes.push(await startGateway({ program, config, role, redisUrl: redis.url }));
    }
    const [gateway] = processes;
    const run: Rig['run'] = async (body, query = {}) => {
      const raw = Buffer.isBuffer(body);
      const search = new URLSearchParams({
        wait: '300',
        ...(raw && { from: 'en', to: 'es', translations: 'false' }),
        ...query,
      });
      const response = await request(`${gateway.url}/v1/jobs?${search}`, {
        method: 'POST',
        headers: { 'content-type': raw ? formatById(query.format as FormatId).mediaTypes[0] : 'application/json' },
        body: raw ? body : JSON.stringify({ from: 'en', to: 'es', ...body }),
        headersTimeout: 0,
      });
      const job = (await response.body.json()) as Job;
      if (job.status !== 'completed') throw new Error(`A job did not complete: ${JSON.stringify(job)}`);
      return job;
    };
    return await use({ gateway, engine, redis, run });
  } finally {
    await Promise.all(processes.map((process) => process.stop()));
    await Promise.all([engine.close(), redis.stop(), files.close()]);
  }
}

/** Linux counts a process's time in these. */
const TICK_MS = 10;

export function processorMsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return TICK_MS * (Number(fields[11]) + Number(fields[12]));
}

async function readInfo({ client }: TestRedis, field: string): Promise<number> {
  return Number(new RegExp(`^${field}:([\\d.]+)`, 'm').exec(await client.info())![1]);
}

export const redisMemory = (redis: TestRedis) => readInfo(redis, 'used_memory');

/** The processor time that Redis has used on its one thread for commands. */
export async function redisProcessorMs(redis: TestRedis): Promise<number> {
  return (
    1000 * ((await readInfo(redis, 'used_cpu_sys_main_thread')) + (await readInfo(redis, 'used_cpu_user_main_thread')))
  );
}

/** Sends each text to the provider in a request of its own, with no gateway between. */
export async function callDirectly({ url }: Engine, texts: string[], concurrency: number): Promise<void> {
  const send = async (Text: string) => {
    const options = { method: 'POST', body: JSON.stringify([{ Text }]) };
    await (await request(`${url}/translate?from=en&to=es`, options)).body.json();
  };
  await pMap(texts, send, { concurrency });
}
