import { randomBytes } from 'node:crypto';
import { eventually } from '../support/lifetime.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

const QUOTA = { status: 403, body: JSON.stringify({ error: { code: 403001, message: 'The free quota is used up.' } }) };
const shared = sharedGateway({
  first: {
    limits: { maxItemLength: 2000, maxArrayLength: 20, maxTotalLength: 2000 },
    settings: { concurrency: 2, fallback: ['second'] },
  },
  second: { limits: { maxItemLength: 200, maxArrayLength: 2, maxTotalLength: 200 }, settings: { markup: false } },
  single: { limits: { maxArrayLength: 1 }, settings: { concurrency: 2 } },
  narrow: { languages: ['en', 'es'] },
});

describe('failover', () => {
  test('a job whose first provider dies half-way completes on a second with one-tenth of the limits', async () => {
    const { gateway, first, second } = shared;
    const paragraphs = Array.from(
      { length: 40 },
      (_, index) => `${sentences(15, `p${index}`).join(' ')} <a href="/">Go on</a> now.`,
    );
    const text = `<p>${paragraphs.join('</p><p>')}</p>`;
    first.replyAlways(() => (first.requests.length > 5 ? 'reset' : undefined));
    const job = await gateway.translate({ text, format: 'html' });

    expect(job.translations!.es).toBe(text.replace(/>[^<]+/g, (prose) => prose.toUpperCase()));
    expect(second.oversized).toEqual([]);
    const usageOf = (engine: typeof first) => ({
      // A request whose connection was reset may be billed too.
      sentCharacters: engine.requests.flatMap(({ texts }) => texts).join('').length,
      requests: engine.requests.length,
    });
    expect(job.usageByProvider).toEqual({ first: usageOf(first), second: usageOf(second) });
    const paid = [...first.paidTexts(), ...second.paidTexts()].join(' ').match(/p\d+ \d+\./g)!;
    expect(paid).toHaveLength(600);
    // Once the first is seen to be dead, later parts do not each spend four attempts on it.
    expect(first.requests.length).toBeLessThan(5 + 4 * 4);
  });

  test('a spent quota goes to the fallback at once, and without one fails the job', async () => {
    const { gateway, first, second } = shared;
    first.replyAlways(QUOTA);
    expect(await gateway.translate({ text: 'Tea' })).toMatchObject({
      translations: { es: 'TEA' },
      usageByProvider: { first: { requests: 1 }, second: { requests: 1 } },
    });
    expect(await gateway.translate({ text: 'Milk', fallback: [] })).toMatchObject({
      status: 'failed',
      error: { code: 'provider_quota_exceeded' },
    });
    expect(second.paidTexts()).toEqual(['Tea']);
  });

  test('a job can name its own fallback, and an error that cannot heal goes to none', async () => {
    const { gateway, first, second, single } = shared;
    first.replyInOrder(QUOTA, 400);
    await gateway.translate({ text: 'Tea', fallback: ['single'] });
    expect((await gateway.translate({ text: 'Milk' })).status).toBe('failed');
    expect([single.paidTexts(), second.requests]).toEqual([['Tea'], []]);
  });

  test('each target goes to the first fallback that has its languages', async () => {
    const { gateway, single, narrow, second } = shared;
    single.replyAlways(QUOTA);
    const text = sentences(6);
    const job = await gateway.translate({ text, to: ['es', 'fr'], provider: 'single', fallback: ['narrow', 'second'] });
    expect(job.translations).toEqual({ es: inCapitals(text), fr: inCapitals(text) });
    expect([narrow.paidTexts().sort(), second.paidTexts().sort()]).toEqual([text, text]);
  });

  test('a target that no fallback has stays with the first provider', async () => {
    const { gateway, single } = shared;
    single.replyAlways(({ to }) => (to === 'es' ? QUOTA : undefined));
    const text = sentences(6);
    const job = await gateway.translate({ text, to: ['es', 'fr'], provider: 'single', fallback: ['narrow'] });
    expect(job.translations).toEqual({ es: inCapitals(text), fr: inCapitals(text) });
  });

  test('when a provider calls everything too large, its fallback gets whole sentences', async () => {
    const { gateway, first, second } = shared;
    first.replyAlways(413);
    const text = sentences(30).join(' ');
    expect((await gateway.translate({ text })).translations).toEqual({ es: text.toUpperCase() });
    expect(second.paidTexts().filter((sent) => !/^This .*\.$/.test(sent))).toEqual([]);
  });

  test('when the fallback fails too, the job fails with its reason', async () => {
    shared.first.replyAlways(500);
    shared.second.replyAlways(502);
    expect((await shared.gateway.translate({ text: 'Tea' })).error).toMatchObject({
      provider: 'second',
      attempts: 4,
      reason: expect.stringContaining('502'),
    });
  });
});

