import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { endedBy } from '../support/lifetime.js';
import { ORCHARD, packageWith, startDatasets, temporaryFolder, upload, type Files, type Harness } from './setup.js';

const keep = endedBy(afterAll);
let harness: Harness;
beforeAll(async () => void (harness = await keep(startDatasets())));

const FRUIT = 'lang/fr/fruit.csv';

describe('importing', () => {
  test('each translation finds its target, and rows without one are reported', async () => {
    expect(await harness.put('first')).toMatchObject({
      version: 1,
      languages: { fr: { added: 6 }, de: { added: 1 } },
      orphans: {
        counts: { fr: 2 },
        first: [
          { file: 'lang/fr/concepts.csv', line: 4, key: { concept: 'colour' } },
          { file: FRUIT, line: 5, key: { fruit: 'plum' } },
        ],
      },
      warnings: { count: 0 },
    });
    expect((await harness.datasets.rows('first', 'fruit', { language: 'fr' })).rows).toEqual([
      { fruit: 'apple', 'is--tree': 'TRUE', name: 'Pomme', saying: 'Une par jour,\ndit-on' },
      { fruit: 'kiwi', 'is--tree': 'TRUE', name: 'Kiwi tree', saying: '' },
      { fruit: 'kiwi', 'is--tree': 'FALSE', name: 'Liane de kiwi', saying: '' },
      { fruit: 'pear', 'is--tree': 'TRUE', name: 'Pear', saying: 'Worth the wait' },
    ]);
  });

  test('a concept is found by its id in whichever file, and an entity only in the sets it is in', async () => {
    const more = '{"path":"more.csv","schema":{"primaryKey":"concept"}},';
    const name = await harness.create({
      ...packageWith(['"resources":[', `"resources":[${more}`]),
      'more.csv': 'concept,name\ncolour,Colour\n',
      [FRUIT]: 'fruit,is--tree,name\napple,false,Fausse pomme\npear,,Poire\n',
    });
    const cells = await harness.cellsOf(name);
    expect(cells).toMatchObject({ 'fr more.csv colour name': 'Couleur', 'fr fruit.csv pear name': 'Poire' });
    expect(Object.values(cells)).not.toContain('Fausse pomme');
  });

  test('figures are not stored, and a file of nothing else need not be sent', async () => {
    const name = await harness.create({ 'figures/price.csv': undefined });
    expect(await harness.datasets.neededFiles(name, upload(ORCHARD))).toEqual([
      'concepts.csv',
      'fruit.csv',
      'figures/harvest.csv',
    ]);
    expect((await harness.datasets.rows(name, 'figures/harvest.csv', { language: 'fr' })).rows).toEqual([
      { fruit: 'apple', year: '2020', taste: 'sucré', season: 'automne' },
      { fruit: 'pear', year: '2020', taste: 'soft', season: 'summer' },
    ]);
    expect(await harness.datasets.rows(name, 'price')).toMatchObject({ stored: false, rows: [] });
    const { client } = harness.gateway.redis;
    const stored = await Promise.all((await client.keys('*:cells:*')).map((key) => client.zrange(key, 0, -1)));
    expect(stored.join()).toContain('autumn');
    expect(stored.join()).not.toContain('48213.5');
  });

  test('an update is one version, the old one stays readable, and an unchanged folder makes none', async () => {
    const name = await harness.create();
    const before = await harness.cellsOf(name);
    const after = { [FRUIT]: 'fruit,name\napple,Pommier\npear,Poire\n', 'lang/de/fruit.csv': undefined };
    expect(await harness.put(name, after)).toMatchObject({
      version: 2,
      languages: { fr: { added: 1, changed: 1, removed: 2 }, de: { removed: 1 } },
    });
    expect(await harness.put(name, after)).toMatchObject({ version: 2, changed: false });
    expect(await harness.cellsOf(name)).toEqual(await harness.cellsOf(await harness.create(after)));
    expect(await harness.cellsOf(name, 1)).toEqual(before);
    expect(await harness.datasets.versions(name, { limit: 1 })).toMatchObject({
      versions: [{ version: 2 }],
      nextCursor: '2',
    });
  });

  test('a translation goes stale with its base text, through a renaming too, until it is edited', async () => {
    const name = await harness.create();
    const edited = ORCHARD['fruit.csv'].replace('Pear', 'Wild pear');
    await harness.put(name, { 'fruit.csv': edited });
    const renamed = { ...packageWith(['fruit.csv', 'trees.csv']), 'trees.csv': edited };
    await harness.put(name, { ...renamed, 'lang/de/trees.csv': ORCHARD['lang/de/fruit.csv'] });
    expect((await harness.datasets.cells(name, 'de', { stale: true })).cells).toMatchObject([
      { resource: 'trees.csv', key: { fruit: 'pear' }, base: 'Wild pear', text: 'Birne' },
    ]);
    await harness.put(name, { ...renamed, 'lang/de/trees.csv': 'fruit,name\npear,Wildbirne\n' });
    expect((await harness.datasets.get(name)).coverage.de).toMatchObject({ stale: 0, translated: 1, missing: 8 });
  });

  test('pages of one listing all come from one version', async () => {
    const name = await harness.create();
    const first = await harness.datasets.rows(name, 'fruit', { limit: 3 });
    await harness.put(name, { 'fruit.csv': 'fruit,name\nquince,Quince\n' });
    const second = await harness.datasets.rows(name, 'fruit', { cursor: first.nextCursor! });
    expect(second).toMatchObject({ version: 1, rows: [{ fruit: 'pear' }], nextCursor: null });
  });

  test('two updates at once give two whole versions', async () => {
    const name = await harness.create();
    const version = (word: string) => {
      const table = `fruit,name\n${Array.from({ length: 1200 }, (_, index) => `${word}${index},${word}\n`).join('')}`;
      return { 'fruit.csv': table, [FRUIT]: table };
    };
    const reports = await Promise.all(['one', 'two'].map((word) => harness.put(name, version(word))));
    for (const [index, word] of ['one', 'two'].entries()) {
      const { rows } = await harness.datasets.rows(name, 'fruit', { version: reports[index].version, limit: 5000 });
      expect(rows.map((row) => row.name)).toEqual(Array(1200).fill(word));
    }
  });
});

