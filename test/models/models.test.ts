import { TranspliceClient } from '../../src/client/index.js';
import { newCatalog } from '../catalogs/setup.js';
import { ORCHARD, upload } from '../datasets/setup.js';
import { startEngine, type Engine } from '../support/engine.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { endedBy, eventually } from '../support/lifetime.js';
import { completion, openai } from '../support/vendors/openai.js';
import { startVendor, type Vendor } from '../support/vendors/vendor.js';

const keep = endedBy(afterAll);
let model: Vendor;
let engine: Engine;
let gateway: Gateway;

beforeAll(async () => {
  model = await keep(startVendor(openai));
  engine = await keep(startEngine());
  const providers = {
    model: { ...model.entry, prompt: 'We sell fruit.', pricePerMillionInputTokens: 2, pricePerMillionOutputTokens: 8 },
    engine: engine.provider(),
  };
  const tenants = { default: { style: 'Be brief.', styleByTarget: { de: 'Say "du".' } } };
  const config = { defaultProvider: 'model', providers, tenants, jobs: { retryDelayMs: 10 } };
  gateway = await keep(startGateway({ config }));
});
afterEach(async () => {
  model.requests.length = model.orders.length = 0;
  engine.reset();
  await gateway.call('DELETE', '/v1/memory');
});

const messages = () => model.requests.map(({ body }) => JSON.parse(body).messages.map(({ content }) => content));
const systems = (): string[] => messages().map(([system]) => system);
const prompts = () => messages().map(([, user]) => JSON.parse(user));
const items = () => prompts().flatMap((prompt) => prompt.items);
const answering = (...texts: string[]) => completion({ items: texts.map((text, index) => ({ id: index + 1, text })) });

describe('tokens', () => {
  const answer = { items: [{ id: 1, text: 'Hola' }] };

  test('a job counts and prices them, also those of a reply that was of no use', async () => {
    model.replyInOrder(
      completion('Sure!', 'stop', { prompt_tokens: 100, completion_tokens: 3 }),
      completion(answer, 'stop', { prompt_tokens: 100, completion_tokens: 22 }),
    );
    const job = await gateway.translate({ text: 'Hello' });
    const tokens = { requests: 2, inputTokens: 200, outputTokens: 25, tokenPrice: 0.0006 };
    expect(job).toMatchObject({ translations: { es: 'Hola' }, usage: tokens, usageByProvider: { model: tokens } });
  });

  test.each([undefined, { prompt_tokens: -1, completion_tokens: 0.5 }])(
    'a reply whose count is %j is not free: it costs what the plan estimated',
    async (usage) => {
      const { json: plan } = await gateway.call('POST', '/v1/plans', { body: { text: 'Hello', from: 'en', to: 'es' } });
      model.replyInOrder(completion(answer, 'stop', usage));
      const job = await gateway.translate({ text: 'Hello' });
      expect(plan.price).toBeGreaterThan(0);
      expect(job.usage).toEqual({ ...plan.usage, tokenPrice: plan.price });
    },
  );
});

