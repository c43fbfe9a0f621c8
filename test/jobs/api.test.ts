import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

const shared = sharedGateway({ engine: {}, single: { limits: { maxArrayLength: 1 }, settings: { concurrency: 2 } } });

test('a job is accepted with 202 and a Location, shows its progress, and completes', async () => {
  const { gateway, single } = shared;
  const release = single.hold(3);
  const body = { text: sentences(6), from: 'EN', to: 'pt_br', provider: 'single', metadata: { order: 7 } };
  const accepted = await gateway.call('POST', '/v1/jobs', { body });
  expect(accepted.status).toBe(202);
  expect(accepted.headers.get('location')).toBe(`/v1/jobs/${accepted.json.id}`);

  await single.waitForRequests(5);
  const running = await gateway.call('GET', `/v1/jobs/${accepted.json.id}?wait=0.05`);
  expect(running.json).toMatchObject({ status: 'running', progress: { done: 3, total: 6 }, finishedAt: null });
  expect(running.json).not.toHaveProperty('translations');
  expect((await gateway.call('GET', `/v1/jobs/${accepted.json.id}/result`)).json).toMatchObject({
    status: 409,
    code: 'wrong_job_status',
  });

  release();
  expect(await gateway.finished(accepted.json.id)).toMatchObject({
    status: 'completed',
    from: 'en',
    to: ['pt-BR'],
    format: 'text',
    provider: 'single',
    progress: { done: 6, total: 6 },
    usage: { sourceCharacters: 156, sentCharacters: 156, memoryCharacters: 0, requests: 6 },
    translations: { 'pt-BR': inCapitals(sentences(6)) },
    warnings: [],
    error: null,
    metadata: { order: 7 },
    finishedAt: expect.any(String),
  });
});

test('input that fits goes in one request for each target, and a POST that waited answers 200', async () => {
  const { gateway, engine } = shared;
  engine.translate = (text, { to }) => `${to}: ${text}`;
  const body = { text: `Mia's "big" day & more`, from: 'en', to: ['es', 'fr'] };
  const { status, json } = await gateway.call('POST', '/v1/jobs?wait=60', { body });
  expect(status).toBe(200);
  expect(json.translations).toEqual({ es: `es: ${body.text}`, fr: `fr: ${body.text}` });
  expect(engine.requests.map(({ texts, markup }) => ({ texts, markup }))).toEqual(
    Array(2).fill({ texts: [body.text], markup: false }),
  );
});

test('blank items and items with no letters are not sent, and equal segments are sent once', async () => {
  const { gateway, engine } = shared;
  const job = await gateway.translate({ text: ['Tea', '', ' \n', '12:30 👍', ' Tea\n\nMilk', 'Tea'] });
  expect(job.translations!.es).toEqual(['TEA', '', ' \n', '12:30 👍', ' TEA\n\nMILK', 'TEA']);
  expect(engine.paidTexts()).toEqual(['Tea', 'Milk']);
});

test.each([[''], [[]], [['1', '']]])('%j completes without a request', async (text) => {
  expect(await shared.gateway.translate({ text })).toMatchObject({
    status: 'completed',
    translations: { es: text },
    usage: { requests: 0 },
  });
});

test('a target that is the source language gets the source, for nothing', async () => {
  const job = await shared.gateway.translate({ text: 'Tea', to: ['en', 'es'] });
  expect(job).toMatchObject({ translations: { en: 'Tea', es: 'TEA' }, usage: { requests: 1 } });
});

test('results are in the original order, whatever order the parts finish in', async () => {
  const { gateway, single } = shared;
  single.replyInOrder(() => single.waitForRequests(8));
  const job = await gateway.translate({ text: sentences(8), provider: 'single' });
  expect(job.translations!.es).toEqual(inCapitals(sentences(8)));
  expect(single.mostInFlight).toBe(2);
  // No part waited behind the first until that one timed out.
  expect(single.requests).toHaveLength(8);
});

test.each([
  ['text/html', '<p class="a">Salt &amp; lime <code>x</code></p>', '<p class="a">SALT &amp; LIME <code>x</code></p>'],
  ['application/xml', '<doc id="a"><name>Blue mug</name></doc>', '<doc id="a"><name>BLUE MUG</name></doc>'],
  ['text/plain', '\uFEFFMilk\r\n\r\nBread\n', '\uFEFFMILK\r\n\r\nBREAD\n'],
])('a raw %s document comes back alone, with its content type', async (type, source, expected) => {
  const { gateway } = shared;
  const { json } = await gateway.call('POST', '/v1/jobs?from=en&to=es,fr&wait=60', {
    body: source,
    headers: { 'content-type': type },
  });
  const result = await gateway.call('GET', `/v1/jobs/${json.id}/result?to=FR`);
  expect(result.text).toBe(expected);
  expect(result.headers.get('content-type')).toBe(`${type}; charset=utf-8`);
  expect(result.headers.get('content-security-policy')).toContain('sandbox');
  expect((await gateway.call('GET', `/v1/jobs/${json.id}/result`)).json).toMatchObject({ status: 400, field: 'to' });
});

