import { Translator } from 'deepl-node';
import { request } from 'undici';
import { sharedGateway } from '../support/shared-gateway.js';

const languages = 'en de pt pt-pt zh-Hans zh-Hant fil kmr prs nb'.split(' ');
const shared = sharedGateway({ engine: { languages } });

const JSON_TYPE = 'application/json';
const FORM = 'application/x-www-form-urlencoded';

/** `fetch` refuses a GET with a body. */
async function send(method: string, path: string, type?: string, body?: string) {
  const headers = { authorization: 'DeepL-Auth-Key any', ...(type && { 'content-type': type }) };
  const answer = await request(shared.gateway.url + path, { method, headers, body, reset: true });
  return { status: answer.statusCode, json: JSON.parse(await answer.body.text()) };
}
async function translate(fields: object) {
  const body = { text: 'Hello', source_lang: 'EN', target_lang: 'DE', ...fields };
  const { json } = await shared.gateway.call('POST', '/v2/translate', { body });
  return json.translations?.[0] ?? json;
}
const codes = ({ json }) => json.map(({ language }) => language);

describe('languages', () => {
  const TARGETS = ['DE', 'EN-US', 'KMR', 'NB', 'PRS', 'PT-BR', 'PT-PT', 'TL', 'ZH', 'ZH-HANS', 'ZH-HANT'];

  test.each([
    ['in the query of a GET', 'GET', '?type=target', undefined, undefined],
    ['in the JSON body of a GET', 'GET', '', JSON_TYPE, '{"type":"target"}'],
    ['in the form body of a GET', 'GET', '', FORM, 'type=target'],
    ['in the form body of a POST', 'POST', '', FORM, 'type=target'],
    ['in the query of a POST whose JSON body is empty', 'POST', '?type=target', JSON_TYPE, ''],
  ])("targets are listed in DeepL's codes when the type is %s", async (_where, method, query, type, body) => {
    expect(codes(await send(method, `/v2/languages${query}`, type, body))).toEqual(TARGETS);
  });

  test('sources are listed when no type is given', async () => {
    const sources = ['DE', 'EN', 'KMR', 'NB', 'PRS', 'PT', 'TL', 'ZH'];
    expect(codes(await send('GET', '/v2/languages', JSON_TYPE, '{}'))).toEqual(sources);
  });

  test('each listed target reaches its language, and a bare PT is European', async () => {
    for (const target_lang of [...TARGETS, 'PT'])
      await translate({ text: `To ${target_lang}`, source_lang: target_lang === 'DE' ? 'EN' : 'DE', target_lang });

    expect(shared.engine.requests.map(({ to }) => to.toLowerCase()).join(' ')).toBe(
      'de en kmr nb prs pt pt-pt fil zh-hans zh-hans zh-hant pt-pt',
    );
  });

  test.each([
    ['fil', 'TL'],
    ['kmr', 'KMR'],
    ['prs', 'PRS'],
    ['zh-Hant', 'ZH'],
  ])('a text in %s is reported as %s, whether that was detected or given', async (detected, code) => {
    shared.engine.detect = () => detected;

    expect((await translate({ source_lang: null })).detected_source_language).toBe(code);
    expect((await translate({ source_lang: code })).detected_source_language).toBe(code);
  });
});

test('usage is also answered to a POST', async () => {
  expect((await send('POST', '/v2/usage')).json).toMatchObject({ character_limit: 1e12 });
});

test("Weblate's calls are answered: glossary pairs, then XML with its placeholders", async () => {
  const { supported_languages: pairs } = (await send('GET', '/v2/glossary-language-pairs')).json;
  expect(pairs).toContainEqual({ source_lang: 'en', target_lang: 'pt' });
  expect(pairs).toHaveLength(8 * 7);
  const fields = {
    formality: 'default',
    tag_handling: 'xml',
    ignore_tags: ['x'],
    model_type: 'prefer_quality_optimized',
  };

  expect(await translate({ text: ['Hello <x id="6"></x>,\nwelcome'], ...fields })).toEqual({
    text: 'HELLO <x id="6"></x>,\nWELCOME',
    detected_source_language: 'EN',
    billed_characters: expect.any(Number),
    model_type_used: 'quality_optimized',
    tag_handling_version: 'v1',
  });
});

test('the model type is reported only when one is asked for', async () => {
  const client = new Translator('any', { serverUrl: shared.gateway.url, proxy: false as never });

  const { modelTypeUsed } = await client.translateText('Hi', 'en', 'de', { modelType: 'latency_optimized' });

  expect(modelTypeUsed).toBe('latency_optimized');
  expect(await translate({})).not.toHaveProperty('model_type_used');
});

const LINES = ['The committee met on Monday to discuss the plans for the new harbour and', 'agreed to go ahead.'];
const SHORT_LINES = ['The old', 'house'];

test.each([
  [{}, LINES, 'apart'],
  [{ split_sentences: '1' }, LINES, 'apart'],
  [{ split_sentences: 'nonewlines' }, SHORT_LINES, 'together'],
  [{ split_sentences: '0' }, SHORT_LINES, 'together'],
  [{ tag_handling: 'xml' }, LINES, 'apart'],
  [{ tag_handling: 'xml', split_sentences: 'nonewlines' }, SHORT_LINES, 'together'],
  [{ tag_handling: 'html' }, SHORT_LINES, 'together'],
  [{ tag_handling: 'html', split_sentences: '1' }, LINES, 'apart'],
])('with %j, the lines %j are translated %s', async (fields, lines, how) => {
  const { text } = await translate({ text: lines.join('\n'), ...fields });

  expect(text).toBe(lines.join('\n').toUpperCase());
  expect(shared.engine.paidTexts()).toEqual(how === 'apart' ? lines : [lines.join(' ')]);
});

test('without outline detection, only splitting tags end a sentence', async () => {
  const text = '<p><r>The firm</r><r> said so</r></p><p><r>Next</r></p>';
  await translate({ text, tag_handling: 'xml', outline_detection: '0', splitting_tags: 'p' });

  expect(shared.engine.paidTexts()).toEqual([expect.stringMatching(/The firm.*said so/), 'Next']);
});

test.each([
  ['Tom & Jerry say "a < b"', 'TOM & JERRY SAY "A < B"'],
  ['One<br>two <a href=/x>three</a></i>', 'ONE<br>TWO <a href=/x>THREE</a></i>'],
  ['<a href="?a=1&b=2">Salt & pepper</a>', '<a href="?a=1&b=2">SALT & PEPPER</a>'],
])('XML that is not well formed is taken by version 1 and refused by version 2: %s', async (text, expected) => {
  const fields = { text, tag_handling: 'xml' };

  expect((await translate(fields)).text).toBe(expected);
  expect((await translate({ ...fields, tag_handling_version: 'v1' })).text).toBe(expected);
  expect((await translate({ ...fields, tag_handling_version: 'v2' })).message).toMatch(/not well formed/);
});
