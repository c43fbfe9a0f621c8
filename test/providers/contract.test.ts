import { inspect } from 'node:util';
import { ProviderError } from '../../providers/provider.js';
import { measure } from '../../src/core/limits.js';
import { checkProvider } from '../../src/engines/check-provider.js';
import { PROVIDER_TYPES } from '../../src/engines/provider-types.js';
import { amazon } from '../support/vendors/amazon.js';
import { azure } from '../support/vendors/azure.js';
import { deepl } from '../support/vendors/deepl.js';
import { googleV2, googleV3 } from '../support/vendors/google.js';
import { libretranslate } from '../support/vendors/libretranslate.js';
import { openai } from '../support/vendors/openai.js';
import { KEY } from '../support/vendors/vendor.js';
import { ask, connect, failureOf, folder, providerOf } from './setup.js';

const TAGS = ['pt', 'pt-PT', 'pt-AO', 'zh', 'zh-TW', 'zh-HK', 'no', 'fil', 'de-AT'];
const GOOGLE_CODES = 'pt pt-PT pt-PT zh-CN zh-TW zh-TW no fil de';

/** `codes` is what each of `TAGS` must become as a target. */
const VENDORS = [
  { name: 'amazon', protocol: amazon, codes: 'pt pt-PT pt-PT zh zh-TW zh-TW no tl de' },
  { name: 'azure', protocol: azure, codes: 'pt pt-pt pt-pt zh-Hans zh-Hant zh-Hant nb fil de' },
  { name: 'deepl', protocol: deepl, codes: 'PT-BR PT-PT PT-PT ZH-HANS ZH-HANT ZH-HANT NB TL DE' },
  { name: 'google v2', protocol: googleV2, codes: GOOGLE_CODES },
  { name: 'google v3', protocol: googleV3(folder), codes: GOOGLE_CODES },
  { name: 'libretranslate', protocol: libretranslate, codes: 'pb pt pt zh zt zt nb tl de' },
  { name: 'openai', protocol: openai, codes: 'pt-BR pt-PT pt-AO zh-Hans zh-TW zh-HK no fil de-AT' },
];
const EVERY_PROVIDER = [
  ...VENDORS.map(({ name, protocol }) => ({ name, open: async () => (await connect(protocol)).provider })),
  ...['apertium', 'pseudo'].map((name) => ({ name, open: () => providerOf({ type: name }) })),
];

test('the suite covers every built-in type', () => {
  const covered = new Set(['module', ...EVERY_PROVIDER.map(({ name }) => name.split(' ')[0])]);
  expect(covered).toEqual(new Set(PROVIDER_TYPES.keys()));
});

