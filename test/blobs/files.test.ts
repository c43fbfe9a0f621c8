import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { configFor, forFile, forTest, keysHolding, openRequest } from '../production/setup.js';
import { startEngine, type Engine } from '../support/engine.js';
import { temporaryFolder } from '../support/folders.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { eventually } from '../support/lifetime.js';
import { startRedis } from '../support/redis.js';
import { formOf, jobFilesIn, jobFoldersIn } from './setup.js';

const page = (text: string, comment = 'unsent') => `<!--${`${comment} é `.repeat(30_000)}--><p>${text}</p>`;
const upload = (gateway: Gateway, body: string | Buffer, query = 'wait=100', headers = {}) =>
  gateway.call('POST', `/v1/jobs?from=en&to=es&${query}`, {
    body,
    headers: { 'content-type': 'text/html', ...headers },
  });
let engine: Engine;

/** Sends the first half of a large page, and leaves the request open. */
async function beginUpload(gateway: Gateway, dir: string) {
  const { outgoing } = openRequest(`${gateway.url}/v1/jobs?from=en&to=es`, {
    method: 'POST',
    headers: { 'content-type': 'text/html', 'content-length': 6_000_000 },
  });
  outgoing.write(Buffer.alloc(3_000_000, 'a'));
  await eventually(() => expect(Object.values(jobFilesIn(dir))[0]).toBeGreaterThan(1_000_000));
  return outgoing;
}

beforeAll(async () => {
  engine = await forFile(startEngine());
});
beforeEach(() => engine.reset());

describe('with "storage.dir"', () => {
  let gateway: Gateway;
  let dir: string;

  beforeAll(async () => {
    dir = (await forFile(temporaryFolder())).path;
    gateway = await forFile(startGateway({ config: configFor(engine, { storage: { dir } }) }));
  });
  afterEach(async () => {
    for (const { id } of (await gateway.call('GET', '/v1/jobs')).json.jobs)
      await gateway.call('DELETE', `/v1/jobs/${id}`);
    expect(jobFoldersIn(dir)).toEqual([]);
    expect(await gateway.redis.client.exists('transplice:files')).toBe(0);
  });

  test('a small job has no files, and keeps its source in Redis after it has completed', async () => {
    const job = await gateway.translate({
      text: '<p title=kept lang=en>Hello</p>',
      format: 'html',
      filename: 'a.html',
    });

    expect(job).toMatchObject({ filename: 'a.html', results: { es: `/v1/jobs/${job.id}/result?to=es` } });
    expect(jobFoldersIn(dir)).toEqual([]);
    expect(await gateway.redis.client.hget(`transplice:tenant:default:job:v2:${job.id}:blobs`, 'source:0')).toContain(
      'Hello',
    );
  });

  test.each([
    ['a raw body', () => upload(gateway, page('Hello'))],
    ['UTF-16', () => upload(gateway, Buffer.from(`\ufeff${page('Hello')}`, 'utf16le'))],
    [
      'a form',
      () => gateway.call('POST', '/v1/jobs?from=en&to=es&wait=100', { body: formOf(page('Hello'), 'a.html') }),
    ],
    [
      'JSON',
      () =>
        gateway.call('POST', '/v1/jobs?wait=100', {
          body: { text: page('Hello'), format: 'html', from: 'en', to: 'es' },
        }),
    ],
  ])('a large document sent as %s is kept on disk with its result, and not in Redis', async (_how, send) => {
    const { json: job } = await send();

    const result = await gateway.call('GET', job.results.es);
    expect(result.text === page('HELLO') && job.translations.es === result.text).toBe(true);
    expect(Number(result.headers.get('content-length'))).toBe(Buffer.byteLength(page('HELLO')));
    expect(Object.keys(jobFilesIn(dir))).toHaveLength(2);
    expect(await keysHolding(gateway.redis.client, 'unsent')).toEqual([]);
  });

  test("a large document goes through DeepL's API as files", async () => {
    const body = formOf(page('Hello'), 'a.html', { source_lang: 'EN', target_lang: 'ES' });
    const { document_id: id, document_key } = (await gateway.call('POST', '/v2/document', { body })).json;
    await gateway.finished(id);

    expect(
      (await gateway.call('POST', `/v2/document/${id}/result`, { body: { document_key } })).text === page('HELLO'),
    ).toBe(true);
    expect(Object.keys(jobFilesIn(dir))).toHaveLength(2);
  });

  test('the files go when the retention runs out', async () => {
    await upload(gateway, page('Hello'), 'wait=100&retentionSeconds=1');
    expect(jobFoldersIn(dir)).toHaveLength(1);

    await eventually(() => expect(jobFoldersIn(dir)).toEqual([]));
  });

  test('a plan, a refusal, a broken form and a repeated submission leave no files', async () => {
    const headers = { 'content-type': 'text/html' };
    expect((await gateway.call('POST', '/v1/plans?from=en&to=es', { body: page('Hello'), headers })).status).toBe(200);
    expect((await upload(gateway, page('Too long'), 'maxCharacters=1')).status).toBe(400);
    const cutOff = `--x\r\nContent-Disposition: form-data; name="file"; filename="a.html"\r\n\r\n${page('Hello')}`;
    expect((await upload(gateway, cutOff, '', { 'content-type': 'multipart/form-data; boundary=x' })).json.code).toBe(
      'invalid_request',
    );
    expect(jobFoldersIn(dir)).toEqual([]);

    const once = () => upload(gateway, page('Hello'), 'wait=100', { 'idempotency-key': 'once' });
    const { id } = (await once()).json;
    expect((await once()).json.id).toBe(id);
    expect(jobFoldersIn(dir)).toEqual([`${id}_default`]);
  });

  test('an upload is written as it arrives, and erased when it breaks off', async () => {
    (await beginUpload(gateway, dir)).destroy();

    await eventually(() => expect(jobFoldersIn(dir)).toEqual([]));
  });

  test('a job is assembled by the thread that has its document, without reading it again', async () => {
    const release = engine.hold();
    const { id } = (await upload(gateway, page('Kept'), '')).json;
    rmSync(join(dir, `${id}_default`, 'upload'));
    release();

    expect(await gateway.finished(id)).toMatchObject({ status: 'completed' });
  });

  test('a job whose file is missing says so, and goes on once the file is back', async () => {
    const release = engine.hold();
    const { id, results } = (await upload(gateway, page('Lost'), '')).json;
    const file = (name: string) => join(dir, `${id}_default`, name);
    renameSync(file('upload'), file('away'));
    // The thread that read the page would else still have it.
    await upload(gateway, page('Next'), '');
    release();
    expect(await gateway.finished(id)).toMatchObject({ status: 'failed', error: { code: 'file_missing' } });

    renameSync(file('away'), file('upload'));
    const { json } = await gateway.call('POST', `/v1/jobs/${id}/retry?wait=100&translations=false`);
    expect(json).toMatchObject({ status: 'completed', usage: { requests: 1 } });

    rmSync(file('result-es'));
    for (const path of [results.es, `/v1/jobs/${id}`])
      expect(await gateway.call('GET', path)).toMatchObject({ status: 410, json: { code: 'file_missing' } });
  });
});

