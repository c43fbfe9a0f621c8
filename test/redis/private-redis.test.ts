import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { startPrivateRedis } from '../../src/redis/embedded/private-redis.js';

const cleanups: (() => unknown)[] = [];
let dataDir: string;

beforeEach(() => {
  dataDir = fs.mkdtempSync(join(tmpdir(), 'transplice-test-'));
  const root = dataDir;
  cleanups.push(() => fs.rmSync(root, { recursive: true, force: true }));
});

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

async function start(folder = dataDir) {
  const server = await startPrivateRedis(folder, pino({ level: 'silent' }));
  cleanups.push(() => server.stop());
  const redis = connect(server.socketPath);
  await redis.ping();
  return { ...server, redis };
}

function connect(socketPath: string) {
  const redis = new Redis(socketPath, { retryStrategy: () => 20, maxRetriesPerRequest: null, disconnectTimeout: 0 });
  redis.on('error', () => {});
  cleanups.push(() => redis.disconnect());
  return redis;
}

/** A process that runs the private Redis as a gateway does, and outlives Ctrl-C as one that is finishing its work. */
function spawnOwner(env = {}) {
  const script = `
    import { pino } from 'pino';
    import { startPrivateRedis } from ${JSON.stringify(resolve('dist/src/redis/embedded/private-redis.js'))};
    process.on('SIGINT', () => console.log('interrupted'));
    await startPrivateRedis(process.argv[1], pino({ level: 'silent' })).then(
      (server) => { process.on('SIGTERM', server.stop); console.log(server.socketPath); },
      (error) => console.log(error.name + ': ' + error.message),
    );`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, dataDir], {
    detached: true,
    env: { ...process.env, ...env },
  });
  const exited = once(child, 'exit');
  cleanups.push(() => (child.kill(), exited));
  const nextLine = async () => String((await once(child.stdout, 'data'))[0]).trim();
  return { child, exited, nextLine };
}

const inFolder = (...names: string[]) => join(dataDir, 'redis', ...names);
const redisPid = () => Number(fs.readFileSync(inFolder('redis.pid'), 'utf8'));
const logFiles = () => fs.readdirSync(inFolder('appendonlydir')).map((name) => inFolder('appendonlydir', name));
const newestLog = () => logFiles().findLast((path) => path.endsWith('.incr.aof'))!;

test('it is durable, never evicts, opens no port and is closed to other users', async () => {
  dataDir = join(dataDir, 'new');
  const { redis } = await start();
  const setting = async (name) => ((await redis.config('GET', name)) as string[])[1];

  expect(await Promise.all(['port', 'appendonly', 'appendfsync', 'maxmemory-policy', 'save'].map(setting))).toEqual([
    '0',
    'yes',
    'always',
    'noeviction',
    '',
  ]);
  for (const path of [dataDir, inFolder(), inFolder('redis.sock')]) expect(fs.statSync(path).mode & 0o777).toBe(0o700);
  expect(await redis.info('server')).toContain(`process_id:${redisPid()}\r`);
});

test.each([
  ['deep', 'd'.repeat(150)],
  ['oddly named', 'my "data" #1 100%?é'],
])('data survives a restart in a %s folder, and stopping leaves no process or link', async (_, name) => {
  dataDir = join(dataDir, name);
  const first = await start();
  await first.redis.set('job', 'kept');
  const pid = redisPid();
  await first.stop();

  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  expect(fs.existsSync(resolve(first.socketPath, '../..'))).toBe(false);
  expect(await (await start()).redis.get('job')).toBe('kept');
});

test('after kill -9 of the gateway, the next one replaces its Redis and has all the data', async () => {
  const owner = spawnOwner();
  await connect(await owner.nextLine()).set('job', 'kept');
  const orphan = redisPid();
  owner.child.kill('SIGKILL');
  await owner.exited;

  const { redis } = await start();

  expect(await redis.get('job')).toBe('kept');
  expect(redisPid()).not.toBe(orphan);
  expect(fs.readFileSync(inFolder('redis.log.previous'), 'utf8')).toContain('ready to exit');
});

test('of gateways that start at the same moment, one runs and the others are told what to do', async () => {
  const lines = await Promise.all([1, 2, 3, 4].map(() => spawnOwner().nextLine()));

  const refusals = lines.filter((line) => /^StartupError: Another Transplice .*--data-dir.*REDIS_URL/.test(line));
  expect(refusals).toHaveLength(3);
  expect(await connect(lines.find((line) => !refusals.includes(line))!).ping()).toBe('PONG');
});

