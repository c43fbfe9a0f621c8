import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { SHORT_LOCKS } from '../support/timings.js';
import { startDatasets } from './setup.js';

const keep = endedBy(afterAll);

test('an import that is killed halfway changes nothing, and what it had staged is freed', async () => {
  const redis = await keep(startRedis());
  const doomed = await keep(startDatasets({ redisUrl: redis.url, role: 'api', config: { timings: SHORT_LOCKS } }));
  const name = await doomed.create();
  const before = await doomed.cellsOf(name);
  const [log] = await redis.client.keys('*:collections:*:log');
  const logged = await redis.client.llen(log);

  const table = `fruit,name\n${Array.from({ length: 30_000 }, (_, index) => `f${index},Fruit\n`).join('')}`;
  const importing = doomed.put(name, { 'fruit.csv': table, 'lang/fr/fruit.csv': table }).catch((error) => error);
  while ((await redis.client.llen(log)) === logged);
  await doomed.gateway.kill();
  expect(await importing).toMatchObject({ code: 'connection_failed' });

  const next = await keep(startDatasets({ redisUrl: redis.url }));
  expect(await next.cellsOf(name)).toEqual(before);
  await eventually(async () => expect(await redis.client.llen(log)).toBe(logged));
  expect(await next.put(name)).toMatchObject({ version: 1, changed: false });
});
