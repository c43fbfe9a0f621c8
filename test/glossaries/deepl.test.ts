import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DeepLClient, GlossaryEntries, GlossaryNotFoundError } from 'deepl-node';
import { sharedGateway } from '../support/shared-gateway.js';

const shared = sharedGateway({ engine: { languages: ['en', 'de', 'es'] } });

let deepl: DeepLClient;
beforeAll(() => void (deepl = new DeepLClient('any', { serverUrl: shared.gateway.url, maxRetries: 0 })));

const entriesOf = (entries: Record<string, string>) => new GlossaryEntries({ entries });
const dictionary = (sourceLangCode: string, targetLangCode: string, entries: Record<string, string>) => ({
  sourceLangCode,
  targetLangCode,
  entries: entriesOf(entries),
});
const termsOf = async (glossary: { glossaryId: string }, from: string, to: string) =>
  (await deepl.getMultilingualGlossaryDictionaryEntries(glossary.glossaryId, from, to)).entries.entries();

describe('version 2', () => {
  test('a glossary is made, found, listed, read and deleted', async () => {
    const terms = { cart: 'Korb', '5% & "more"=+': '深🪵' };
    const made = await deepl.createGlossary('Shop: all / 1', 'en', 'de', entriesOf(terms));

    expect(made).toMatchObject({
      name: 'Shop: all / 1',
      sourceLang: 'en',
      targetLang: 'de',
      ready: true,
      entryCount: 2,
    });
    expect(await deepl.getGlossary(made.glossaryId)).toEqual(made);
    expect(await deepl.listGlossaries()).toContainEqual(made);
    expect((await deepl.getGlossaryEntries(made)).entries()).toEqual(terms);
    await deepl.deleteGlossary(made);
    for (const call of ['getGlossary', 'getGlossaryEntries', 'deleteGlossary'] as const)
      await expect(deepl[call](made.glossaryId)).rejects.toThrow(GlossaryNotFoundError);
  });

  test("CSV may quote its terms, and a row that names other languages is not this glossary's", async () => {
    const csv = 'cart,Korb\r\n"a ""b""","c,d",EN,DE\r\ncart,cesta,en,es';
    const made = await deepl.createGlossaryWithCsv('Shop', 'en', 'de', Buffer.from(csv));

    expect((await deepl.getGlossaryEntries(made)).entries()).toEqual({ cart: 'Korb', 'a "b"': 'c,d' });
  });

  test.each([
    ['xx', 'cart,Korb', /"target_lang" is not a language/],
    ['de', 'cart', /Line 1 of "entries"/],
    ['de', 'cart,Korb\nyes, please,ja', /Line 2 of "entries"/],
    ['de', 'cart,Korb\ncart,Wagen', /second translation/],
    ['de', '\n', /no terms/],
  ])('into %s, %j is refused with its cause', async (to, csv, message) => {
    await expect(deepl.createGlossaryWithCsv('Bad', 'en', to as never, Buffer.from(csv))).rejects.toThrow(message);
  });

  test('the language pairs are those of the provider, without variants', async () => {
    const pairs = await deepl.getGlossaryLanguagePairs();

    expect(pairs).toHaveLength(6);
    expect(pairs).toContainEqual({ sourceLang: 'de', targetLang: 'en' });
  });
});

