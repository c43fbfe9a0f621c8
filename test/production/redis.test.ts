import { execFile } from 'node:child_process';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Engine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';
import { freePort, startRedis, startSentinel } from '../support/redis.js';
import { SHORT_LOCKS } from '../support/timings.js';
import { configFor, forFile, forTest, lines, shouted, startOneByOneEngine } from './setup.js';

const run = promisify(execFile);
/** Read in a thread, which has a connection of its own. */
const LARGE_JOB = { text: `<!--${'padding '.repeat(20_000)}--><p>Hello</p>`, format: 'html' };

let engine: Engine;
let folder: string;

beforeAll(async () => {
  engine = await forFile(startOneByOneEngine());
  folder = await mkdtemp(join(tmpdir(), 'files-'));
});
afterAll(() => rm(folder, { recursive: true }));
beforeEach(() => engine.reset());

const start = (redis: Record<string, unknown>) =>
  forTest(startGateway({ config: configFor(engine, { redis }), dataDir: join(folder, 'unused') }));
const startOn = async (...args: string[]) => start({ url: (await forTest(startRedis({ args }))).url });

describe('start-up', () => {
  test.each(['allkeys-lru', 'volatile-ttl'])('refuses a Redis that evicts by %s', async (policy) => {
    await expect(startOn('--maxmemory-policy', policy)).rejects.toThrow('Set "maxmemory-policy noeviction"');
  });

  test('says loudly that a Redis does not persist', async () => {
    const gateway = await startOn('--appendonly', 'no');

    await eventually(() => expect(gateway.log()).toMatch(/"level":"warn".*REDIS DOES NOT PERSIST/));
  });

  test('takes a Redis that hides CONFIG, as managed ones do', async () => {
    const gateway = await startOn('--rename-command', 'CONFIG', '');

    expect(await gateway.translate({ text: 'Hello' })).toMatchObject({ status: 'completed' });
  });

  test('refuses a replica', async () => {
    const primary = await forTest(startRedis({ tcp: true }));

    await expect(startOn('--replicaof', '127.0.0.1', String(primary.port))).rejects.toThrow('Redis is a replica');
  });

  test('names a wrong password as the cause, without showing it', async () => {
    const { port } = await forTest(startRedis({ tcp: true, args: ['--requirepass', 'right'] }));

    const error = await start({ url: `redis://:guessed@127.0.0.1:${port}` }).catch((failure) => failure);

    expect(error.message).toMatch(/WRONGPASS.*Check REDIS_URL/);
    expect(error.message).not.toContain('guessed');
  });

  test('marks its data with a format version, and refuses a later one', async () => {
    const redis = await forTest(startRedis());
    const gateway = await start({ url: redis.url });
    expect(await redis.client.get('transplice:format')).toBe('2');
    expect(gateway.log()).not.toContain('"level":"warn"');

    await redis.client.set('transplice:format', 3);

    await expect(start({ url: redis.url })).rejects.toThrow('data in format 3');
  });
});

