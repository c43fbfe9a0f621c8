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
  const { json } = await translate(
    { text: 'Good day', from: '', category: 'general' },
    { provider, trace: true, processing: { pre: [] }, tone: null },
  );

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
  [{ category: 'my-model' }, {}, /"context.category" is not supported/],
  [{ glossary: 'terms' }, {}, /"context.glossary" is not supported/],
  [{}, { processing: { pre: ['mask_names'] } }, /"service.processing" is not supported/],
  [{}, { provider: 'ai.text.translate.deepl.api' }, /"service.provider" to one of: ai.text.translate.microsoft/],
])('bad request %#: 400 in the field names of Intento', async (context, service, message) => {
  const { status, json } = await translate({ text: 'Hi', ...context }, service);

  expect({ status, json }).toEqual({
    status: 400,
    json: { error: { code: 400, message: expect.stringMatching(message) } },
  });
});

test('a pair that the provider lacks is answered with 413, as Intento does', async () => {
  expect((await translate({ text: 'Hi', from: 'fi' })).json).toEqual({
    error: { code: 413, message: expect.stringMatching(/Change "context.from" or "service.provider"/) },
  });
});

describe('with a fallback in the settings', () => {
  const other = sharedGateway({
    main: { settings: { fallback: ['spare'] } },
    spare: { languages: ['en', 'es', 'fi'] },
  });
  const get = (path: string) => other.gateway.call('GET', `/ai/text/translate${path}`);

  test.each([
    [undefined, []],
    [{ provider: MICROSOFT }, []],
    [{ provider: MICROSOFT, failover: false, failover_list: [SPARE] }, []],
    [{ provider: MICROSOFT, failover: true, failover_list: ['ai.text.translate.deepl.api'] }, []],
    [{ provider: MICROSOFT, failover: true }, ['Private']],
  ])('with the service %j, the fallback gets %j', async (service, texts) => {
    other.main.replyAlways(500);
    const body = { context: { text: 'Private', from: 'en', to: 'es' }, service };

    const { status } = await other.gateway.call('POST', '/ai/text/translate', { body });

    expect([status, other.spare.paidTexts()]).toEqual([texts.length > 0 ? 200 : 503, texts]);
  });

  test('the languages of all providers are listed, with names in the locale', async () => {
    const finnish = { iso_name: 'Finnish', name: 'Finnisch', intento_code: 'fi', client_code: 'fi' };

    expect((await get('/languages?locale=de')).json).toContainEqual(finnish);
    expect((await get('/languages/fi?locale=de')).json).toEqual(finnish);
    expect((await get('/languages/xx')).status).toBe(404);
  });

  test('a provider says what it can do, and the list is filtered by that', async () => {
    const names = async (query: string) => (await get(query)).json.map(({ name }) => name);

    expect((await get(`/${SPARE}`)).json).toMatchObject({
      id: SPARE,
      bulk: true,
      format: ['text', 'html', 'xml'],
      languages: { symmetric: ['en', 'es', 'fi'], pairs: [] },
    });
    expect((await get('/ai.text.translate.deepl.api')).json.error.code).toBe(404);
    for (const query of ['?from=en&to=fi&lang_detect=true', '?from=fi']) {
      expect(await names(query)).toContain('spare');
      expect(await names(query)).not.toContain('main');
    }
  });
});
