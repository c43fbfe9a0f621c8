import { newCatalog } from '../catalogs/setup.js';
import { createWorkspace } from '../cli/workspace.js';
import { ORCHARD, upload } from '../datasets/setup.js';
import { TranspliceClient } from '../../src/client/index.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { deepl } from '../support/vendors/deepl.js';
import { startVendor } from '../support/vendors/vendor.js';

const keep = endedBy(afterEach);
const priced = (pricePerMillionCharacters: number, more = {}) => ({ pricePerMillionCharacters, ...more });

const shared = sharedGateway(
  {
    main: { languages: ['en', 'de', 'fr', 'es', 'pt', 'pt-pt', 'ja'], settings: priced(10_000, { fallback: 'spare' }) },
    asia: { languages: ['en', 'de', 'ja', 'ko', 'zh-Hans', 'zh-Hant'], settings: priced(30_000) },
    spare: { languages: ['en', 'fr', 'de', 'pt-pt', 'sv'] },
  },
  {
    defaultProvider: undefined,
    routes: [
      { to: ['ja', 'zh'], provider: 'asia' },
      { from: 'fr', to: 'de', provider: 'spare' },
      { to: 'pt-PT', provider: 'spare' },
      { to: ['ja', 'de', 'pt', 'sv'], provider: 'main' },
    ],
  },
);

const post = (path: string, body: object) => shared.gateway.call('POST', path, { body });
const plan = async (job: object) => (await post('/v1/plans', { text: 'Hello', from: 'en', ...job })).json;
/** The targets that each provider was asked for. */
const asked = () =>
  Object.fromEntries(
    (['main', 'asia', 'spare'] as const)
      .filter((name) => shared[name].requests.length > 0)
      .map((name) => [name, [...new Set(shared[name].requests.map(({ to }) => to))].sort()]),
  );

test.each([
  ['the first match wins', { to: 'ja' }, 'asia'],
  ['a route with "from" takes that source', { from: 'fr-CA', to: 'de' }, 'spare'],
  ['a route with "from" leaves other sources', { to: 'de' }, 'main'],
  ['a route with "from" leaves a source that is yet to be detected', { from: undefined, to: 'de' }, 'main'],
  ['a language covers its variants', { to: 'zh-TW' }, 'asia'],
  ['a variant covers itself', { to: 'pt-PT' }, 'spare'],
  ['a variant covers no other', { to: 'pt-BR' }, 'main'],
  ['a named provider overrides the routes', { to: 'ja', provider: 'main' }, 'main'],
  ['a fallback serves a pair that the routed provider lacks', { to: 'sv' }, 'spare'],
])('%s', async (_title, job, provider) => {
  expect(await plan(job)).toMatchObject({ provider, providers: { [job.to]: provider } });
});

test('one job uses several providers, and its plan has the price of each', async () => {
  const to = ['de', 'ja'];
  expect(await plan({ to })).toMatchObject({ price: 0.2 });
  expect(await plan({ to: [...to, 'sv'] })).toMatchObject({ price: null });

  expect(await shared.gateway.translate({ text: 'Hello', to })).toMatchObject({
    providers: { de: 'main', ja: 'asia' },
    translations: { de: 'HELLO', ja: 'HELLO' },
  });
  expect(asked()).toEqual({ main: ['de'], asia: ['ja'] });
});

test('without a default provider, a target that no route matches is refused by name', async () => {
  expect(await plan({ to: ['de', 'es'] })).toMatchObject({
    code: 'provider_required',
    detail: expect.stringContaining('No route matches a job from "en" to "es"'),
  });
});

test.each([
  [{ to: 'de', provider: 'nobody' }, /routes\[0\]\.provider.*nobody/],
  [{ to: 'germany', provider: 'pseudo' }, /routes\[0\]\.to/],
  [{ target: 'de', provider: 'pseudo' }, /target/],
])('the route %j stops start-up', async (route, message) => {
  await expect(keep(startGateway({ config: { routes: [route] } }))).rejects.toThrow(message);
});

test("the command follows the routes, and its dry run shows each language's provider", async () => {
  const { run, read } = await keep(createWorkspace({ 'a.txt': 'Hello' }));
  const line = `translate a.txt --from en --to de,ja,zh --out out --url ${shared.gateway.url}`.split(' ');

  expect((await run([...line, '--dry-run'])).stdout).toContain('with main (de) and asia (ja, zh) would take');
  expect(await run(line)).toMatchObject({ code: 0 });

  expect(Object.values(read('out'))).toEqual(['HELLO', 'HELLO', 'HELLO']);
  expect(asked()).toEqual({ main: ['de'], asia: ['ja', 'zh-Hans'] });
});

