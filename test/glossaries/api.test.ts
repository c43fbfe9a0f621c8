import { CatalogGlossaries } from '../../src/catalogs/catalog-glossaries.js';
import { Refills } from '../../src/catalogs/refills.js';
import { TranspliceClient } from '../../src/client/index.js';
import { Glossaries } from '../../src/glossaries/glossaries.js';
import { GlossaryStore } from '../../src/glossaries/glossary-store.js';
import { eventually } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';

const shared = sharedGateway({ engine: {} });
const SHOP = { from: 'en', terms: { es: { cart: 'cesta', order: 'pedido' }, fr: { cart: 'panier' } }, keep: ['Acme'] };

let client: TranspliceClient;
beforeEach(async () => {
  client = new TranspliceClient({ url: shared.gateway.url });
  await client.glossaries.put('shop', SHOP);
});

const translate = (text: string, more = {}) =>
  client.translate({ text, from: 'en', to: 'es', glossaries: ['shop'], ...more });

describe('a stored glossary', () => {
  test('is listed, read as it was put, sent back unchanged, and deleted', async () => {
    const summary = await client.glossaries.put('short.lived', SHOP);
    const glossary = await client.glossaries.get('short.lived');

    expect(glossary).toMatchObject({ name: 'short.lived', ...SHOP });
    expect(await client.glossaries.list()).toContainEqual(summary);
    expect(await client.glossaries.put('short.lived', glossary)).toEqual(summary);
    await client.glossaries.delete('short.lived');
    await expect(client.glossaries.get('short.lived')).rejects.toMatchObject({ code: 'not_found' });
    expect(await shared.gateway.redis.client.keys('transplice:tenant:*:glossaries:*')).toHaveLength(1);
  });

  test('goes out as CSV and comes in again with the same content', async () => {
    const copy = await client.glossaries.import('copy', await client.glossaries.export('shop'));

    expect(copy.revision).toBe((await client.glossaries.get('shop')).revision);
  });

  test('is not overwritten or deleted by someone who has not seen its last change', async () => {
    const { revision } = await client.glossaries.get('shop');
    const edit = (target: string, replaces: string | null = revision) =>
      client.glossaries.put('shop', { from: 'en', terms: { es: { cart: target } } }, { replaces });

    const results = await Promise.allSettled([edit('carro'), edit('carrito')]);

    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const changed = { code: 'glossary_changed', status: 412 };
    await expect(edit('bolsa', null)).rejects.toMatchObject(changed);
    await expect(client.glossaries.delete('shop', { replaces: revision })).rejects.toMatchObject(changed);
    // The winner's request, sent again after a lost answer.
    await edit((await client.glossaries.get('shop')).terms.es.cart);
  });

  test.each([
    ['a b', SHOP, /name is up to 64/],
    ['x', {}, /"terms" or "keep"/],
    ['x', { terms: SHOP.terms }, /"from" is missing/],
    ['x', { from: 'en', terms: { xx: {} } }, /"xx" in "terms" is not a language/],
    ['x', { from: 'en', terms: { cart: 'cesta' } }, /"terms.cart" is not valid/],
    ['x', { from: 'en', terms: { es: { cart: ' ' } } }, /"terms.es" has an empty term/],
    ['x', { from: 'en', terms: { es: { cart: 7 } } }, /not a string/],
    ['x', { from: 'en', terms: { es: { cart: 'a', 'cart ': 'b' } } }, /second translation/],
    ['x', { keep: Array.from({ length: 10_001 }, (_, index) => `k${index}`) }, /at most 10000 terms to keep/],
  ])('bad input %# is refused with its cause', async (name, body, message) => {
    await expect(client.glossaries.put(name, body as never)).rejects.toThrow(message);
  });
});

