import { Webhook } from 'standardwebhooks';
import type { Engine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { startReceiver } from '../support/receiver.js';
import { startRedis } from '../support/redis.js';
import { configFor, expectTryAgain, forFile, forTest, lines, openRequest, post, startOneByOneEngine } from './setup.js';

const SHOP = { key: 'shop-key-0123456789abcdef' };
const BLOG = { key: 'blog-key-0123456789abcdef' };
const LIMITED = { key: 'slow-key-0123456789abcdef' };

let engine: Engine;

beforeAll(async () => void (engine = await forFile(startOneByOneEngine())));
beforeEach(() => engine.reset());

describe('two gateways with keys on one Redis', () => {
  let one: Gateway;
  let other: Gateway;

  beforeAll(async () => {
    const apiKeys = [
      { tenant: 'shop', ...SHOP },
      { tenant: 'shop', ...LIMITED, requestsPerMinute: 4 },
    ];
    const options = {
      config: configFor(engine, { apiKeys }),
      env: { TRANSPLICE_API_KEYS: `blog:${BLOG.key}` },
      redisUrl: (await forFile(startRedis())).url,
      ...SHOP,
    };
    [one, other] = await Promise.all([
      forFile(startGateway(options)),
      forFile(startGateway({ ...options, role: 'api' })),
    ]);
  });

  test.each(['', 'wrong', SHOP.key.slice(0, -1), `${SHOP.key}0`])('the key "%s" is refused', async (key) => {
    const answer = await post(one, {}, { key });

    expect(answer).toMatchObject({ status: 401, json: { code: 'unauthorized' } });
    expect(answer.headers.get('www-authenticate')).toBe('Bearer');
  });

  test.each(['/healthz', '/readyz', '/metrics'])('%s needs no key and names no tenant to an outsider', async (path) => {
    await one.translate({ text: lines(1) });

    expect(await one.call('GET', path, { key: '', headers: { 'x-forwarded-for': '203.0.113.7' } })).toMatchObject({
      status: 200,
      text: expect.not.stringContaining('shop'),
    });
  });

  test("another tenant's job can be neither seen nor touched", async () => {
    const { id } = await one.translate({ text: lines(1), label: 'private' });

    for (const call of ['GET ', 'GET /result', 'POST /cancel', 'POST /retry', 'POST /webhook', 'DELETE ']) {
      const [method, path] = call.split(' ');
      expect(await other.call(method, `/v1/jobs/${id}${path}`, BLOG)).toMatchObject({ status: 404 });
    }
    expect((await other.call('GET', '/v1/jobs?label=private', BLOG)).json).toMatchObject({
      jobs: [],
      counts: { completed: 0 },
    });
    expect(await other.job(id)).toMatchObject({ status: 'completed' });
  });

  test('tenants share no translation memory', async () => {
    const text = lines(1);
    await one.translate({ text });

    expect((await one.translate({ text }, BLOG)).usage.requests).toBe(1);
    await one.call('DELETE', '/v1/memory', BLOG);
    expect((await one.translate({ text })).usage.requests).toBe(0);
  });

  test("a webhook verifies only with its own tenant's secret", async () => {
    const receiver = await forTest(startReceiver());
    await one.submit({ text: lines(1), webhookUrl: receiver.url }, BLOG);
    const [{ body, headers }] = await receiver.waitForCalls();
    const verifyAs = async (tenant: typeof SHOP) =>
      new Webhook((await other.call('GET', '/v1/webhooks/secret', tenant)).json.secret).verify(body, headers);

    await expect(verifyAs(BLOG)).resolves.toMatchObject({ type: 'job.completed' });
    await expect(verifyAs(SHOP)).rejects.toThrow('No matching signature');
  });

  test("a key's rate limit holds over all APIs, and spares the tenant's other keys", async () => {
    for (const api of [one, other, one, other]) expect((await api.call('GET', '/v1/jobs', LIMITED)).status).toBe(200);

    expectTryAgain(await one.call('GET', '/v1/jobs', LIMITED), 429, 'rate_limited');
    expect((await one.call('GET', '/v1/jobs')).status).toBe(200);
  });

  describe('an Idempotency-Key', () => {
    const keyed = (key: string) => ({ headers: { 'idempotency-key': key } });

    test.each([
      ['a line', ''],
      ['a large document', `<!--${'padding '.repeat(40_000)}-->`],
    ])('makes one job of %s sent to both APIs at the same moment', async (name, padding) => {
      const job = { text: `${padding}<p>${lines(1)}</p>`, format: 'html', label: name, memory: false };

      const jobs = await Promise.all(
        Array.from({ length: 12 }, (_, n) => [one, other][n % 2].submit(job, keyed(name))),
      );

      expect(new Set(jobs.map(({ id }) => id)).size).toBe(1);
      const ended = await one.finished(jobs[0].id);
      expect(await other.submit(job, keyed(name))).toEqual(ended);
      expect((await one.call('GET', `/v1/jobs?label=${name}`)).json.jobs).toHaveLength(1);
      expect(engine.requests).toHaveLength(1);
    });

    test('is refused with a different body, also at the same moment', async () => {
      const answers = await Promise.all(lines(6).map((text, n) => post([one, other][n % 2], { text }, keyed('race'))));

      const refusals = answers.filter(({ status }) => status >= 300).map(({ status, json }) => [status, json.code]);
      expect(refusals).toEqual(Array(5).fill([422, 'idempotency_key_reused']));
    });

    test('does not mind the order of fields', async () => {
      const { id } = await one.submit(
        { text: 'Hi', label: 'x', metadata: { a: 1, b: { c: 2, d: 3 } } },
        keyed('order'),
      );

      const again = await one.submit({ metadata: { b: { d: 3, c: 2 }, a: 1 }, label: 'x', text: 'Hi' }, keyed('order'));

      expect(again.id).toBe(id);
    });

    test("is each tenant's own, and is not spent by a refused job", async () => {
      expect((await post(one, { to: 'no such language' }, keyed('own'))).status).toBe(400);
      const { id } = await one.submit({ text: 'Hello' }, keyed('own'));

      expect((await one.submit({ text: 'Goodbye' }, { ...keyed('own'), ...BLOG })).id).not.toBe(id);
    });
  });
});

describe('a gateway without keys', () => {
  let gateway: Gateway;

  beforeAll(async () => void (gateway = await forFile(startGateway({ config: configFor(engine) }))));

  function postWith(headers: Record<string, string>) {
    const { outgoing, answer } = openRequest(`${gateway.url}/v1/jobs?from=en&to=es&wait=60`, {
      method: 'POST',
      headers: { 'content-type': 'text/plain', ...headers },
    });
    outgoing.end('Hello');
    return answer();
  }

  test('refuses to listen beyond loopback, and says how to make a key', async () => {
    await expect(forTest(startGateway({ args: ['--host', '0.0.0.0'] }))).rejects.toThrow(
      /openssl rand.*TRANSPLICE_API_KEYS/,
    );
  });

  test.each<Record<string, string>>([
    { host: 'rebound.example' },
    { host: '127.0.0.1.rebound.example' },
    { host: 'localhost.rebound.example:8080' },
    { origin: 'https://page.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ])('turns away a request with %j', async (headers) => {
    expect(await postWith(headers)).toMatchObject({ status: 403, json: { code: 'forbidden' } });
  });

  test.each(['localhost:8080', '127.0.0.1:8080', '[::1]:8080'])('serves its own pages at %s', async (host) => {
    expect(await postWith({ host, origin: `http://${host}` })).toMatchObject({ status: 200 });
  });
});
