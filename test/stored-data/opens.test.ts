import { readdirSync, readFileSync } from 'node:fs';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { CONFIG, ITEMS, PAGE, replay, type Snapshot } from './snapshot.js';

const FOLDER = new URL('../fixtures/stored-data/', import.meta.url);
const keep = endedBy(afterEach);

test.each(readdirSync(FOLDER))('what was stored as %s opens whole, and its unfinished jobs finish', async (name) => {
  const { commands, answers, unfinished }: Snapshot = JSON.parse(readFileSync(new URL(name, FOLDER), 'utf8'));
  const redis = await keep(startRedis());
  await replay(redis.client, commands);
  const gateway = await keep(startGateway({ config: CONFIG, redisUrl: redis.url }));

  for (const [path, answer] of Object.entries(answers))
    expect((await gateway.call('GET', path)).json).toMatchObject(answer as object);
  expect((await gateway.translate({ text: PAGE, format: 'html' })).usage.requests).toBe(0);

  const { translations } = await gateway.translate({ text: ITEMS, to: ['es', 'de'], memory: false });
  expect((await gateway.finished(unfinished.queued)).translations).toEqual({ de: translations!.de });
  const resumed = await gateway.call('POST', `/v1/jobs/${unfinished.cancelled}/retry?wait=100`);
  expect(resumed.json).toMatchObject({ translations: { es: translations!.es }, usage: { requests: ITEMS.length } });
});
