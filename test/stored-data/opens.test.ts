import { readdirSync } from 'node:fs';
import { temporaryFolder } from '../support/folders.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { CONFIG, ITEMS, LARGE_PAGE, PAGE, readRecording, RECORDINGS, replay, writeFiles } from './snapshot.js';

const keep = endedBy(afterEach);

test.each(readdirSync(RECORDINGS))(
  'what was stored as %s opens whole, and its unfinished jobs finish',
  async (name) => {
    const { commands, files = {}, answers, unfinished } = readRecording(name);
    const { path: dir } = await keep(temporaryFolder());
    writeFiles(dir, files);
    const redis = await keep(startRedis());
    await replay(redis.client, commands);
    const gateway = await keep(startGateway({ config: { ...CONFIG, storage: { dir } }, redisUrl: redis.url }));

    for (const [path, answer] of Object.entries(answers))
      expect((await gateway.call('GET', path)).json).toMatchObject(answer as object);
    expect((await gateway.translate({ text: PAGE, format: 'html' })).usage.requests).toBe(0);

    const { translations } = await gateway.translate({ text: ITEMS, to: ['es', 'de'], memory: false });
    expect((await gateway.finished(unfinished.queued)).translations).toEqual({ de: translations!.de });
    const resumed = await gateway.call('POST', `/v1/jobs/${unfinished.cancelled}/retry?wait=100`);
    expect(resumed.json).toMatchObject({ translations: { es: translations!.es }, usage: { requests: ITEMS.length } });
    if (!unfinished.queuedFile) return;
    const page = await gateway.translate({ text: LARGE_PAGE, format: 'html', to: 'de' });
    expect((await gateway.finished(unfinished.queuedFile)).translations).toEqual(page.translations);
  },
);
