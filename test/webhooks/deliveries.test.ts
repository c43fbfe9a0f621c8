import { eventually } from '../support/lifetime.js';
import { setUp } from './setup.js';

const HOUR = 3600;

test('an event sent twice at once, and again after its delivery, is called once', async () => {
  const { webhooks, receiver, event, startWorker, ended } = await setUp();
  startWorker();
  startWorker();
  await Promise.all([webhooks.send(event()), webhooks.send(event())]);
  await ended();
  await webhooks.send(event());
  await webhooks.send(event({ id: 'msg_2' }));
  await ended('msg_2');

  expect(receiver.calls.map(({ headers }) => headers['webhook-id'])).toEqual(['msg_1', 'msg_2']);
  expect(await webhooks.depth()).toBe(0);
});

test('a tenant sees its own deliveries, in the order asked for', async () => {
  const { webhooks, event } = await setUp();
  for (const id of ['a', 'b']) await webhooks.send(event({ id }));

  expect(await webhooks.deliveries('shop', ['b', 'unknown', 'a'])).toMatchObject([
    { id: 'b', status: 'pending', attempts: [], nextAttemptAt: expect.any(String) },
    { id: 'a' },
  ]);
  expect(await webhooks.deliveries('blog', ['a'])).toEqual([]);
  expect(await webhooks.depth()).toBe(2);
});

test('an event sent again gets a whole new round, and the latest 30 attempts are kept', async () => {
  const { webhooks, receiver, event, startWorker, ended } = await setUp({ retryDelaysSeconds: Array(19).fill(0) });
  receiver.replyInOrder(...Array(20).fill(500), ...Array(19).fill(502));
  startWorker();
  await webhooks.send(event());
  expect(await ended()).toMatchObject({ status: 'failed' });
  await webhooks.resend(event());

  const { attempts } = await ended();
  expect(attempts.map(({ status }) => status)).toEqual([...Array(10).fill(500), ...Array(19).fill(502), 204]);
  expect(await webhooks.depth()).toBe(0);
});

test('sending again does not wait for a retry that is an hour away, and nor does a new event', async () => {
  const { webhooks, receiver, event, startWorker, ended, outcomes } = await setUp({ retryDelaysSeconds: [HOUR] });
  receiver.replyInOrder(500);
  startWorker();
  await webhooks.send(event());
  await eventually(() => expect(outcomes.length).toBe(1));

  await webhooks.send(event({ id: 'msg_2' }));
  expect(await ended('msg_2')).toMatchObject({ status: 'delivered' });
  await webhooks.resend(event());
  expect(await ended()).toMatchObject({ status: 'delivered', attempts: [{ status: 500 }, { status: 204 }] });
  expect(await webhooks.depth()).toBe(0);
});

test('a late failure from an earlier round does not undo a delivery', async () => {
  const { webhooks, receiver, event, startWorker, ended, outcomes } = await setUp();
  receiver.replyInOrder(() => ended().then(() => 500));
  startWorker();
  await webhooks.send(event());
  await receiver.waitForCalls();
  await webhooks.resend(event());
  await eventually(() => expect(outcomes.length).toBe(2));

  expect(await ended()).toMatchObject({ status: 'delivered', attempts: [{ status: 204 }, { status: 500 }] });
  expect(await webhooks.depth()).toBe(0);
});

test('the body and URL stand in one key while pending, and in none afterwards', async () => {
  const { webhooks, redis, event, startWorker, ended } = await setUp();
  await redis.client.config('SET', 'rdbcompression', 'no');
  async function keysWithText() {
    const keys = await redis.client.keys('*');
    const values = await Promise.all(keys.map((key) => redis.client.dumpBuffer(key)));
    return keys.filter((key, index) => /Grüße|127\.0\.0\.1/.test(`${key} ${values[index]}`));
  }
  await webhooks.send(event());
  expect(await keysWithText()).toHaveLength(1);

  startWorker();
  await ended();
  expect(await keysWithText()).toEqual([]);
});

test('a record outlasts its time while it is pending, and no longer', async () => {
  const { webhooks, receiver, redis, event, startWorker, delivery, ended } = await setUp();
  receiver.replyInOrder(500);
  await webhooks.send(event({ keepUntil: Date.now() - 1 }));
  startWorker();
  await eventually(async () => expect(await delivery()).toBeUndefined());
  expect(receiver.calls).toHaveLength(2);

  const kept = event({ id: 'msg_2' });
  await webhooks.send(kept);
  await ended('msg_2');
  expect(await redis.client.pexpiretime((await redis.client.keys('*msg_2'))[0])).toBe(kept.keepUntil);
});

test('a forgotten delivery goes at once if it has ended, and is still made if it has not', async () => {
  const { webhooks, receiver, event, startWorker, delivery, ended } = await setUp();
  const worker = startWorker();
  await webhooks.send(event());
  await ended();
  await worker.close();
  await webhooks.send(event({ id: 'msg_2' }));

  await webhooks.forget('shop', []);
  await webhooks.forget('shop', ['msg_1', 'msg_2', 'unknown']);
  expect(await delivery()).toBeUndefined();
  startWorker();
  await eventually(async () => expect(await delivery('msg_2')).toBeUndefined());
  expect(receiver.calls[1].headers['webhook-id']).toBe('msg_2');
});
