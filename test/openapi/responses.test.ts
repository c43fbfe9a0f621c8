import { endedBy, eventually } from '../support/lifetime.js';
import { startReceiver } from '../support/receiver.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { checkAgainstDocument, type Api } from './conformance.js';

const shared = sharedGateway({ engine: {} }, { webhooks: { allow: ['127.0.0.1'] } });
const keep = endedBy(afterEach);

function formOf(files: Record<string, string>, fields: Record<string, string> = {}) {
  const form = new FormData();
  for (const [name, content] of Object.entries(files))
    form.append(name === 'note.txt' ? 'file' : name, new Blob([content]), name);
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}

/** By tag. Each must get a success from every operation that has its tag, so a new operation needs a call here. */
const TOURS: Record<string, (api: Api) => Promise<void>> = {
  async Gateway({ call }) {
    for (const path of ['/', '/healthz', '/readyz', '/metrics', '/openapi.json', '/docs', '/docs/viewer.js'])
      await call(200, 'GET', path);
  },

  async Jobs({ call }) {
    const receiver = await keep(startReceiver());
    const body = {
      text: ['<p>One <b>two</p>'],
      format: 'html',
      to: ['es', 'de'],
      label: 'tour',
      webhookUrl: receiver.url,
    };
    const release = shared.engine.hold();
    const job = `/v1/jobs/${(await call(202, 'POST', '/v1/jobs', { body })).json.id}`;
    await call(409, 'GET', `${job}/result?to=es`);
    await call(200, 'POST', `${job}/cancel`);
    release();
    await call(200, 'POST', `${job}/retry?wait=100`);
    await call(200, 'GET', job);
    await call(200, 'GET', `${job}/result?to=es`);
    await call(200, 'GET', `${job}/segments?to=es`);
    await call(200, 'GET', `${job}/xliff?to=es`);
    await call(202, 'POST', `${job}/webhook`);

    const page = { body: '<p>A page</p>', headers: { 'content-type': 'text/html' } };
    await call(200, 'GET', `/v1/jobs/${(await call(200, 'POST', '/v1/jobs?to=es&wait=100', page)).json.id}/result`);
    shared.engine.replyInOrder(400);
    const failed = await call(200, 'POST', '/v1/jobs?wait=100', { body: { text: 'Fails', to: 'es', label: 'tour' } });
    expect(failed.json.status).toBe('failed');
    await call(200, 'GET', '/v1/jobs?label=tour');
    await call(202, 'POST', '/v1/jobs/retry?label=tour');
    await call(204, 'DELETE', job);
    await call(404, 'GET', job);
    await call(400, 'POST', '/v1/jobs', { body: { text: '<a>', format: 'xml', to: 'es' } });
  },

  async Plans({ call }) {
    await call(200, 'POST', '/v1/plans', { body: { text: 'Hello', to: 'es', maxCharacters: 1 } });
  },

  async Corrections({ call }) {
    const body = { from: 'en', to: 'it', source: 'Tea', target: 'Tè' };
    const correction = `/v1/corrections/${(await call(200, 'POST', '/v1/corrections', { body })).json.id}`;
    await call(409, 'POST', '/v1/corrections', { body: [{ ...body, target: 'Te', replaces: 0 }] });
    await call(200, 'GET', '/v1/corrections?to=it');
    const { text } = await call(200, 'GET', '/v1/corrections/export');
    await call(200, 'POST', '/v1/corrections/import', { body: text, headers: { 'content-type': 'application/xml' } });
    await call(204, 'DELETE', correction);
    await call(200, 'GET', `${correction}/history`);
  },

  async Formats({ call }) {
    await call(200, 'GET', '/v1/formats');
  },

  async Memory({ call }) {
    await call(204, 'DELETE', '/v1/memory');
  },

  async Usage({ call }) {
    await call(200, 'GET', '/v1/usage?by=day,tenant,provider,pair,key,label');
    await call(200, 'GET', '/v1/usage?format=csv');
    await call(400, 'GET', '/v1/usage?since=yesterday');
    await call(204, 'DELETE', '/v1/usage/labels?label=old');
  },

  async Keys({ call }) {
    await call(200, 'GET', '/v1/keys');
  },

  async Providers({ call }) {
    await call(200, 'GET', '/v1/providers');
  },

  async Webhooks({ call, checkBody, document }) {
    await call(200, 'GET', '/v1/webhooks/secret');
    await call(200, 'POST', '/v1/webhooks/secret/rotate');
    const receiver = await keep(startReceiver());
    await shared.gateway.submit({ text: 'Call me', webhookUrl: receiver.url });

    const [event] = await receiver.waitForCalls();
    const { requestBody, parameters } = document.webhooks.jobEnded.post;
    checkBody(requestBody!.content, 'application/json', JSON.parse(event.body));
    expect(Object.keys(event.headers)).toEqual(expect.arrayContaining(parameters.map(({ name }) => name)));
  },

  async 'DeepL format'({ call }) {
    await call(200, 'POST', '/v2/translate', { body: { text: ['Hello'], target_lang: 'DE' } });
    await call(400, 'POST', '/v2/translate', { body: { text: ['Hello'] } });
    const form = formOf({ 'note.txt': 'A note' }, { target_lang: 'DE' });
    const { document_id: id, ...body } = (await call(200, 'POST', '/v2/document', { body: form })).json;
    await eventually(async () =>
      expect((await call(200, 'POST', `/v2/document/${id}`, { body })).json.status).toBe('done'),
    );
    await call(200, 'POST', `/v2/document/${id}/result`, { body });
    for (const path of ['/v2/languages?type=target', '/v3/languages?resource=translate_text', '/v2/usage'])
      await call(200, 'GET', path);
    await call(200, 'GET', '/v2/glossary-language-pairs');
    const terms = { source_lang: 'en', target_lang: 'de', entries: 'cart\tKorb', entries_format: 'tsv' };
    const made = await call(201, 'POST', '/v2/glossaries', { body: { name: 'Shop', ...terms } });
    const v2 = `/v2/glossaries/${made.json.glossary_id}`;
    for (const path of ['/v2/glossaries', v2, `${v2}/entries`]) await call(200, 'GET', path);
    await call(204, 'DELETE', v2);
    const v3 = `/v3/glossaries/${(await call(201, 'POST', '/v3/glossaries', { body: { name: 'Shop' } })).json.glossary_id}`;
    const pair = '?source_lang=en&target_lang=de';
    await call(200, 'PATCH', v3, { body: { dictionaries: [terms] } });
    await call(200, 'PUT', `${v3}/dictionaries`, { body: terms });
    for (const path of ['/v3/glossaries', v3, `${v3}/entries${pair}`]) await call(200, 'GET', path);
    for (const path of [`${v3}/dictionaries${pair}`, v3]) await call(204, 'DELETE', path);
    for (const path of ['/v2/languages', '/v2/usage']) await call(200, 'POST', path, { body: {} });
  },

  async 'Intento format'({ call }) {
    const path = '/ai/text/translate';
    const context = { text: 'Hello', to: 'es' };
    const [provider] = (await call(200, 'GET', path)).json;
    for (const rest of [provider.id, 'languages', 'languages/es']) await call(200, 'GET', `${path}/${rest}`);
    await call(200, 'POST', path, { body: { context } });
    const { id } = (await call(200, 'POST', path, { body: { context, service: { async: true } } })).json;
    await eventually(async () => expect((await call(200, 'GET', `/operations/${id}`)).json.done).toBe(true));
    await call(404, 'GET', '/operations/none');
  },

  async Catalogs({ call, checkAnswer }) {
    const catalog = '/v1/catalogs/shop';
    const phrase = `${catalog}/phrases/cart`;
    await call(200, 'PUT', catalog, { body: { sourceLocale: 'en', targetLocales: ['es', 'de'] } });
    await call(200, 'POST', `${catalog}/phrases`, { body: { id: 'cart', text: 'Cart' } });
    await call(200, 'POST', `${catalog}/phrases`, {
      body: [{ text: 'Items', singular: 'One item', plural: 'Some items' }],
    });
    await call(200, 'PUT', phrase, { body: { text: 'Your cart', context: 'A heading' } });
    await call(200, 'PUT', `${phrase}/translations/de`, { body: { text: 'Warenkorb' } });
    await call(412, 'PUT', `${phrase}/translations/de`, { body: { text: 'Korb' }, headers: { 'if-match': '"2"' } });
    await call(200, 'POST', `${phrase}/restore`, { body: { version: 2 } });
    await call(200, 'POST', `${catalog}/lookup`, { body: { ids: ['cart'], locale: 'de' } });
    await call(200, 'POST', `${phrase}/translate`, { body: { to: 'es' } });
    await call(200, 'POST', `${catalog}/missing`, { body: { pay: 'Pay' } });
    await call(200, 'POST', `${catalog}/import?locale=de`, { body: { pay: 'Zahlen' } });
    await call(200, 'POST', `${catalog}/import?locale=en`, { body: { extra: 'Extra' } });
    await call(200, 'POST', `${catalog}/export?locale=de`, { body: { pay: 'Bezahlen' } });
    await call(200, 'POST', `${catalog}/past`, { body: { locale: 'de', ids: ['pay'] } });
    await call(202, 'POST', `${catalog}/retry`);
    for (const path of [`${phrase}?locale=es`, `${phrase}/history`, catalog, '/v1/catalogs'])
      await call(200, 'GET', path);
    for (const path of ['phrases', 'changes', 'export?locale=de', 'export?locale=de&format=po', 'source-file'])
      await call(200, 'GET', `${catalog}/${path}`);
    await eventually(async () => {
      const etag = (await call(200, 'GET', `${catalog}/bundles/es`)).headers.get('etag')!;
      await call(304, 'GET', `${catalog}/bundles/es`, { headers: { 'if-none-match': etag } });
    });
    const events = await fetch(`${shared.gateway.url}${catalog}/events`);
    await events.body!.cancel();
    checkAnswer('GET', `${catalog}/events`, events);
    await call(200, 'DELETE', `${phrase}/translations/de`);
    await call(200, 'DELETE', phrase);
    await call(204, 'DELETE', catalog);
  },

  async Glossaries({ call }) {
    const glossary = '/v1/glossaries/shop';
    await call(200, 'PUT', glossary, { body: { from: 'en', terms: { es: { cart: 'cesta' } }, keep: ['Acme'] } });
    for (const path of ['/v1/glossaries', glossary, `${glossary}?format=csv`]) await call(200, 'GET', path);
    await call(204, 'DELETE', glossary);
  },

  async Datasets({ call }) {
    const dataset = '/v1/datasets/world';
    const resource = (path: string, primaryKey: string, ...others: string[]) => ({
      path,
      schema: { primaryKey, fields: [primaryKey, ...others].map((name) => ({ name })) },
    });
    const resources = [
      resource('ddf--concepts.csv', 'concept', 'concept_type', 'name'),
      resource('ddf--entities--geo.csv', 'geo', 'name'),
    ];
    const body = formOf({
      'datapackage.json': JSON.stringify({ language: { id: 'en' }, resources }),
      'ddf--concepts.csv': 'concept,concept_type,name\ngeo,entity_domain,Place\nname,string,Name\n',
      'ddf--entities--geo.csv': 'geo,name\nswe,Sweden\n',
    });
    await call(200, 'POST', `${dataset}/needed-files`, { body });
    await call(200, 'POST', `${dataset}/import`, { body });
    await call(200, 'POST', `${dataset}/translate`, { body: { to: 'es', dryRun: true } });
    await call(202, 'POST', `${dataset}/translate`, { body: { to: 'es' } });
    await call(200, 'GET', `${dataset}/translate?to=es`);
    await eventually(async () =>
      expect((await call(200, 'GET', `${dataset}/cells?language=es`)).text).toContain('SWEDEN'),
    );
    for (const path of [
      '/v1/datasets',
      dataset,
      `${dataset}/versions`,
      `${dataset}/rows?resource=ddf--entities--geo.csv&language=es`,
    ])
      await call(200, 'GET', path);
    await call(200, 'POST', `${dataset}/export`, { body });
    await call(204, 'DELETE', `${dataset}/translate?to=es`);
    await call(204, 'DELETE', dataset);
  },
};

test.each(Object.keys(TOURS))('%s: every operation answers as the document says', async (tag) => {
  const api = await checkAgainstDocument(shared.gateway);

  await TOURS[tag](api);

  expect(api.notExercised(tag)).toEqual([]);
});

test('no group of operations goes unchecked', async () => {
  const { document } = await checkAgainstDocument(shared.gateway);

  expect(document.tags.map(({ name }) => name).sort()).toEqual(Object.keys(TOURS).sort());
});

test('the check notices a wrong field, an undescribed field and an operation that was not called', async () => {
  const { checkAnswer, notExercised } = await checkAgainstDocument(shared.gateway);
  const answer = await shared.gateway.call('GET', '/healthz');

  expect(() => checkAnswer('GET', '/healthz', { ...answer, json: { status: 1 } })).toThrow(/Not a/);
  expect(() => checkAnswer('GET', '/healthz', { ...answer, json: { status: 'ok', more: 1 } })).toThrow(/Not a/);
  expect(notExercised('Gateway')).toContain('checkHealth');
});
