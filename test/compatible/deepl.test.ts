import { jest } from '@jest/globals';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AuthorizationError, DocumentNotReadyError, QuotaExceededError, Translator } from 'deepl-node';
import { startGateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';
import { deepl } from '../support/vendors/deepl.js';
import { startVendor } from '../support/vendors/vendor.js';

const shared = sharedGateway({ engine: {} }, { apiKeys: [{ tenant: 'shop', key: 'key-of-the-shop-0123' }] });
const KEY = 'key-of-the-shop-0123';
const keep = endedBy(afterEach);
let folder: string;
beforeAll(async () => void (folder = await mkdtemp(join(tmpdir(), 'deepl-'))));
afterAll(() => rm(folder, { recursive: true }));

const client = (options = {}, key = KEY) =>
  new Translator(key, { serverUrl: shared.gateway.url, proxy: false as never, minTimeout: 100_000, ...options });
const post = (path: string, body: unknown, headers = {}) =>
  shared.gateway.call('POST', path, { body, headers: { authorization: `DeepL-Auth-Key ${KEY}`, ...headers } });
const jobs = async () => (await shared.gateway.call('GET', '/v1/jobs?label=deepl&limit=1000', { key: KEY })).json.jobs;
const upload = (text: string, filename = 'note.txt') =>
  client().uploadDocument(Buffer.from(text), 'en', 'de', { filename });

describe('texts', () => {
  test('come back in order, each with its language and its share of what was sent', async () => {
    shared.engine.detect = (text) => (text.includes('pleut') ? 'fr' : 'zh-Hans');

    const results = await client().translateText(['Il pleut', 'Say "hi" \\ & go +1%', '42'], null, 'en-US');

    expect(results).toMatchObject([
      { text: 'IL PLEUT', detectedSourceLang: 'fr' },
      { text: 'SAY "HI" \\ & GO +1%', detectedSourceLang: 'zh' },
      { text: '42', detectedSourceLang: 'fr' },
    ]);
    const billed = results.reduce((sum, result) => sum + result.billedCharacters, 0);
    expect(billed).toBe(shared.engine.paidTexts().join('').length);
  });

  test('of different kinds are each read in their own format', async () => {
    const cue = '1\n00:00:01,000 --> 00:00:02,000\n';
    const texts = ['{"title":"The dog"}', 'The cat', `${cue}Good morning\n`];

    const results = await client().translateText(texts, 'en', 'de');

    expect(results.map(({ text }) => text)).toEqual(['{"title":"THE DOG"}', 'THE CAT', `${cue}GOOD MORNING\n`]);
  });

  test("may be far more and far longer than DeepL's limits", async () => {
    const texts = [...sentences(3000), sentences(50_000, '"long"').join('\n\n')];

    const results = await client().translateText(texts, 'en', 'de');

    expect(results.map(({ text }) => text).join('|') === inCapitals(texts).join('|')).toBe(true);
  });

  test.each([
    [
      'html',
      '<p>Hi <b>you</b> <u>Kept</u></p>',
      { tagHandling: 'html', ignoreTags: 'u' },
      '<p>HI <b>YOU</b> <u>Kept</u></p>',
    ],
    [
      'an XML fragment',
      'Press <x>Save</x> &amp; <b>go</b>',
      { tagHandling: 'xml', ignoreTags: ['x', 'y'] },
      'PRESS <x>Save</x> &amp; <b>GO</b>',
    ],
    ['an XML document', '<?xml version="1.0"?><a>Hi</a>', { tagHandling: 'xml' }, '<?xml version="1.0"?><a>HI</a>'],
    ['HTML that does not say so', '<div class="a">Hi</div>', {}, '<div class="a">HI</div>'],
    [
      'options that are only hints',
      'Hi',
      { formality: 'prefer_less', context: 'x'.repeat(9000), modelType: 'quality_optimized', splitSentences: 'off' },
      'HI',
    ],
  ])('only the words change in %s', async (_name, text, options, expected) => {
    expect((await client().translateText(text, 'en', 'de', options as never)).text).toBe(expected);
  });

  test('splitting and non-splitting tags decide what travels together', async () => {
    const options = { tagHandling: 'xml', nonSplittingTags: 'n', splittingTags: 's' } as const;
    await client().translateText(['<p><n>The firm</n><n> said so</n></p>', 'One <s>two</s>'], 'en', 'de', options);

    const sent = shared.engine.paidTexts();
    expect(sent).toEqual([expect.stringMatching(/The firm.*said so/), 'One', 'two']);
  });

  test('may be sent as JSON, with nulls for options that are not set', async () => {
    const { json } = await post('/v2/translate', {
      text: ['Hi', ''],
      target_lang: 'DE',
      source_lang: null,
      custom_instructions: [],
    });

    expect(json.translations).toMatchObject([{ text: 'HI', detected_source_language: 'EN' }, { text: '' }]);
  });
});

describe('documents', () => {
  test.each([
    [
      'page.HTML',
      '<!doctype html><html lang="en"><p>Café <b>open</b></p></html>',
      '<!doctype html><html lang="de"><p>CAFÉ <b>OPEN</b></p></html>',
    ],
    ['notes.txt', `${sentences(50_000).join('\r\n')}\r\n`, `${inCapitals(sentences(50_000)).join('\r\n')}\r\n`],
  ])('%s is translated from file to file', async (name, source, expected) => {
    const [input, output] = [join(folder, name), join(folder, `de-${name}`)];
    await writeFile(input, source);

    const status = await client().translateDocument(input, output, 'en', 'de');

    expect((await readFile(output, 'utf8')) === expected).toBe(true);
    expect(status.billedCharacters).toBe(shared.engine.paidTexts().join('').length);
  });

  test('one that is not ready says so, and a wrong key finds nothing', async () => {
    const release = shared.engine.hold();
    const handle = await upload('Not yet');

    await expect(client({ maxRetries: 0 }).downloadDocument(handle, join(folder, 'early'))).rejects.toThrow(
      DocumentNotReadyError,
    );
    await expect(client().getDocumentStatus({ ...handle, documentKey: 'other' })).rejects.toThrow(/Not found/);
    release();
    expect((await client().isDocumentTranslationComplete(handle)).status.done()).toBe(true);
  });

  test('one that fails gives the reason', async () => {
    shared.engine.replyAlways(400);
    const handle = await upload('Doomed');

    await expect(client().isDocumentTranslationComplete(handle)).rejects.toThrow(/The engine said 400/);
    expect((await post(`/v2/document/${handle.documentId}/result`, { document_key: handle.documentKey })).status).toBe(
      409,
    );
  });

  test('a format that cannot be read is refused, with what it is and what to do', async () => {
    await expect(upload('%PDF-1.7', 'report.pdf')).rejects.toThrow(/Bad request.*a PDF.*Save or export/);
    await expect(upload('# Hi', 'a.md')).rejects.toThrow(/Bad request.*Markdown.*v1\/jobs/);
    await expect(upload('%PDF-1.7\n', 'a.txt')).rejects.toThrow(/Bad request.*a PDF/);
  });
});

describe('a resend', () => {
  test("after the client's time-out joins the same job, and is paid for and counted once", async () => {
    const release = shared.engine.hold();
    const [before, usage] = [(await jobs()).length, await client().getUsage()];
    const impatient = client({ minTimeout: 300, maxRetries: 20 });
    const attempts = jest.spyOn(impatient['httpClient'], 'prepareRequest');

    const translating = impatient.translateText('Slow answer', 'en', 'de');
    await eventually(() => expect(attempts.mock.calls.length).toBeGreaterThan(2));
    release();

    expect((await translating).text).toBe('SLOW ANSWER');
    expect(shared.engine.requests).toHaveLength(1);
    expect(await jobs()).toHaveLength(before + 1);
    const { character } = await client().getUsage();
    expect(character!.count - usage.character!.count).toBe('Slow answer'.length);
    expect(character!.limitReached()).toBe(false);
  });

  test('of a document gets the same handle, until a minute after its end', async () => {
    const [first, second] = await Promise.all([upload('Sent twice'), upload('Sent twice')]);
    await client().isDocumentTranslationComplete(first);
    expect([second, await upload('Sent twice')]).toEqual([first, first]);
    expect(shared.engine.requests).toHaveLength(1);

    await shared.gateway.call('DELETE', '/v1/memory', { key: KEY });
    await shared.gateway.redis.client.hincrby(
      `transplice:tenant:shop:job:v2:${first.documentId}`,
      'finishedAt',
      -61_000,
    );
    await client().isDocumentTranslationComplete(await upload('Sent twice'));

    expect(shared.engine.requests).toHaveLength(2);
  });

  test('after a failure is tried afresh', async () => {
    shared.engine.replyInOrder(400);
    await expect(client().translateText('Once more', 'en', 'de')).rejects.toThrow(/424.*The engine said 400/);
    expect(shared.engine.requests).toHaveLength(1);

    expect((await client().translateText('Once more', 'en', 'de')).text).toBe('ONCE MORE');
  });

  test('after an answer comes from the memory, and from the provider once that is erased', async () => {
    const translate = () => client().translateText('Forget me', 'en', 'de');
    await translate();
    expect(await translate()).toMatchObject({ text: 'FORGET ME', billedCharacters: 0 });

    await shared.gateway.call('DELETE', '/v1/memory', { key: KEY });
    shared.engine.translate = () => 'Vergiss mich';

    expect((await translate()).text).toBe('Vergiss mich');
  });
});

test("the provider's languages are listed for new and for earlier clients", async () => {
  const headers = { authorization: `DeepL-Auth-Key ${KEY}` };
  const sources = (await client().getSourceLanguages()).map(({ code }) => code);

  expect(sources).toContain('zh');
  expect(sources).not.toContain('zh-HANS');
  expect(await client().getTargetLanguages()).toContainEqual({
    code: 'zh-HANS',
    name: 'Simplified Chinese',
    supportsFormality: false,
  });
  expect((await shared.gateway.call('GET', '/v2/languages?type=target', { headers })).json).toContainEqual({
    language: 'DE',
    name: 'German',
    supports_formality: false,
  });
});

describe('errors', () => {
  test('a wrong key and a spent quota raise the errors that programs catch', async () => {
    await expect(client({}, 'wrong').getUsage()).rejects.toThrow(AuthorizationError);
    shared.engine.replyAlways({ status: 403, body: '{"error":{"code":403001,"message":"Free quota exceeded"}}' });
    await expect(client().translateText('Spent', 'en', 'de')).rejects.toThrow(QuotaExceededError);
  });

  test('an outage is answered with 503, so that the client tries again', async () => {
    shared.engine.replyAlways(500);
    expect(await post('/v2/translate', { text: 'Down', target_lang: 'DE' })).toMatchObject({ status: 503 });
  });

  test.each([
    [{ target_lang: undefined }, /"target_lang" is missing/],
    [{ target_lang: 'CN' }, /"CN" in "target_lang"/],
    [{ source_lang: 'FI' }, /Change "source_lang"/],
    [{ text: ['Hi', 7] }, /"text\[1\]"/],
    [{ text: ['x'.repeat(200_000), 7] }, /"text\[1\]"/],
    [{ formality: 'more' }, /"prefer_more"/],
    [{ glossary_id: 'g1' }, /Remove "glossary_id"/],
    [{ style_id: 's1' }, /"style_id" is not supported/],
    [{ tag_handling: 'xml', tag_handling_version: 'v2', text: 'a <b>' }, /text\[0\]/],
    [{ split_sentences: 'never' }, /"split_sentences"/],
    [{ model_type: 'best' }, /"model_type"/],
  ])('bad request %#: 400 in the field names of DeepL', async (fields, message) => {
    const { status, json } = await post('/v2/translate', { text: 'Hi', target_lang: 'DE', ...fields });

    expect({ status, json }).toEqual({ status: 400, json: { message: expect.stringMatching(message) } });
    expect(shared.engine.requests).toEqual([]);
  });

  test('a form that is not UTF-8 is refused, not garbled', async () => {
    const { status, json } = await post('/v2/translate', 'text=caf%E9&target_lang=DE', {
      'content-type': 'application/x-www-form-urlencoded',
    });
    expect([status, json.message]).toEqual([400, expect.stringContaining('UTF-8')]);
  });
});

test('Apertium translates, and asks for "source_lang"', async () => {
  const { url } = await keep(startGateway());
  const translator = client({ serverUrl: url }, 'any key');

  expect((await translator.translateText('The dog', 'en', 'es')).text).toBe('El perro');
  await expect(translator.translateText('The dog', null, 'es')).rejects.toThrow(/Bad request.*"source_lang"/);
});

test('formality, context and a glossary reach a provider that has them', async () => {
  const vendor = await keep(startVendor(deepl));
  const { url } = await keep(
    startGateway({ config: { providers: { vendor: vendor.entry, other: shared.engine.provider() } } }),
  );

  await client({ serverUrl: url }).translateText('Bank', 'en', 'de', {
    formality: 'less',
    context: 'A river',
    glossary: 'g1',
  });

  expect(JSON.parse(vendor.requests[0].body)).toMatchObject({
    formality: 'prefer_less',
    context: 'A river',
    glossary_id: 'g1',
  });
});
