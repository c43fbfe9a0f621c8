import fc from 'fast-check';
import { echo } from '../support/engine.js';
import { generatedText } from '../support/generated-markup.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

describe('stated limits', () => {
  const shared = sharedGateway({
    bytes: { limits: { maxRequestLength: 131_072, maxArrayLength: 50, maxItemLength: 10_000, maxTotalLength: 50_000 } },
    oneString: { limits: { maxArrayLength: 1, maxItemLength: 500 } },
    plainString: { limits: { maxArrayLength: 1, maxItemLength: 500 }, settings: { markup: false } },
    short: { limits: { maxItemLength: 12 } },
  });

  test('20 items of 9 KB keep within all four limits at once', async () => {
    const { gateway, bytes } = shared;
    const text = sentences(20).map((sentence) => sentence + '山'.repeat(3000));
    expect((await gateway.translate({ text })).translations!.es).toEqual(inCapitals(text));
    expect(bytes.oversized).toEqual([]);
    expect(bytes.requests).toHaveLength(2);
  });

  test.each(['oneString', 'plainString'] as const)(
    'a document that fits goes in one request to %s, without its skipped elements',
    async (provider) => {
      const text =
        '<style>p { color: red }</style><h1>Tea</h1><noscript>Enable it</noscript><p>Bring a <em>warm</em> coat</p>';
      const job = await shared.gateway.translate({ text, format: 'html', provider });
      expect(job.translations!.es).toBe(
        text.replace('Tea', 'TEA').replace('Bring a <em>warm</em> coat', 'BRING A <em>WARM</em> COAT'),
      );
      const sent =
        provider === 'oneString' ? '<p>Tea</p><p>Bring a <g1>warm</g1> coat</p>' : 'Tea\n\nBring a {1}warm{/1} coat';
      expect(shared[provider].paidTexts()).toEqual([sent]);
    },
  );

  test('segments that shared an element and do not come apart again are sent singly', async () => {
    const { gateway, plainString } = shared;
    plainString.translate = (text) => text.replace(/\s+/g, ' ').toUpperCase();
    const job = await gateway.translate({ text: 'Milk\n\nBread', provider: 'plainString' });
    expect(job.translations!.es).toBe('MILK\n\nBREAD');
    expect(plainString.paidTexts().sort()).toEqual(['Bread', 'Milk', 'Milk\n\nBread']);
  });

  test('an engine that keeps running segments together soon gets no more that share an element', async () => {
    const { gateway, plainString } = shared;
    plainString.translate = (text) => text.replace(/\s+/g, ' ').toUpperCase();
    const text = sentences(500).join('\n\n');
    expect((await gateway.translate({ text, provider: 'plainString' })).translations!.es).toBe(text.toUpperCase());
    // Of 30 parts: the one that is forgiven, and a full window in flight.
    expect(plainString.paidTexts().filter((sent) => sent.includes('\n')).length).toBeLessThanOrEqual(1 + 8);
  });

  test('without from, a long paragraph that is posted again is cut as before, and so is all remembered', async () => {
    const text = sentences(60, 'on the art. It is').join(' ');
    const again = () => shared.gateway.translate({ text, from: null, provider: 'oneString' });
    await again();
    expect((await again()).usage.sentCharacters).toBe(0);
  });

  test('two sentences cut apart are spaced as the target language is', async () => {
    const { gateway, short } = shared;
    const dictionary = {
      'It rains.': '雨が降っている。',
      'We wait.': '私たちは待つ。',
      '雨が降っている。': 'It rains.',
      '私たちは待つ。': 'We wait.',
    };
    short.translate = (text) => dictionary[text];
    const japanese = (await gateway.translate({ text: 'It rains. We wait.', to: 'ja', provider: 'short' }))
      .translations!.ja;
    expect(japanese).toBe('雨が降っている。私たちは待つ。');
    expect(
      (await gateway.translate({ text: japanese, from: 'ja', to: 'en', provider: 'short' })).translations!.en,
    ).toBe('It rains. We wait.');
  });
});

describe('a real cap below the stated one', () => {
  const shared = sharedGateway({ engine: {} });

  test('on 413 the part is cut smaller and the job goes on', async () => {
    const { gateway, engine } = shared;
    engine.limits = { maxTotalLength: 45_000 };
    engine.translate = (text) => text.replaceAll('山', '川');
    const job = await gateway.translate({ text: '山道'.repeat(30_000), from: 'ja', to: 'zh' });
    expect(job.translations!.zh === '川道'.repeat(30_000)).toBe(true);
    expect(engine.oversized).toHaveLength(1);
  });

  test('an array is halved until it fits, and no item is cut or joined to another', async () => {
    const { gateway, engine } = shared;
    engine.limits = { maxArrayLength: 3 };
    const text = sentences(20);
    expect((await gateway.translate({ text })).translations!.es).toEqual(inCapitals(text));
    expect(engine.paidTexts().sort()).toEqual(text.sort());
  });

  test('a provider that calls everything too large fails the job', async () => {
    shared.engine.replyAlways(413);
    const job = await shared.gateway.translate({ text: sentences(50).join(' ') });
    expect(job).toMatchObject({ status: 'failed', error: { code: 'provider_request_too_large' } });
  });
});

describe('random limits', () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  const limits = fc.sample(
    fc.record({
      maxItemLength: between(8, 120),
      maxArrayLength: between(1, 9),
      maxTotalLength: between(8, 300),
      maxRequestLength: between(40, 400),
    }),
    { seed: 4, numRuns: 8 },
  );
  const shared = sharedGateway(
    Object.fromEntries(
      limits.map((each, index) => [
        `p${index}`,
        { limits: each, translate: echo, settings: { markup: index % 2 === 0 } },
      ]),
    ),
  );

  test('no request breaks one, and an engine that echoes gives any input back', async () => {
    const item = fc.oneof(generatedText, fc.string({ unit: 'grapheme' }), fc.string({ unit: 'binary' }));
    await fc.assert(
      fc.asyncProperty(
        fc.oneof(item, fc.array(item)),
        between(0, 7),
        fc.constantFrom('en', undefined),
        async (text, index, from) => {
          const job = await shared.gateway.translate({
            text,
            from,
            format: 'text',
            provider: `p${index}`,
            memory: false,
          });
          expect(job.translations).toEqual({ es: text });
          expect(shared[`p${index}`].oversized).toEqual([]);
        },
      ),
      { seed: 5, numRuns: 80 },
    );
  });
});