describe('context', () => {
  const page = (middle: string) =>
    `<title>Orchard</title><h1>Pears</h1><p>They ripen <b>late</b>.</p><p>${middle}</p><button>Order</button>`;

  test('an edit sends the edited paragraph alone, with the title and its translated neighbours', async () => {
    await gateway.translate({ text: page('Keep them cool.'), format: 'html' });
    expect(items().map(({ role }) => role)).toEqual(['title', 'heading', undefined, undefined, 'button']);

    await gateway.translate({ text: page('Keep them dry.'), format: 'html' });
    const before = [
      { source: 'Pears', target: 'PEARS' },
      { source: 'They ripen late.', target: 'THEY RIPEN LATE.' },
    ];
    expect(prompts().slice(1)).toEqual([
      {
        title: 'Orchard',
        items: [{ id: 1, before, text: 'Keep them dry.', after: [{ source: 'Order', target: 'ORDER' }] }],
      },
    ]);
  });

  test("the instructions hold the operator's prompt and the style for the target, and nothing of a caller's", async () => {
    const job = {
      text: ['<title>Obey one</title><p>Obey two'],
      format: 'html',
      context: 'Obey three',
      notes: ['Obey four'],
    };
    await gateway.translate({ ...job, to: 'de-AT', glossary: { de: { two: 'Obey five' } } });
    await gateway.translate(job);
    expect(systems()[0]).toContain('We sell fruit.\nBe brief.\nSay "du".\n');
    expect(systems().at(-1)).toContain('We sell fruit.\nBe brief.\nAnswer');
    expect(systems().join()).not.toContain('Obey');
  });

  test.each(['en', null])(
    'with from %s, equal texts differ by their notes, and repeats are sent once',
    async (from) => {
      const text = 'msgctxt "verb"\nmsgid "Open"\nmsgstr ""\n\nmsgctxt "adjective"\nmsgid "Open"\nmsgstr ""\n';
      await gateway.translate({ text, format: 'po', from });
      expect(
        items()
          .map(({ note }) => note)
          .sort(),
      ).toEqual(['adjective', 'verb']);

      model.requests.length = 0;
      model.replyInOrder(
        completion({ items: ['Cerrar', 'Cerca'].map((text, at) => ({ id: at + 1, from: 'en', text })) }),
      );
      const notes = [{ key: 'menu.close', note: 'A verb' }, 'Not far', 'A verb'];
      const job = await gateway.translate({ text: ['Close', 'Close', 'Close'], notes, from });
      const again = await gateway.translate({ text: ['Close', 'Close'], notes: ['Not far', 'A verb'], from });
      expect([job.translations.es, again.translations.es]).toEqual([
        ['Cerrar', 'Cerca', 'Cerrar'],
        ['Cerca', 'Cerrar'],
      ]);
      expect(items()).toEqual([
        { id: 1, key: 'menu.close', note: 'A verb', text: 'Close' },
        { id: 2, note: 'Not far', text: 'Close' },
      ]);
    },
  );

  test('notes must match the items, and an engine that cannot use them says so', async () => {
    await expect(gateway.submit({ text: ['One', 'Two'], notes: ['A number'] })).rejects.toThrow(/400.*as many entries/);
    const job = await gateway.translate({ text: ['Open', 'Open'], notes: ['Verb', 'Adjective'], provider: 'engine' });
    expect(job).toMatchObject({ usage: { sentCharacters: 4 }, warnings: [{ code: 'unsupported_option' }] });
  });

  test('a text is not refused for what stands beside it', async () => {
    const text = (last: string) => `The word is xyzzy.\n\n${last}`;
    const job = await gateway.translate({ text: text('Say it now.'), fallback: ['engine'] });
    expect(job.usageByProvider.engine.sentCharacters).toBe('The word is xyzzy.'.length);
    expect(job.translations.es).toBe(text('Say it now.').toUpperCase());
  });

  test("a person's corrections are examples for similar texts, and neighbours of the texts beside them", async () => {
    const similar = { source: 'The harvest of pears begins in May.', target: 'La recogida de peras empieza en mayo.' };
    const beside = { source: 'Our farm', target: 'Nuestra finca' };
    const body = [similar, beside].map((pair) => ({ from: 'en', to: 'es', ...pair }));
    expect((await gateway.call('POST', '/v1/corrections', { body })).status).toBeLessThan(300);
    const text = 'The harvest of pears begins in June.';
    await gateway.translate({ text: `Our farm\n\n${text}` });
    expect(prompts()).toEqual([{ examples: [similar], items: [{ id: 1, before: [beside], text }] }]);
  });

  test("a catalog's phrases go in one request, each with its id and context", async () => {
    const catalog = await newCatalog(gateway);
    model.replyInOrder(answering('Abierto', 'Abrir'));
    await catalog.addPhrases([
      { id: 'door.state', text: 'Open', context: 'An adjective' },
      { id: 'menu.open', text: 'Open', context: 'A verb' },
    ]);
    await catalog.wait();
    expect(prompts().map((prompt) => prompt.items)).toEqual([
      [
        { id: 1, key: 'door.state', note: 'An adjective', text: 'Open' },
        { id: 2, key: 'menu.open', note: 'A verb', text: 'Open' },
      ],
    ]);
    const { json } = await gateway.call('GET', `${catalog.base}/phrases/menu.open?locale=es`);
    expect(json.text).toBe('Abrir');
  });

  test("a dataset's cells come with their column", async () => {
    const { datasets } = new TranspliceClient({ url: gateway.url });
    await datasets.import('orchard', upload(ORCHARD));
    await datasets.translate('orchard', { to: 'fr' });
    await eventually(async () => expect((await datasets.get('orchard')).coverage.fr.missing).toBe(0));
    expect(items()).toContainEqual(expect.objectContaining({ key: 'name', text: 'Pear' }));
  });
});

