import { eventually } from '../support/lifetime.js';
import { sentences, sharedGateway } from '../support/shared-gateway.js';

const page = (paragraphs: string[], href = '/a') =>
  `<p>See <a href="${href}">the plan</a> first.</p><p>${paragraphs.join('</p><p>')}</p>`;

describe('the translation memory', () => {
  const shared = sharedGateway({
    engine: {},
    other: {},
    single: { limits: { maxArrayLength: 1 }, settings: { concurrency: 1 } },
  });

  test.each(['en', undefined])(
    'after one paragraph is edited only that is sent, and after a link changes nothing (from: %s)',
    async (from) => {
      const { gateway, engine } = shared;
      const paragraphs = sentences(30);
      await gateway.translate({ text: page(paragraphs), format: 'html', from });
      engine.reset();

      const edited = paragraphs.with(12, 'This one is new.');
      const second = await gateway.translate({ text: page(edited), format: 'html', from });
      const third = await gateway.translate({ text: page(edited, '/b'), format: 'html', from });
      expect(engine.paidTexts()).toEqual(['This one is new.']);
      expect(second.usage).toMatchObject({ sentCharacters: 16, memoryCharacters: third.usage.memoryCharacters - 16 });
      expect(third).toMatchObject({
        from: 'en',
        usage: { requests: 0 },
        translations: { es: expect.stringContaining('SEE <a href="/b">THE PLAN</a>') },
      });
    },
  );

  test('two phrases that differ only in a placeholder share an entry, and each gets its own back', async () => {
    await shared.gateway.translate({ text: 'Hi {a}' });
    expect(await shared.gateway.translate({ text: 'Hi {b}' })).toMatchObject({
      translations: { es: 'HI {b}' },
      usage: { requests: 0 },
    });
  });

  test.each([{ to: 'fr' }, { from: 'de' }, { provider: 'other' }])(
    'does not answer a job that differs by %j',
    async (difference) => {
      const { gateway } = shared;
      await gateway.translate({ text: 'Tea' });
      expect((await gateway.translate({ text: 'Tea', ...difference })).usage.requests).toBe(1);
    },
  );

  test('with memory: false it is neither read nor written', async () => {
    const { gateway, engine } = shared;
    for (const memory of [false, true, false]) await gateway.translate({ text: 'Tea', memory });
    expect(engine.requests).toHaveLength(3);
  });

  test('a tenant can erase it', async () => {
    const { gateway, engine } = shared;
    await gateway.translate({ text: 'Tea' });
    expect((await gateway.call('DELETE', '/v1/memory')).status).toBe(204);
    await gateway.translate({ text: 'Tea' });
    expect(engine.requests).toHaveLength(2);
  });

  test('jobs that were all planned before any had run still pay once for what they share', async () => {
    const { gateway, single } = shared;
    const release = single.hold();
    const jobs = [];
    for (const sentence of sentences(5))
      jobs.push(await gateway.submit({ text: ['Home', sentence], provider: 'single' }));
    release();
    for (const { id } of jobs) expect((await gateway.finished(id)).translations!.es[0]).toBe('HOME');
    expect(single.paidTexts().filter((text) => text === 'Home')).toHaveLength(1);
  });

  test('it holds no readable text', async () => {
    const { gateway } = shared;
    await gateway.translate({ text: 'Zanzibar ferry' });
    const entries = await gateway.redis.client.hgetallBuffer('transplice:tenant:default:memory:entries');
    expect(Object.keys(entries)).toHaveLength(1);
    expect(Object.entries(entries).join()).not.toMatch(/zanzibar/i);
  });
});

describe('a memory with a small cap', () => {
  const shared = sharedGateway({ engine: {} }, { memory: { maxBytes: 10_000 } });

  test('forgets what was used longest ago', async () => {
    const { gateway, engine } = shared;
    await gateway.translate({ text: ['Kept', 'Dropped'] });
    for (const word of 'abcdefgh') await gateway.translate({ text: ['Kept', ...sentences(10, word)] });
    engine.reset();
    await gateway.translate({ text: ['Kept', 'Dropped'] });
    expect(engine.paidTexts()).toEqual(['Dropped']);
    expect(Number(await gateway.redis.client.get('transplice:tenant:default:memory:bytes'))).toBeLessThanOrEqual(
      10_000,
    );
  });
});

describe('a memory with a short life', () => {
  const shared = sharedGateway({ engine: {} }, { memory: { days: 3 / 86_400 } });

  test('keeps an entry from its last use, and forgets an unused one', async () => {
    const { gateway, engine } = shared;
    await gateway.translate({ text: ['Used', 'Unused'] });
    await eventually(async () => {
      await gateway.translate({ text: 'Used' });
      expect(await gateway.redis.client.hlen('transplice:tenant:default:memory:entries')).toBe(1);
    });
    await gateway.translate({ text: ['Used', 'Unused'] });
    expect(engine.paidTexts()).toEqual(['Used', 'Unused', 'Unused']);
  });
});
