import { testCorpus } from '../support/corpus.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

describe('a plan', () => {
  const limits = { maxItemLength: 700, maxArrayLength: 20, maxTotalLength: 4000, maxRequestLength: 5000 };
  const shared = sharedGateway({
    engine: { limits, settings: { pricePerMillionCharacters: 20 } },
    // It cuts paragraphs as the first does, but a book takes tens of requests, not hundreds.
    roomy: { limits: { ...limits, maxArrayLength: 100, maxTotalLength: 20_000, maxRequestLength: 25_000 } },
  });

  async function expectExact(job: Record<string, unknown>, provider: 'engine' | 'roomy' = 'engine') {
    const { gateway, [provider]: engine } = shared;
    engine.reset();
    const body = { from: 'en', to: ['es', 'fr'], provider, ...job };
    const { json: plan } = await gateway.call('POST', '/v1/plans', { body });
    expect(engine.requests).toEqual([]);
    const { usage } = await gateway.translate({ ...body, maxCharacters: plan.usage.sentCharacters });
    const received = engine.requests.map(
      ({ to, texts, bytes }) => `${to} ${texts.length} ${[...texts.join('')].length} ${bytes}`,
    );
    const planned = plan.parts.map(
      (part) => `${part.to} ${part.maxArrayLength} ${part.characters} ${part.maxRequestLength}`,
    );
    expect(received.sort()).toEqual(planned.sort());
    expect(usage).toEqual(plan.usage);
    return plan;
  }

  test('sends nothing, and its figures are what the provider then receives, memory counted', async () => {
    const text = [...sentences(100), sentences(100, 'long').join(' ')];
    const first = await expectExact({ text: text.slice(50) });
    expect(first.price).toBeCloseTo((first.usage.sentCharacters * 20) / 1e6, 6);
    const second = await expectExact({ text });
    expect(second.usage.memoryCharacters).toBe(first.usage.sentCharacters);
    expect((await shared.gateway.translate({ text })).translations!.es).toEqual(inCapitals(text));
  });

  testCorpus('is exact for a real document', async (file) => {
    const text = file.read();
    await expectExact({ text, format: file.format }, text.length > 100_000 ? 'roomy' : 'engine');
  });
});