describe('CSV as people save it', () => {
  const semicolons = (text: string) => text.replace(/("[^"]*")|,/g, (_, quoted) => quoted ?? ';');
  test.each<[string, (text: string) => string]>([
    ['a byte order mark', (text) => `\ufeff${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['no last line end', (text) => text.trimEnd()],
    ['semicolons', semicolons],
    ["Excel's sep= line", (text) => `sep=;\n${semicolons(text)}`],
    ['a space after each comma', (text) => text.replace(/("[^"]*")|,/g, (_, quoted) => quoted ?? ', ')],
    ['years with a decimal point', (text) => text.replaceAll(',2020,', ',2020.0,')],
    ['blank rows', (text) => `\n,,\n${text}\n,,,\n \n`],
    ['lower-case booleans', (text) => text.replaceAll('TRUE', 'true').replaceAll('FALSE', 'False')],
    [
      'a padded header in capitals',
      (text) => text.replace(/.*/, (header) => header.toUpperCase().replaceAll(',', ' , ')),
    ],
    ['empty columns at the end', (text) => text.replace(/("[^"]*")|\n/g, (_, quoted) => quoted ?? ',,\n')],
  ])('%s changes nothing', async (_, save) => {
    const name = await harness.create();
    const tables = Object.entries(ORCHARD).filter(([path]) => path.endsWith('.csv'));
    const saved = Object.fromEntries(tables.map(([path, text]) => [path, save(text)]));
    expect(await harness.put(name, saved)).toMatchObject({ changed: false });
  });

  test.each<[Files, string]>([
    [{ [FRUIT]: 'fruit,name\r\napple,"a\r\nb"\r\n\r\npear,Poire,mûre\r\n' }, `${FRUIT}, line 5: This row has 3 cells`],
    [{ [FRUIT]: 'fruit,name\napple\n' }, `${FRUIT}, line 2: This row has 1 cell`],
    [{ [FRUIT]: 'fruit,name\napple,"Pomme\npear,Poire\n' }, `${FRUIT}, line 2: A quote opened`],
    [{ [FRUIT]: 'Our fruit\nfruit,name\n' }, `${FRUIT}, line 1: The first row must name the columns`],
    [{ [FRUIT]: 'fruit,name,name\n' }, 'Two columns are named "name"'],
    [{ [FRUIT]: 'fruit,name\n,Pomme\n' }, 'line 2: The key "fruit" is empty'],
    [{ [FRUIT]: 'fruit,is--tree\napple,VRAI\n' }, 'line 2: "is--tree" is "VRAI"'],
    [{ [FRUIT]: Buffer.from('fruit,name\npear,Poire mûre\n', 'latin1') }, 'line 2: This is not UTF-8'],
    [{ 'fruit.csv': undefined }, 'fruit.csv: This file is missing'],
    [{ 'fruit.csv': '' }, 'fruit.csv: The file is empty'],
    [{ 'datapackage.json': '{\n"resources": [] "x"}' }, 'datapackage.json, line 2: This is not valid JSON'],
    [packageWith(['figures/price.csv', 'figures/../../price.csv']), 'leaves the folder'],
    [packageWith(['"de"', '"../de"']), '"translations[1].id" is not valid'],
  ])('fault %# is named, and changes nothing', async (files, message) => {
    const name = await harness.create();
    await expect(harness.put(name, { 'lang/de/fruit.csv': undefined, ...files })).rejects.toThrow(message);
    expect((await harness.datasets.get(name)).version).toBe(1);
  });
});

describe('the command', () => {
  test('prints what it did, and reads an old version', async () => {
    const { path } = await keep(temporaryFolder({ ...ORCHARD, 'lang/it/fruit.csv': 'fruit,name\n' }));
    const { stdout, stderr } = await harness.run('import', 'typed', path);
    expect(stdout).toMatch(/^fr +6 +0 +0 +2$/m);
    expect(stdout).toContain(`${FRUIT}, line 5: no target for plum`);
    expect(stderr).toContain('"it" is not among the "translations"');
    await harness.put('typed', { [FRUIT]: undefined });
    expect((await harness.run('rows', 'typed', 'fruit', '--language', 'fr', '--version', '1')).stdout).toContain(
      'Pomme',
    );
  });

  test.each(['fruit.csv', 'concepts.csv', FRUIT])('refuses %s as a link out of the folder', async (file) => {
    const outside = await keep(temporaryFolder({ 'other.csv': ORCHARD[file] }));
    const { path } = await keep(temporaryFolder({ ...ORCHARD, [file]: undefined }));
    await symlink(join(outside.path, 'other.csv'), join(path, file));
    expect(await harness.run('import', 'linked', path)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('leaves the folder'),
    });
  });
});