describe('TLS', () => {
  const tls = () => ({
    caFile: join(folder, 'cert.pem'),
    certFile: join(folder, 'cert.pem'),
    keyFile: join(folder, 'key.pem'),
  });

  beforeAll(() =>
    run('openssl', [
      ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test'.split(' '),
      ...['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', tls().keyFile, '-out', tls().certFile],
    ]),
  );

  const tlsArgs = (port: number) => [
    ...['--tls-port', String(port), '--tls-ca-cert-file', tls().caFile, '--tls-replication', 'yes'],
    ...['--tls-cert-file', tls().certFile, '--tls-key-file', tls().keyFile],
  ];

  async function startSecureRedis() {
    const port = await freePort();
    await forTest(startRedis({ args: [...tlsArgs(port), '--requirepass', 'p@ss/word'] }));
    return { port, url: `rediss://:${encodeURIComponent('p@ss/word')}@127.0.0.1:${port}/3` };
  }

  test('works with a private authority, a client certificate, a password and a database', async () => {
    const gateway = await start({ url: (await startSecureRedis()).url, tls: tls() });

    expect(await gateway.translate(LARGE_JOB)).toMatchObject({ status: 'completed' });
  });

  test('refuses a certificate that no trusted authority signed', async () => {
    await expect(start({ url: (await startSecureRedis()).url })).rejects.toThrow(/self.signed certificate/);
  });

  test('works through Sentinel, with passwords', async () => {
    const [primary, port] = [await startSecureRedis(), await freePort()];
    const settings = ['sentinel auth-pass main p@ss/word', 'requirepass watch'];
    await forTest(startSentinel(primary.port, settings, tlsArgs(port)));

    const gateway = await start({
      url: primary.url.replace(/@127.*\//, '@sentinel/'),
      sentinel: { name: 'main', hosts: [`127.0.0.1:${port}`], password: 'watch' },
      tls: tls(),
    });

    expect(await gateway.translate(LARGE_JOB)).toMatchObject({ status: 'completed' });
  });
});

test.each(['dies', 'is demoted'])('with Sentinel, a job carries on when the primary %s', async (fate) => {
  const primary = await forTest(startRedis({ tcp: true, args: ['--repl-diskless-sync-delay', '0'] }));
  const replica = await forTest(startRedis({ tcp: true, args: ['--replicaof', '127.0.0.1', String(primary.port)] }));
  await eventually(async () => expect(await replica.client.info()).toContain('master_link_status:up'));
  const port = await freePort();
  const sentinel = await forTest(startSentinel(primary.port!, [], ['--port', String(port)]));
  const gateway = await start({ sentinel: { name: 'main', hosts: [`127.0.0.1:${port}`] } });
  const receiver = await forTest(startReceiver());
  await gateway.translate(LARGE_JOB);
  const text = lines(10);
  engine.reset();
  const release = engine.hold(4);
  const { id } = await gateway.submit({ text, webhookUrl: receiver.url });
  await engine.waitForRequests(6);
  await primary.client.multi().set('replicated', 1).exec();
  await primary.client.wait(1, 0);

  if (fate === 'dies') await primary.kill();
  else await eventually(() => sentinel.client.call('SENTINEL', 'FAILOVER', 'main'));
  await eventually(async () => expect(await replica.client.info('clients')).toMatch(/blocked_clients:[1-9]/));
  release();

  await receiver.waitForCalls();
  expect(await eventually(() => gateway.job(id))).toMatchObject({ status: 'completed', translations: shouted(text) });
  expect(await eventually(() => gateway.translate(LARGE_JOB))).toMatchObject({ status: 'completed' });
  expect((await replica.client.keys(`*${id}*`)).length).toBeGreaterThan(0);
});

describe('a backup of the private Redis', () => {
  // The backup holds the locks of the requests in flight, which the restored gateway waits out.
  const startIn = (name: string) =>
    forTest(startGateway({ config: configFor(engine, { timings: SHORT_LOCKS }), dataDir: join(folder, name) }));

  test('made while it runs restores results, secrets and unfinished jobs', async () => {
    const gateway = await startIn('live');
    const done = await gateway.translate({ text: lines(2) });
    const { json: secret } = await gateway.call('GET', '/v1/webhooks/secret');
    const text = lines(3);
    const release = engine.hold();
    const unfinished = await gateway.submit({ text });

    const backup = join(folder, 'backup.rdb');
    await run('redis-cli', ['-s', join(folder, 'live/redis/redis.sock'), '--rdb', backup]);
    release();
    await cp(backup, join(folder, 'restored/redis/appendonly.aof'));
    const restored = await startIn('restored');

    expect(await restored.job(done.id)).toEqual(done);
    expect((await restored.call('GET', '/v1/webhooks/secret')).json).toEqual(secret);
    expect(await restored.finished(unfinished.id)).toMatchObject({ translations: shouted(text) });
  });
});