test('a process that has come to own a stale pid is left alone', async () => {
  const bystander = spawn('cat');
  cleanups.push(() => bystander.kill());
  fs.mkdirSync(inFolder());
  fs.writeFileSync(inFolder('redis.pid'), String(bystander.pid));

  await (await start()).stop();

  bystander.stdin.write('alive');
  expect(String((await once(bystander.stdout, 'data'))[0])).toBe('alive');
});

test.each([
  ['a whole log', ''],
  ['half a command', '*3\r\n$3\r\nSET\r\n$3\r\njob\r\n$40\r\nto'],
  ['half a transaction', '*1\r\n$5\r\nMULTI\r\n*2\r\n$3\r\nDEL\r\n$3\r\njob\r\n'],
  ['the zeros of a power cut', '*3\r\n$3\r\nSE' + '\0'.repeat(100_000)],
])('a Redis that dies leaving %s is back on the same socket with its data', async (_, tail) => {
  const { redis } = await start();
  await redis.set('job', 'kept');
  fs.appendFileSync(newestLog(), tail);

  const closed = new Promise((resolve) => redis.once('close', resolve));
  process.kill(redisPid(), 'SIGKILL');
  await closed;

  expect(await redis.get('job')).toBe('kept');
});

test('a log damaged in the middle stops start-up with the cure, and is not cut', async () => {
  const first = await start();
  await first.redis.set('job', 'kept');
  await first.stop();
  const damaged = fs.readFileSync(newestLog(), 'utf8').replace('*3', '!3');
  fs.writeFileSync(newestLog(), damaged);

  await expect(start()).rejects.toMatchObject({
    name: 'StartupError',
    message: expect.stringContaining('check-aof'),
  });
  expect(fs.readFileSync(newestLog(), 'utf8')).toBe(damaged);
});

test('Ctrl-C in the terminal leaves Redis to the gateway that is still finishing', async () => {
  const owner = spawnOwner();
  const redis = connect(await owner.nextLine());
  const pid = redisPid();

  process.kill(-owner.child.pid!, 'SIGINT');

  expect(await owner.nextLine()).toBe('interrupted');
  // Redis acts on a signal at its next tick, ten times a second.
  await redis.blpop('nothing', 0.3);
  expect(redisPid()).toBe(pid);
});

test('deleted text leaves the disk once a day, even if the gateway only ever runs for a moment', async () => {
  const onDisk = () => logFiles().some((path) => fs.readFileSync(path).includes('private'));
  const first = await start();
  await first.redis.set('job', 'private');
  await first.redis.del('job');
  await first.stop();
  await (await start()).stop();
  expect(onDisk()).toBe(true);

  const yesterday = new Date(Date.now() - 25 * 60 * 60 * 1000);
  fs.utimesSync(inFolder('last-rewrite'), yesterday, yesterday);
  await (await start()).stop();

  expect(onDisk()).toBe(false);
  expect(fs.statSync(inFolder('last-rewrite')).mtimeMs).toBeGreaterThan(yesterday.getTime() + 1000);
});

test('stopping while Redis is being restarted leaves none running', async () => {
  const { stop } = await start();
  process.kill(redisPid(), 'SIGKILL');
  while (fs.existsSync(inFolder('redis.pid'))) await sleep(5);

  await stop();

  expect(fs.existsSync(inFolder('redis.pid'))).toBe(false);
  expect(await (await start()).redis.ping()).toBe('PONG');
});

test('valkey-server is used where that is the installed name, and with neither the message says what to install', async () => {
  const bin = join(dataDir, 'bin');
  fs.mkdirSync(bin);
  expect(await spawnOwner({ PATH: bin }).nextLine()).toMatch(/^StartupError: .*install redis-server.*REDIS_URL/);

  const installed = ['redis-server', 'valkey-server']
    .flatMap((name) => process.env.PATH!.split(':').map((folder) => join(folder, name)))
    .find((path) => fs.existsSync(path))!;
  fs.symlinkSync(installed, join(bin, 'valkey-server'));
  expect(await connect(await spawnOwner({ PATH: bin }).nextLine()).ping()).toBe('PONG');
});
