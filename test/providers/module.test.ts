import { randomUUID } from 'node:crypto';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkProvider } from '../../src/engines/check-provider.js';
import { KEY, type Protocol } from '../support/vendors/vendor.js';
import { ask, connect, failureOf, folder, providerOf } from './setup.js';

const EXAMPLE = 'examples/custom-provider.mjs';

const acme: Protocol = {
  entry: (url) => ({ type: 'module', module: './acme.mjs', url, apiKey: KEY }),
  other: ({ url }) => (url.pathname === '/languages' ? { body: ['de', 'pt_br'] } : undefined),
  translate({ headers, body }, translate) {
    if (headers.authorization !== `Bearer ${KEY}`) return { status: 401 };
    const { lines, source, target } = JSON.parse(body);
    return {
      body: { lines: translate({ texts: lines, from: source, to: target, markup: false }).map(({ text }) => text) },
    };
  },
  refusals: {},
};

function load(source: string, settings = {}) {
  const module = `${randomUUID()}.mjs`;
  writeFileSync(join(folder, module), source);
  return providerOf({ type: 'module', module, ...settings });
}

test('the example works from a folder that has no packages', async () => {
  copyFileSync(EXAMPLE, join(folder, 'acme.mjs'));
  const { vendor, provider } = await connect(acme);
  expect(provider).toMatchObject({
    markup: false,
    detects: false,
    options: [],
    limits: { maxItemLength: { max: 2000, unit: 'codePoints' } },
  });
  expect(await checkProvider(provider)).toEqual({
    ok: true,
    from: 'de',
    to: 'pt-BR',
    translation: 'DAS HAUS IST GROSS.',
  });
  vendor.replyInOrder({ status: 400, body: { error: 'out of credit' } });
  expect((await failureOf(provider.translate(ask(['Hi'])))).kind).toBe('quota');
});

test('the docs show that same example', () => {
  expect(readFileSync('docs/providers.md', 'utf8')).toContain(readFileSync(EXAMPLE, 'utf8'));
});

test('an instance of a class, with limits in the full form, is a provider too', async () => {
  const provider = await load(`export default new (class {
    #suffix = '!';
    detects = 'text';
    limits = { maxItemLength: { max: 9, unit: 'bytes' }, maxArrayLength: { max: 2, unit: 'items' },
      maxTotalLength: { max: Infinity, unit: 'bytes' }, maxRequestLength: { max: Infinity, unit: 'bytes' } };
    translate({ texts }) { return texts.map((text) => ({ text: text + this.#suffix, from: 'EN_gb' })); }
  })();`);
  expect(await provider.translate(ask(['Hi'], { from: undefined }))).toEqual([{ text: 'Hi!', from: 'en-GB' }]);
  expect(provider.limits.maxItemLength).toEqual({ max: 9, unit: 'bytes' });
});

test.each([
  [
    "throw Object.assign(new Error('Busy'), { code: 'provider_rate_limited', retryAfterMs: 5 })",
    { kind: 'throttled', retryAfterMs: 5 },
  ],
  ["throw new Error('Refused ' + password)", { kind: 'transient', message: 'Refused [hidden]' }],
  ['throw null', { kind: 'transient' }],
  ['return [42]', { code: 'provider_bad_reply' }],
  ['return []', { code: 'provider_bad_reply' }],
  ['return new Promise(() => {})', { code: 'provider_timeout' }],
])('a translate() that does `%s` is held to the contract', async (body, expected) => {
  const provider = await load(`export default ({ password }) => ({ limits: {}, translate() { ${body} } });`, {
    settings: { password: 'hunter22', tone: 'dry' },
    timeoutSeconds: 0.05,
  });
  expect(await failureOf(provider.translate(ask(['Hi'])))).toMatchObject(expected);
  expect([provider.identity.includes('dry'), provider.identity.includes('hunter22')]).toEqual([true, false]);
});

test('a module may fail one text in its place, and no key is in the reason', async () => {
  const provider = await load(
    `export default ({ apiKey }) => ({ limits: {}, translate: () => [
      'Uno', { code: 'provider_refused_text', message: 'Not for ' + apiKey }, new Error('Lost'),
      Object.assign(new Error('Tags'), { code: 'provider_refused_markup' }),
    ] });`,
    { apiKey: KEY },
  );
  expect(await provider.translate(ask(['a', 'b', 'c', 'd']))).toMatchObject([
    { text: 'Uno' },
    { kind: 'text', message: 'Not for [hidden]' },
    { kind: 'transient', message: 'Lost' },
    { kind: 'markup' },
  ]);
});

test.each([
  ['export const provider = {};', 'the default export must be a provider'],
  ['export default { limits: {} };', 'translate must be a function'],
  ['export default { translate() {} };', 'limits must hold whole numbers'],
  ['export default { limits: { maxItems: 5 }, translate() {} };', 'limits '],
  ['export default { limits: { maxRequestLength: 500 }, translate() {} };', 'requestBody is needed'],
  ['export default { limits: {}, detects: true, translate() {} };', 'detects must be "text", "request" or false'],
  ['export default {', 'could not be loaded'],
])('`%s` stops start-up', async (source, words) => {
  await expect(load(source)).rejects.toThrow(
    expect.objectContaining({ name: 'StartupError', message: expect.stringMatching(`^providers.main: .*${words}`) }),
  );
});
