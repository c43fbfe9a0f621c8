import { copyKeys } from '../../src/backup/copy-keys.js';
import { forTest } from '../production/setup.js';
import { startRedis } from '../support/redis.js';

const ACCOUNTS = 2000;
const account = (index: number) => `transplice:account:${index % ACCOUNTS}`;

test.each([
  ['never stop', []],
  ['may not be paused, but stop now and then', ['-client|pause', '-memory']],
])('keys are copied as they all were at one instant, under writes that %s', async (_how, forbidden) => {
  const { client } = await forTest(startRedis());
  await client.mset(Object.fromEntries(Array.from({ length: ACCOUNTS }, (_, index) => [account(index), 10])));
  await client.set('another-program', 'secret');
  // Redis 6 cannot forbid a subcommand.
  await client.call('ACL', 'SETUSER', 'default', ...forbidden).catch(() => undefined);
  const writer = client.duplicate();
  const copy = new Map<string, Uint8Array | undefined>();
  let [entries, isCopying] = [0, true];
  const writing = (async () => {
    for (let step = 0; isCopying && (forbidden.length === 0 || step < 500); step++) {
      const transfer = writer
        .multi()
        .decr(account(step * 7))
        .incr(account(step * 13 + 1));
      await transfer
        .del(`transplice:token:${step}`)
        .set(`transplice:token:${step + 1}`, 0)
        .exec();
    }
  })();

  try {
    for await (const entry of copyKeys(client)) if (entry.type === 'key' && ++entries) copy.set(entry.key, entry.bytes);
  } finally {
    isCopying = false;
    await writing;
    writer.disconnect();
  }

  await client.flushall();
  await Promise.all([...copy].map(([key, bytes]) => bytes && client.restore(key, 0, Buffer.from(bytes))));
  const values = await client.mget(await client.keys('*'));
  expect(entries).toBeGreaterThan(ACCOUNTS + 1);
  expect(values).toHaveLength(ACCOUNTS + 1);
  expect(values.reduce((sum, value) => sum + Number(value), 0)).toBe(10 * ACCOUNTS);
});
