import { join } from 'node:path';
import { endedBy } from '../support/lifetime.js';
import { startDatasets, type Harness } from './setup.js';

const { DDF_DIR = '' } = process.env;

(DDF_DIR ? describe : describe.skip)("Gapminder's data in DDF_DIR", () => {
  const keep = endedBy(afterAll);
  let harness: Harness;
  beforeAll(async () => void (harness = await keep(startDatasets())));

  async function load(name: string, folder: string, ...flags: string[]) {
    expect(await harness.run('import', name, join(DDF_DIR, folder), ...flags)).toMatchObject({ code: 0 });
    return harness.cellsOf(name);
  }

  test('Systema Globalis has the known number of cells in each language', async () => {
    await load('globalis', 'systema-globalis');
    const { coverage } = await harness.datasets.get('globalis');
    expect(Object.fromEntries(Object.entries(coverage).map(([id, { cells }]) => [id, cells]))).toEqual({
      ...{ 'ar-SA': 1439, 'cs-CZ': 0, 'es-ES': 807, 'fr-FR': 247, 'he-IL': 394 },
      ...{ 'ru-RU': 414, 'sv-SE': 251, 'th-TH': 2040, 'vi-VN': 221, 'zh-CN': 366 },
    });
  });

  // The generator of actions writes no line for a row that only lost a column.
  const unlisted = {
    'fr ddf--entities--ship.csv tern motto': 'Loin et retour',
    'fr ddf--entities--ship.csv wren motto': 'Petit mais bruyant',
  };

  test.each([
    ['real', {}],
    ['invented', unlisted],
  ])('the %s update ends like its last folder alone, by folder and by actions', async (example, left) => {
    const [before, after] = ['before', 'after'].map((side) => `update-example/${example}/${side}`);
    const actions = ['--actions', join(DDF_DIR, 'update-example', example, 'lang--output.txt')];
    const alone = await load(`${example}-alone`, after);
    for (const flags of [[], actions]) {
      const name = `${example}-${flags.length}`;
      const first = await load(name, before);
      expect(first).not.toEqual(alone);
      expect(await load(name, after, ...flags)).toEqual({ ...alone, ...(flags.length > 0 && left) });
      expect(await harness.cellsOf(name, 1)).toEqual(first);
    }
  });
});
