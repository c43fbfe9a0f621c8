import { TranspliceClient } from '../../src/client/index.js';
import { sharedGateway } from '../support/shared-gateway.js';

const shared = sharedGateway({ engine: {} });
const pair = { from: 'en', to: 'es' };
const client = () => new TranspliceClient({ url: shared.gateway.url });
const post = (path: string, body: string | object, headers = {}) =>
  shared.gateway.call('POST', path, { body, headers });
const RESX = '<root><data name="a"><value>Open</value></data></root>';

function formOf(name: string, content: string) {
  const body = new FormData();
  body.set('file', new Blob([content]), name);
  return { body };
}

test.each([
  ['the query', '&filename=dir/Caf%C3%A9.resx', { body: RESX, headers: { 'content-type': 'text/plain' } }],
  ['a header', '', { body: RESX, headers: { 'content-disposition': "attachment; filename*=UTF-8''Caf%C3%A9.resx" } }],
  ['a form', '', formOf('Café.resx', RESX)],
])('a name in %s gives the format, and names the result', async (_, query, request) => {
  const created = await fetch(`${shared.gateway.url}/v1/jobs?from=en&to=es${query}`, { method: 'POST', ...request });
  const result = await fetch(`${shared.gateway.url}/v1/jobs/${(await created.json()).id}/result?wait=100`);

  expect(await result.text()).toBe(RESX.replace('Open', 'OPEN'));
  expect(result.headers.get('content-type')).toBe('application/xml; charset=utf-8');
  expect(result.headers.get('content-disposition')).toMatch(/^attachment; .*Caf(é|%C3%A9)\.es\.resx/);
});

test.each([
  ['LaTeX by its name', '&filename=a.tex', 'text/plain', 'Run it', /LaTeX/],
  ['RTF by its content', '', 'text/plain', '{\\rtf1 Hi}', /RTF/],
  ['a PDF whatever is said of it', '&format=text&charset=latin1&filename=a.txt', 'text/html', '%PDF-1.4\n', /a PDF/],
  ['a template of settings', '&filename=app.j2', 'text/plain', 'name: {{ name }}\nmode: fast', /template of code/],
])('%s is refused, as a job and as a plan', async (_, query, type, body, what) => {
  for (const path of ['jobs', 'plans']) {
    const { json } = await post(`/v1/${path}?from=en&to=es${query}`, body, { 'content-type': type });
    expect(json).toMatchObject({ status: 415, code: 'unsupported_format', detail: expect.stringMatching(what) });
  }
});

test('Markdown is known by its name or media type, and comes back as Markdown', async () => {
  const document = new File(['Run `it` *now*.\n'], 'guide.md');
  const { json } = await post('/v1/plans?from=en&to=es', 'a <b', { 'content-type': 'text/mdx' });

  expect((await client().translate({ document, ...pair })).translations.es).toBe('RUN `it` *NOW*.\n');
  expect(json).toMatchObject({ code: 'malformed_document', detail: expect.stringContaining('line 1, column 3') });
});

test('the client names a file to the gateway, and a stated format reads any text', async () => {
  const document = new File(['Run it'], "it's (1).tex");
  const refusal = { code: 'unsupported_format' };

  await expect(client().translate({ document, ...pair })).rejects.toMatchObject(refusal);
  await expect(client().translate({ document, label: 'in a form', ...pair })).rejects.toMatchObject(refusal);
  await expect(client().translate({ text: ['Hi', '{"a": "b"}'], ...pair })).rejects.toThrow(
    '"text[1]" looks like a document in JSON',
  );
  expect((await client().translate({ document, format: 'text', ...pair })).translations.es).toBe('RUN IT');
});

test("the vendors' text calls read an XML document as XML, and a JSON one as JSON", async () => {
  const deepl = (text: string) => post('/v2/translate', { text: [text], target_lang: 'es' });
  const intento = (text: string) => post('/ai/text/translate', { context: { text, ...pair } });
  const xml = '<?xml version="1.0"?><note kind="a">Hi</note>';

  expect((await deepl(xml)).json.translations[0].text).toBe(xml.replace('Hi', 'HI'));
  expect((await intento(xml)).json.results).toEqual([xml.replace('Hi', 'HI')]);
  expect((await deepl('{"title": "Hi"}')).json.translations[0].text).toBe('{"title": "HI"}');
  const mixed = await post('/v2/translate', { text: ['Hi', '{"title": "Hi"}'], target_lang: 'es' });
  expect(mixed.json.translations).toMatchObject([{ text: 'HI' }, { text: '{"title": "HI"}' }]);
  expect((await intento('{"title": "Hi"}')).json.results).toEqual(['{"title": "HI"}']);
});

test('the formats are listed, each with what a caller needs to send it', async () => {
  expect(await client().formats()).toContainEqual(
    expect.objectContaining({
      id: 'html',
      extensions: expect.arrayContaining(['.html', '.hbs']),
      mediaTypes: ['text/html'],
      options: expect.arrayContaining(['repairHtml']),
    }),
  );
});