describe('resume', () => {
  const retry = async (id: string) => (await shared.gateway.call('POST', `/v1/jobs/${id}/retry?wait=100`)).json;

  test('a failed job sends only what is missing, also with the memory off', async () => {
    const { gateway, single } = shared;
    const text = sentences(20);
    single.replyAlways(({ texts }) => (texts[0] === text[7] ? 401 : undefined));
    const failed = await gateway.translate({ text, provider: 'single', memory: false });
    expect(failed.status).toBe('failed');

    single.replyAlways(undefined);
    expect(await retry(failed.id)).toMatchObject({
      status: 'completed',
      error: null,
      translations: { es: inCapitals(text) },
    });
    expect(single.paidTexts().sort()).toEqual(text.sort());
    expect(await retry(failed.id)).toMatchObject({ status: 409, code: 'wrong_job_status' });
  });

  test('a job that failed at its fallback starts again with its first provider', async () => {
    const { gateway, first, second } = shared;
    first.replyAlways(QUOTA);
    second.replyAlways(401);
    const text = sentences(100);
    const failed = await gateway.translate({ text });
    expect(failed.error).toMatchObject({ provider: 'second' });
    await eventually(async () => expect(await gateway.redis.client.keys('transplice:queue:*:active')).toEqual([]));

    first.replyAlways(undefined);
    expect((await retry(failed.id)).translations).toEqual({ es: inCapitals(text) });
  });

  test('a job that was refused as too large is finished in words, not letters', async () => {
    const { gateway, single } = shared;
    single.replyAlways(413);
    const failed = await gateway.translate({ text: 'Bring a warm coat', provider: 'single' });
    single.replyAlways(undefined);
    expect((await retry(failed.id)).status).toBe('completed');
    expect(single.paidTexts()).toEqual(['Bring a warm coat']);
  });

  test('a job that is cancelled and resumed while its result is being stored has all of it', async () => {
    const { gateway } = shared;
    // Random digits compress badly, so the result is stored in several steps.
    const text = `<p>Tea</p><!--${[...randomBytes(600_000)].join('')}-->`;
    const to = ['es', 'de', 'fr', 'it', 'nl', 'pl', 'pt', 'ru', 'uk', 'sv', 'tr', 'cs'];
    const { id } = await gateway.submit({ text, format: 'html', to });
    const key = `transplice:tenant:default:job:v2:${id}`;
    while (!(await gateway.redis.client.hkeys(`${key}:blobs`)).some((chunk) => chunk.startsWith('result-')));
    await gateway.call('POST', `/v1/jobs/${id}/cancel`);
    await gateway.call('POST', `/v1/jobs/${id}/retry`);
    const result = await gateway.call('GET', `/v1/jobs/${id}/result?to=es&wait=100`);
    expect(result.text === text.replace('Tea', 'TEA')).toBe(true);
  });

  test('a resumed part has its three retries again', async () => {
    const { gateway, single } = shared;
    single.replyInOrder(...Array(7).fill(500));
    const failed = await gateway.translate({ text: 'Tea', provider: 'single' });
    expect([failed.status, (await retry(failed.id)).status]).toEqual(['failed', 'completed']);
  });

  test('requests that were in flight when a job was cancelled are not sent again', async () => {
    const { gateway, single } = shared;
    const text = sentences(8);
    const release = single.hold(3);
    const { id } = await gateway.submit({ text, provider: 'single', memory: false });
    await single.waitForRequests(5);
    await gateway.call('POST', `/v1/jobs/${id}/cancel`);
    expect((await gateway.call('POST', `/v1/jobs/${id}/retry`)).status).toBe(202);
    release();
    expect((await gateway.finished(id)).translations!.es).toEqual(inCapitals(text));
    expect(single.requests).toHaveLength(8);
  });

  test('all the failed jobs of a batch are resumed together', async () => {
    const { gateway, single } = shared;
    single.replyInOrder(401, undefined, 401, 401);
    const jobs = [];
    for (const [index, text] of sentences(4).entries())
      jobs.push(await gateway.translate({ text, provider: 'single', label: index < 3 ? 'batch' : 'other' }));
    expect((await gateway.call('POST', '/v1/jobs/retry?label=batch')).json).toEqual({ retried: 2 });
    const ended = await Promise.all(jobs.map(({ id }) => gateway.finished(id)));
    expect(ended.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed', 'failed']);
  });
});
