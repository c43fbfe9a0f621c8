import type { Redis } from 'ioredis';
import { migrateToFormat2 } from '../../src/migrations/format-2/migration.js';
import { checkFormat } from '../../src/migrations/migrate.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { commandsFor, readRecording, replay } from './snapshot.js';

const keep = endedBy(afterAll);
const { commands } = readRecording('format-1.json');
let redis: TestRedis;
let expected: string[][];
let jobCount: number;

async function restore() {
  await redis.client.flushall();
  await replay(redis.client, commands);
}

/** Without what depends on the clock or on the order of steps. */
async function contents() {
  return (await commandsFor(redis.client)).map(([write, key, ...values]) => {
    const isTimed = write === 'ZADD' && /:due-jobs$|:line:/.test(key);
    const steady = isTimed ? values.filter((_, index) => index % 2 === 1) : /:(stored|bytes)$/.test(key) ? [] : values;
    return [write, key, ...steady.sort()];
  });
}

/** A connection that sends nothing after its first `count` commands, as that of a killed process. */
async function dyingAfter(count: number): Promise<Redis> {
  const client = redis.client.duplicate();
  await client.ping();
  const send = client.sendCommand.bind(client);
  client.sendCommand = (command, stream) => {
    if (count-- > 0) return send(command, stream);
    command.reject(new Error('Killed.'));
    return command.promise;
  };
  return client;
}

beforeAll(async () => {
  redis = await keep(startRedis({ args: ['--appendonly', 'no'] }));
  await restore();
  jobCount = await redis.client.zcard('transplice:agenda');
  expect(await migrateToFormat2(redis.client, ['default'])).toBe(jobCount);
  expected = await contents();
});

test('a migration that is killed after any command goes on at the next start, to the same end', async () => {
  let count = 0;
  for (let hasFinished = false; !hasFinished; count++) {
    await restore();
    const client = await dyingAfter(count);
    hasFinished = await migrateToFormat2(client, ['default']).then(
      () => true,
      () => false,
    );
    await new Promise((resolve) => client.once('end', resolve).disconnect());

    expect(await checkFormat(redis.client)).toBe(!hasFinished);
    if (!hasFinished) await migrateToFormat2(redis.client, ['default']);
    expect(await contents()).toEqual(expected);
  }
  expect(count).toBeGreaterThan(15);
});

test('processes that start together convert each job once', async () => {
  await restore();
  const clients = [1, 2, 3].map(() => redis.client.duplicate());
  const counts = await Promise.all(clients.map((client) => migrateToFormat2(client, ['default'])));
  for (const client of clients) client.disconnect();

  expect(counts.reduce((sum, count) => sum + count)).toBe(jobCount);
  expect(await contents()).toEqual(expected);
});

test('a Redis that is full is migrated all the same, and its old queues go', async () => {
  await restore();
  await redis.client.rpush('transplice:queue:parts-pseudo:wait', 'entry');
  await redis.client.config('SET', 'maxmemory', 1);
  await migrateToFormat2(redis.client, ['default']).finally(() => redis.client.config('SET', 'maxmemory', 0));

  expect(await contents()).toEqual(expected);
  expect(await redis.client.keys('transplice:queue:*')).toEqual([]);
});

test('no job is left under a name that 0.1.0 knows, and the keys that it writes first refuse it', async () => {
  await restore();
  await migrateToFormat2(redis.client, ['default', 'idle']);

  expect((await redis.client.keys('*:job:*')).filter((key) => !key.includes(':job:v2:'))).toEqual([]);
  for (const command of [
    ['GET', 'transplice:reserved'],
    ['INCR', 'transplice:tenant:default:jobs:sequence'],
    ['INCR', 'transplice:tenant:idle:jobs:sequence'],
    ['ZCARD', 'transplice:agenda'],
    ['ZCARD', 'transplice:store:agenda'],
  ] as const) {
    await expect(redis.client.call(command[0], command[1])).rejects.toThrow('WRONGTYPE');
  }
});
