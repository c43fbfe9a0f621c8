import { eventually } from '../support/lifetime.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

const MICROSOFT = 'ai.text.translate.microsoft.translator_text_api.3-0';
const SPARE = 'ai.text.translate.transplice.spare';
const shared = sharedGateway({ main: {}, spare: {} });

const translate = (context: object, service?: object) =>
  shared.gateway.call('POST', '/ai/text/translate', {
    body: JSON.stringify({ context: { to: 'es', ...context }, service }),
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
  });
const operation = async (id: string) => (await shared.gateway.call('GET', `/operations/${id}`)).json;
const ended = (id: string) =>
  eventually(async () => {
    const state = await operation(id);
    expect(state.done).toBe(true);
    return state;
  });

test('one text gives an array, whatever the content type and the unknown fields', async () => {
  const provider = 'ai.text.translate.microsoft.translator_text_api.2-0';
  const { json } = await translate({ text: 'Good day', from: '', category: 'general' }, { provider, trace: true });

  expect(json).toEqual({
    results: ['GOOD DAY'],
    meta: { detected_source_language: ['en'] },
    service: { provider: { id: provider, name: 'main' } },
  });
});

test('HTML is repaired', async () => {
  expect((await translate({ text: '<div><b>Open</div>', format: 'html' })).json.results).toEqual([
    '<div><b>OPEN</b></div>',
  ]);
});

test('a large array comes back in order', async () => {
  const text = sentences(10_000);
  const { json } = await translate({ text, from: 'en' });

  expect(json.results).toEqual(inCapitals(text));
  expect(json.meta.detected_source_language).toHaveLength(text.length);
});

test('an operation is polled until it is done, and a resend gets the same one', async () => {
  const release = shared.main.hold();
  const submit = async () => (await translate({ text: ['Later'], from: 'en' }, { async: true })).json;
  const { id } = await submit();

  expect(await submit()).toEqual({ id });
  expect(await operation(id)).toEqual({ id, done: false, response: null, error: null });
  release();
  expect(await ended(id)).toEqual({
    id,
    done: true,
    response: [
      {
        results: ['LATER'],
        meta: { detected_source_language: ['en'] },
        service: { provider: { id: MICROSOFT, name: 'main' } },
      },
    ],
    error: null,
  });
});

test('a failed operation gives a type and a reason', async () => {
  shared.main.replyAlways(400);
  const { id } = (await translate({ text: 'Doomed' }, { async: true })).json;

  const error = { type: 'provider_rejected', reason: expect.stringContaining('The engine said 400') };
  expect(await ended(id)).toEqual({ id, done: true, response: null, error });
});

test('failover goes to those on the list that are set up, and the answer names who translated', async () => {
  shared.main.replyAlways(500);
  const service = { provider: MICROSOFT, failover_list: ['ai.text.translate.deepl.api', SPARE] };

  expect((await translate({ text: 'Spare me' }, service)).json.error.code).toBe(503);
  expect((await translate({ text: 'Spare me' }, { ...service, failover: true })).json).toMatchObject({
    results: ['SPARE ME'],
    service: { provider: { id: SPARE, name: 'spare' } },
  });
});

test('each listed id reaches its provider', async () => {
  const { json: listed } = await shared.gateway.call('GET', '/ai/text/translate?bulk=true');

  expect(listed).toContainEqual({ id: MICROSOFT, name: 'main', vendor: 'Microsoft', description: expect.any(String) });
  for (const { id, name } of listed)
    expect((await translate({ text: 'Hi', from: 'en' }, { provider: id })).json.service.provider).toEqual({ id, name });
});

test.each([
  [{ text: undefined }, {}, /"context.text" is missing/],
  [{ to: 'cn' }, {}, /"cn" in "context.to"/],
  [{ from: 'fi' }, {}, /Change "context.from" or "service.provider"/],
  [{}, { provider: 'ai.text.translate.deepl.api' }, /"service.provider" to one of: ai.text.translate.microsoft/],
])('bad request %#: 400 in the field names of Intento', async (context, service, message) => {
  const { status, json } = await translate({ text: 'Hi', ...context }, service);

  expect({ status, json }).toEqual({
    status: 400,
    json: { error: { code: 400, message: expect.stringMatching(message) } },
  });
});