test('what a killed process was receiving, and files that Redis does not know, are erased by the next', async () => {
  const { path: dataDir } = await forTest(temporaryFolder());
  const dir = join(dataDir, 'files');
  const start = (timings = {}) => forTest(startGateway({ config: configFor(engine, { timings }), dataDir }));
  const first = await start();
  const unfinished = await beginUpload(first, dir);
  const { id, results } = (await upload(first, page('Kept'))).json;
  await first.kill();
  unfinished.destroy();
  mkdirSync(join(dir, `${randomUUID()}_default`));

  const second = await start({ orphanMs: 3000 });

  await eventually(() => expect(jobFoldersIn(dir)).toEqual([`${id}_default`]));
  expect((await second.call('GET', results.es)).text === page('KEPT')).toBe(true);
});

test('processes that disagree about storage are told at start-up', async () => {
  const redis = await forTest(startRedis());
  const { path } = await forTest(temporaryFolder());
  const start = (dir?: string, redisUrl = redis.url) =>
    forTest(startGateway({ config: configFor(engine, { storage: { dir: dir && join(path, dir) } }), redisUrl }));

  const inRedis = await start();
  const earlier = (await upload(inRedis, page('Earlier'))).json;
  await expect(start('a')).rejects.toThrow('a running process of this gateway keeps them in Redis');
  await inRedis.kill();

  const onDisk = await start('a');
  expect((await onDisk.call('GET', earlier.results.es)).text === page('EARLIER')).toBe(true);
  const { results } = (await upload(onDisk, page('Later'))).json;
  await onDisk.kill();
  for (const dir of ['b', undefined])
    await expect(start(dir)).rejects.toThrow('jobs have theirs in a place that it does not see');
  await expect(start('a', (await forTest(startRedis())).url)).rejects.toThrow('holds the files of another Redis');
  writeFileSync(join(path, 'file'), '');
  await expect(start('file')).rejects.toThrow('Files cannot be kept in');

  renameSync(join(path, 'a'), join(path, 'moved'));
  expect((await (await start('moved')).call('GET', results.es)).text === page('LATER')).toBe(true);
});
