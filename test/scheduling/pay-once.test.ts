import { startEngine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';
import { SHORT_LOCKS } from '../support/timings.js';

const page = (paragraphs: string[]) => `<p>${paragraphs.join('</p><p>')}</p>`;
const repeats = (texts: string[]) => texts.filter((text, index) => texts.indexOf(text) !== index);

describe('a text that several jobs need at the same moment', () => {
  const apiKeys = ['shop', 'blog'].map((tenant) => ({ tenant, key: `${tenant}-key-0123456789abcdef` }));
  const [shop, blog] = apiKeys.map(({ key }) => ({ key }));
  const shared = sharedGateway({ engine: { limits: { maxTotalLength: 600 }, latencyMs: 30 }, spare: {} }, { apiKeys });
  const waitsForAnother = (id: string) =>
    eventually(async () => expect((await shared.gateway.job(id, shop)).waitingFor).toEqual({ reason: 'another_job' }));

  test.each(['en', undefined])('is paid for once when a page is posted 20 times (from: %s)', async (from) => {
    const { gateway, engine } = shared;
    const paragraphs = sentences(60);
    const post = () => gateway.translate({ text: page(paragraphs), format: 'html', from }, shop);
    const jobs = await Promise.all(Array.from({ length: 20 }, post));

    expect(new Set(jobs.map(({ translations }) => translations!.es))).toEqual(new Set([page(inCapitals(paragraphs))]));
    expect(engine.paidTexts().sort()).toEqual(paragraphs.toSorted());
    expect(jobs.reduce((sum, { usage }) => sum + usage.sentCharacters, 0)).toBe(paragraphs.join('').length);
  });

  test('is paid for about once by 50 pages that share a menu and a footer, one by one and without from', async () => {
    const { gateway, engine } = shared;
    const menu = Array.from({ length: 20 }, (_, index) => `Section ${index}`);
    for (let number = 0; number < 50; number++) {
      const text = page([...menu, ...sentences(6, `of page ${number},`), ...sentences(8, 'of the footer,')]);
      await gateway.translate({ text, format: 'html', from: undefined }, shop);
    }
    const paid = engine.paidTexts();
    expect(repeats(paid).join('').length).toBeLessThan(0.03 * paid.join('').length);
  });

  test('is paid for by each tenant, and by each job with memory: false', async () => {
    const { gateway, engine } = shared;
    const release = engine.hold();
    const posts = [{ by: shop }, { by: blog }, { by: shop, memory: false }];
    const jobs = posts.map(({ by, memory }) => gateway.translate({ text: 'Tea', memory }, by));
    await eventually(() => expect(engine.requests.flatMap(({ texts }) => texts)).toEqual(['Tea', 'Tea', 'Tea']));
    release();
    await Promise.all(jobs);
  });

  test('is sent by the job that waited, if the first one fails', async () => {
    const { gateway, engine } = shared;
    let fail!: (status: number) => void;
    const failure = new Promise<number>((resolve) => (fail = resolve));
    engine.replyInOrder(() => failure);
    const first = await gateway.submit({ text: 'Tea' }, shop);
    await engine.waitForRequests(1);
    const second = await gateway.submit({ text: 'Tea' }, shop);
    await waitsForAnother(second.id);
    fail(400);
    expect((await gateway.finished(first.id, shop)).status).toBe('failed');
    expect(await gateway.finished(second.id, shop)).toMatchObject({ translations: { es: 'TEA' } });
  });

  test('reaches the job that waited even if the first is cancelled and erased, and the rest is not held up', async () => {
    const { gateway, engine } = shared;
    const release = engine.hold();
    const first = await gateway.submit({ text: 'Tea' }, shop);
    await engine.waitForRequests(1);
    engine.replyAlways(undefined);
    const second = await gateway.submit({ text: ['Tea', 'Milk'] }, shop);
    await waitsForAnother(second.id);
    expect(engine.paidTexts()).toEqual(['Milk']);
    await gateway.call('DELETE', `/v1/jobs/${first.id}`, shop);
    release();
    expect(await gateway.finished(second.id, shop)).toMatchObject({ translations: { es: ['TEA', 'MILK'] } });
    expect(repeats(engine.paidTexts())).toEqual([]);
    await eventually(async () => expect(await gateway.redis.client.keys('*:claims')).toEqual([]));
  });
});

describe('when the worker that claimed a text dies', () => {
  const keep = endedBy(afterEach);

  test('the jobs that wait for it complete, and only the request in flight is repeated', async () => {
    const [redis, engine] = await Promise.all([keep(startRedis()), keep(startEngine())]);
    const config = { providers: { engine: engine.provider() }, timings: SHORT_LOCKS };
    const start = (role: 'api' | 'worker') => keep(startGateway({ config, role, redisUrl: redis.url }));
    const [api, worker] = await Promise.all([start('api'), start('worker')]);
    const release = engine.hold();
    const first = await api.submit({ text: 'Tea' });
    await engine.waitForRequests(1);
    const second = await api.submit({ text: 'Tea' });
    await eventually(async () => expect((await api.job(second.id)).waitingFor?.reason).toBe('another_job'));
    await api.call('POST', `/v1/jobs/${first.id}/cancel`);
    await worker.kill();
    release();
    await start('worker');
    expect(await api.finished(second.id)).toMatchObject({ translations: { es: 'TEA' } });
    expect(engine.requests).toHaveLength(2);
  });
});

describe('whatever may be billed', () => {
  const shared = sharedGateway({ engine: { settings: { timeoutSeconds: 0.5 } } });

  test.each([
    ['an answer after the time-out', () => shared.engine.waitForRequests(2)],
    ['a reply that cannot be used', ['one', 'too many']],
  ])('is counted: %s', async (_, reply) => {
    shared.engine.replyInOrder(reply, 503);
    expect((await shared.gateway.translate({ text: 'Tea' })).usage).toMatchObject({ sentCharacters: 6, requests: 3 });
  });

  test('is counted: a connection that is reset after the request was written', async () => {
    shared.engine.replyInOrder('reset');
    const { usage } = await shared.gateway.translate({ text: 'Tea' });
    expect(usage).toMatchObject({ requests: 2, sentCharacters: 6 });
  });

  test('is bounded by maxCharacters, which a refused request does not use up', async () => {
    const { gateway, engine } = shared;
    engine.replyInOrder(503, 503);
    expect((await gateway.translate({ text: 'Tea', maxCharacters: 3 })).status).toBe('completed');
    engine.reset();
    engine.replyAlways(['one', 'too many']);
    expect(await gateway.translate({ text: 'Milk', maxCharacters: 9 })).toMatchObject({
      error: { code: 'max_characters_exceeded' },
      usage: { sentCharacters: 8 },
    });
    expect(engine.requests).toHaveLength(2);
  });
});

describe('a text that several jobs need, and that fails more slowly than they retry', () => {
  const shared = sharedGateway({ engine: { latencyMs: 250 } }, { jobs: { retryDelayMs: 40 } });

  test('ends each job after its four attempts, although they take it over from one another', async () => {
    const { gateway, engine } = shared;
    const sent = () => engine.requests.filter(({ texts }) => texts.includes('Tea')).length;
    // It relents at last, so that jobs which never run out of attempts fail this test instead of hanging it.
    engine.replyAlways(({ texts }) => (texts.includes('Tea') && sent() <= 12 ? 500 : undefined));
    const first = await gateway.submit({ text: 'Tea' });
    await engine.waitForRequests(1);
    const second = await gateway.submit({ text: 'Tea' });
    const failed = { status: 'failed', error: { attempts: 4 } };
    expect([await gateway.finished(first.id), await gateway.finished(second.id)]).toMatchObject([failed, failed]);
    expect(sent()).toBe(8);
  });
});