test("a catalog uses each locale's provider, and sends context only where it is taken", async () => {
  const vendor = await keep(startVendor(deepl));
  const providers = { plain: shared.asia.provider(), subtle: vendor.entry };
  const routes = [{ to: 'de', provider: 'subtle' }, { provider: 'plain' }];
  const catalog = await newCatalog(await keep(startGateway({ config: { providers, routes } })), { targetLocales: [] });
  await catalog.addPhrase({ text: 'Book', context: 'A verb' });
  await catalog.addPhrase({ text: 'Room', context: 'A noun' });

  await catalog.configure({ sourceLocale: 'en', targetLocales: ['de', 'ja'] });

  expect((await catalog.settled()).coverage).toMatchObject({ de: { current: 2 }, ja: { current: 2 } });
  expect(vendor.requests.map(({ body }) => JSON.parse(body).context).sort()).toEqual(['A noun', 'A verb']);
  expect(shared.asia.requests.map(({ texts }) => texts.length)).toEqual([2]);
});

test('a dataset follows the routes', async () => {
  const { datasets } = new TranspliceClient({ url: shared.gateway.url });
  await datasets.import('orchard', upload(ORCHARD));

  expect(await datasets.translate('orchard', { to: 'ja', dryRun: true })).toMatchObject({ provider: 'asia' });
  expect(await datasets.translate('orchard', { to: 'de', dryRun: true })).toMatchObject({ provider: 'main' });
});

describe("in DeepL's format", () => {
  test('texts and documents follow the routes, unless they name a provider', async () => {
    await post('/v2/translate', { text: ['Hello'], target_lang: 'ZH-HANT' });
    await post('/v2/translate', { text: ['Salut'], source_lang: 'FR', target_lang: 'DE' });
    await post('/v2/translate', { text: ['Hello'], target_lang: 'JA', provider: 'main' });
    const form = new FormData();
    form.set('target_lang', 'PT');
    form.set('file', new Blob(['Hello']), 'a.txt');
    await shared.gateway.finished((await post('/v2/document', form)).json.document_id);

    expect(asked()).toEqual({ asia: ['zh-Hant'], spare: ['de', 'pt-pt'], main: ['ja'] });
  });

  test('the listed targets are those that a route or its fallback serves', async () => {
    const { json } = await shared.gateway.call('GET', '/v2/languages?type=target');

    expect(json.map(({ language }) => language)).toEqual([
      'DE',
      'JA',
      'PT-BR',
      'PT-PT',
      'SV',
      'ZH',
      'ZH-HANS',
      'ZH-HANT',
    ]);
  });

  test('a route outranks a provider of the type deepl, and formality is judged by the routed provider', async () => {
    const providers = { deepl: (await keep(startVendor(deepl))).entry, asia: shared.asia.provider() };
    const { call } = await keep(startGateway({ config: { providers, routes: [{ to: 'ja', provider: 'asia' }] } }));
    const translate = (target_lang: string) =>
      call('POST', '/v2/translate', { body: { text: ['Hello'], target_lang, formality: 'more' } });

    expect((await translate('JA')).json.message).toMatch(/"asia" has no formality/);
    expect(await translate('DE')).toMatchObject({ status: 200 });
    expect((await call('GET', '/v2/languages?type=target')).json).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ language: 'JA', supports_formality: false }),
        expect.objectContaining({ language: 'DE', supports_formality: true }),
      ]),
    );
  });
});

describe("in Intento's format", () => {
  const translate = (to: string, service = {}) =>
    post('/ai/text/translate', { context: { text: 'Hello', from: 'en', to }, service });

  test('a request that names no provider follows the routes', async () => {
    expect((await translate('ja')).json).toMatchObject({ results: ['HELLO'], service: { provider: { name: 'asia' } } });
  });

  test('without failover, neither a route nor a fallback takes text from the named provider', async () => {
    expect(await translate('ja', { provider: 'main' })).toMatchObject({ status: 200 });
    expect(await translate('sv', { provider: 'main' })).toMatchObject({ status: 413 });
    expect(asked()).toEqual({ main: ['ja'] });
  });

  test('with failover, a fallback that serves the pair is named as itself', async () => {
    const { json } = await translate('sv', { provider: 'main', failover: true });

    expect(json.service.provider).toEqual({ id: 'ai.text.translate.transplice.spare', name: 'spare' });
  });
});