describe('version 3', () => {
  test('dictionaries are added to, replaced and deleted, and the glossary is renamed', async () => {
    const made = await deepl.createMultilingualGlossary('Shop', [
      dictionary('en', 'de', { cart: 'Korb', bag: 'Tüte' }),
      dictionary('DE', 'EN', { Korb: 'basket' }),
    ]);
    expect(made.dictionaries).toEqual([
      { sourceLangCode: 'en', targetLangCode: 'de', entryCount: 2 },
      { sourceLangCode: 'de', targetLangCode: 'en', entryCount: 1 },
    ]);
    expect(await deepl.listMultilingualGlossaries()).toContainEqual(made);

    await Promise.all([
      deepl.updateMultilingualGlossaryDictionary(made, dictionary('en', 'de', { cart: 'Wagen' })),
      deepl.updateMultilingualGlossaryDictionaryFromCsv(made, 'en', 'de', 'box,Kiste'),
      deepl.updateMultilingualGlossaryName(made, 'Store'),
    ]);
    expect(await termsOf(made, 'en', 'de')).toEqual({ cart: 'Wagen', bag: 'Tüte', box: 'Kiste' });
    const replaced = await deepl.replaceMultilingualGlossaryDictionary(made, dictionary('de', 'en', { Tüte: 'bag' }));
    expect([replaced.entryCount, await termsOf(made, 'de', 'en')]).toEqual([1, { Tüte: 'bag' }]);

    await deepl.deleteMultilingualGlossaryDictionary(made, 'en', 'de');
    await expect(termsOf(made, 'en', 'de')).rejects.toThrow(GlossaryNotFoundError);
    expect(await deepl.getMultilingualGlossary(made.glossaryId)).toEqual({
      ...made,
      name: 'Store',
      dictionaries: [replaced],
    });
    await deepl.deleteMultilingualGlossary(made);
    await expect(deepl.deleteMultilingualGlossaryDictionary(made, 'de', 'en')).rejects.toThrow(GlossaryNotFoundError);
  });

  test('a glossary may be empty, but not a dictionary', async () => {
    expect((await deepl.createMultilingualGlossary('Empty', [])).dictionaries).toEqual([]);
    await expect(deepl.createMultilingualGlossary('Bad', [dictionary('en', 'de', {})])).rejects.toThrow(/entries/);
  });

  test("a glossary with two source languages goes through the gateway's own API unchanged", async () => {
    const both = [dictionary('en', 'de', { cart: 'Korb' }), dictionary('de', 'en', { Korb: 'basket' })];
    const made = await deepl.createMultilingualGlossary('Both', both);
    const path = `/v1/glossaries/${made.glossaryId}`;

    const { json } = await shared.gateway.call('GET', path);

    expect(json).toMatchObject({ title: 'Both', from: 'en', otherSources: { de: { en: { Korb: 'basket' } } } });
    expect((await shared.gateway.call('PUT', path, { body: json })).json.revision).toBe(json.revision);
  });
});

describe('translating', () => {
  test('a text gets the terms for its direction, from the first glossary that has them', async () => {
    const both = [dictionary('en', 'de', { cart: 'Korb' }), dictionary('de', 'en', { Korb: 'basket' })];
    const glossary = await deepl.createMultilingualGlossary('Both', both);
    const body = { from: 'en', terms: { de: { cart: 'Wagen', bag: 'Tüte' } } };
    await shared.gateway.call('PUT', '/v1/glossaries/own', { body });

    expect((await deepl.translateText('Mein Korb', 'de', 'en-US', { glossary })).text).toBe('MEIN basket');
    const several = await deepl.translateText('My cart and bag', 'en', 'de', { glossaryIds: [glossary, 'own'] });
    expect(several.text).toBe('MY Korb AND Tüte');
    await expect(deepl.translateText('Cart', 'en', 'es', { glossary })).rejects.toThrow(/no dictionary from en to es/);
    const fields = { text: 'Cart', target_lang: 'DE', glossary_id: 'own' };
    expect((await shared.gateway.call('POST', '/v2/translate', { body: fields })).json.message).toMatch(
      /"source_lang"/,
    );
  });

  test('a document sent again after an edit gets the new term', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'glossary-'));
    const glossary = await deepl.createMultilingualGlossaryFromCsv('Shop', 'en', 'de', 'cart,Korb');
    const translate = async (name: string) => {
      const options = { glossary, filename: 'note.txt' };
      await deepl.translateDocument(Buffer.from('My cart'), join(folder, name), 'en', 'de', options);
      return readFile(join(folder, name), 'utf8');
    };
    try {
      expect(await translate('first.txt')).toBe('MY Korb');
      await deepl.replaceMultilingualGlossaryDictionaryFromCsv(glossary, 'en', 'de', 'cart,Wagen');
      expect(await translate('second.txt')).toBe('MY Wagen');
    } finally {
      await rm(folder, { recursive: true });
    }
  });
});
