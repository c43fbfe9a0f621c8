import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { sharedGateway } from '../support/shared-gateway.js';

const shared = sharedGateway({ engine: {}, tiny: { limits: { maxItemLength: 1 } } });
const job = { text: 'Tea', from: 'en', to: 'es' };
const typed = (type: string) => ({ 'content-type': type });

afterEach(async () => {
  expect((await shared.gateway.call('GET', '/v1/jobs')).json.jobs).toEqual([]);
});

test.each([
  [
    'an unknown field',
    { text: 'Tea', target: 'es' },
    'invalid_request',
    'target',
    /"target" is not a known field. Use one of: to, from/,
  ],
  ['no text', { to: 'es' }, 'invalid_request', 'text', /is missing: expected string or array/],
  ['no target', { text: 'Tea' }, 'invalid_request', 'to', /is missing/],
  ['an empty list of targets', { ...job, to: [] }, 'invalid_request', 'to', /too small/],
  ['a number among the items', { ...job, text: ['a', 5] }, 'invalid_request', 'text[1]', /expected string/],
  ['an unknown format', { ...job, format: 'pdf' }, 'invalid_request', 'format', /"text"\|"html"\|"xml"/],
  ['an unknown language', { ...job, to: ['es', 'cn'] }, 'unknown_language', 'to', /Did you mean "zh"/],
  ['an unknown source language', { ...job, from: 'english' }, 'unknown_language', 'from', /BCP 47/],
  ['an unknown provider', { ...job, provider: 'nope' }, 'unknown_provider', 'provider', /one of: engine, tiny/],
  ['an unknown fallback', { ...job, fallback: ['nope'] }, 'unknown_provider', 'fallback', /one of: engine, tiny/],
  ['a target that the provider lacks', { ...job, to: 'fi' }, 'unsupported_language_pair', 'to', /GET \/v1\/providers/],
  [
    'a pair that Apertium lacks',
    { ...job, from: 'fi', provider: 'apertium' },
    'unsupported_language_pair',
    'from',
    /"fi" to "es"/,
  ],
  [
    'no source for Apertium',
    { ...job, from: undefined, provider: 'apertium' },
    'source_language_required',
    'from',
    /"from"/,
  ],
  [
    'a page without a format',
    { ...job, text: '<!doctype html><html><body>Hi</body></html>' },
    'format_required',
    'format',
    /"html"/,
  ],
  [
    'malformed XML',
    { ...job, text: ['<a/>', '<a>\n<b></a>'], format: 'xml' },
    'malformed_document',
    'text[1]',
    /line 2/i,
  ],
  ['half an emoji', { ...job, text: 'Tea \ud83d' }, 'invalid_encoding', 'text', /whole characters/],
  [
    'limits too small for a grapheme',
    { ...job, text: 'नमस्ते', provider: 'tiny' },
    'limits_too_small',
    'provider',
    /grapheme/,
  ],
  [
    'a cost over the budget',
    { ...job, maxCharacters: 2 },
    'max_characters_exceeded',
    'maxCharacters',
    /would send 3 characters/,
  ],
])('%s is refused with the field and the cure', async (_, body, code, field, detail) => {
  const answer = await shared.gateway.call('POST', '/v1/jobs', { body });
  expect(answer.headers.get('content-type')).toMatch(/^application\/problem\+json/);
  expect(answer.json).toMatchObject({ status: 400, code, field, detail: expect.stringMatching(detail) });
  expect(shared.engine.requests).toEqual([]);
});

test('a refusal keeps its code and place when the document is large enough for a thread', async () => {
  const body = `<a>${'<b>Tea</b>\n'.repeat(50_000)}</c>`;
  const answer = await shared.gateway.call('POST', '/v1/jobs?from=en&to=es', { body, headers: typed('text/xml') });
  expect(answer.json).toMatchObject({ status: 400, code: 'malformed_document', line: 50_001 });
});

test.each([
  ['broken JSON', '', '{"text": "Tea",', 'application/json', 400, 'invalid_json', /not valid JSON/],
  ['JSON that is no object', '', '["Tea"]', 'application/json', 400, 'invalid_request', /expected object/],
  [
    "curl's default content type",
    '?to=es',
    '<p>Tea</p>',
    'application/x-www-form-urlencoded',
    415,
    'unsupported_media_type',
    /Content-Type: text\/html/,
  ],
  ['a PDF', '?to=es', '%PDF', 'application/pdf', 415, 'unsupported_format', /application\/pdf/],
  [
    'a page sent as plain text',
    '?to=es',
    '<html><body>Hi</body></html>',
    'text/plain',
    400,
    'format_required',
    /"format"/,
  ],
  ['an unknown option in the query', '?to=es&lang=en', 'Tea', 'text/plain', 400, 'invalid_request', /"lang"/],
  [
    'an option in the query beside JSON',
    '?to=es',
    '{}',
    'application/json',
    400,
    'invalid_request',
    /goes in the body/,
  ],
  ['a wait that is no number', '?to=es&wait=soon', 'Tea', 'text/plain', 400, 'invalid_request', /"wait"/],
  [
    'bytes that are not UTF-8',
    '?to=es',
    Buffer.from('caf\xe9 au lait', 'latin1'),
    'text/plain',
    400,
    'invalid_encoding',
    /charset=/,
  ],
  ['a broken form', '?to=es', '--a\r\n', 'multipart/form-data; boundary=a', 400, 'invalid_request', /multipart/],
])('%s is refused', async (_, query, body, type, status, code, detail) => {
  const answer = await shared.gateway.call('POST', `/v1/jobs${query}`, { body, headers: typed(type) });
  expect(answer.json).toMatchObject({ status, code, detail: expect.stringMatching(detail) });
});

test.each([
  ['declared', { 'content-length': String(101 * 2 ** 20) }, 1],
  ['not declared', {}, 400],
])('a body over 100 MB is refused before its end, with its length %s', async (_, headers, megabytes) => {
  const upload = request(`${shared.gateway.url}/v1/jobs?to=es`, {
    method: 'POST',
    headers: { ...typed('text/plain'), ...headers },
  });
  const megabyte = Buffer.alloc(2 ** 20, 'a');
  for (let sent = 0; sent < megabytes; sent++) upload.write(megabyte);
  const [response] = await once(upload, 'response');
  expect(await json(response)).toMatchObject({
    status: 413,
    code: 'body_too_large',
    detail: expect.stringContaining('100 MB'),
  });
  upload.on('error', () => undefined).destroy();
});

test.each([
  ['GET', '/v1/jobs/nope', 404],
  ['GET', '/v1/jobs/%E0', 400],
  ['GET', '/v1/nothing', 404],
  ['PUT', '/v1/jobs', 405],
])('%s %s gets a problem document', async (method, path, status) => {
  expect((await shared.gateway.call(method, path)).json).toMatchObject({ status, code: expect.any(String) });
});
