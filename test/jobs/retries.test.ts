import type { EngineReply } from '../support/engine.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

describe('with short waits', () => {
  const shared = sharedGateway({
    engine: { limits: { maxArrayLength: 1 } },
    batch: {},
    slow: { settings: { timeoutSeconds: 0.5 } },
  });

  test.each<[string, EngineReply]>([
    ['a 5xx', 503],
    ['a dropped connection', 'reset'],
    ['a reply that is not JSON', { status: 200, body: '<html>Welcome</html>' }],
    ['a reply with too many translations', ['a', 'b']],
    ['an empty translation', ['']],
  ])('a part that meets %s three times still completes the job', async (_, failure) => {
    const { gateway, engine } = shared;
    engine.replyInOrder(failure, failure, failure);
    expect(await gateway.translate({ text: 'It rains.' })).toMatchObject({
      status: 'completed',
      translations: { es: 'IT RAINS.' },
      usage: { requests: 4 },
    });
  });

  test('a request that times out is tried again', async () => {
    const { gateway, slow } = shared;
    slow.replyInOrder(() => slow.waitForRequests(2));
    expect(await gateway.translate({ text: 'Tea', provider: 'slow' })).toMatchObject({
      status: 'completed',
      translations: { es: 'TEA' },
    });
  });

  test("a fourth failure fails the whole job, with the part, the attempts and the provider's reason, and no text", async () => {
    const { gateway, engine } = shared;
    const [, bad] = sentences(3);
    engine.replyAlways(({ texts }) => (texts[0] === bad ? 500 : undefined));
    const job = await gateway.translate({ text: sentences(3) });
    expect(job).toMatchObject({
      status: 'failed',
      error: {
        code: 'provider_unavailable',
        provider: 'engine',
        part: 2,
        attempts: 4,
        reason: expect.stringContaining('The engine said 500.'),
      },
    });
    expect(job).not.toHaveProperty('translations');
    expect((await gateway.call('GET', `/v1/jobs/${job.id}/result`)).status).toBe(409);
    expect(engine.requests.filter(({ texts }) => texts[0] === bad)).toHaveLength(4);
  });

  test.each([
    [401, 'provider_unauthorized'],
    [400, 'provider_rejected'],
  ])('a %i cannot heal, and fails the job at once', async (status, code) => {
    const { gateway, engine } = shared;
    engine.replyAlways(status);
    expect(await gateway.translate({ text: 'Tea' })).toMatchObject({ status: 'failed', error: { code, attempts: 1 } });
    expect(engine.requests).toHaveLength(1);
  });

  test.each([
    ['an HTML page', '<html><head><title>502 Bad Gateway</title></head><body><h1>Bad Gateway</h1></body></html>'],
    ['no body', ''],
  ])('an error that arrives as %s is judged by its status, and reads well', async (_, body) => {
    shared.engine.replyAlways({ status: 502, body });
    const { error } = await shared.gateway.translate({ text: 'Tea' });
    expect(error).toMatchObject({ attempts: 4, message: expect.stringMatching(/^[^<>]*502[^<>]*$/) });
  });

  test('when one text of a reply is empty, only that one is sent again', async () => {
    const { gateway, batch } = shared;
    const text = sentences(3);
    batch.replyInOrder(inCapitals(text).with(1, ' '));
    expect((await gateway.translate({ text, provider: 'batch' })).translations!.es).toEqual(inCapitals(text));
    expect(batch.requests.map(({ texts }) => texts)).toEqual([text, [text[1]]]);
  });

  test('an engine that always answers a sentence with nothing fails the job', async () => {
    shared.batch.translate = () => '';
    const job = await shared.gateway.translate({ text: '<p>It rains.</p>', format: 'html', provider: 'batch' });
    expect(job).toMatchObject({ status: 'failed', error: { code: 'provider_bad_reply', attempts: 4 } });
  });
});

describe('with the default waits', () => {
  const shared = sharedGateway({ engine: {} }, { jobs: {} });

  test('retries back off from about a second', async () => {
    const { gateway, engine } = shared;
    engine.replyInOrder(500, 500);
    await gateway.translate({ text: 'Tea' });
    const [first, second, third] = engine.requests.map(({ at }) => at);
    expect(second - first).toBeGreaterThan(700);
    expect(third - second).toBeGreaterThan(1400);
  });
});
