import { randomBytes, randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { folderOf } from '../../src/blobs/blobs.js';
import { inChunksOf } from '../../src/blobs/chunks.js';
import { DiskBlobs } from '../../src/blobs/disk-blobs.js';
import { separate, sizeOfLayout, stitch, type Layout } from '../../src/blobs/stitching.js';
import { readBytes, sourceOfBytes } from '../../src/core/byte-source.js';
import { randomStream } from '../chaos/random.js';
import { temporaryFolder } from '../support/folders.js';
import { endedBy } from '../support/lifetime.js';

const keep = endedBy(afterEach);
const BYTES = randomBytes(700_000);
const key = { tenant: '..', id: randomUUID(), name: 'upload' };
const listOf = (blobs: DiskBlobs) => Readable.from(blobs.list()).toArray();
let blobs: DiskBlobs;

beforeEach(async () => {
  blobs = new DiskBlobs(join((await keep(temporaryFolder())).path, 'files'));
});

test('a blob comes back whole or by ranges, and only its owner can read the file', async () => {
  expect(await blobs.open(key)).toBeUndefined();
  expect(await blobs.put(key, inChunksOf(1000, [BYTES]))).toEqual({ size: BYTES.length });

  const source = (await blobs.open(key))!;
  for (const [start, end] of [
    [0, Infinity],
    [5, 5],
    [1, 300_000],
    [699_999, 800_000],
    [800_000, 900_000],
  ])
    expect((await readBytes(source, start, end)).equals(BYTES.subarray(start, end))).toBe(true);
  expect((await stat(join(blobs.location, folderOf(key), key.name))).mode & 0o077).toBe(0);
});

test('a put that breaks off leaves the earlier blob, and nothing of its own', async () => {
  await blobs.put(key, [Buffer.from('first')]);
  function* breaking() {
    yield BYTES;
    throw new Error('Broken.');
  }

  await expect(blobs.put(key, breaking())).rejects.toThrow('Broken.');

  expect(String(await readBytes((await blobs.open(key))!))).toBe('first');
  expect(await readdir(join(blobs.location, folderOf(key)))).toEqual([key.name]);
});

test("owners are listed and deleted, and other people's files are neither", async () => {
  expect(await listOf(blobs)).toEqual([]);
  await blobs.put(key, []);
  await mkdir(join(blobs.location, 'lost+found'));
  expect(await listOf(blobs)).toEqual([{ tenant: key.tenant, id: key.id }]);

  await blobs.deleteAll(key);
  await blobs.deleteAll(key);

  expect(await readdir(blobs.location)).toEqual(['lost+found']);
});

test.each([
  ['cut short', (path: string) => truncate(path, 10)],
  ['removed', (path: string) => rm(path)],
])('a file that is %s after it was opened never reads as a whole one', async (_how, damage) => {
  await blobs.put(key, [BYTES]);
  const source = (await blobs.open(key))!;
  await damage(join(blobs.location, folderOf(key), key.name));

  await expect(readBytes(source)).rejects.toMatchObject({ code: 'file_missing' });
});

test('a result of new bytes and ranges of its source, in any order, is stitched as it was given', async () => {
  await blobs.put(key, [BYTES]);
  const source = (await blobs.open(key))!;
  const random = randomStream(1, 'stitching');
  for (let round = 0; round < 30; round++) {
    let end = 0;
    const pieces = Array.from({ length: random.between(0, 12) }, () => {
      if (random.chance(0.4)) return randomBytes(random.between(0, 50));
      const start = random.chance(0.3) ? end : random.between(0, BYTES.length);
      end = Math.min(BYTES.length, start + random.pick([0, 1, 500, 300_000]));
      return { start, end };
    });
    const layout: Layout = [];

    const own = await buffer(separate(Readable.from(pieces), source.size, layout));

    const whole = Buffer.concat(
      pieces.map((piece) => ('start' in piece ? BYTES.subarray(piece.start, piece.end) : piece)),
    );
    expect(own.length).toBeLessThanOrEqual(12 * 50);
    expect(sizeOfLayout(layout)).toBe(whole.length);
    expect((await buffer(stitch(layout, sourceOfBytes(own), source))).equals(whole)).toBe(true);
  }
});