test('options of every type can go in the query, or beside a file in a form', async () => {
  const { gateway } = shared;
  const source = '<p>Zorbo, Inc. sells tea</p><h1>Title</h1>';
  const options = {
    from: 'en',
    to: 'es',
    skipElements: ['h1'],
    keepTerms: ['Zorbo, Inc.'],
    memory: false,
    maxCharacters: 99,
    metadata: { a: 1 },
  };
  const query = new URLSearchParams({ ...options, keepTerms: '["Zorbo, Inc."]', metadata: '{"a":1}' } as never);
  const form = new FormData();
  form.set('options', JSON.stringify(options));
  form.set('file', new Blob([source], { type: 'text/html' }), 'page.html');
  for (const { json } of [
    await gateway.call('POST', `/v1/jobs?wait=60&${query}`, { body: source, headers: { 'content-type': 'text/html' } }),
    await gateway.call('POST', '/v1/jobs?wait=60', { body: form }),
  ]) {
    expect(json).toMatchObject({
      translations: { es: '<p>Zorbo, Inc. SELLS TEA</p><h1>Title</h1>' },
      metadata: { a: 1 },
      usage: { requests: 1 },
    });
  }
});

test('a document is read in the charset of its header, and JSON may have a byte order mark', async () => {
  const { gateway } = shared;
  const latin = await gateway.call('POST', '/v1/jobs?from=en&to=es&wait=60', {
    body: Buffer.from('caf\xe9', 'latin1'),
    headers: { 'content-type': 'Text/Plain; charset="windows-1252"' },
  });
  expect(latin.json.translations.es).toBe('CAFÉ');
  const utf16 = await gateway.call('POST', '/v1/jobs?wait=60', {
    body: Buffer.from('\uFEFF{"text":"café","from":"en","to":"es"}', 'utf16le'),
    headers: { 'content-type': 'application/json' },
  });
  expect(utf16.json.translations.es).toBe('CAFÉ');
});

test('a result of several stored chunks comes back whole, as a job and alone', async () => {
  const { gateway } = shared;
  const text = `${'😀'.repeat(600_001)}\n\n"Tea"\n\n${'😀'.repeat(600_000)}`;
  for (const given of [text, ['x', text]]) {
    const job = await gateway.translate({ text: given });
    const expected = typeof given === 'string' ? given.toUpperCase() : inCapitals(given);
    expect(JSON.stringify(job.translations!.es) === JSON.stringify(expected)).toBe(true);
    const result = await gateway.call('GET', `/v1/jobs/${job.id}/result`);
    expect(JSON.stringify(result.json ?? result.text) === JSON.stringify(expected)).toBe(true);
  }
});

test('jobs are listed newest first, by label and status, in pages, with counts and no texts', async () => {
  const { gateway, engine } = shared;
  const label = 'night: *run*';
  engine.replyInOrder(401);
  const ids = [];
  for (const text of sentences(4)) ids.unshift((await gateway.translate({ text, label })).id);
  await gateway.translate({ text: 'Other' });

  const list = async (query: string) =>
    (await gateway.call('GET', `/v1/jobs?label=${encodeURIComponent(label)}&${query}`)).json;
  const first = await list('limit=3');
  const second = await list(`limit=3&cursor=${first.nextCursor}`);
  expect([...first.jobs, ...second.jobs].map(({ id }) => id)).toEqual(ids);
  expect(second.nextCursor).toBeNull();
  expect(first.counts).toEqual({ queued: 0, running: 0, completed: 3, failed: 1, cancelled: 0 });
  expect(JSON.stringify(first)).not.toMatch(/sentence/i);
  expect((await list('status=failed')).jobs).toMatchObject([{ id: ids[3] }]);
});

test('a job can be cancelled and deleted, and one that has completed cannot be cancelled', async () => {
  const { gateway, single } = shared;
  const release = single.hold();
  const { id } = await gateway.submit({ text: sentences(9), provider: 'single' });
  expect((await gateway.call('POST', `/v1/jobs/${id}/cancel`)).json).toMatchObject({ id, status: 'cancelled' });
  expect((await gateway.call('DELETE', `/v1/jobs/${id}`)).status).toBe(204);
  expect((await gateway.call('GET', `/v1/jobs/${id}`)).json).toMatchObject({ status: 404, code: 'not_found' });
  release();

  const done = await gateway.translate({ text: 'Tea', provider: 'single' });
  expect((await gateway.call('POST', `/v1/jobs/${done.id}/cancel`)).json).toMatchObject({
    status: 409,
    code: 'wrong_job_status',
  });
});

test('the providers are listed with their limits, languages and features, and no key', async () => {
  const { json, text } = await shared.gateway.call('GET', '/v1/providers');
  expect(json.providers.find(({ name }) => name === 'single')).toMatchObject({
    type: 'azure',
    default: false,
    limits: { maxArrayLength: { max: 1, unit: 'items' }, maxTotalLength: { max: 50_000, unit: 'utf16' } },
    features: { markup: true, detection: true, formality: false },
    languages: { targets: expect.arrayContaining(['pt-BR', 'pt-PT', 'zh-Hans']) },
  });
  expect(text).not.toContain('engine-secret');
});
