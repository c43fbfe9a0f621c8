import { pino } from 'pino';
import { StorageError } from '../../src/core/errors.js';
import { refusalFor } from '../../src/http/problems.js';
import { RedisConnections, whenReady } from '../../src/redis/connections.js';
import { LazyQueue } from '../../src/redis/queues.js';
import { replyOf } from '../../src/runtime/threads/thread-calls.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';

const forTest = endedBy(afterEach);

async function connect() {
  const server = await forTest(startRedis());
  const connections = await forTest(new RedisConnections({ url: server.url }, pino({ enabled: false })));
  const redis = connections.failFast();
  await whenReady(redis, 20_000);
  const queue = await new LazyQueue('work', redis).open();
  const writes = [
    () => redis.set('a', 1),
    () => redis.eval("return redis.call('SET', 'a', 1)", 0),
    () => queue.add('entry', {}),
  ];
  const failures = () => Promise.all(writes.map((write) => write().catch((error) => error)));
  return { server, redis, failures };
}

test("a full Redis fails commands, scripts and BullMQ's calls as full", async () => {
  const { server, failures } = await connect();
  await server.client.config('SET', 'maxmemory', 1);

  for (const error of await failures()) {
    expect(error).toBeInstanceOf(StorageError);
    expect(refusalFor(error).code).toBe('overloaded');
  }
});

test('a Redis that is away fails them as unavailable', async () => {
  const { server, failures } = await connect();
  await server.kill();

  for (const error of await failures()) expect(refusalFor(error).code).toBe('storage_unavailable');
});

test('a wrong command is no storage failure, whatever it quotes', async () => {
  const { redis } = await connect();

  const error = await redis.call('NONSENSE', 'Connection is closed', 'OOM here').catch((error) => error);

  expect(error.message).toContain('Connection is closed');
  expect(error).not.toBeInstanceOf(StorageError);
});

test.each(['connect ECONNREFUSED 192.0.2.1:443', 'The model is BUSY now', 'OOM command not allowed'])(
  'an error from elsewhere that says "%s" is not taken for one',
  (message) => expect(refusalFor(new Error(message)).code).toBe('internal_error'),
);

test("a thread's reply keeps the kind of a storage failure", async () => {
  const reply = await replyOf(() => Promise.reject(new StorageError('full', 'No room')));

  expect(structuredClone(reply)).toEqual({ storageFailure: ['full', 'No room'] });
});
