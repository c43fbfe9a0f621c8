import { randomUUID } from 'node:crypto';
import type { Engine, EngineRequest } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';
import { configFor, forFile, forTest, keysHolding, lines, startOneByOneEngine } from './setup.js';

const WEEK_MS = 7 * 86_400_000;

let engine: Engine;
let gateway: Gateway;
let secret: string;

beforeAll(async () => {
  engine = await forFile(startOneByOneEngine());
  const webhooks = { allow: ['127.0.0.1'], retryDelaysSeconds: Array(100).fill(0.2) };
  gateway = await forFile(startGateway({ config: configFor(engine, { webhooks }) }));
});

beforeEach(() => {
  engine.reset();
  secret = `secret${randomUUID().replace(/\W|\d/g, 'x')}`;
});

const holding = (text: string) => keysHolding(gateway.redis.client, text);
const quoteAndRefuse = ({ texts }: EngineRequest) => ({
  status: 400,
  body: JSON.stringify({ error: { code: 400000, message: `Cannot translate "${texts[0]}".` } }),
});

/** Waits for the job's keys to go, without asking the gateway anything. */
async function expectErased(id: string) {
  await eventually(async () => expect(await holding(secret)).toEqual([]), 15_000);
  const traces = async () => (await holding(id)).filter((key) => !/:(queue|webhook)/.test(key));
  await eventually(async () => expect(await traces()).toEqual([]), 15_000);
  expect((await gateway.call('GET', `/v1/jobs/${id}`)).status).toBe(404);
}

const ENDINGS = {
  completed: (job: object) => gateway.translate({ ...job }),
  failed: (job: object) => (engine.replyInOrder(undefined, quoteAndRefuse), gateway.translate({ ...job })),
  async cancelled(job: object) {
    const release = engine.hold(1);
    const { id } = await gateway.submit({ ...job });
    await engine.waitForRequests(3);
    const { json } = await gateway.call('POST', `/v1/jobs/${id}/cancel`);
    release();
    return json;
  },
};

describe.each(Object.entries(ENDINGS))('the text of a %s job', (status, end) => {
  const job = () => ({ text: lines(6, secret), context: secret, keepTerms: [`${secret}term`], label: 'a label' });

  test('is gone from every key after its retention, in silence', async () => {
    const ended = await end({ ...job(), retentionSeconds: 2 });
    expect(ended.status).toBe(status);

    await expectErased(ended.id);
  });

  test('is gone from every key on DELETE', async () => {
    const { id } = await end(job());
    expect(await holding(`${secret} 3`)).not.toEqual([]);

    expect((await gateway.call('DELETE', `/v1/jobs/${id}`)).status).toBe(204);

    expect(await holding(secret)).toEqual([]);
    await expectErased(id);
  });
});

test('replies that arrive after a DELETE leave nothing behind', async () => {
  const release = engine.hold();
  const { id } = await gateway.submit({ text: lines(6, secret) });
  await engine.waitForRequests(2);

  await gateway.call('DELETE', `/v1/jobs/${id}`);
  release();

  await eventually(async () => expect(await holding(`"id":"${id}"`)).toEqual([]));
  await expectErased(id);
});

test.each(['DELETE', 'retention'])(
  'a webhook still pending at %s arrives, but no longer quotes the text',
  async (way) => {
    const receiver = await forTest(startReceiver());
    receiver.replyAlways(503);
    engine.replyAlways(quoteAndRefuse);
    const retentionSeconds = way === 'retention' ? 2 : undefined;
    const { id } = await gateway.submit({
      text: secret,
      webhookUrl: receiver.url,
      metadata: { order: 7 },
      retentionSeconds,
    });
    expect((await receiver.waitForCalls())[0].body).toContain(secret);

    if (way === 'DELETE') await gateway.call('DELETE', `/v1/jobs/${id}`);

    await expectErased(id);
    receiver.replyAlways(204);
    const [late] = await receiver.waitForCalls(1, ({ body }) => !body.includes(secret));
    expect(JSON.parse(late.body)).toMatchObject({
      type: 'job.failed',
      data: { id, metadata: { order: 7 }, error: { code: 'provider_rejected' } },
    });
    await eventually(async () => expect(await gateway.redis.client.keys(`*${id}*`)).toEqual([]), 15_000);
  },
);

test('a job is kept for a week from its end, and cannot ask for more', async () => {
  for (const retentionSeconds of [undefined, 1e9]) {
    const { finishedAt, expiresAt } = await gateway.translate({ text: 'Hello', retentionSeconds });

    expect(Date.parse(expiresAt!) - Date.parse(finishedAt!)).toBe(WEEK_MS);
  }
});

test('retention runs from the end, so a resumed job keeps its text for as long as it runs', async () => {
  engine.replyInOrder(400);
  const release = engine.hold();
  const { id, expiresAt } = await gateway.translate({ text: secret, retentionSeconds: 2 });
  await gateway.call('POST', `/v1/jobs/${id}/retry`);

  await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(expiresAt!) + 1000));
  release();

  expect(await gateway.finished(id)).toMatchObject({ translations: { es: secret.toUpperCase() } });
});

test('the configured retention holds even while no gateway runs', async () => {
  const brief = await forTest(startGateway({ config: configFor(engine, { jobs: { retentionSeconds: 2 } }) }));
  engine.replyInOrder(quoteAndRefuse);
  await brief.translate({ text: `${secret} fails` });
  await brief.translate({ text: `${secret} completes`, context: secret });

  await brief.kill();

  await eventually(async () => expect(await keysHolding(brief.redis.client, secret)).toEqual([]), 15_000);
});
