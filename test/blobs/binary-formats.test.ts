import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { TranspliceClient } from '../../src/client/index.js';
import { configFor, forFile } from '../production/setup.js';
import { startEngine, type Engine } from '../support/engine.js';
import { temporaryFolder } from '../support/folders.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { formOf, jobFilesIn } from './setup.js';

const env = { NODE_OPTIONS: `--import ${new URL('album-format.mjs', import.meta.url)}` };
const PICTURE = randomBytes(1_200_000);
const HTTP = { maxBodyBytes: 3_000_000, maxBinaryBytes: 5_000_000 };

/** See album-format.mjs. */
function album(...entries: (string | Buffer)[]) {
  return Buffer.concat(
    entries.flatMap((entry) => {
      const head = Buffer.from(typeof entry === 'string' ? 'C____' : 'P____');
      head.writeUInt32BE(Buffer.byteLength(entry), 1);
      return [head, Buffer.from(entry)];
    }),
  );
}

describe.each(['files', 'Redis'])('a binary format, kept in %s', (storage) => {
  let engine: Engine;
  let gateway: Gateway;
  let dir: string | undefined;
  const post = (body: Buffer | FormData, query = '', headers = {}) =>
    gateway.call('POST', `/v1/jobs?from=en&to=es&wait=100&${query}`, { body, headers });

  beforeAll(async () => {
    engine = await forFile(startEngine());
    dir = storage === 'files' ? (await forFile(temporaryFolder())).path : undefined;
    gateway = await forFile(startGateway({ config: configFor(engine, { storage: { dir }, http: HTTP }), env }));
  });

  test('is measured by its text, and its pictures are stored once for all targets', async () => {
    const { jobs } = new TranspliceClient({ url: gateway.url });
    const document = album('A beach', PICTURE, PICTURE, 'A café');

    const job = await jobs.run({ document, filename: 'trip.album', from: 'en', to: ['es', 'de', 'fr'] });

    expect(job).toMatchObject({ format: 'album', filename: 'trip.album', usage: { sourceCharacters: 13 } });
    expect(job).not.toHaveProperty('translations');
    const expected = album('A BEACH', PICTURE, PICTURE, 'A CAFÉ');
    for (const to of job.to) expect((await buffer(jobs.streamResult(job.id, { to }))).equals(expected)).toBe(true);
    expect(Object.fromEntries((await gateway.call('HEAD', job.results.de)).headers)).toMatchObject({
      'content-type': 'application/x-album',
      'content-length': String(expected.length),
      'content-disposition': expect.stringContaining('trip.de.album'),
    });
    const inRedis = await gateway.redis.client.hvalsBuffer(`transplice:tenant:default:job:v2:${job.id}:blobs`);
    const sizes = [...inRedis.map(({ length }) => length), ...Object.values(dir ? jobFilesIn(dir) : {})];
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(document.length * 1.01);
  });

  test("is known by its media type, in a form and in DeepL's API, however small", async () => {
    const typed = await post(album('Hello'), '', { 'content-type': 'application/x-album' });
    const inForm = await post(formOf(album('Hello'), 'a.album'));
    for (const { json } of [typed, inForm])
      expect((await gateway.call('GET', json.results.es)).text).toBe(String(album('HELLO')));

    const body = formOf(album('Hello'), 'a.album', { source_lang: 'EN', target_lang: 'ES' });
    const { document_id: id, document_key } = (await gateway.call('POST', '/v2/document', { body })).json;
    await gateway.finished(id);
    expect((await gateway.call('POST', `/v2/document/${id}/result`, { body: { document_key } })).text).toBe(
      String(album('HELLO')),
    );
  });

  test('has a larger limit than text only where it is kept in files', async () => {
    const large = album('Large', PICTURE, PICTURE, PICTURE);
    const overridden = formOf(large, 'a.album');
    overridden.set('options', '{"format": "text"}');

    expect((await post(large, 'format=album')).status).toBe(dir ? 200 : 413);
    expect((await post(formOf(large, 'a.album'))).status).toBe(dir ? 200 : 413);
    for (const form of [formOf(large, 'a.txt'), overridden, formOf(Buffer.concat([large, large]), 'a.album')])
      expect((await post(form)).status).toBe(413);
  });

  test('tells two files apart under one idempotency key, and cannot be sent as text', async () => {
    const headers = { 'idempotency-key': 'once' };
    await post(album('Same', Buffer.of(1)), 'format=album', headers);

    expect((await post(album('Same', Buffer.of(2)), 'format=album', headers)).json.code).toBe('idempotency_key_reused');
    await expect(gateway.submit({ text: 'Hello', format: 'album' })).rejects.toThrow('cannot be sent as');
  });

  test('names a part of the file where a text would have a line', async () => {
    const damaged = await post(Buffer.concat([album('Hello'), Buffer.from('?????')]), 'format=album');
    expect(damaged.json).toMatchObject({ code: 'malformed_document', section: 'entry 2' });

    engine.replyAlways(({ texts }) => (texts.some((text) => text.includes('Refused')) ? 500 : undefined));
    const { json } = await post(album('Fine', PICTURE, 'Refused'), 'format=album');
    expect(json.error).toMatchObject({ section: 'entry 3', message: expect.stringContaining('at entry 3') });
  });
});