describe('a job', () => {
  test('gets the terms of each target, and keeps the terms to keep', async () => {
    const job = await translate('Your Acme cart is full', { to: ['es-MX', 'fr', 'de'] });

    expect(job.translations).toEqual({
      'es-MX': 'YOUR Acme cesta IS FULL',
      fr: 'YOUR Acme panier IS FULL',
      de: 'YOUR Acme CART IS FULL',
    });
  });

  test('takes a term from its own glossary, else from the first stored one, and there from the nearest region', async () => {
    const terms = { es: { cart: 'carro', bag: 'bolsa' }, 'es-MX': { cart: 'carrito', Acme: 'Akme' } };
    await client.glossaries.put('mexico', { from: 'en-US', terms });
    const options = { to: ['es-MX', 'es'], glossaries: ['mexico', 'shop'], glossary: { es: { order: 'orden' } } };

    expect((await translate('One cart, bag, order or Acme', options)).translations).toEqual({
      'es-MX': 'ONE carrito, bolsa, orden OR Akme',
      es: 'ONE carro, bolsa, orden OR Acme',
    });
  });

  test('translates a longer term that holds a term to keep', async () => {
    await client.glossaries.put('shop', { ...SHOP, terms: { es: { 'Acme Cloud': 'Nube de Acme' } } });

    const job = await translate('Try Acme Cloud by Acme', { to: ['es', 'fr'] });

    expect(job.translations).toEqual({ es: 'TRY Nube de Acme BY Acme', fr: 'TRY Acme CLOUD BY Acme' });
  });

  test('keeps the terms that it was accepted with, and the next job gets the new ones unpaid', async () => {
    const release = shared.engine.hold();
    const running = translate('Your cart is full');
    await shared.engine.waitForRequests(1);
    await client.glossaries.put('shop', { from: 'en', terms: { es: { cart: 'carro' } } });
    release();

    expect((await running).translations.es).toBe('YOUR cesta IS FULL');
    const next = await translate('Your cart is full');
    expect([next.translations.es, next.usage.sentCharacters]).toEqual(['YOUR carro IS FULL', 0]);
  });

  test('warns, with the place, of an inflected term that the engine translated otherwise', async () => {
    await client.glossaries.put('shop', { from: 'en', terms: { es: { cart: 'cesta', hotel: 'hotel' } } });

    const job = await translate('<p>Two hotels</p>\n<p>Two carts</p>', { format: 'html' });

    expect(job.warnings).toEqual([
      expect.objectContaining({ code: 'term_missing', line: 2, to: 'es', message: expect.stringContaining('"carts"') }),
    ]);
  });

  test('without a source language gets the terms, with a warning if its text proves to be in another', async () => {
    expect((await translate('Your cart is full', { from: undefined })).translations.es).toBe('YOUR cesta IS FULL');

    await client.glossaries.put('german', { from: 'de', terms: { es: { Gift: 'veneno' } } });
    const job = await translate('Gift cards are here', { from: undefined, glossaries: ['german'] });
    expect(job.warnings.map(({ code }) => code)).toEqual(['glossary_language']);
    await expect(translate('Hi', { from: undefined, glossaries: ['shop', 'german'] })).rejects.toMatchObject({
      code: 'source_language_required',
    });
  });

  test('is refused, with nothing sent, for an unknown glossary or one for another source language', async () => {
    await expect(translate('Hi', { glossaries: ['shpo'] })).rejects.toMatchObject({ code: 'unknown_glossary' });
    await expect(translate('Hallo', { from: 'de' })).rejects.toThrow(/terms for texts in en, but this text is in de/);
    expect(shared.engine.requests).toEqual([]);
  });

  test('stores no more of a large glossary than it uses', async () => {
    const terms = Array.from({ length: 20_000 }, (_, index) => [`part ${index}`, crypto.randomUUID()]);
    await client.glossaries.put('large', { from: 'en', terms: { es: Object.fromEntries(terms) } });

    const job = await translate('Order part 77 now', { glossaries: ['large'] });

    expect(job.translations.es).toBe(`ORDER ${terms[77][1]} NOW`);
    const { client: redis } = shared.gateway.redis;
    const sizes = await Promise.all((await redis.keys(`*${job.id}*`)).map((key) => redis.memory('USAGE', key)));
    expect(sizes.reduce((sum, size) => sum! + size!, 0)).toBeLessThan(10_000);
  });
});

