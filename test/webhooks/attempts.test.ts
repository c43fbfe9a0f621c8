import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { eventually } from '../support/lifetime.js';
import { forTest, openReceiver, setUp } from './setup.js';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await forTest(server);
  return server.address().port;
}

test('a failed call is retried with the same id and body, and every attempt is shown', async () => {
  const { webhooks, receiver, event, startWorker, ended, outcomes } = await setUp();
  receiver.replyInOrder(500, 'reset', 200);
  startWorker();
  await webhooks.send(event({ url: `${receiver.url}?shop=1#top` }));

  const at = expect.stringMatching(/^20.*Z$/);
  expect(await ended()).toEqual({
    id: 'msg_1',
    type: 'job.completed',
    status: 'delivered',
    nextAttemptAt: null,
    attempts: [
      { at, status: 500, error: 'The receiver answered 500.' },
      { at, status: null, error: 'The receiver dropped the connection (ECONNRESET).' },
      { at, status: 200, error: null },
    ],
  });
  const headers = { 'webhook-id': 'msg_1', 'content-type': 'application/json' };
  expect(receiver.calls).toMatchObject(
    Array(3).fill({ method: 'POST', path: '/hook?shop=1', headers, body: event().body }),
  );
  await eventually(() => expect(outcomes.length).toBe(3));
  expect(outcomes).toEqual(['retrying', 'retrying', 'delivered']);
});

test('410 ends a delivery at once', async () => {
  const { webhooks, receiver, event, startWorker, ended } = await setUp();
  receiver.replyAlways(410);
  startWorker();
  await webhooks.send(event());

  expect(await ended()).toMatchObject({ status: 'failed', attempts: [{ status: 410 }] });
});

test('a redirect is a failure and is not followed', async () => {
  const { webhooks, receiver, event, startWorker, ended } = await setUp();
  const elsewhere = await openReceiver();
  receiver.replyAlways({ status: 307, headers: { location: elsewhere.url } });
  startWorker();
  await webhooks.send(event());

  expect(await ended()).toMatchObject({ status: 'failed', attempts: Array(3).fill({ status: 307 }) });
  expect(elsewhere.calls).toEqual([]);
});

test("a receiver's Retry-After puts off the next attempt", async () => {
  const { webhooks, receiver, event, startWorker, delivery, outcomes } = await setUp();
  receiver.replyAlways({ status: 429, headers: { 'retry-after': '600' } });
  startWorker();
  await webhooks.send(event());
  await eventually(() => expect(outcomes.length).toBe(1));

  const { attempts, nextAttemptAt } = await delivery();
  expect(Date.parse(nextAttemptAt) - Date.parse(attempts[0].at)).toBeGreaterThanOrEqual(600_000);
});

test.each(['http', 'https'])('an %s receiver that never answers is timed out and hung up on', async (scheme) => {
  const { webhooks, event, startWorker, ended } = await setUp({ timeoutSeconds: 0.3, retryDelaysSeconds: [] });
  let hungUp = false;
  const port = await listen(createServer((socket) => socket.resume().on('close', () => (hungUp = true))));
  startWorker();
  await webhooks.send(event({ url: `${scheme}://127.0.0.1:${port}/` }));

  expect((await ended()).attempts).toMatchObject([{ status: null, error: 'The attempt timed out.' }]);
  await eventually(() => expect(hungUp).toBeTruthy());
});

test('the body of an answer is not waited for', async () => {
  const { webhooks, receiver, event, startWorker, ended } = await setUp();
  let hungUp = false;
  receiver.replyAlways((_call, response) => {
    response.on('close', () => (hungUp = true)).write(Buffer.alloc(1_000_000));
  });
  startWorker();
  await webhooks.send(event());

  expect(await ended()).toMatchObject({ status: 'delivered', attempts: [{ status: 200 }] });
  await eventually(() => expect(hungUp).toBeTruthy());
});

test('credentials in a URL become Basic authentication, and reach neither logs nor attempts', async () => {
  const { webhooks, receiver, event, startWorker, ended, logs, outcomes } = await setUp();
  receiver.replyInOrder(401, 'reset', 401);
  startWorker();
  await webhooks.send(event({ url: `http://robin:hush%40%C3%A9%zz@127.0.0.1:${receiver.port}/hush?token=hush` }));
  await eventually(() => expect(outcomes.includes('failed')).toBeTruthy());

  expect(receiver.calls[0].headers.authorization).toBe(`Basic ${Buffer.from('robin:hush@é%zz').toString('base64')}`);
  expect(logs.join()).toContain('msg_1');
  expect(logs.join() + JSON.stringify(await ended())).not.toMatch(/robin|hush|Grüße|whsec/);
});

test('an https receiver is called only if its certificate is trusted', async () => {
  const { webhooks, redis, event, startWorker, spawnWorker, ended } = await setUp({ retryDelaysSeconds: [] });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(redis.directory, name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const files = { key: readFileSync(key), cert: readFileSync(cert) };
  const url = `https://localhost:${await listen(createHttpsServer(files, (_request, response) => response.end()))}/`;

  const wary = startWorker();
  await webhooks.send(event({ url }));
  expect((await ended()).attempts).toMatchObject([{ error: 'The call failed (DEPTH_ZERO_SELF_SIGNED_CERT).' }]);
  await wary.close();

  spawnWorker({ NODE_EXTRA_CA_CERTS: cert });
  await webhooks.resend(event({ url }));
  expect(await ended()).toMatchObject({ status: 'delivered' });
});
