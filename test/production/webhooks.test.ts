import { Webhook } from 'standardwebhooks';
import type { Engine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startReceiver, type ReceivedCall, type Receiver } from '../support/receiver.js';
import { configFor, forFile, forTest, lines, post, shouted, startOneByOneEngine } from './setup.js';

let engine: Engine;
let gateway: Gateway;
let receiver: Receiver;

beforeAll(async () => {
  engine = await forFile(startOneByOneEngine());
  gateway = await forFile(startGateway({ config: configFor(engine) }));
});

beforeEach(async () => {
  engine.reset();
  receiver = await forTest(startReceiver());
});

const secret = async () => (await gateway.call('GET', '/v1/webhooks/secret')).json.secret;
const verify = ({ body, headers }: ReceivedCall, key: string) => new Webhook(key).verify(body, headers);
const submit = (job = {}) => gateway.submit({ text: lines(1), webhookUrl: receiver.url, ...job });
const deliveriesBecome = (id: string, expected: object[]) =>
  eventually(async () => expect((await gateway.job(id)).webhooks).toMatchObject(expected));

test('a completed job is announced by a signed call, and its result is ready when that arrives', async () => {
  const text = lines(3);
  const fetched = new Promise((resolve) =>
    receiver.replyInOrder(async ({ body }) => {
      resolve((await gateway.call('GET', `/v1/jobs/${JSON.parse(body).data.id}/result`)).json);
      return 204;
    }),
  );

  const { id } = await submit({ text, metadata: { order: 'Grüße 7' } });

  expect(await fetched).toEqual(shouted(text).es);
  const { translations, webhooks, ...job } = await gateway.job(id);
  expect(verify(receiver.calls[0], await secret())).toEqual({
    type: 'job.completed',
    timestamp: job.finishedAt,
    data: job,
  });
  expect(translations).toEqual(shouted(text));
  expect(webhooks).toMatchObject([{ id: receiver.calls[0].headers['webhook-id'] }]);
});

test('when one part of three always fails, the job fails and its webhook says so', async () => {
  const text = lines(3);
  engine.replyAlways(({ texts }) => (texts[0] === text[1] ? 500 : undefined));

  const { id } = await submit({ text });

  const [call] = await receiver.waitForCalls();
  expect(verify(call, await secret())).toMatchObject({
    type: 'job.failed',
    data: { id, status: 'failed', error: { part: 2, attempts: 4 } },
  });
});

test.each([
  ['cancelling', 'POST', '/cancel'],
  ['deleting', 'DELETE', ''],
])('%s an unfinished job is announced', async (_, method, path) => {
  const release = engine.hold();
  const { id } = await submit();

  await gateway.call(method, `/v1/jobs/${id}${path}`);

  const [call] = await receiver.waitForCalls();
  expect(verify(call, await secret())).toMatchObject({ type: 'job.cancelled', data: { id } });
  release();
});

test('a job that needs no request, and one past its deadline, are announced too', async () => {
  const release = engine.hold();
  await submit({ text: '12345' });
  await receiver.waitForCalls();
  await submit({ deadlineSeconds: 0.2 });

  const events = (await receiver.waitForCalls(2)).map(({ body }) => JSON.parse(body));

  expect(events).toMatchObject([{ type: 'job.completed' }, { data: { error: { code: 'deadline_exceeded' } } }]);
  release();
});

test('attempts show on the job, and one that was given up can be sent again under the same id', async () => {
  receiver.replyInOrder(500, 410);
  const { id } = await submit();
  await deliveriesBecome(id, [{ status: 'failed', attempts: [{ status: 500 }, { status: 410 }] }]);

  expect((await gateway.call('POST', `/v1/jobs/${id}/webhook`)).status).toBe(202);

  await deliveriesBecome(id, [{ status: 'delivered', attempts: [{}, {}, { status: 204, error: null }] }]);
  expect(new Set(receiver.calls.map(({ headers, body }) => headers['webhook-id'] + body)).size).toBe(1);
});

test('a resumed job ends with a new event', async () => {
  engine.replyInOrder(400);
  const { id } = await submit();
  await receiver.waitForCalls();

  await gateway.call('POST', `/v1/jobs/${id}/retry`);

  const [first, second] = await receiver.waitForCalls(2);
  expect(second.headers['webhook-id']).not.toBe(first.headers['webhook-id']);
  await deliveriesBecome(id, [
    { type: 'job.failed', status: 'delivered' },
    { type: 'job.completed', status: 'delivered' },
  ]);
});

test('after a rotation, a call verifies with the new secret and the old', async () => {
  const old = await secret();
  const fresh = (await gateway.call('POST', '/v1/webhooks/secret/rotate')).json.secret;

  const { id } = await submit();

  const [call] = await receiver.waitForCalls();
  expect(fresh).not.toBe(old);
  for (const key of [old, fresh]) expect(verify(call, key)).toMatchObject({ data: { id } });
});

test('a receiver that hangs holds up neither jobs nor other receivers', async () => {
  const dead = await forTest(startReceiver());
  dead.replyAlways('hang');
  const stuck = await Promise.all(lines(30).map((text) => gateway.translate({ text, webhookUrl: dead.url })));

  await submit();

  await receiver.waitForCalls();
  for (const { id } of stuck) expect((await gateway.job(id)).webhooks).toMatchObject([{ attempts: [] }]);
});

test('by default a loopback target is refused at submission, with the name of the setting', async () => {
  const guarded = await forTest(startGateway({ config: configFor(engine, { webhooks: {} }) }));

  expect(await post(guarded, { webhookUrl: receiver.url })).toMatchObject({
    status: 400,
    json: { code: 'webhook_target_refused', detail: expect.stringContaining('webhooks.allow') },
  });
  expect((await guarded.call('GET', '/v1/jobs')).json.jobs).toEqual([]);
});
