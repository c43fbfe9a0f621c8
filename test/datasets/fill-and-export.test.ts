import { startEngine, type Engine } from '../support/engine.js';
import { endedBy } from '../support/lifetime.js';
import {
  ORCHARD,
  packageWith,
  readFolder,
  startDatasets,
  temporaryFolder,
  upload,
  type Files,
  type Harness,
} from './setup.js';

const keep = endedBy(afterAll);
let engine: Engine;
let harness: Harness;

beforeAll(async () => {
  engine = await keep(startEngine());
  harness = await keep(
    startDatasets({
      config: { providers: { main: engine.provider({ pricePerMillionCharacters: 1000, currency: 'EUR' }) } },
    }),
  );
});

afterEach(async () => {
  engine.reset();
  await harness.gateway.call('DELETE', '/v1/memory');
});

async function fill(name: string, to: string, columns?: string[]) {
  await harness.datasets.translate(name, { to, columns });
  expect(await harness.datasets.wait(name, to)).toMatchObject({ failed: 0 });
}

/** The folder after an export into it. */
async function exported(name: string, changes: Files = {}, version?: number) {
  const folder = { ...ORCHARD, ...changes };
  const { files, warnings } = await harness.datasets.export(name, upload(folder), { version });
  return {
    files: { ...folder, ...Object.fromEntries(files.map(({ path, content }) => [path, content])) } as Record<
      string,
      string
    >,
    warnings,
  };
}

test('a dry run prints its price with the currency, and the ledger then holds that price', async () => {
  const name = await harness.create();
  const { stdout } = await harness.run('translate', name, '--to', 'de', '--dry-run');
  await fill(name, 'de');

  const sentCharacters = engine.paidTexts().join('').length;
  const price = sentCharacters / 1000;
  expect(Number(/Price +([\d.]+) EUR$/m.exec(stdout)?.[1])).toBe(price);
  expect((await harness.gateway.call('GET', '/v1/usage?by=label')).json.rows).toContainEqual(
    expect.objectContaining({ label: `dataset:${name}`, sentCharacters, price, currency: 'EUR' }),
  );
});

test("only the missing names are sent, as many characters as the dry run said, and people's text stays", async () => {
  const name = await harness.create({
    'fruit.csv': `${ORCHARD['fruit.csv']}fig,TRUE,https://fig.example,\nyuzu,TRUE,"[""a""]",\n`,
  });
  const estimate = await harness.datasets.translate(name, { to: 'fr', dryRun: true });
  expect(engine.requests).toEqual([]);
  await fill(name, 'fr');
  expect(engine.paidTexts().sort()).toEqual(['Fruit', 'Kiwi tree', 'Pear', 'Price', 'Season', 'Weight, in tonnes']);
  expect(estimate).toMatchObject({ cells: 6, usage: { sentCharacters: engine.paidTexts().join('').length } });
  expect(await harness.cellsOf(name)).toMatchObject({
    'fr fruit.csv apple name': 'Pomme',
    'fr fruit.csv pear name': 'PEAR',
  });
});

test('other text columns can be named, but not a technical one', async () => {
  const name = await harness.create();
  await fill(name, 'fr', ['taste']);
  expect(engine.paidTexts()).toEqual(['soft']);
  for (const column of ['source_url', 'concept_type', 'fruit', 'tonnes']) {
    await expect(fill(name, 'fr', [column])).rejects.toThrow(`No column "${column}" holds text`);
  }
});

test("the package's own spelling of a language is used", async () => {
  const name = await harness.create(packageWith(['"de"', '"pt-pt"']));
  expect(await harness.datasets.translate(name, { to: 'pt_PT', dryRun: true })).toMatchObject({ language: 'pt-pt' });
});

test("importing the publisher's folder again keeps a machine's work, and only what changed is translated again", async () => {
  const name = await harness.create();
  await fill(name, 'es');
  expect(await harness.put(name)).toMatchObject({ changed: false });
  await harness.put(name, { 'fruit.csv': ORCHARD['fruit.csv'].replace('Pear', 'Wild pear') });
  expect((await harness.datasets.get(name)).coverage.es).toMatchObject({ machine: 9, stale: 1 });
  engine.reset();
  await fill(name, 'es');
  expect(engine.paidTexts()).toEqual(['Wild pear']);
});

test("our own export stays a machine's wherever it is imported, but for a cell that a person edits", async () => {
  const name = await harness.create();
  await fill(name, 'es');
  const { files } = await exported(name);
  files['lang/es/fruit.csv'] = files['lang/es/fruit.csv'].replace('PEAR', 'Pera');
  await harness.put(name, files);
  for (const dataset of [name, await harness.create(files)]) {
    expect((await harness.datasets.get(dataset)).coverage.es).toMatchObject({ machine: 8, person: 1, stale: 0 });
  }
});

test.each([{}, { 'lang/es/machine-translated.json': undefined }])(
  'an older export does not undo newer machine text (%#)',
  async (marks) => {
    const name = await harness.create();
    await fill(name, 'es');
    const { files } = await exported(name);
    const edited = { 'fruit.csv': ORCHARD['fruit.csv'].replace('Pear', 'Wild pear') };
    await harness.put(name, edited);
    await fill(name, 'es');
    await harness.put(name, { ...files, ...edited, ...marks });
    expect(await harness.cellsOf(name)).toMatchObject({ 'es fruit.csv pear name': 'WILD PEAR' });
    expect((await harness.datasets.get(name)).coverage.es).toMatchObject({ person: 0 });
  },
);

