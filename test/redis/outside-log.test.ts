import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startGateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis, type TestRedis } from '../support/redis.js';

const keep = endedBy(afterEach);
const [, ...composeArgs] = parse(readFileSync('compose.yaml', 'utf8')).services.redis.command as string[];
const config = { defaultProvider: 'fake', providers: { fake: { type: 'pseudo' } } };
const HOUR_MS = 3_600_000;
const STAMP = 'transplice:log-rewritten';

const start = (redis: TestRedis) => keep(startGateway({ config, redisUrl: redis.url }));

function onDisk({ directory }: TestRedis, text: string) {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .some((file) => readFileSync(join(file.parentPath, file.name)).includes(text));
}

async function expectNextRewriteWithinADay({ client }: TestRedis) {
  await eventually(async () => expect(await client.pttl(STAMP)).toBeGreaterThan(HOUR_MS));
  expect(await client.pttl(STAMP)).toBeLessThanOrEqual(23 * HOUR_MS);
}

test("with compose.yaml's Redis, a deleted job's text leaves the disk within a day, and other jobs stay", async () => {
  const redis = await keep(startRedis({ args: composeArgs }));
  const first = await start(redis);
  const secret = randomBytes(12).toString('hex');
  const kept = await first.translate({ text: 'Keep me' });
  const { id } = await first.translate({ text: `Code ${secret}` });
  await first.call('DELETE', `/v1/jobs/${id}`);
  expect(onDisk(redis, secret)).toBe(true);
  await expectNextRewriteWithinADay(redis);

  // The day passes, and a process makes its next check.
  await redis.client.del(STAMP);
  const second = await start(redis);

  await eventually(() => expect(onDisk(redis, secret)).toBe(false));
  await expectNextRewriteWithinADay(redis);
  await redis.restart();
  await eventually(async () => expect((await second.job(kept.id)).translations).toEqual(kept.translations));
});

test.each([
  ['removed', ['--rename-command', 'BGREWRITEAOF', '']],
  ['denied', ['--user', 'default', 'on', 'nopass', '~*', '&*', '+@all', '-bgrewriteaof']],
])('where the command is %s, the gateway works, and warns once a day', async (_how, args) => {
  const redis = await keep(startRedis({ args }));
  await redis.client.set('transplice:format', 2);
  const gateway = await start(redis);

  await expectNextRewriteWithinADay(redis);
  await eventually(() => expect(gateway.log()).toMatch(/deleted text stays there\. Allow BGREWRITEAOF/));
  expect((await gateway.translate({ text: 'Hello' })).status).toBe('completed');
});
