import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { completion, openai } from '../support/vendors/openai.js';
import { startVendor, type Vendor } from '../support/vendors/vendor.js';

const keep = endedBy(afterAll);
let model: Vendor;
let gateway: Gateway;

beforeAll(async () => {
  model = await keep(startVendor(openai));
  const providers = { model: { ...model.entry, pricePerMillionInputTokens: 2, pricePerMillionOutputTokens: 8 } };
  gateway = await keep(startGateway({ config: { defaultProvider: 'model', providers, jobs: { retryDelayMs: 10 } } }));
});
afterEach(async () => {
  model.requests.length = model.orders.length = 0;
  await gateway.call('DELETE', '/v1/memory');
});

describe('tokens', () => {
  const answer = { items: [{ id: 1, text: 'Hola' }] };

  test('a job counts and prices them, also those of a reply that was of no use', async () => {
    model.replyInOrder(
      completion('Sure!', 'stop', { prompt_tokens: 100, completion_tokens: 3 }),
      completion(answer, 'stop', { prompt_tokens: 100, completion_tokens: 22 }),
    );
    const job = await gateway.translate({ text: 'Hello' });
    const tokens = { requests: 2, inputTokens: 200, outputTokens: 25, tokenPrice: 0.0006 };
    expect(job).toMatchObject({ translations: { es: 'Hola' }, usage: tokens, usageByProvider: { model: tokens } });
  });

  test.each([undefined, { prompt_tokens: -1, completion_tokens: 0.5 }])(
    'a reply whose count is %j is not free: it costs what the plan estimated',
    async (usage) => {
      const { json: plan } = await gateway.call('POST', '/v1/plans', { body: { text: 'Hello', from: 'en', to: 'es' } });
      model.replyInOrder(completion(answer, 'stop', usage));
      const job = await gateway.translate({ text: 'Hello' });
      expect(plan.price).toBeGreaterThan(0);
      expect(job.usage).toEqual({ ...plan.usage, tokenPrice: plan.price });
    },
  );
});
