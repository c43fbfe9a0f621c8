import { verifyWebhook, WebhookError } from '../../src/client/index.js';
import { signWebhook } from '../../src/webhooks/sign-webhook.js';

const secretOf = (text: string) => `whsec_${btoa(text.repeat(24))}`;
const [secret, other] = [secretOf('a'), secretOf('b')];
const event = { type: 'job.completed', timestamp: '2026-03-01T12:00:00.000Z', data: { label: 'año 年' } };
const body = JSON.stringify(event);
const signed = (secrets = [secret], ageSeconds = 0) =>
  signWebhook('evt_1', body, secrets, new Date(Date.now() - ageSeconds * 1000));

test("the example of the standard's own libraries verifies", async () => {
  const headers = {
    'webhook-id': 'msg_p5jXN8AQM9LWM0D4loKWxJek',
    'webhook-timestamp': '1614265330',
    'webhook-signature': 'v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
  };
  const known = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';
  const verified = await verifyWebhook('{"test": 2432232314}', headers, known, { toleranceSeconds: Infinity });
  expect(verified).toEqual({ id: headers['webhook-id'], test: 2432232314 });
});

test('a body may be text or bytes, and headers may come in any usual shape', async () => {
  const entries = Object.entries(signed());
  const shapes = [
    new Headers(entries),
    Object.fromEntries(entries.map(([name, value]) => [name.toUpperCase(), value])),
    Object.fromEntries(entries.map(([name, value]) => [name, [value]])),
  ];
  for (const raw of [body, Buffer.from(body), await new Blob([body]).arrayBuffer()]) {
    for (const headers of shapes) expect(await verifyWebhook(raw, headers, secret)).toEqual({ ...event, id: 'evt_1' });
  }
});

test('one matching pair is enough among several signatures and secrets', async () => {
  const headers = signed([other, secret]);
  headers['webhook-signature'] = `v1a,AAAA v1,!!! ${headers['webhook-signature']}`;
  await expect(verifyWebhook(body, headers, `${secret}\n`)).resolves.toMatchObject(event);
  await expect(verifyWebhook(body, signed(), [other, secret.replace('whsec_', '')])).resolves.toMatchObject(event);
});

test.each([
  ['a changed body', `${body} `, () => signed()],
  ['no body', undefined, () => signed()],
  ['another secret', body, () => signed([other])],
  ['a changed id', body, () => ({ ...signed(), 'webhook-id': 'evt_2' })],
  ['a renewed time', body, () => ({ ...signed([secret], 600), 'webhook-timestamp': signed()['webhook-timestamp'] })],
  ['a time that is no number', body, () => ({ ...signed(), 'webhook-timestamp': 'now' })],
  ['an empty signature', body, () => ({ ...signed(), 'webhook-signature': 'v1,' })],
  ['no headers', body, () => ({})],
  ['a time long past', body, () => signed([secret], 400)],
  ['a time far ahead', body, () => signed([secret], -400)],
])('a call with %s is refused', async (_, raw, headers) => {
  await expect(verifyWebhook(raw, headers(), secret)).rejects.toBeInstanceOf(WebhookError);
});

test("the receiver's own mistakes are named, and are not taken for a forged call", async () => {
  const mistake = (message: RegExp) => ({ name: 'TypeError', message: expect.stringMatching(message) });
  await expect(verifyWebhook(event, signed(), secret)).rejects.toMatchObject(mistake(/before any JSON parser/));
  for (const bad of [undefined, '', 'whsec_', 'not a secret!']) {
    await expect(verifyWebhook(body, signed(), bad)).rejects.toMatchObject(mistake(/webhook secret is/));
  }
});
