import { request } from 'node:http';
import { TranspliceClient, type JobSegment } from '../../src/client/index.js';
import { Corrections } from '../../src/corrections/corrections.js';
import { MemoryBudget } from '../../src/redis/memory-budget.js';
import { eventually } from '../support/lifetime.js';
import { sentences, sharedGateway } from '../support/shared-gateway.js';
import { paragraph, run, say, seenInWord, wordFile } from '../support/word.js';

const [KEY, OTHER_KEY] = ['a'.repeat(32), 'b'.repeat(32)];
const shared = sharedGateway(
  { engine: { detect: (text) => (/Gift und/.test(text) ? 'de' : 'en') } },
  {
    apiKeys: [
      { key: KEY, tenant: 'shop', name: 'website' },
      { key: OTHER_KEY, tenant: 'other' },
    ],
  },
);
const clientFor = (apiKey: string) => new TranspliceClient({ url: shared.gateway.url, apiKey, retries: 0 });
let client: TranspliceClient;

beforeEach(() => {
  client = clientFor(KEY);
});
afterEach(async () => {
  const { client: redis } = shared.gateway.redis;
  const keys = await redis.keys('transplice:tenant:*:corrections:*');
  if (keys.length > 0) await redis.del(keys);
});

const correct = (source: string, target: string, more = {}) =>
  client.corrections.save({ from: 'en', to: 'es', source, target, ...more });
const submit = (job: Record<string, unknown>) => shared.gateway.translate(job, { key: KEY });
const translated = async (job: Record<string, unknown>) => Object.values((await submit(job)).translations!)[0];
const texts = (segments: JobSegment[]) => segments.map(({ target }) => target);

describe("a job's segments", () => {
  test('come with their source, translation, origin and place', async () => {
    await submit({ text: 'Seen before' });
    const { id } = await submit({ text: '<h1>Seen before</h1>\n<p>Read <b>this</b> &amp; that</p>', format: 'html' });
    expect(await client.jobs.segments(id)).toEqual({
      segments: [
        {
          id: '1',
          from: 'en',
          source: 'Seen before',
          target: 'SEEN BEFORE',
          origin: 'memory',
          warnings: [],
          line: 1,
          column: 5,
          role: 'heading',
        },
        {
          id: '2',
          from: 'en',
          source: 'Read <g1>this</g1> &amp; that',
          target: 'READ <g1>THIS</g1> &amp; THAT',
          origin: 'machine',
          warnings: [],
          line: 2,
          column: 4,
        },
      ],
      cursor: null,
      total: 2,
      doubtful: 0,
    });
  });

  test('name the item of an array, repeats included, and the key of a record', async () => {
    const array = await submit({ text: ['Tea', 'Milk', 'Tea'], to: ['es', 'fr'] });
    const { segments } = await client.jobs.segments(array.id, { to: 'fr' });
    expect(segments.map(({ item, target }) => [item, target])).toEqual([
      [0, 'TEA'],
      [1, 'MILK'],
      [2, 'TEA'],
    ]);
    await expect(client.jobs.segments(array.id)).rejects.toMatchObject({ code: 'invalid_request' });
    const record = await submit({ text: { cart: { title: 'Your cart' } } });
    expect((await client.jobs.segments(record.id, { q: 'cart.title' })).segments).toMatchObject([
      { key: 'cart.title' },
    ]);
  });

  test('are paged, each once, with the doubtful ones first, and can be searched', async () => {
    const text = sentences(700).with(300, 'Fill the carts.').with(650, 'Empty the carts.');
    const { id } = await submit({ text: text.join('\n\n'), glossary: { es: { cart: 'cesta' } } });
    const all = async (filter: object) => {
      const found: JobSegment[] = [];
      for (let cursor: string | null | undefined; cursor !== null;) {
        const page = await client.jobs.segments(id, { ...filter, cursor });
        found.push(...page.segments);
        cursor = page.cursor;
      }
      return found;
    };
    expect((await all({ limit: 333 })).map(({ source }) => source)).toEqual(text);
    const doubtful = await all({ order: 'doubtful', limit: 251 });
    expect(doubtful.slice(0, 3).map(({ id, warnings }) => [id, warnings[0]?.code])).toEqual([
      ['301', 'term_missing'],
      ['651', 'term_missing'],
      ['1', undefined],
    ]);
    expect(new Set(doubtful.map(({ id }) => id)).size).toBe(700);
    expect(doubtful).toHaveLength(700);
    expect(await all({ q: 'NUMBER 69', limit: 4 })).toHaveLength(11);
    expect(await client.jobs.segments(id, { q: 'carts', limit: 1 })).toMatchObject({ total: 2, doubtful: 2 });
  });

  test('of a failed job show what is translated, and the text that failed can be corrected', async () => {
    await submit({ text: 'Tea' });
    shared.engine.replyAlways(400);
    const { id, status } = await submit({ text: ['Tea', 'Milk'] });
    expect(status).toBe('failed');
    expect((await client.jobs.segments(id)).segments).toMatchObject([
      { target: 'TEA' },
      { target: null, origin: null },
    ]);
    await correct('Milk', 'Leche');
    await client.jobs.retry(id);
    expect(await client.jobs.wait(id)).toMatchObject({ translations: { es: ['TEA', 'Leche'] } });
    expect(shared.engine.requests).toHaveLength(2);
  });

  test.each(['en', undefined])('from %s, a retry sends only what no correction covers by then', async (from) => {
    shared.engine.replyAlways(({ texts }) => (texts.join().includes('poison') ? 400 : undefined));
    const text = '<p>Tea is hot. It is poison.</p><p>Milk is cold.</p>';
    const { id, status } = await submit({ text, format: 'html', from, to: ['es', 'fr'] });
    expect(status).toBe('failed');
    await correct('It is poison.', 'Es veneno.');
    await correct('It is poison.', 'Du venin.', { to: 'fr' });
    await client.jobs.retry(id);

    const { translations, progress } = await client.jobs.wait(id);
    expect(translations).toEqual({
      es: '<p>TEA IS HOT. Es veneno.</p><p>MILK IS COLD.</p>',
      fr: '<p>TEA IS HOT. Du venin.</p><p>MILK IS COLD.</p>',
    });
    expect(progress.done).toBe(progress.total);
    expect(
      shared.engine
        .paidTexts()
        .join()
        .match(/Milk|Tea/g),
    ).toHaveLength(4);
  });

  test('of a job that an earlier release completed are refused with the cure', async () => {
    const { id } = await submit({ text: 'Tea' });
    const { client: redis } = shared.gateway.redis;
    const key = `transplice:tenant:shop:job:v2:${id}`;
    const completion = JSON.parse((await redis.hget(key, 'completion'))!);
    delete completion.results.es.outcomes;
    await redis.hset(key, 'completion', JSON.stringify(completion));
    await expect(client.jobs.segments(id)).rejects.toMatchObject({
      status: 410,
      message: expect.stringContaining('Submit it again'),
    });
  });
});

