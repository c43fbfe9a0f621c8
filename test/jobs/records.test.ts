import { TranspliceClient } from '../../src/client/index.js';
import { sharedGateway } from '../support/shared-gateway.js';

const shared = sharedGateway({ main: {} });
const client = () => new TranspliceClient({ url: shared.gateway.url });
const pair = { from: 'en', to: 'es' };

async function post(path: string, body: string, type = 'application/json') {
  const response = await fetch(shared.gateway.url + path, { method: 'POST', body, headers: { 'content-type': type } });
  return response.text();
}

test('a record comes back as a record, with its numbers and its order of keys', async () => {
  const record = '{"title": "Red hat", "2": 12345678901234567890, "1": [1.50], "text": {"id": "a}"}}';
  const answer = await post(
    '/v1/jobs?wait=100',
    `{"metadata": {"text": {}}, "label": "text", "text": ${record}, "to": ["es"], "from": "en"}`,
  );

  expect(answer).toContain(`"translations":{"es":${record.replace('Red hat', 'RED HAT')}}`);
  expect(JSON.parse(answer)).toMatchObject({ status: 'completed', format: 'json' });
});

test('the client sends records, and an array of strings stays what it is', async () => {
  const text = [{ id: 'a', title: 'One', note: 'Two' }];

  expect((await client().translate({ text, fields: ['title'], ...pair })).translations.es).toEqual([
    { ...text[0], title: 'ONE' },
  ]);
  expect(await client().translate({ text: ['a-1'], ...pair })).toMatchObject({
    format: 'text',
    translations: { es: ['A-1'] },
  });
});

test.each([
  [{ text: [{ title: 'One' }, 'Two'] }, 'text[1]'],
  [{ text: { title: 'One' }, format: 'html' }, 'format'],
])('%j is refused', async (job, field) => {
  expect(JSON.parse(await post('/v1/jobs', JSON.stringify({ ...job, ...pair })))).toMatchObject({
    code: 'invalid_request',
    field,
  });
});

test.each(['format=json', 'filename=a.json'])('with %s in the query, a JSON body is a file', async (query) => {
  const job = JSON.parse(await post(`/v1/jobs?wait=100&from=en&to=es&${query}`, '{ "text": "Hi", "to": "fr" }\n'));
  expect(job.translations).toEqual({ es: '{ "text": "HI", "to": "fr" }\n' });
});

test('without either, the refusal says how to send a file', async () => {
  expect(await post('/v1/jobs?to=es', '{"title": "Hi"}')).toContain('add format=json');
});

test('a plan lists the fields that are taken and left, and a path that matches nothing', async () => {
  const plan = JSON.parse(
    await post('/v1/plans?from=en&to=es&skipFields=note,nome', 'id,title,note\na,Hat,Warm\nb,Cap,\n', 'text/csv'),
  );

  expect(plan.fields).toEqual([
    { path: 'id', translated: false, values: 2, reason: 'key' },
    { path: 'title', translated: true, values: 2 },
    { path: 'note', translated: false, values: 1, reason: 'skipped' },
  ]);
  expect(plan.warnings).toMatchObject([{ code: 'field_not_found' }]);
});

test('a locale file gets the root key and the plural forms of each target', async () => {
  const document = new File(['en:\n  cats:\n    one: "%{count} cat"\n    other: "%{count} cats"\n'], 'en.yml');
  const { translations } = await client().translate({ document, from: 'en', to: ['de', 'ja'] });

  expect(translations).toEqual({
    de: 'de:\n  cats:\n    one: "%{count} CAT"\n    other: "%{count} CATS"\n',
    ja: 'ja:\n  cats:\n    other: "%{count} CATS"\n',
  });
});

test("DeepL's document call refuses a data file, as DeepL does", async () => {
  const body = new FormData();
  body.set('target_lang', 'es');
  body.set('file', new File(['title\nHat\n'], 'a.csv'));
  const response = await fetch(`${shared.gateway.url}/v2/document`, { method: 'POST', body });

  expect([response.ok, await response.text()]).toEqual([false, expect.stringContaining('/v1/jobs')]);
});

test('an ordinal keeps its number, without its ending, if the engine spells out every sample', async () => {
  shared.main.translate = (text) => text.replace(/\d+[a-z]{2}/, 'first').replace('You came', 'Llegaste');
  const text = { rank: 'You came {n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}' };

  const { translations } = await client().translate({ text, ...pair });

  expect(translations.es).toEqual({ rank: '{n, selectordinal, other {Llegaste #}}' });
});
