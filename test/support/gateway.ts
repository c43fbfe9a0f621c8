import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import type { Job } from '../../src/jobs/model/job.js';
import { startRedis } from './redis.js';
import { QUICK_TIMINGS } from './timings.js';
import { SHORT_RUN_FLAGS } from './v8-flags.js';

export const CLI = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

/** Benchmarks and long runs start gateways here too, and get Node as users have it. */
const NODE_FLAGS = process.env.JEST_WORKER_ID ? SHORT_RUN_FLAGS : [];

export interface GatewayOptions {
  /** The configuration file. Its `timings` are laid over `QUICK_TIMINGS`. */
  config?: Record<string, unknown>;
  /** A Redis of the caller's. Without it or `dataDir`, the gateway gets one of its own, which `stop` ends. */
  redisUrl?: string;
  /** Run the private Redis here. */
  dataDir?: string;
  role?: 'all' | 'api' | 'worker';
  port?: number;
  args?: string[];
  env?: Record<string, string>;
  /** The command of another release, which gets the configuration as it is. */
  program?: string;
  /** Sent with each call. */
  key?: string;
}

export interface CallOptions {
  /** A string or bytes go as they are; anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  key?: string;
}

/** Only what a process needs to run, so that no vendor's key or proxy of the developer's reaches a test. */
export function cleanEnvironment(more: Record<string, string> = {}) {
  return { PATH: process.env.PATH!, HOME: process.env.HOME ?? tmpdir(), TMPDIR: tmpdir(), ...more };
}

/** The built gateway as a process of its own, on a free port. Fails with its output if it does not start. */
export async function startGateway(options: GatewayOptions = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'gateway-'));
  const redis = options.redisUrl || options.dataDir ? undefined : await startRedis();
  const redisUrl = options.redisUrl ?? redis?.url;
  const file = join(folder, 'transplice.yaml');
  const config = { ...options.config, timings: { ...QUICK_TIMINGS, ...(options.config?.timings as object) } };
  await writeFile(file, stringify(options.program ? options.config : config, { aliasDuplicateObjects: false }));
  const flags = ['--config', file, '--data-dir', options.dataDir ?? folder, '--role', options.role ?? 'all'];
  const child = spawn(
    process.execPath,
    [
      ...NODE_FLAGS,
      options.program ?? CLI,
      'serve',
      '--port',
      String(options.port ?? 0),
      ...flags,
      ...(options.args ?? []),
    ],
    {
      env: cleanEnvironment({ ...(redisUrl && { REDIS_URL: redisUrl }), ...options.env }),
      stdio: ['ignore', 'pipe', 'pipe'],
    },
  );
  const exited = once(child, 'exit').then(([code]) => code as number | null);
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (log += text));

  /** Gives the exit code. */
  function kill(signal: NodeJS.Signals = 'SIGKILL') {
    child.kill(signal);
    return exited;
  }

  async function stop() {
    // A private Redis is the gateway's to end, so it gets the chance.
    await kill(options.dataDir ? 'SIGTERM' : 'SIGKILL');
    await redis?.stop();
    await rm(folder, { recursive: true, force: true });
  }

  const started = await Promise.race([once(child.stdout, 'data'), once(child, 'close').then(() => undefined)]);
  if (!started) {
    await stop();
    throw new Error(`The gateway did not start:\n${log}`);
  }
  const url = /http:\S+/.exec(String(started[0]))![0];

  async function call(method: string, path: string, { body, headers, key = options.key }: CallOptions = {}) {
    const raw = typeof body === 'string' || body instanceof Uint8Array || body instanceof FormData;
    const response = await fetch(url + path, {
      method,
      body: raw || body === undefined ? (body as RequestInit['body']) : JSON.stringify(body),
      headers: {
        ...(!raw && body !== undefined && { 'content-type': 'application/json' }),
        ...(key && { authorization: `Bearer ${key}` }),
        ...headers,
      },
    });
    const text = Buffer.from(await response.arrayBuffer()).toString();
    const json = /json/.test(response.headers.get('content-type') ?? '') && text ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, json };
  }

  async function expectJob(method: string, path: string, callOptions?: CallOptions): Promise<Job> {
    const { status, text, json } = await call(method, path, callOptions);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text}`);
    return json;
  }

  return {
    url,
    pid: child.pid!,
    configFile: file,
    /** Its Redis, if it has one of its own. */
    redis: redis!,
    log: () => log,
    call,
    /** From English into Spanish, unless the job says otherwise. */
    submit: (job: Record<string, unknown>, more?: CallOptions) =>
      expectJob('POST', '/v1/jobs', { body: { from: 'en', to: 'es', ...job }, ...more }),
    /** As `submit`, and waits for the end. */
    translate: (job: Record<string, unknown>, more?: CallOptions) =>
      expectJob('POST', '/v1/jobs?wait=110', { body: { from: 'en', to: 'es', ...job }, ...more }),
    job: (id: string, more?: CallOptions) => expectJob('GET', `/v1/jobs/${id}`, more),
    finished: (id: string, more?: CallOptions) => expectJob('GET', `/v1/jobs/${id}?wait=110`, more),
    exited,
    kill,
    stop,
  };
}

export type Gateway = Awaited<ReturnType<typeof startGateway>>;