test("a catalog's machine text follows its glossary, and a person's text stays", async () => {
  const catalog = client.catalog('app');
  const settings = { sourceLocale: 'en', targetLocales: ['es'] };
  const { call } = shared.gateway;
  const expectBundle = (expected: object) =>
    eventually(async () => expect((await call('GET', '/v1/catalogs/app/export?locale=es')).json).toEqual(expected));
  await client.glossaries.put('app', SHOP);
  await expect(catalog.configure({ ...settings, glossaries: ['none'] })).rejects.toThrow(/no glossary "none"/);
  await catalog.configure({ ...settings, glossaries: ['app'] });
  await call('POST', '/v1/catalogs/app/import?locale=en', { body: { a: 'My cart', b: 'Our cart', c: 'Hello there' } });
  await call('PUT', '/v1/catalogs/app/phrases/b/translations/es', { body: { text: 'Nuestra bolsa' } });
  await expectBundle({ a: 'MY cesta', b: 'Nuestra bolsa', c: 'HELLO THERE' });
  await client.eraseMemory();
  shared.engine.reset();

  await client.glossaries.put('app', { from: 'en', terms: { es: { cart: 'carro' } } });
  await expectBundle({ a: 'MY carro', b: 'Nuestra bolsa', c: 'HELLO THERE' });
  expect(shared.engine.paidTexts()).toHaveLength(1);

  await expect(client.glossaries.delete('app')).rejects.toThrow(/used by the catalog "app"/);
  await catalog.configure({ ...settings, glossaries: [] });
  await expectBundle({ a: 'MY CART', b: 'Nuestra bolsa', c: 'HELLO THERE' });
  await client.glossaries.delete('app');
  await eventually(async () => expect((await catalog.status()).translating).toBe(false));
});

test('a catalog follows its glossary even if the process that changed it got no further than the write', async () => {
  const { call, redis } = shared.gateway;
  const expectText = (a: string) =>
    eventually(async () => expect((await call('GET', '/v1/catalogs/left/export?locale=es')).json).toEqual({ a }));
  await client.glossaries.put('left', SHOP);
  const file = { name: 'en.json', content: new Blob(['{"a": "My cart"}']) };
  await client.catalog('left').import([file], { from: 'en', to: ['es'], format: 'icu', glossaries: ['left'] });
  await expectText('MY cesta');

  const store = new GlossaryStore(redis.client, { require: async () => undefined } as never);
  const collections = {
    names: async () => ['left'],
    find: async (ref) => ({ ref, settings: { sourceLocale: 'en', targetLocales: ['es'], glossaries: ['left'] } }),
  };
  const dying = new Refills(redis.client, { refill: () => Promise.reject(new Error('died')) });
  const glossaries = new Glossaries(store, new CatalogGlossaries(collections as never, dying, store));
  const dictionaries = [{ from: 'en', to: 'es', terms: new Map([['cart', 'carro']]) }];
  const put = glossaries.put({ tenant: 'default', name: 'left' }, { from: 'en', dictionaries, keep: [] });
  await expect(put).rejects.toThrow('died');
  const key = 'transplice:catalogs:refills';
  await redis.client.zadd(key, 0, ...(await redis.client.zrange(key, 0, -1)));

  await expectText('MY carro');
  await eventually(async () => expect(await redis.client.exists(key)).toBe(0));
  await client.catalog('left').delete();
  await client.glossaries.delete('left');
});

test('a glossary of 20,000 terms comes back as it was put, and is refused for one bad term', async () => {
  const es = Object.fromEntries(Array.from({ length: 20_000 }, (_, at) => [`term "${at}"`, `término ${at}`]));
  const large = { from: 'en', terms: { es }, keep: ['Acme'], otherSources: { de: { fr: { Korb: 'panier' } } } };

  await client.glossaries.put('large', large);

  expect(await client.glossaries.get('large')).toMatchObject(large);
  const bad = client.glossaries.put('large', { from: 'en', terms: { es: { ...es, cart: '' } } });
  await expect(bad).rejects.toMatchObject({ code: 'invalid_request', message: expect.stringContaining('empty term') });
  await client.glossaries.delete('large');
});

test('a dataset is translated with the glossaries that the request names', async () => {
  const resource = (path: string, primaryKey: string, ...others: string[]) => ({
    path,
    schema: { primaryKey, fields: [primaryKey, ...others].map((name) => ({ name })) },
  });
  const resources = [resource('ddf--concepts.csv', 'concept', 'concept_type', 'name')];
  await client.datasets.import(
    'sales',
    new Map([
      ['datapackage.json', JSON.stringify({ language: { id: 'en' }, resources })],
      ['ddf--concepts.csv', 'concept,concept_type,name\nsize,measure,Mean cart size\n'],
    ]),
  );

  await expect(client.datasets.translate('sales', { to: 'es', glossaries: ['none'] })).rejects.toThrow(/no glossary/);
  await client.datasets.translate('sales', { to: 'es', glossaries: ['shop'] });

  await eventually(async () => {
    const { rows } = await client.datasets.rows('sales', 'ddf--concepts.csv', { language: 'es' });
    expect(rows[0].name).toBe('MEAN cesta SIZE');
  });
});