describe('a correction', () => {
  test('shows in the segments and in the corrected result of a finished job, and nothing is sent', async () => {
    const { id } = await submit({
      text: '<p>Add to <b>cart</b></p><p>We ship. It is <i>free</i>. Order now.</p>',
      format: 'html',
    });
    await client.eraseMemory();
    shared.engine.reset();
    const [saved] = await client.corrections.save([
      { from: 'en', to: 'es', source: 'Add to <g1>cart</g1>', target: 'A la <g1>cesta</g1> & <ya>' },
      { from: 'en', to: 'es', source: 'It is <g7>free</g7>.', target: 'Es <g7>gratis</g7>.' },
    ]);
    expect((await client.jobs.segments(id)).segments).toMatchObject([
      { origin: 'person', correction: { id: saved!.id, version: 1 } },
      { origin: 'machine', partlyCorrected: true },
    ]);
    expect((await client.jobs.segments(id, { q: 'gratis' })).total).toBe(1);
    expect(await (await client.jobs.result(id, { corrected: true })).text()).toBe(
      '<p>A la <b>cesta</b> &amp; &lt;ya&gt;</p><p>WE SHIP. Es <i>gratis</i>. ORDER NOW.</p>',
    );
    expect(await (await client.jobs.result(id)).text()).toContain('ADD TO');
    expect(shared.engine.requests).toEqual([]);
  });

  test("fits a Word file's sentence that has a bookmark in it", async () => {
    await correct('Please pay the bill now.', 'Paga ya la cuenta.');
    const bookmark = '<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:bookmarkEnd w:id="0"/>';
    const file = wordFile(
      paragraph(run('Please pay '), bookmark, run('the bill now.')) +
        paragraph(run('Hello. Please pay the bi'), bookmark.replaceAll('"0"', '"1"'), run('ll now.')),
    );
    const { id } = await client.jobs.run({ document: file, filename: 'a.docx', from: 'en', to: 'es' });
    const result = Buffer.from(await (await client.jobs.result(id)).arrayBuffer());
    const { texts } = seenInWord(result).get('word/document.xml')!;
    expect(texts).toEqual(['Paga ya la cuenta.', 'HELLO. Paga ya la cuenta.']);
  });

  test('is put into a finished Word file', async () => {
    const file = wordFile(say('Welcome') + paragraph(run('Add to '), run('cart', '<w:b/>')));
    const { id } = await client.jobs.run({ document: file, filename: 'a.docx', from: 'en', to: 'es' });
    const { source } = (await client.jobs.segments(id)).segments[1]!;
    await correct(source, 'A la <g1>cesta</g1>');
    const result = Buffer.from(await (await client.jobs.result(id, { corrected: true })).arrayBuffer());
    expect(seenInWord(result).get('word/document.xml')!.texts).toEqual(['WELCOME', 'A la cesta']);
  });

  test.each([
    {},
    { memory: false },
    { memory: 'refresh' },
    { from: undefined },
    { glossary: { es: { cart: 'carro' } } },
    { from: 'en-GB', to: 'es-ES' },
  ])('outranks the rest and costs nothing in a job with %j', async (options) => {
    await submit({ text: 'Your cart' });
    await correct('Your cart', 'Tu cesta');
    const job = { text: 'Your cart', from: 'en', to: 'es', ...options };
    const usage = { sourceCharacters: 9, sentCharacters: 0, memoryCharacters: 0, correctionCharacters: 9, requests: 0 };
    const done = await submit(job);
    expect([Object.values(done.translations!), done.usage, done.warnings]).toEqual([['Tu cesta'], usage, []]);
    expect(done.from).toMatch(/^en/);
    expect((await client.jobs.plan(job)).usage).toEqual(usage);
  });

  test('holds for its own tenant and variant of the language only', async () => {
    await correct('Your cart', 'Seu carrinho', { to: 'pt-BR' });
    expect(await translated({ text: 'Your cart', to: 'pt' })).toBe('Seu carrinho');
    expect(await translated({ text: 'Your cart', to: 'pt-PT' })).toBe('YOUR CART');
    expect(await translated({ text: 'Your cart', from: 'de', to: 'pt' })).toBe('YOUR CART');
    const other = clientFor(OTHER_KEY);
    expect((await other.translate({ text: 'Your cart', from: 'en', to: 'pt-BR' })).usage.requests).toBe(1);
    expect((await other.corrections.list()).total).toBe(0);
  });

  test('of a sentence is used within a paragraph, of which only the rest is sent', async () => {
    await correct('It is free.', 'Es gratis.');
    const job = await submit({ text: 'We ship the cart. It is free. Order now.', glossary: { es: { cart: 'cesta' } } });
    expect(job.translations).toEqual({ es: 'WE SHIP THE cesta. Es gratis. ORDER NOW.' });
    expect(shared.engine.paidTexts()).toEqual(['We ship the <x1/>.', 'Order now.']);
    expect(texts((await client.jobs.segments(job.id)).segments)).toEqual([job.translations!.es]);
  });

  test('of a sentence does not make a paragraph that the memory has be paid for again', async () => {
    const job = { text: '<p>We <b>ship</b>. It is free. Order now.</p>', format: 'html' };
    await submit(job);
    await correct('It is free.', 'Es gratis.');
    expect(await submit(job)).toMatchObject({
      translations: { es: '<p>WE <b>SHIP</b>. Es gratis. ORDER NOW.</p>' },
      usage: { requests: 0 },
    });
  });

  test("nor one that holds a glossary's terms", async () => {
    const job = {
      text: '<p>Your <b>cart</b> is full. The van is free. Tea is put in the van. Cart. Order now.</p>',
      format: 'html',
      glossary: { es: { cart: 'cesta', van: 'furgón', tea: 'té' } },
    };
    await submit(job);
    await correct('The van is free.', 'No cuesta nada ir.');
    expect(await submit(job)).toMatchObject({
      translations: {
        es: '<p>YOUR <b>cesta</b> IS FULL. No cuesta nada ir. Té IS PUT IN THE furgón. Cesta. ORDER NOW.</p>',
      },
      usage: { requests: 0 },
    });
  });

  test('of a lone word is not used in an item that is detected as another language', async () => {
    await correct('Gift', 'Regalo');
    expect(await translated({ text: ['Gift\n\nGift und Galle', 'Gift\n\nA nice one'], from: undefined })).toEqual([
      'GIFT\n\nGIFT UND GALLE',
      'Regalo\n\nA NICE ONE',
    ]);
  });

  test("is used by DeepL's route and by a catalog", async () => {
    await correct('Hello <x1/>', 'Buenas, <x1/>');
    const headers = { authorization: `DeepL-Auth-Key ${KEY}` };
    const { json } = await shared.gateway.call('POST', '/v2/translate', {
      body: { text: ['Hello {name}'], target_lang: 'ES' },
      headers,
    });
    expect(json.translations).toMatchObject([{ text: 'Buenas, {name}', detected_source_language: 'EN' }]);

    const call = (method: string, path: string, body?: unknown) =>
      shared.gateway.call(method, `/v1/catalogs/app${path}`, { body, key: KEY });
    await call('PUT', '', { sourceLocale: 'en', targetLocales: ['es'] });
    await call('PUT', '/phrases/hello', { text: 'Hello {name}' });
    await client.catalog('app').wait();
    expect((await call('GET', '/phrases')).text).toContain('Buenas, {name}');
    expect(shared.engine.requests).toEqual([]);
  });

  test("reaches a catalog's machine text when it is saved, imported or removed, for nothing, but no person's", async () => {
    const call = (method: string, path: string, body?: unknown) =>
      shared.gateway.call(method, `/v1/catalogs/live${path}`, { body, key: KEY });
    async function bundle() {
      await client.catalog('live').wait({ locales: ['es'] });
      return (await call('GET', '/bundles/es')).json;
    }
    await call('PUT', '', { sourceLocale: 'en', targetLocales: ['es'] });
    const phrases = { hi: 'Hi, {name}. Tea is hot.', tea: 'Tea is hot.', own: 'Tea is hot.', bye: 'Bye, {name}' };
    await call(
      'POST',
      '/phrases',
      Object.entries(phrases).map(([id, text]) => ({ id, text })),
    );
    await bundle();
    await call('PUT', '/phrases/own/translations/es', { text: 'Mío.' });
    shared.engine.reset();

    const { id } = await correct('Tea is hot.', 'El té quema.');
    expect(await bundle()).toEqual({
      hi: 'HI, {name}. El té quema.',
      tea: 'El té quema.',
      own: 'Mío.',
      bye: 'BYE, {name}',
    });
    await client.corrections.import(
      '<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>Bye, {0}</seg></tuv><tuv xml:lang="es"><seg>Chao, {0}</seg></tuv></tu></body></tmx>',
    );
    expect((await bundle()).bye).toBe('Chao, {name}');
    await client.corrections.delete(id);
    expect(await bundle()).toEqual({
      hi: 'HI, {name}. TEA IS HOT.',
      tea: 'TEA IS HOT.',
      own: 'Mío.',
      bye: 'Chao, {name}',
    });
    expect(shared.engine.requests).toEqual([]);
  });

  test('reaches a catalog even if the process does nothing after storing or removing it', async () => {
    const catalog = client.catalog('killed');
    await catalog.configure({ sourceLocale: 'en', targetLocales: ['es'] });
    await catalog.addPhrase({ id: 'bread', text: 'Warm bread' });
    const settled = async () => (await catalog.wait(), (await catalog.getPhrase('bread', { locale: 'es' })).text);
    expect(await settled()).toBe('WARM BREAD');
    const { client: redis } = shared.gateway.redis;
    const store = new Corrections(redis, new MemoryBudget(redis, undefined, () => false)).storeOf('shop');

    await store.writeEach([{ from: 'en', to: 'es', source: 'Warm bread', target: 'Pan caliente', via: 'api' }]);
    expect(await settled()).toBe('Pan caliente');
    await store.remove((await client.corrections.list()).corrections[0].id, { erase: true });
    expect(await settled()).toBe('WARM BREAD');
  });

  test('reaches a catalog even if its import then breaks off', async () => {
    const catalog = client.catalog('cut');
    await shared.gateway.call('PUT', '/v1/catalogs/cut', {
      body: { sourceLocale: 'en', targetLocales: ['es'] },
      key: KEY,
    });
    await catalog.addPhrase({ id: 'first', text: 'Order 0' });
    await catalog.wait();
    const units = Array.from(
      { length: 1000 },
      (_, index) =>
        `<tu><tuv xml:lang="en"><seg>Order ${index}</seg></tuv><tuv xml:lang="es"><seg>Pedido ${index}</seg></tuv></tu>`,
    );

    const headers = { authorization: `Bearer ${KEY}`, 'content-type': 'application/xml' };
    const upload = request(`${shared.gateway.url}/v1/corrections/import`, { method: 'POST', headers });
    upload.on('error', () => undefined).write(`<tmx><header srclang="en"/><body>${units.join('')}`);
    await eventually(async () => expect((await client.corrections.list()).total).toBeGreaterThan(200));
    upload.destroy();

    await catalog.wait();
    expect((await catalog.getPhrase('first', { locale: 'es' })).text).toBe('Pedido 0');
  });

  test("reaches a catalog's phrase that is with the provider at that moment", async () => {
    const call = (method: string, path: string, body?: unknown) =>
      shared.gateway.call(method, `/v1/catalogs/busy${path}`, { body, key: KEY });
    const release = shared.engine.hold();
    await call('PUT', '', { sourceLocale: 'en', targetLocales: ['es'] });
    await call('POST', '/phrases', [{ id: 'soup', text: 'Soup is ready.' }]);
    await shared.engine.waitForRequests(1);

    await correct('Soup is ready.', 'Ya hay sopa.');
    await eventually(async () =>
      expect(await shared.gateway.redis.client.exists('transplice:catalogs:corrections')).toBe(0),
    );
    release();

    await client.catalog('busy').wait();
    expect((await call('GET', '/bundles/es')).json).toEqual({ soup: 'Ya hay sopa.' });
  });

  test('has a history, and a write that names an old version is refused', async () => {
    const first = await correct('Tea', 'Te', { replaces: 0, author: 'reviewer one' });
    await correct('Tea', 'Té', { replaces: 1, author: 'reviewer two', note: 'Accent' });
    await expect(correct('Tea', 'Infusión', { replaces: 1 })).rejects.toMatchObject({
      status: 409,
      code: 'correction_conflict',
    });
    expect(await correct('Tea', 'Té', { replaces: 1, note: 'Accent' })).toMatchObject({ version: 2 });
    await expect(client.corrections.delete(first.id, { replaces: 1 })).rejects.toMatchObject({ status: 409 });
    await client.corrections.delete(first.id, { author: 'reviewer one' });
    expect(await translated({ text: 'Tea' })).toBe('TEA');
    expect(await correct('Tea', 'Un té', { replaces: 0 })).toMatchObject({ id: first.id, version: 4 });
    const history = await client.corrections.history(first.id);
    expect(history.map(({ version, target, author }) => [version, target, author])).toEqual([
      [4, 'Un té', 'website'],
      [3, null, 'reviewer one'],
      [2, 'Té', 'reviewer two'],
      [1, 'Te', 'reviewer one'],
    ]);
    expect(Date.now() - Date.parse(history[0]!.updatedAt)).toBeLessThan(60_000);

    await client.corrections.delete(first.id, { erase: true });
    await expect(client.corrections.history(first.id)).rejects.toMatchObject({ status: 404 });
    expect(await shared.gateway.redis.client.keys('*:corrections:*')).toEqual([
      'transplice:tenant:shop:corrections:sequence',
    ]);
  });

  test('with a wrong mark is refused by name, and so is the rest of its array', async () => {
    const pair = { from: 'en', to: 'es' };
    await expect(
      client.corrections.save([
        { ...pair, source: 'Tea', target: 'Té' },
        { ...pair, source: 'Hi <x1/>', target: 'Hola' },
      ]),
    ).rejects.toMatchObject({
      code: 'invalid_correction',
      message: expect.stringMatching(/\[1\]\.target.*lacks <x1\/>/),
    });
    expect((await client.corrections.list()).total).toBe(0);
  });

  test('is found as an example for texts like its own, among many that share a word', async () => {
    await correct('Add the item to your shopping cart.', 'Añade el artículo a tu cesta.');
    await correct('Remove the item from your shopping cart.', 'Quita o artigo.', { to: 'pt' });
    await client.corrections.save(
      sentences(50, 'shopping').map((source) => ({ from: 'en', to: 'es', source, target: 'Otra.' })),
    );
    const { client: redis } = shared.gateway.redis;
    const corrections = new Corrections(redis, new MemoryBudget(redis, undefined, () => false));
    expect(
      await corrections.similar('shop', 'en', 'es', ['Good morning', 'Remove all items from your shopping cart.']),
    ).toEqual([{ source: 'Add the item to your shopping cart.', target: 'Añade el artículo a tu cesta.' }]);
    expect(await corrections.similar('shop', 'en', 'es', ['Nothing alike here'])).toEqual([]);
  });

  test('can be listed by language, searched and paged', async () => {
    const all = sentences(1100).map((source, index) => ({
      from: 'en',
      to: index % 2 ? 'pt-PT' : 'es',
      source,
      target: `Canción ${index}.`,
    }));
    await client.corrections.save(all);
    const first = await client.corrections.list({ to: 'pt', limit: 549 });
    expect(first).toMatchObject({
      total: 550,
      languages: expect.arrayContaining([{ from: 'en', to: 'es', count: 550 }]),
    });
    expect(first.corrections[0]).toMatchObject(all[1099]!);
    expect(await client.corrections.list({ to: 'pt', cursor: first.cursor! })).toMatchObject({
      corrections: [all[1]],
      cursor: null,
    });
    expect((await client.corrections.list({ from: 'en-US', q: 'cancion 12.' })).corrections).toMatchObject([all[12]]);
  });
});

