import dns from 'node:dns';
import { jest } from '@jest/globals';
import { setUp } from './setup.js';

const LOOPBACK = [{ address: '127.0.0.1', family: 4 }];
const REFUSAL = {
  code: 'webhook_target_refused',
  details: { field: 'webhookUrl' },
  message: expect.stringContaining('webhooks.allow'),
};

// Names are answered here, so that no test asks a real name server.
const answerNames = (answer) => jest.spyOn(dns.promises, 'lookup').mockImplementation(answer);
afterEach(() => jest.restoreAllMocks());

test('a loopback target is refused at submission however it is spelt', async () => {
  const { guard, receiver } = await setUp({ allow: [] });
  for (const host of ['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '[::ffff:127.0.0.1]', 'localhost']) {
    await expect(guard.checkTarget(`http://${host}:${receiver.port}/hook`)).rejects.toMatchObject(REFUSAL);
  }
});

test('what is not an http or https URL is refused as invalid', async () => {
  const { guard } = await setUp();
  for (const url of ['', '/hook', 'localhost:3000/hook', 'ftp://127.0.0.1/', 'http://']) {
    await expect(guard.checkTarget(url)).rejects.toMatchObject({
      code: 'invalid_request',
      details: { field: 'webhookUrl' },
    });
  }
});

test.each(['127.0.0.0/8', 'hooks.test'])('a private name is called once %s is allowed', async (entry) => {
  const { guard, webhooks, receiver, event, startWorker, ended } = await setUp({ allow: [entry] });
  answerNames(async () => LOOPBACK);
  const url = `http://hooks.test:${receiver.port}/hook`;
  await guard.checkTarget(url);
  startWorker();
  await webhooks.send(event({ url }));

  expect(await ended()).toMatchObject({ status: 'delivered' });
  expect(receiver.calls[0].headers.host).toBe(`hooks.test:${receiver.port}`);
});

test('a name that passed at submission and then leads to loopback is never connected to', async () => {
  const { guard, webhooks, receiver, event, startWorker, ended } = await setUp({ allow: [] });
  const url = `http://hooks.test:${receiver.port}/hook`;
  answerNames(() => Promise.reject(Object.assign(new Error('No such name'), { code: 'ENOTFOUND' })));
  await guard.checkTarget(url);

  answerNames(async () => LOOPBACK);
  startWorker();
  await webhooks.send(event({ url }));

  const { status, attempts } = await ended();
  expect(status).toBe('failed');
  expect(attempts[0]).toMatchObject({ status: null, error: REFUSAL.message });
  expect(attempts[0].error).not.toContain('127.0.0.1');
  expect(receiver.calls).toEqual([]);
});

test('an address that is no longer allowed is not called', async () => {
  const { guard, webhooks, receiver, event, startWorker, ended } = await setUp();
  await guard.checkTarget(receiver.url);
  await webhooks.send(event());
  startWorker({ allow: [] });

  expect((await ended()).attempts[0]).toMatchObject({ error: REFUSAL.message });
  expect(receiver.calls).toEqual([]);
});

test('a look-up that never ends holds neither a submission nor an attempt, and is not piled up', async () => {
  const { guard, webhooks, event, startWorker, ended } = await setUp({ timeoutSeconds: 0.05 });
  const lookup = answerNames(() => new Promise(() => undefined));
  const url = 'http://hooks.test/hook';
  await Promise.all([guard.checkTarget(url), guard.checkTarget(url)]);
  expect(lookup).toHaveBeenCalledTimes(1);

  startWorker();
  await webhooks.send(event({ url }));
  expect((await ended()).attempts.map(({ error }) => error)).toEqual(Array(3).fill('The attempt timed out.'));
  expect(lookup).toHaveBeenCalledTimes(2);
});
