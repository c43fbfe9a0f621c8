import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';

const keyOf = (name: string) => `key-of-${name}-0123456789`;
const FORMATS = [
  {
    name: 'deepl',
    path: '/v2/translate',
    unknownPath: '/v2/write/rephrase',
    headers: (key: string) => ({ authorization: `DeepL-Auth-Key ${key}` }),
    body: (text: string) => ({ text, source_lang: 'EN', target_lang: 'ES' }),
    error: () => ({ message: expect.any(String) }),
    withoutKey: 403,
  },
  {
    name: 'intento',
    path: '/ai/text/translate',
    unknownPath: '/ai/text/sentiment',
    headers: (key: string) => ({ apikey: key }),
    body: (text: string) => ({ context: { text, from: 'en', to: 'es' } }),
    error: (code: number) => ({ error: { code, message: expect.any(String) } }),
    withoutKey: 401,
  },
];
const refusals = (error: (status: number) => object) => (status: number) => ({ status, json: error(status) });

describe('with keys', () => {
  const apiKeys = [
    ...['shop', 'blog'].map((tenant) => ({ tenant, key: keyOf(tenant) })),
    ...FORMATS.map(({ name }) => ({ tenant: name, key: keyOf(name), requestsPerMinute: 1 })),
  ];
  const shared = sharedGateway({ engine: {} }, { apiKeys, http: { maxBodyBytes: 2000 } });

  test.each(FORMATS)('$name: keys, rates and body limits hold, in its own error shape', async (format) => {
    const refusal = refusals(format.error);
    const send = (key?: string, text = 'Hi', path = format.path) =>
      shared.gateway.call('POST', path, { body: format.body(text), headers: key ? format.headers(keyOf(key)) : {} });

    expect(await send()).toMatchObject(refusal(format.withoutKey));
    expect(await send('nobody')).toMatchObject(refusal(403));
    expect(await send('shop', 'x'.repeat(2001))).toMatchObject(refusal(413));
    expect(await send('shop', 'Hi', format.unknownPath)).toMatchObject(refusal(404));
    expect(await shared.gateway.call('PUT', format.path)).toMatchObject(refusal(405));
    expect((await send(format.name)).status).toBe(200);
    const limited = await send(format.name);
    expect(limited).toMatchObject(refusal(429));
    expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
  });

  test("a tenant neither joins nor reads another's job", async () => {
    const body = { context: { text: 'Mine', to: 'es' }, service: { async: true } };
    const as = (tenant: string) => ({ headers: { apikey: keyOf(tenant) } });
    const submit = async (tenant: string) =>
      (await shared.gateway.call('POST', '/ai/text/translate', { body, ...as(tenant) })).json.id;
    const id = await submit('shop');

    expect(await submit('blog')).not.toBe(id);
    expect((await shared.gateway.call('GET', `/operations/${id}`, as('blog'))).status).toBe(404);
    expect((await shared.gateway.call('GET', `/operations/${id}`, as('shop'))).status).toBe(200);
  });
});

describe('without keys', () => {
  const keep = endedBy(afterEach);

  test("another site's page is refused, and so is everyone while Redis is away", async () => {
    const gateway = await keep(
      startGateway({ config: { defaultProvider: 'fake', providers: { fake: { type: 'pseudo' } } } }),
    );
    const expectAll = async (status: number, headers = {}) => {
      for (const { path, body, error } of FORMATS)
        expect(await gateway.call('POST', path, { body: body('Hi'), headers })).toMatchObject(refusals(error)(status));
    };

    await expectAll(403, { origin: 'https://elsewhere.example' });
    await gateway.redis.stop();
    await expectAll(503);
  });
});
