import { randomBytes, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { inChunksOf } from '../../src/blobs/chunks.js';
import { openBlobs } from '../../src/blobs/open-blobs.js';
import { PART_BYTES } from '../../src/blobs/s3-blobs.js';
import { readBytes } from '../../src/core/byte-source.js';
import { setTimings } from '../../src/core/timings.js';
import { JobBlobs } from '../../src/jobs/state/job-blobs.js';
import { JobFiles } from '../../src/jobs/state/job-files.js';
import { jobKey } from '../../src/jobs/state/keys.js';
import { forFile, forTest } from '../production/setup.js';
import { temporaryFolder } from '../support/folders.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { startS3, type S3, type S3Fault } from '../support/s3.js';

const BYTES = randomBytes(PART_BYTES + 1000);
const newKey = (tenant = '..') => ({ tenant, id: randomUUID(), name: 'upload' });
const STORES = {
  Redis: () => Promise.resolve(undefined),
  'a folder': async () => openBlobs({ dir: (await forTest(temporaryFolder())).path }),
  'a bucket': () => openBlobs({ s3: { ...s3.settings, prefix: 'some/where' } }),
};
let redis: TestRedis;
let s3: S3;

function* breaking() {
  yield BYTES;
  throw new Error('Broken.');
}

beforeAll(async () => {
  setTimings({ bucketRetryMs: 1 });
  redis = await forFile(startRedis());
});
beforeEach(async () => {
  s3 = await forTest(startS3());
});

describe.each(Object.entries(STORES))('in %s', (_name, open) => {
  test.each([0, 200_000, PART_BYTES, BYTES.length])('%d bytes come back whole or by ranges', async (size) => {
    const { client } = redis;
    const outside = await open();
    const blobs = new JobBlobs(client, outside && new JobFiles(client, outside));
    const job = newKey();
    const bytes = BYTES.subarray(0, size);

    const stored = await blobs.put(job, 'upload', inChunksOf(70_001, [bytes]), ([field, chunk]) =>
      client.hset(jobKey(job, 'blobs'), field, Buffer.from(chunk)),
    );

    const source = await blobs.open(job, stored);
    expect(source.size).toBe(size);
    for (const [start, end] of [
      [0, Infinity],
      [5, 5],
      [1, 150_000],
      [PART_BYTES - 1, PART_BYTES + 1],
      [size + 1, size + 9],
    ])
      expect((await readBytes(source, start, end)).equals(bytes.subarray(start, end))).toBe(true);
  });
});

describe.each(['a folder', 'a bucket'] as const)('%s', (name) => {
  test('keeps the earlier blob when a put breaks off', async () => {
    const blobs = (await STORES[name]())!;
    const key = newKey();
    await blobs.put(key, [Buffer.from('first')]);

    await expect(blobs.put(key, breaking())).rejects.toThrow('Broken.');

    expect(String(await readBytes((await blobs.open(key))!))).toBe('first');
    expect(await blobs.names(key)).toEqual(['upload']);
    expect(s3.uploads.size).toBe(0);
  });

  test('lists each owner once, and deletes only the one that is named', async () => {
    const blobs = (await STORES[name]())!;
    const [gone, ...kept] = ['a', '..', '+storage', 'b_c', 'd'].map(newKey);
    for (const key of [gone, ...kept]) for (const name of ['a', 'b', 'c']) await blobs.put({ ...key, name }, []);

    await blobs.deleteAll(gone);
    await blobs.deleteAll(gone);

    const owners = await Readable.from(blobs.list()).toArray();
    expect(owners.map(({ id, tenant }) => id + tenant).sort()).toEqual(
      kept.map(({ id, tenant }) => id + tenant).sort(),
    );
    expect((await blobs.names(kept[1])).sort()).toEqual(['a', 'b', 'c']);
    expect(await blobs.open({ ...kept[1], name: 'a' })).toMatchObject({ size: 0 });
    expect(await blobs.open({ ...gone, name: 'a' })).toBeUndefined();
  });

  test.each(['cut short', 'removed'])('never reads a blob that is %s after it was opened as whole', async (how) => {
    const blobs = (await STORES[name]())!;
    const key = newKey();
    await blobs.put(key, [BYTES.subarray(0, 1000)]);
    const source = (await blobs.open(key))!;

    await (how === 'removed' ? blobs.deleteAll(key) : blobs.put(key, [BYTES.subarray(0, 10)]));

    await expect(readBytes(source)).rejects.toMatchObject({ code: 'file_missing' });
  });
});

test.each<S3Fault>([503, 'lose reply', 'cut reply', 'late error'])(
  'a bucket that fails every other call (%s) loses nothing and is left empty',
  async (fault) => {
    const blobs = (await STORES['a bucket']())!;
    const key = newKey();
    let calls = 0;
    // S3 reports a late error only for a POST.
    s3.failWith(({ method }) =>
      (fault !== 'late error' || method === 'POST') && calls++ % 2 === 0 ? fault : undefined,
    );

    await blobs.put(key, [BYTES]);
    const source = (await blobs.open(key))!;
    for (let read = 0; read < 2; read++) expect((await readBytes(source)).equals(BYTES)).toBe(true);

    await blobs.deleteAll(key);
    expect([s3.objects.size, s3.uploads.size]).toEqual([0, 0]);
  },
);

test.each([
  ['NoSuchBucket', { bucket: 'other' }],
  ['SignatureDoesNotMatch', { secretAccessKey: 'wrong' }],
])('%s is not taken for a missing file', async (code, wrong) => {
  const blobs = (await openBlobs({ s3: { ...s3.settings, ...wrong } }))!;

  await expect(blobs.open(newKey())).rejects.toMatchObject({
    code: 'storage_unavailable',
    message: expect.stringContaining(code),
  });
});
