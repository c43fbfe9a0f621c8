import { createInterface } from 'node:readline';
import { Webhook } from 'standardwebhooks';
import { signWebhook } from '../../src/webhooks/sign-webhook.js';
import { freePort } from '../support/redis.js';
import { runScript, setUp } from './setup.js';

test('a signature matches the known answer of the Standard Webhooks libraries', () => {
  const id = 'msg_p5jXN8AQM9LWM0D4loKWxJek';
  const secrets = ['whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw'];

  expect(signWebhook(id, '{"test": 2432232314}', secrets, new Date(1614265330_999))).toEqual({
    'webhook-id': id,
    'webhook-timestamp': '1614265330',
    'webhook-signature': 'v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
  });
});

test('a tenant has one secret, however many ask for it first', async () => {
  const { webhooks } = await setUp();
  const [first, second] = await Promise.all([webhooks.secret('shop'), webhooks.secret('shop')]);

  expect(first).toMatch(/^whsec_[\w+/]{43}=$/);
  expect(second).toBe(first);
});

test("a call verifies with its tenant's secret and with no other's", async () => {
  const { webhooks, receiver, event, startWorker } = await setUp();
  startWorker();
  await webhooks.send(event());
  const [{ body, headers }] = await receiver.waitForCalls();

  expect(new Webhook(await webhooks.secret('shop')).verify(body, headers)).toEqual(JSON.parse(event().body));
  const other = new Webhook(await webhooks.secret('blog'));
  expect(() => other.verify(body, headers)).toThrow('No matching signature');
});

test('after two rotations the old secrets sign too, until their day is over', async () => {
  const { webhooks, receiver, redis, event, startWorker } = await setUp();
  const secrets = [
    await webhooks.secret('shop'),
    await webhooks.rotateSecret('shop'),
    await webhooks.rotateSecret('shop'),
  ];
  expect(await webhooks.secret('shop')).toBe(secrets[2]);
  startWorker();
  await webhooks.send(event());
  const [during] = await receiver.waitForCalls();
  for (const secret of secrets) expect(new Webhook(secret).verify(during.body, during.headers)).toBeDefined();

  const [retired] = await redis.client.keys('*:retired');
  const hoursLeft = (Number(await redis.client.zscore(retired, secrets[0])) - Date.now()) / 3_600_000;
  expect(hoursLeft).toBeCloseTo(24, 1);
  await redis.client.zincrby(retired, -24 * 3_600_000 - 1, secrets[0]);
  await webhooks.send(event({ id: 'msg_2' }));
  const [, after] = await receiver.waitForCalls(2);
  expect(() => new Webhook(secrets[0]).verify(after.body, after.headers)).toThrow('No matching signature');
  expect(new Webhook(secrets[1]).verify(after.body, after.headers)).toBeDefined();
});

test("the example receiver accepts its tenant's calls and turns away another's", async () => {
  const { webhooks, event, startWorker, ended } = await setUp({ retryDelaysSeconds: [] });
  const env = { WEBHOOK_SECRET: await webhooks.secret('shop'), PORT: await freePort() };
  const lines = createInterface(runScript(['examples/webhook-receiver.mjs'], env).stdout)[Symbol.asyncIterator]();
  const [url] = (await lines.next()).value.match(/http\S+/);
  startWorker();

  await webhooks.send(event({ url, body: '{"type":"job.completed","data":{"id":"job_1"}}' }));
  expect(await ended()).toMatchObject({ status: 'delivered' });
  expect((await lines.next()).value).toBe('job.completed: job_1');

  const headers = signWebhook('msg_2', '{}', [await webhooks.secret('blog')], new Date());
  expect((await fetch(url, { method: 'POST', headers, body: '{}' })).status).toBe(401);
});
