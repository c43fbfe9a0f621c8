import { endedBy } from '../support/lifetime.js';
import { ORCHARD, packageWith, startDatasets, type Files, type Harness } from './setup.js';

const keep = endedBy(afterAll);
let harness: Harness;
beforeAll(async () => void (harness = await keep(startDatasets())));

const HARVEST = 'figures/harvest.csv';
const APPLE = { fruit: 'apple', year: '2020', taste: 'sucré', season: 'automne' };

function line(action: string, path: string, object: object, metadata: object = {}) {
  return { object, metadata: { action, lang: 'fr', file: { old: { path }, new: { path } }, ...metadata } };
}

function change(path: string, origin: object, update: object, metadata?: object) {
  return line('change', path, { 'data-origin': origin, 'data-update': update }, metadata);
}

/** Actions and a folder that says the same must lead to the same dataset. */
async function expectAlike(base: Files, actions: unknown[], translations: Files) {
  const name = await harness.create();
  const before = await harness.cellsOf(name);
  expect(await harness.put(name, base, actions)).toMatchObject({ version: 2 });
  expect(await harness.put(name, { ...base, ...translations })).toMatchObject({ changed: false });
  expect(await harness.cellsOf(name, 1)).toEqual(before);
}

test('removals come first, so a renamed file keeps its text whatever the order of the lines', () =>
  expectAlike(
    { ...packageWith([HARVEST, 'crop.csv']), 'crop.csv': ORCHARD[HARVEST] },
    [line('create', 'crop.csv', APPLE), line('remove', HARVEST, APPLE)],
    { 'lang/fr/crop.csv': ORCHARD[`lang/fr/${HARVEST}`] },
  ));

test('a row can lose an indicator and gain a dimension at once', () =>
  expectAlike(
    {
      ...packageWith(['["fruit","year"]', '["fruit","year","farm"]']),
      [HARVEST]: 'fruit,year,farm,taste,season\napple,2020,hill,sweet,autumn\n',
    },
    [change(HARVEST, APPLE, { farm: 'hill' }, { action: 'update', removedColumns: ['season'] })],
    { [`lang/fr/${HARVEST}`]: 'fruit,year,farm,taste\napple,2020,hill,sucré\n' },
  ));

test('an edit counts even on a line that claims only columns were removed', () =>
  expectAlike(
    {},
    [change(HARVEST, APPLE, { taste: 'doux' }, { removedColumns: ['season'], onlyColumnsRemoved: true })],
    { [`lang/fr/${HARVEST}`]: 'fruit,year,taste\napple,2020,doux\n' },
  ));

test('NULL empties an edited cell, and a target touched twice ends as the last line says', () =>
  expectAlike(
    {},
    [
      change('concepts.csv', { concept: 'taste', name: 'Goût' }, { concept: 'taste', name: 'NULL' }),
      line('create', 'concepts.csv', { concept: 'season', name: 'Période' }),
      change('concepts.csv', { concept: 'season', name: 'NULL' }, { concept: 'season', name: 'Saison' }),
    ],
    { 'lang/fr/concepts.csv': 'concept,name\nseason,Saison\ncolour,Couleur\n' },
  ));

test('a row that had no target finds one that appears, though no action names it', () =>
  expectAlike({ 'fruit.csv': `${ORCHARD['fruit.csv']}plum,TRUE,Plum,\n` }, [], {}));

test('a removal spares an entity with the same id in other sets', async () => {
  const name = await harness.create({
    'lang/fr/fruit.csv': 'fruit,is--tree,name\nkiwi,FALSE,Liane\nkiwi,TRUE,Arbre\n',
  });
  const removal = { gid: 'fruit', fruit: 'kiwi', 'data-origin': { fruit: 'kiwi', 'is--tree': 'true', name: 'Arbre' } };
  await harness.put(name, {}, [line('remove', 'fruit.csv', removal)]);
  const { rows } = await harness.datasets.rows(name, 'fruit', { language: 'fr' });
  expect(rows.map((row) => row.name)).toEqual(['Apple', 'Kiwi tree', 'Liane', 'Pear']);
});

test.each<[unknown, string]>([
  ['{"object":', 'This is not valid JSON'],
  [line('rename', HARVEST, APPLE), '"metadata.action" is not valid'],
  [line('create', HARVEST, { fruit: 'pear', taste: 'doux' }), 'The row has no value for "year"'],
  [line('remove', 'other.csv', APPLE), '"other.csv" is not a resource'],
  [line('create', HARVEST, APPLE, { lang: 'default' }), 'This action is for a base file'],
])('bad line %# is named, and the good ones before it change nothing', async (bad, message) => {
  const name = await harness.create();
  await expect(harness.put(name, {}, [line('remove', HARVEST, APPLE), '', bad])).rejects.toThrow(
    `actions.txt, line 3: ${message}`,
  );
  expect((await harness.datasets.get(name)).version).toBe(1);
});

test('actions need a dataset to start from', async () => {
  await expect(harness.put('absent', {}, [])).rejects.toMatchObject({ code: 'not_found' });
});
