import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';

export interface TestRedis {
  /** The path of its socket or, with `tcp`, a `redis://` URL. */
  url: string;
  port: number | undefined;
  /** The folder that holds its files. */
  directory: string;
  /** For looking inside. It reconnects after a restart. */
  client: Redis;
  /** As `kill -9`. */
  kill(): Promise<void>;
  /** Kills it if it still runs, and starts it again from its own disk. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A real redis-server of the test's own. `args` come last, so they override the defaults. */
export async function startRedis({ tcp = false, args = [] as string[] } = {}): Promise<TestRedis> {
  const directory = await mkdtemp(join(tmpdir(), 'redis-'));
  const port = tcp ? await freePort() : undefined;
  const persistence = ['--save', '', '--appendonly', 'yes', '--appendfsync', 'always'];
  return run(directory, port, [], [...persistence, ...args]);
}

/** A Sentinel that watches a primary as `main` and fails over on its own word. `args` give it its port. */
export async function startSentinel(primaryPort: number, settings: string[], args: string[]): Promise<TestRedis> {
  const directory = await mkdtemp(join(tmpdir(), 'sentinel-'));
  const file = join(directory, 'sentinel.conf');
  const watch = [
    `monitor main 127.0.0.1 ${primaryPort} 1`,
    'down-after-milliseconds main 1500',
    'failover-timeout main 5000',
  ];
  await writeFile(file, [...watch.map((line) => `sentinel ${line}`), ...settings, ''].join('\n'));
  return run(directory, undefined, [file, '--sentinel'], args);
}

async function run(directory: string, port: number | undefined, first: string[], last: string[]): Promise<TestRedis> {
  const socket = join(directory, 'redis.sock');
  const place = ['--bind', '127.0.0.1', '--port', String(port ?? 0), '--unixsocket', socket, '--dir', directory];
  const command = [...first, ...place, ...last];
  let server = await launch(command);
  const client = new Redis(socket, { maxRetriesPerRequest: null, retryStrategy: () => 50, lazyConnect: true });
  client.on('error', () => undefined);

  async function kill() {
    if (server.exitCode !== null || server.signalCode !== null) return;
    server.kill('SIGKILL');
    await once(server, 'exit');
  }

  return {
    url: port ? `redis://127.0.0.1:${port}` : socket,
    port,
    directory,
    client,
    kill,
    async restart() {
      await kill();
      server = await launch(command);
    },
    async stop() {
      client.disconnect();
      await kill();
      await rm(directory, { recursive: true, force: true });
    },
  };
}

function launch(args: string[]): Promise<ChildProcess> {
  return new Promise((resolve, reject) => {
    const server = spawn('redis-server', args, { stdio: ['ignore', 'pipe', 'pipe'] });
    let log = '';
    const read = (chunk: Buffer) => {
      log += chunk;
      if (/ready to accept connections|\+monitor/i.test(log)) resolve(server);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('error', reject);
    server.on('close', () => reject(new Error(`redis-server did not start:\n${log}`)));
  });
}