describe('an import', () => {
  const tmx = (target: string, date: string) =>
    `<tmx version="1.4"><header srclang="en"/><body>\n<tu changedate="${date}"><tuv xml:lang="en"><seg>Tea</seg></tuv><tuv xml:lang="es"><seg>${target}</seg></tuv></tu></body></tmx>`;

  test('keeps a correction that is newer than the unit, unless told to overwrite', async () => {
    await correct('Tea', 'Un té');
    const old = tmx('Té', '20200101T000000Z');
    expect(await client.corrections.import(old)).toMatchObject({
      refused: 1,
      problems: [{ line: 2, message: expect.stringContaining('newer') }],
    });
    expect(await client.corrections.import(old, { overwrite: true })).toMatchObject({ changed: 1 });
    expect(await client.corrections.import(old)).toMatchObject({ unchanged: 1 });
    expect(await translated({ text: 'Tea' })).toBe('Té');
  });

  test("keeps OmegaT's usual translation, and takes an alternative one only where there is no other", async () => {
    const unit = (source: string, target: string, head = '') =>
      `<tu>${head}<tuv lang="EN"><seg>${source}</seg></tuv><tuv lang="ES"><seg>${target}</seg></tuv></tu>`;
    const place = '<prop type="file">hall.docx</prop><prop type="prev">Hall</prop>';
    const units = [unit('Capacity', 'Capacidad'), unit('Capacity', 'Aforo', place), unit('Exit', 'Salida', place)];
    const file = `<tmx version="1.1"><header creationtool="OmegaT" srclang="EN"/><body>${units.join('\n')}</body></tmx>`;
    expect(await client.corrections.import(file)).toMatchObject({
      added: 2,
      problems: [{ line: 2, message: expect.stringContaining('alternative') }],
    });
    expect(await translated({ text: ['Capacity', 'Exit'] })).toEqual(['Capacidad', 'Salida']);
  });

  test('of a reviewed job keeps what another reviewer has written since its export', async () => {
    // Large enough to be read on a thread.
    const { id } = await submit({ text: ['Tea', 'Milk', ...sentences(600)] });
    const file = await (await client.jobs.xliff(id)).text();
    await correct('Tea', 'Un té');
    const report = await client.corrections.import(file.replace('>TEA<', '>Té<').replace('>MILK<', '>Leche<'));
    expect(report).toMatchObject({ format: 'xliff', units: 602, added: 1, unreviewed: 600, refused: 1 });
    expect(await translated({ text: ['Tea', 'Milk'] })).toEqual(['Un té', 'Leche']);
  });

  test.each(['', 'en,es\nTea,Té', '<html><body>Tea</body></html>'])('of %j is refused', async (file) => {
    await expect(client.corrections.import(file)).rejects.toMatchObject({ status: 415, code: 'unsupported_format' });
  });
});
