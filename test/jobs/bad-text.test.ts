import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

describe('one text that makes its request fail', () => {
  const shared = sharedGateway({ engine: { settings: { concurrency: 1 } }, spare: {} });
  const text = sentences(301);
  const failOn = (...bad: string[]) =>
    shared.engine.replyAlways(({ texts }) => (bad.some((each) => texts.includes(each)) ? 500 : undefined));

  test.each([0, 150, 300])('as item %i is isolated: the others are kept, and the error names it', async (item) => {
    const { gateway, engine } = shared;
    failOn(text[item]);
    const job = await gateway.translate({ text });
    expect(job.error).toMatchObject({ item, line: 1, attempts: 4, message: expect.stringContaining(`item ${item},`) });
    expect(engine.paidTexts().sort()).toEqual(text.toSpliced(item, 1).sort());
    expect(engine.requests.length).toBeLessThan(30);

    engine.reset();
    const resumed = await gateway.call('POST', `/v1/jobs/${job.id}/retry?wait=100`);
    expect(resumed.json.translations).toEqual({ es: inCapitals(text) });
    expect(engine.paidTexts()).toEqual([text[item]]);
  });

  test('is named by its line in a document', async () => {
    failOn(text[41]);
    const job = await shared.gateway.translate({ text: `<p>${text.join('</p>\n<p>')}</p>`, format: 'html' });
    expect(job.error).toMatchObject({ line: 42, column: 4 });
    expect(job.error).not.toHaveProperty('item');
  });

  test('goes to the fallback alone, as do several', async () => {
    const { gateway, spare } = shared;
    failOn(text[7], text[200]);
    const job = await gateway.translate({ text, fallback: ['spare'] });
    expect(job.translations).toEqual({ es: inCapitals(text) });
    expect(spare.paidTexts().sort()).toEqual([text[200], text[7]]);
  });

  test('is not searched for when every request fails: the part has its four attempts and no more', async () => {
    shared.engine.replyAlways(500);
    expect((await shared.gateway.translate({ text })).error).toMatchObject({ part: 1, attempts: 4 });
    expect(shared.engine.requests.map(({ texts }) => texts.length)).toEqual([301, 301, 1, 1]);
  });
});

describe('a step that kills its process', () => {
  const keep = endedBy(afterEach);

  test('fails its job after a few tries, and the gateway then stays up', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'deadly-'));
    await keep({ close: () => rm(folder, { recursive: true }) });
    const module = join(folder, 'deadly.mjs');
    const translate = `({ texts }) => (texts.includes('Deadly') ? process.kill(process.pid, 'SIGKILL') : texts)`;
    await writeFile(module, `export default { limits: { maxArrayLength: 1 }, translate: ${translate} };`);
    const redis = await keep(startRedis());
    // A worker dies as soon as it has the step, so no lock is too short for it.
    const timings = { queueLockMs: 500, stalledCheckMs: 200 };
    const options = { config: { providers: { own: { type: 'module', module } }, timings }, redisUrl: redis.url };
    const api = await keep(startGateway({ ...options, role: 'api' }));
    const { id } = await api.submit({ text: 'Deadly' });
    const ended = api.finished(id);

    let deaths = 0;
    for (;;) {
      const worker = await keep(startGateway({ ...options, role: 'worker' }));
      if ((await Promise.race([worker.exited.then(() => 'died'), ended])) !== 'died') break;
      deaths++;
    }
    expect([deaths, (await ended).error]).toMatchObject([5, { code: 'internal_error' }]);
    expect((await api.translate({ text: 'Tea' })).status).toBe('completed');
  });
});
