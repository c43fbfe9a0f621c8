import { StorageError } from '../../src/core/errors.js';
import { CALLS_PER_LINE, LINES_PER_ORIGIN } from '../../src/webhooks/delivery-store.js';
import { eventually } from '../support/lifetime.js';
import { openReceiver, setUp } from './setup.js';

const ids = (count: number) => Array.from({ length: count }, (_, index) => `old_${index}`);

test.each([
  ['one URL', () => '', CALLS_PER_LINE],
  ['a URL for every event', (id) => `/${id}`, CALLS_PER_LINE * LINES_PER_ORIGIN],
])('2,000 events for a receiver that hangs, with %s, delay no one else', async (_urls, path, inFlight) => {
  const { webhooks, event, startWorker, ended, outcomes } = await setUp({ timeoutSeconds: 120 });
  startWorker();
  startWorker();
  const hanging = await openReceiver();
  hanging.replyAlways('hang');
  for (const id of ids(2000)) await webhooks.send(event({ id, url: hanging.url + path(id) }));
  await hanging.waitForCalls(inFlight);
  await webhooks.send(event());

  expect(await ended()).toMatchObject({ status: 'delivered' });
  expect(outcomes).not.toContain('retrying');
  expect(hanging.calls).toHaveLength(inFlight);
  expect(await webhooks.depth()).toBe(2000);
});

test("a tenant whose receivers hang on nine ports does not delay another tenant's calls", async () => {
  const { webhooks, event, startWorker, ended, outcomes } = await setUp({ timeoutSeconds: 120 });
  const hanging = await Promise.all(ids(9).map(() => openReceiver()));
  let release!: (status: number) => void;
  const released = new Promise<number>((resolve) => (release = resolve));
  for (const { url, port, replyAlways } of hanging) {
    replyAlways(() => released);
    await Promise.all(
      ids(120).map((id) => webhooks.send(event({ tenant: 'blog', id: `${id}_${port}`, url: `${url}/${id}` }))),
    );
  }
  const inFlight = () => hanging.flatMap(({ calls }) => calls).length;
  startWorker();
  await eventually(() => expect(inFlight()).toBeGreaterThanOrEqual(800));

  await webhooks.send(event());

  expect(await ended()).toMatchObject({ status: 'delivered' });
  expect(outcomes).toEqual(['delivered']);
  expect(inFlight()).toBe(800);
  release(204);
  await eventually(async () => expect(await webhooks.depth()).toBe(0));
  expect(inFlight()).toBe(9 * 120);
});

test('a backlog for a flaky receiver is delivered whole, each event accepted once', async () => {
  const { webhooks, receiver, redis, event, startWorker } = await setUp();
  const accepted: string[] = [];
  const refused = new Set();
  receiver.replyAlways(({ headers: { 'webhook-id': id } }) => {
    if (/[037]$/.test(id) && !refused.has(id)) return (refused.add(id), 503);
    return (accepted.push(id), 204);
  });
  startWorker();
  startWorker();
  await Promise.all(ids(300).map((id) => webhooks.send(event({ id }))));
  await eventually(async () => expect(await webhooks.depth()).toBe(0));

  expect(accepted.sort()).toEqual(ids(300).sort());
  await eventually(async () => expect((await redis.client.keys('*line*')).length).toBe(0));
});

test('calls cut off by a killed worker are made again, and those behind them follow', async () => {
  const { webhooks, receiver, event, startWorker, spawnWorker } = await setUp();
  receiver.replyAlways('hang');
  for (const id of ids(20)) await webhooks.send(event({ id }));
  const doomed = spawnWorker();
  await receiver.waitForCalls(CALLS_PER_LINE);
  await doomed.kill();
  receiver.replyAlways(204);
  startWorker();
  await eventually(async () => expect(await webhooks.depth()).toBe(0));

  const repeated = receiver.calls.slice(CALLS_PER_LINE).map(({ headers }) => headers['webhook-id']);
  expect(repeated.sort()).toEqual(ids(20).sort());
});

test('a worker that closes hands on a call that hangs, and spends no attempt on it', async () => {
  const { webhooks, receiver, event, startWorker, ended } = await setUp({ timeoutSeconds: 120 });
  receiver.replyInOrder('hang');
  const first = startWorker();
  await webhooks.send(event());
  await receiver.waitForCalls();
  await first.close();
  startWorker();

  expect(await ended()).toMatchObject({ status: 'delivered', attempts: [{ status: 204 }] });
});

test('a delivery carries on when Redis is killed during a call', async () => {
  const { webhooks, receiver, redis, failFast, event, startWorker, ended } = await setUp();
  await webhooks.send(event());
  const restarted = new Promise((resolve) => {
    receiver.replyInOrder(async (_call, response) => {
      await redis.kill();
      response.writeHead(500).end(() => resolve(redis.restart()));
    });
  });
  startWorker();
  await restarted;
  await eventually(() => expect(failFast.status).toBe('ready'));

  expect(await ended()).toMatchObject({ status: 'delivered', attempts: [{ status: 500 }, { status: 204 }] });
});

test('sending fails while Redis is away, and works once it is back', async () => {
  const { webhooks, redis, failFast, event, startWorker, ended } = await setUp();
  await redis.kill();
  expect(await webhooks.send(event()).catch((error) => error)).toBeInstanceOf(StorageError);
  expect(await webhooks.resend(event()).catch((error) => error)).toBeInstanceOf(StorageError);

  await redis.restart();
  await eventually(() => expect(failFast.status).toBe('ready'));
  await webhooks.send(event());
  startWorker();
  expect(await ended()).toMatchObject({ status: 'delivered' });
});
