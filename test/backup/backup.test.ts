import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createWorkspace } from '../cli/workspace.js';
import { configFor, forFile, forTest } from '../production/setup.js';
import { startWorkInFlight } from '../stored-data/work-in-flight.js';
import { startEngine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { startRedis, type TestRedis } from '../support/redis.js';
import { startS3 } from '../support/s3.js';
import { SHORT_LOCKS } from '../support/timings.js';

const page = (text: string) => ({ text: `<!--${'unsent é '.repeat(30_000)}--><p>${text}</p>`, format: 'html' });
const failure = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) });

test('a live backup restored to another data folder finishes all work, with its files, memory, catalogs and secrets', async () => {
  const { path, run } = await forTest(createWorkspace());
  const work = await forTest(startWorkInFlight());
  const config = { ...work.config, timings: SHORT_LOCKS };
  const first = await forTest(startGateway({ config, dataDir: path('first') }));
  await work.leaveIn(first);

  expect(await run(['backup', 'all.backup', '--data-dir', 'first'])).toMatchObject({ code: 0 });
  expect(await run(['restore', 'all.backup', '--data-dir', 'first', '--force'])).toMatchObject(failure('is running'));
  expect(await run(['restore', 'all.backup', '--data-dir', 'second'])).toMatchObject({ code: 0 });

  expect(statSync(path('all.backup')).mode & 0o777).toBe(0o600);
  work.beginUpgrade();
  await work.expectFinishedBy(await forTest(startGateway({ config, dataDir: path('second') })));
  work.answerHeldRequests();
});

describe('a backup of an outside Redis and a bucket', () => {
  let space: Awaited<ReturnType<typeof createWorkspace>>;
  let redis: TestRedis;
  let config: Record<string, unknown>;
  let env: Record<string, string>;
  let jobId: string;

  beforeAll(async () => {
    const s3 = await forFile(startS3());
    redis = await forFile(startRedis());
    const storage = { s3: s3.settings };
    config = configFor(await forFile(startEngine()));
    space = await forFile(createWorkspace({ 's3.yaml': JSON.stringify({ storage }), 'notes.txt': 'Hello' }));
    env = { REDIS_URL: redis.url, TRANSPLICE_CONFIG: 's3.yaml' };
    const gateway = await forFile(startGateway({ config: { ...config, storage }, redisUrl: redis.url }));
    jobId = (await gateway.translate(page('Hello'))).id;
    await gateway.call('PUT', '/v1/glossaries/shop', { body: { from: 'en', terms: { es: { cart: 'cesta' } } } });
    expect(await space.run(['backup', 'good'], env)).toMatchObject({ code: 0 });
  });

  test('restores to a folder, keeps expiries and glossaries, and erases what was there only with --force', async () => {
    const { client, url } = await forTest(startRedis());
    await client.mset('transplice:earlier', 1, 'another-program', 1);
    const target = { REDIS_URL: url, TRANSPLICE_STORAGE_DIR: space.path('files') };
    expect(await space.run(['restore', 'good'], target)).toMatchObject(failure('Add --force'));
    expect(await space.run(['restore', 'good', '--force'], { REDIS_URL: url })).toMatchObject(failure('no place'));
    expect(await client.dbsize()).toBe(2);

    expect(await space.run(['restore', 'good', '--force'], target)).toMatchObject({ code: 0 });

    expect(await client.mget('transplice:earlier', 'another-program')).toEqual([null, '1']);
    const key = `transplice:tenant:default:job:v2:${jobId}`;
    const [original, restored] = await Promise.all([redis.client.pttl(key), client.pttl(key)]);
    expect(restored).toBeCloseTo(original, -3);
    const gateway = await forTest(startGateway({ config, redisUrl: url, env: target }));
    expect((await gateway.job(jobId)).translations!.es === page('HELLO').text).toBe(true);
    expect((await gateway.translate({ text: 'My cart', glossaries: ['shop'] })).translations).toEqual({
      es: 'MY cesta',
    });
  });

  test('is not restored under a running gateway', async () => {
    expect(await space.run(['restore', 'good', '--force'], env)).toMatchObject(failure('is running'));
  });

  test('is refused before anything is touched if it is damaged, cut short or no backup', async () => {
    const bytes = readFileSync(space.path('good'));
    writeFileSync(space.path('short'), bytes.subarray(0, -1));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(space.path('flipped'), bytes);

    for (const [file, words] of Object.entries({
      short: 'damaged',
      flipped: 'damaged',
      'notes.txt': 'not a file that',
    }))
      expect(await space.run(['restore', file, '--data-dir', 'untouched'])).toMatchObject(failure(words));
    expect(existsSync(space.path('untouched'))).toBe(false);
  });

  test("is not made without the gateway's own settings, and the earlier file stays", async () => {
    expect(await space.run(['backup', 'notes.txt'], { REDIS_URL: redis.url })).toMatchObject(failure('"storage"'));
    expect(await space.run(['backup', 'notes.txt'])).toMatchObject(failure("no gateway's data"));
    expect(readFileSync(space.path('notes.txt'), 'utf8')).toBe('Hello');
  });

  test('that was restored only in part keeps a gateway from starting', async () => {
    const [s3, { url }] = await Promise.all([forTest(startS3()), forTest(startRedis())]);
    s3.failWith(({ method }) => (method === 'PUT' ? 403 : undefined));
    writeFileSync(space.path('refusing.yaml'), JSON.stringify({ storage: { s3: s3.settings } }));

    const restoring = await space.run(['restore', 'good', '--config', 'refusing.yaml'], { REDIS_URL: url });

    expect(restoring).toMatchObject(failure('bucket'));
    await expect(startGateway({ config, redisUrl: url })).rejects.toThrow('has not finished');
  });
});