test("an export keeps people's rows, columns and later edits, and turns semicolons into commas", async () => {
  const name = await harness.create();
  await fill(name, 'fr');
  const { files, warnings } = await exported(name, {
    'lang/fr/concepts.csv': 'note;concept;name\r\nà revoir;taste;Saveur\r\n;season;\r\n;colour;Couleur\r\n',
  });
  expect(files['lang/fr/concepts.csv'].split('\r\n')).toEqual([
    ...['note,concept,name', 'à revoir,taste,Saveur', ',season,SEASON', ',colour,Couleur'],
    ...[',fruit,FRUIT', ',price,PRICE', ',tonnes,"WEIGHT, IN TONNES"', ''],
  ]);
  expect(files['lang/fr/fruit.csv']).toBe(`${ORCHARD['lang/fr/fruit.csv']}kiwi,TRUE,KIWI TREE,\npear,TRUE,PEAR,\n`);
  expect(warnings.first).toMatchObject([{ line: 2, message: expect.stringContaining('edited since the last import') }]);
});

test("a machine's row leaves the folder with its base row, and a person's stays", async () => {
  const name = await harness.create();
  await fill(name, 'de');
  const { files } = await exported(name);
  await harness.put(name, { 'fruit.csv': 'fruit,name\nfig,Fig\n' });
  expect((await exported(name, files)).files['lang/de/fruit.csv']).toBe('fruit,name,is--tree\npear,Birne,\n');
});

test('an old version can be exported over a newer one', async () => {
  const name = await harness.create();
  await fill(name, 'de');
  const { files } = await exported(name, (await exported(name)).files, 1);
  expect(await harness.cellsOf(await harness.create(files))).toEqual(await harness.cellsOf(name, 1));
});

test("a machine's text that a spreadsheet would run is left out of an export", async () => {
  engine.translate = (text) => ({ Pear: '=1+1', Apple: '@SUM(A1)', Price: 'a;=1+1' })[text] ?? text;
  const name = await harness.create({ 'fruit.csv': 'fruit,name\napple,Apple\nnone,- none -\npear,Pear\n' });
  await fill(name, 'es');
  const { files, warnings } = await exported(name);
  expect(files['lang/es/fruit.csv']).toBe('fruit,name\nnone,- none -\n');
  expect(files['lang/es/concepts.csv']).toContain('price,"a;=1+1"');
  expect(warnings.count).toBe(2);
});

test('the commands fill a language, write it and declare it, and then find nothing to write', async () => {
  const { path } = await keep(temporaryFolder(ORCHARD));
  const name = await harness.create();
  expect((await harness.run('translate', name, '--to', 'es')).stdout).toContain('Translated 9 cells');
  await harness.run('export', name, path);
  const { 'datapackage.json': dataPackage, ...files } = readFolder(path);
  const original = JSON.parse(ORCHARD['datapackage.json']);
  expect(JSON.parse(dataPackage)).toEqual({ ...original, translations: [...original.translations, { id: 'es' }] });
  expect({ ...files, 'datapackage.json': ORCHARD['datapackage.json'] }).toMatchObject(ORCHARD);
  expect(files['lang/es/fruit.csv']).toBe(
    'fruit,is--tree,name\napple,TRUE,APPLE\nkiwi,TRUE,KIWI TREE\nkiwi,FALSE,KIWI VINE\npear,TRUE,PEAR\n',
  );
  expect((await harness.run('export', name, path)).stdout).toContain('wrote 0 files');
});

test('the command names the cells that failed', async () => {
  engine.replyAlways(({ texts }) => (texts.includes('Pear') ? 400 : undefined));
  const { code, stdout, stderr } = await harness.run('translate', await harness.create(), '--to', 'es');
  expect([code, stdout, stderr]).toEqual([
    1,
    expect.stringContaining('8 cells'),
    expect.stringContaining('fruit.csv: name of pear'),
  ]);
});

test("an export never puts a machine's text over a person's, even one that the last import lacked", async () => {
  const name = await harness.create();
  await harness.put(name, { 'lang/fr/fruit.csv': undefined });
  await fill(name, 'fr');
  const { files, warnings } = await exported(name);
  expect(files['lang/fr/fruit.csv']).toContain('Pomme');
  expect(warnings.first[0].message).toContain("is a person's");
});

test.each([
  [
    '{\r\n\t"version": 1.0, "title": "Caf\\u00e9",\r\n\t"resources": []\r\n}',
    ',\r\n\t"translations": [\r\n\t\t{\r\n\t\t\t"id": "fr"',
  ],
  ['{"version":1.0,"title":"Caf\\u00e9","translations":null,"resources":[]}', '"translations":[{"id":"fr"'],
])('declaring a language changes nothing else in datapackage.json (%#)', async (text, declared) => {
  const written = (await exported(await harness.create(), { 'datapackage.json': text })).files['datapackage.json'];
  expect(written.slice(0, 35)).toBe(text.slice(0, 35));
  expect(written).toContain(declared);
  expect(JSON.parse(written)).toMatchObject({ resources: [], translations: [{ id: 'fr' }, { id: 'de' }] });
});