describe.each(EVERY_PROVIDER)('$name', ({ open }) => {
  test('gives one translation for each text, in order', async () => {
    const provider = await open();
    const texts = ['1 house', '2 dogs', '3 cats'].slice(0, provider.limits.maxArrayLength.max);
    const translations = await provider.translate(ask(texts));
    expect(translations.map(({ text }) => text[0])).toEqual(texts.map((text) => text[0]));
    for (const { text } of translations) expect(texts).not.toContain(text);
  });

  test('plain text keeps its characters, its marks and its blank lines', async () => {
    const provider = await open();
    const [{ text }] = await provider.translate(ask(['dog & "1" < 2 &#38; {1}cat{/1} 😀\n\nhouse {2}']));
    expect(text).toMatch(/^\p{L}+ & "1" < 2 &#38; \{1\}\p{L}+\{\/1\} 😀\n\n\p{L}+ \{2\}$/u);
  });

  test('passes the check of one sentence', async () => {
    expect(await checkProvider(await open())).toEqual({
      ok: true,
      from: 'en',
      to: 'es',
      translation: expect.stringMatching(/\S/),
    });
  });
});

describe.each(EVERY_PROVIDER.filter(({ name }) => name !== 'libretranslate'))('$name, given markup', ({ open }) => {
  test('markup keeps its marks, paragraphs and entities', async () => {
    const provider = await open();
    const [{ text }] = await provider.translate(
      ask(['<p><g1>dog</g1> &amp; 1 &lt; 2<x2/></p><p><c3>cat</c3><o4/></p>'], { markup: true }),
    );
    expect(text.replace(/<(\w+)><\/\1>/g, '<$1/>')).toMatch(
      /^<p><g1>\p{L}+<\/g1> &amp; 1 &lt; 2<x2\/><\/p><p><c3>\p{L}+<\/c3><o4\/><\/p>$/u,
    );
  });

  test('a control character in markup neither fails the request nor is lost', async () => {
    const provider = await open();
    expect(await provider.translate(ask(['1\v2\uffff3 😀'], { markup: true }))).toEqual([{ text: '1\v2\uffff3 😀' }]);
  });
});

describe.each(VENDORS)('$name, over its protocol', ({ protocol, codes }) => {
  test('sends exactly the body by which it is measured, over one kept connection', async () => {
    const { vendor, provider } = await connect(protocol);
    const request = ask(['山道 "one"']);
    for (let count = 0; count < 6; count++) await provider.translate(request);
    expect(vendor.requests.map(({ body }) => body)).toEqual(Array(6).fill(provider.requestBody(request)));
    expect(vendor.connections()).toBeLessThanOrEqual(2);
  });

  test.each([1, Infinity])(
    'the fullest request within its limits is accepted, and one far beyond is too large (%d texts)',
    async (wanted) => {
      const { provider } = await connect(protocol);
      const {
        maxItemLength: item,
        maxArrayLength: array,
        maxTotalLength: total,
        maxRequestLength: body,
      } = provider.limits;
      const filled = (length: number) => ask(Array(Math.min(wanted, array.max)).fill('山😀"'.repeat(length)));
      const fits = (request) =>
        measure(request.texts[0], item.unit) <= item.max &&
        measure(request.texts.join(''), total.unit) <= total.max &&
        Buffer.byteLength(provider.requestBody(request)) <= body.max;
      let length = 0;
      for (let step = 2 ** 15; step >= 1; step /= 2)
        if (step * Math.min(wanted, array.max) < 2 ** 16 && fits(filled(length + step))) length += step;

      expect(await provider.translate(filled(length))).toHaveLength(filled(length).texts.length);
      expect(await failureOf(provider.translate(filled(length * 60)))).toMatchObject({ kind: 'too_large' });
    },
  );

  test('a tag means the same language with the list and without it', async () => {
    const { vendor, provider } = await connect(protocol);
    for (const to of TAGS) await provider.translate(ask(['Hello'], { to }));
    for (const to of TAGS) await provider.translate(ask(['Hello'], (await provider.matchPair('en-GB', to))!));
    expect(vendor.orders.map(({ to }) => to).join(' ')).toBe(`${codes} ${codes}`);
  });

  test('every listed language is accepted, and one that is not listed is refused', async () => {
    const { provider } = await connect(protocol);
    const languages = await provider.languages();
    if (provider.type === 'openai') return expect(languages).toBeUndefined();
    for (const tags of [languages!.sources, languages!.targets])
      expect(tags).toEqual(expect.arrayContaining(['zh-Hans', 'zh-Hant']));
    expect(languages!.targets).toEqual(expect.arrayContaining(['pt-BR', 'pt-PT']));
    for (const to of languages!.targets) await provider.translate(ask(['Hello'], { to }));
    for (const from of languages!.sources) await provider.translate(ask(['Hello'], { from }));
    expect(await provider.matchPair('en', 'cy')).toBeUndefined();
    expect(await failureOf(provider.translate(ask(['Hello'], { to: 'cy' })))).toMatchObject({
      code: 'unsupported_language_pair',
    });
  });

  test('it says which variant a tag is served as, with the list and without it', async () => {
    for (const other of [
      protocol.other,
      (request) => (request.url.pathname === '/token' ? protocol.other!(request) : { status: 403 }),
    ]) {
      const { provider } = await connect({ ...protocol, other });
      const served = [await provider.servedAs('en', 'de-AT'), await provider.servedAs('en', 'pt-PT')];
      expect(served).toEqual([provider.type === 'openai' ? 'de-AT' : 'de', 'pt-PT']);
    }
  });

  test('without "from", it reports the languages as it says it detects them', async () => {
    const { provider } = await connect(protocol);
    const translations = await provider.translate(
      ask(['Il pleut depuis hier', 'Der Zug ist spät', 'Hoje chove'], { from: undefined }),
    );
    expect(translations.map(({ from }) => from)).toEqual(
      provider.detects === 'text' ? ['fr', 'de', 'pt'] : ['fr', 'fr', 'fr'],
    );
  });

  test("the vendor's own refusals are sorted, each from a single attempt", async () => {
    const { vendor, provider } = await connect(protocol);
    for (const [code, replies] of Object.entries(protocol.refusals)) {
      for (const reply of replies) {
        vendor.replyInOrder(reply);
        expect([reply, (await failureOf(provider.translate(ask(['Hello'])))).code]).toEqual([reply, code]);
      }
    }
    expect(vendor.requests).toHaveLength(Object.values(protocol.refusals).flat().length);
  });

  test('a wrong key fails for good', async () => {
    const { vendor } = await connect(protocol);
    const provider = await providerOf(protocol.entry(vendor.url, 'wrong-key'));
    expect(await failureOf(provider.translate(ask(['Hello'])))).toMatchObject({
      code: 'provider_unauthorized',
      kind: 'permanent',
    });
    expect(await checkProvider(provider)).toMatchObject({
      ok: false,
      error: expect.stringMatching(/^HTTP 40\d .*: \w/),
    });
  });

  test.each([
    [{ status: 502, body: '<html><body><h1>nginx</h1></body></html>' }, 'provider_unavailable', 'HTTP 502 Bad Gateway'],
    [
      { status: 413, body: '<!doctype html><title>Error</title>' },
      'provider_request_too_large',
      'HTTP 413 Payload Too Large',
    ],
    [{ status: 429 }, 'provider_rate_limited', 'HTTP 429 Too Many Requests'],
    [{ body: '<html>Sign in to the Wi-Fi</html>' }, 'provider_bad_reply', 'The reply is not JSON.'],
    [{ body: { surprise: true } }, 'provider_bad_reply', expect.stringContaining('documented shape')],
    ['reset' as const, 'provider_unavailable', expect.stringContaining('No answer from 127.0.0.1')],
  ])('%j is %s, with a readable message', async (reply, code, message) => {
    const { vendor, provider } = await connect(protocol);
    vendor.replyInOrder(reply);
    const error = await failureOf(provider.translate(ask(['Hello'])));
    expect(error).toBeInstanceOf(ProviderError);
    expect([error.code, error.message]).toEqual([code, message]);
  });

  test('a vendor that never answers meets the time-out', async () => {
    const { vendor, provider } = await connect(protocol, { timeoutSeconds: 0.05 });
    vendor.replyInOrder('stall');
    expect(await failureOf(provider.translate(ask(['Hello'])))).toMatchObject({
      code: 'provider_timeout',
      kind: 'transient',
    });
  });

  test('the key is in no URL, error or identity, even when the vendor echoes it', async () => {
    const { vendor, provider } = await connect(protocol);
    await provider.languages();
    const message = `Bad ${KEY}, ${encodeURIComponent(KEY)}, sk-s3cret****6789 ${'x'.repeat(340)} ${KEY} ${'y'.repeat(900)}`;
    vendor.replyInOrder({ status: 500, body: { message } });
    const error = await failureOf(provider.translate(ask(['Hello'])));
    const urls = [...vendor.requests, ...vendor.otherRequests].map(({ url }) => url.href);
    expect(error.message).toContain('Bad [hidden], [hidden], [hidden] xxx');
    expect(error.message.length).toBeLessThan(500);
    expect(inspect([error, urls, provider], { depth: 9 })).not.toMatch(/k3y|s3cret/);
  });
});
