import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { proseOf } from '../../src/core/marks.js';
import { readJsonGlossary } from '../../src/glossaries/files/json.js';
import { readCsvGlossary } from '../../src/glossaries/files/read-csv.js';
import { writeCsvGlossary } from '../../src/glossaries/files/write-csv.js';
import { rootsIn, TermIndex } from '../../src/glossaries/term-index.js';
import { Glossary } from '../../src/pipeline/glossary.js';
import { TermFinder } from '../../src/pipeline/terms/find-terms.js';

const SHOP = { from: 'en', terms: { es: { cart: 'cesta', 'yes, please': 'sí' }, 'pt-BR': { cart: 'carrinho' } } };

test.each([
  ['plain', 'en,es,pt-BR\ncart,cesta,carrinho\n"yes, please",sí,\n'],
  ['by Excel in Europe', '\ufeffEN;ES;pt_br\r\ncart;cesta;carrinho\r\nyes, please;sí;\r\n;;\r\n'],
  ['with its delimiter stated', 'sep=|\nen|es|pt-BR\ncart|cesta|carrinho\nyes, please|sí'],
  ['with tabs, on an old Mac', 'en\tes\tpt-BR\rcart\tcesta\tcarrinho\r"yes,\rplease"\tsi\u0301'],
  ['under a title', 'Our terms,,,\n,,,\n,en,es,pt-BR\n, cart ,cesta\u00a0,carrinho\n,"yes, please",sí,'],
  ['with names', 'English,Español,Portuguese (BR),Notes\ncart,cesta,carrinho,noun\n"yes, please",sí\nbag,,,to do'],
  ['numbered', 'ID,en,es,pt-BR,# owner\n1,cart,cesta,carrinho,Web\n2,"yes, please",sí\n3,cart,cesta'],
])('a table saved %s gives the same glossary', async (_how, csv) => {
  expect(await readCsvGlossary(csv, {})).toEqual(await readJsonGlossary(SHOP));
});

test.each([
  ['no,no\nGerman,alemán', { no: 'no', German: 'alemán' }],
  ['Source,Target\ncart,cesta', { cart: 'cesta' }],
  ['es,en\ncesta,cart', { cart: 'cesta' }],
])('with its languages given, %j is read as %j', async (csv, es) => {
  const expected = await readJsonGlossary({ from: 'en', terms: { es } });

  expect(await readCsvGlossary(csv, { from: 'en', to: 'es' })).toEqual(expected);
});

test.each([
  ['', /first row that names its languages/],
  ['cart,cesta', /first row that names its languages/],
  ['en,es,Frnech\ncart,cesta,panier', /Line 1 has the heading "Frnech"/],
  ['en,es\n"a\nb",c\n\ncart,cesta\ncart,carro', /Line 6 gives "cart" a second translation/],
  ['en,es\ncart,cesta\nbag,bolsa\nyes, please,sí', /Line 4 has "sí" in column 3/],
  ['en,es\n,cesta', /Line 2 has "cesta", but no source term/],
  ['en,es,ES\ncart,cesta,carro', /two columns for es/],
  ['en,es,keep\nAcme,,maybe', /"maybe" in the column "keep"/],
  ['en,es\ncart,"cesta\nbag,bolsa', /quote/],
])('the table %j is refused with its cause', async (csv, message) => {
  await expect(readCsvGlossary(csv, {})).rejects.toThrow(message);
});

test('what a spreadsheet would run or convert goes out as text, and comes in again as it was', async () => {
  const terms = ['=1+1', '+44', '-ing', '@home', '007', '1/2', 'TRUE', "'=x", "'tis", 'a;b', 'say "hi"', '__proto__'];
  const es = Object.fromEntries(terms.map((term) => [term, term]));
  const content = await readJsonGlossary({ from: 'en', terms: { es }, keep: ['=SUM'] });

  const csv = [...writeCsvGlossary(content)].join('');

  const cells = parse(csv, { bom: true }).flat();
  expect(cells).toContain("'007");
  expect(cells.filter((cell) => /^[=+\-@\d]|^true/i.test(cell))).toEqual([]);
  expect(await readCsvGlossary(csv, {})).toEqual(content);
  expect(content.dictionaries[0].terms.size).toBe(terms.length);
});

test('a job takes from a glossary every term that its text holds in any form', async () => {
  const word = fc.constantFrom(
    ...'cart Cart CARTS carts categories category ß SS Straße STRASSE İl ος C++ 山 道 a 12'.split(' '),
  );
  const term = fc.array(word, { minLength: 1, maxLength: 2 }).map((words) => words.join(' '));
  const text = fc.array(fc.tuple(word, fc.constantFrom(' ', ' ', '', ', ', '<x1/>')), { maxLength: 8 });
  const isFound = (source: string, segment: string) =>
    new Glossary({ [source]: '-' }).apply(segment).text !== segment ||
    new TermFinder({ [source]: '-' }, 'en').find(proseOf(segment)).length > 0;
  const property = fc.asyncProperty(fc.uniqueArray(term), text, async (terms, parts) => {
    const segment = parts.flat().join('');
    const taken = (await TermIndex.of(new Map(terms.map((each) => [each, each])))).candidates(rootsIn([segment]));
    expect(taken).toEqual(expect.arrayContaining(terms.filter((each) => isFound(each, segment))));
  });

  await fc.assert(property, { seed: 17, numRuns: 500 });
});
