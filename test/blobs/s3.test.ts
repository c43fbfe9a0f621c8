import { configFor, expectTryAgain, forTest, openRequest } from '../production/setup.js';
import { startEngine, type Engine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { startS3, type S3 } from '../support/s3.js';

const page = (text: string) => ({ text: `<!--${'unsent é '.repeat(30_000)}--><p>${text}</p>`, format: 'html' });
const jobObjects = () => [...s3.objects.keys()].filter((key) => !key.includes('+storage'));
const configWith = (more = {}, timings = {}) =>
  configFor(engine, { storage: { s3: { ...s3.settings, ...more } }, timings: { bucketRetryMs: 1, ...timings } });
let engine: Engine;
let s3: S3;

beforeEach(async () => {
  [engine, s3] = await Promise.all([forTest(startEngine()), forTest(startS3())]);
});

test("a large job is kept under the prefix until it is deleted, with credentials from AWS's variables", async () => {
  const config = configWith({ prefix: '/shop/files/', accessKeyId: undefined, secretAccessKey: undefined });
  const env = {
    AWS_ACCESS_KEY_ID: s3.settings.accessKeyId,
    AWS_SECRET_ACCESS_KEY: s3.settings.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  const gateway = await forTest(startGateway({ config, env }));

  const { id, translations } = await gateway.translate(page('Hello'));

  expect(translations!.es === page('HELLO').text).toBe(true);
  expect(jobObjects()).toEqual([`shop/files/${id}_default/source`, `shop/files/${id}_default/result-es`]);
  await gateway.call('DELETE', `/v1/jobs/${id}`);
  expect(jobObjects()).toEqual([]);
});

test('while the bucket is away, new large jobs are refused and accepted ones wait or name the cause', async () => {
  const gateway = await forTest(startGateway({ config: configWith({}, { jobReviewMs: 500 }) }));
  const release = engine.hold();
  const patient = await gateway.submit(page('Patient'));
  const hurried = await gateway.submit({ ...page('Hurried'), deadlineSeconds: 5 });
  s3.failWith(({ method }) => (method === 'PUT' ? 503 : undefined));
  release();

  const refused = await gateway.call('POST', '/v1/jobs', { body: { ...page('New'), from: 'en', to: 'es' } });
  expectTryAgain(refused, 503, 'storage_unavailable');
  expect((await gateway.finished(hurried.id)).error).toMatchObject({
    code: 'storage_unavailable',
    message: expect.stringContaining('bucket'),
  });
  expect((await gateway.job(patient.id)).status).toBe('running');

  s3.failWith(() => undefined);
  expect(await gateway.finished(patient.id)).toMatchObject({ status: 'completed', usage: { requests: 1 } });
});

test('the multipart upload of a killed process is erased by the next', async () => {
  const options = { config: configWith({}, { orphanMs: 2000 }), redisUrl: (await forTest(startRedis())).url };
  const first = await forTest(startGateway({ ...options, config: configWith() }));
  const { outgoing } = openRequest(`${first.url}/v1/jobs?from=en&to=es`, {
    method: 'POST',
    headers: { 'content-type': 'text/html' },
  });
  outgoing.write(Buffer.alloc(10_000_000, 'a'));
  await eventually(() => expect([...s3.uploads.values()][0].parts.size).toBe(1));
  await first.kill();
  outgoing.destroy();

  await forTest(startGateway(options));

  await eventually(() => expect([jobObjects(), s3.uploads.size]).toEqual([[], 0]));
});

test('start-up names a bucket that cannot be used, and why', async () => {
  await expect(startGateway({ config: configWith({ bucket: 'other' }) })).rejects.toThrow(
    'Files cannot be kept in s3://other/ (NoSuchBucket',
  );
});