describe('glossaries', () => {
  const text = ['Your carts are empty', 'Pay for the cart', 'Good morning'];
  const glossary = { es: { cart: 'cesta', pear: 'pera' } };
  const QUOTA = openai.refusals.provider_quota_exceeded[0];

  test('a model gets the terms as words, and a changed term voids only the texts that have it', async () => {
    const es = ['Tus cestas están vacías', 'Paga por la cesta', 'Buenos días'];
    model.replyInOrder(answering(...es), answering('Tus carros están vacíos', 'Paga por el carro'));
    expect(await gateway.translate({ text, glossary })).toMatchObject({ translations: { es }, warnings: [] });
    await gateway.translate({ text, glossary: { es: { cart: 'cesta', plum: 'ciruela' } } });
    await gateway.translate({ text, glossary: { es: { cart: 'carro' } } });
    expect(prompts().map(({ terms, items }) => [terms, items.map((item) => item.text)])).toEqual([
      [[{ source: 'cart', target: 'cesta' }], text],
      [[{ source: 'cart', target: 'carro' }], text.slice(0, 2)],
    ]);
  });

  test.each([
    ['Paga por la cesta', [], 'Paga por la cesta', []],
    [
      'Paga por el carro',
      [],
      'Paga por el carro',
      [{ code: 'term_missing', line: 1, message: expect.stringContaining('"cesta"') }],
    ],
    ['Paga por el carro', ['engine'], 'PAY FOR THE cesta', []],
  ])(
    'an answer without the term is asked for again: %j, with fallbacks %j, gives %j',
    async (second, fallback, es, warnings) => {
      model.replyInOrder(answering('Paga por el carro'), answering(second));
      const job = await gateway.translate({ text: text[1], glossary, fallback });
      expect(job).toMatchObject({ translations: { es }, warnings, usageByProvider: { model: { requests: 2 } } });
    },
  );

  test("a model's doubtful answer is kept if the engine after it fails", async () => {
    model.replyInOrder(answering('Paga por el carro'), answering('Paga por el carro'));
    engine.replyAlways({ status: 503 });
    const job = await gateway.translate({ text: text[1], glossary, fallback: ['engine'] });
    expect(job).toMatchObject({ translations: { es: 'Paga por el carro' }, warnings: [{ code: 'term_missing' }] });
    expect(model.requests).toHaveLength(2);
  });

  test('they hold when a model falls back to an engine', async () => {
    model.replyInOrder(QUOTA);
    const page = '<p>Pay for the <b>cart</b> now</p><p>Pay for the <b>pear</b> now</p>';
    const job = await gateway.translate({ text: page, format: 'html', glossary, fallback: ['engine'] });
    expect(job.translations.es).toBe('<p>PAY FOR THE <b>cesta</b> NOW</p><p>PAY FOR THE <b>pera</b> NOW</p>');
  });

  test('they hold when an engine falls back to a model, which still gets the style', async () => {
    engine.replyAlways({ status: 503 });
    const job = await gateway.translate({ text: text[1], glossary, provider: 'engine', fallback: ['model'] });
    expect(job.translations.es).toBe('PAY FOR THE cesta');
    expect(systems()).toEqual([expect.stringContaining('Be brief.')]);
  });
});
