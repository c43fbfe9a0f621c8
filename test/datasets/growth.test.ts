import { CsvReader } from '../../src/datasets/ddf/csv.js';

const columns = Array.from({ length: 2000 }, (_, index) => `c${index}`);

function read(id) {
  const rows = Array.from({ length: 20 }, (_, row) => [id + row, ...columns.map(() => 'x')].join());
  const file = [['geo', ...columns].join(), ...rows].join('\n');
  return new CsvReader().read('geo.csv', Buffer.from(file), { key: ['geo'], columns } as never);
}

test('a small file whose long keys would be stored with each of its cells is refused', async () => {
  expect((await read('sweden')).rows).toHaveLength(20);
  await expect(read('k'.repeat(990))).rejects.toThrow('keys and column names are too long');
});
