import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { TranspliceClient } from '../../src/client/index.js';
import { configFor, forFile } from '../production/setup.js';
import { startEngine, type Engine } from '../support/engine.js';
import { temporaryFolder } from '../support/folders.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { say, seenInWord, WORD_TYPE, wordEntries } from '../support/word.js';
import { unzip, zip } from '../support/zip.js';
import { formOf, jobFilesIn } from './setup.js';

const PICTURE = randomBytes(1_200_000);
const HTTP = { maxBodyBytes: 3_000_000, maxBinaryBytes: 5_000_000 };

/** A Word file with a paragraph for each string and a picture for each buffer. */
function album(...entries: (string | Buffer)[]) {
  const captions = entries.filter((entry) => typeof entry === 'string');
  const pictures = entries.filter((entry) => typeof entry !== 'string');
  return zip({
    ...wordEntries(captions.map(say).join('')),
    ...Object.fromEntries(pictures.map((picture, index) => [`word/media/${index}.png`, picture])),
  });
}

const captionsIn = (file: Buffer) => seenInWord(file).get('word/document.xml')!.texts;

describe.each(['files', 'Redis'])('a binary format, kept in %s', (storage) => {
  let engine: Engine;
  let gateway: Gateway;
  let dir: string | undefined;
  const post = (body: Buffer | FormData, query = '', headers = {}) =>
    gateway.call('POST', `/v1/jobs?from=en&to=es&wait=100&${query}`, { body, headers });
  const download = async (path: string, init?: RequestInit) =>
    Buffer.from(await (await fetch(gateway.url + path, init)).arrayBuffer());

  beforeAll(async () => {
    engine = await forFile(startEngine());
    dir = storage === 'files' ? (await forFile(temporaryFolder())).path : undefined;
    gateway = await forFile(startGateway({ config: configFor(engine, { storage: { dir }, http: HTTP }) }));
  });

  test('is measured by its text, and its pictures are stored once for all targets', async () => {
    const { jobs } = new TranspliceClient({ url: gateway.url });
    const document = album('A beach', PICTURE, PICTURE, 'A café');

    const job = await jobs.run({ document, filename: 'trip.docx', from: 'en', to: ['es', 'de', 'fr'] });

    expect(job).toMatchObject({ format: 'docx', filename: 'trip.docx', usage: { sourceCharacters: 13 } });
    expect(job).not.toHaveProperty('translations');
    const results = await Promise.all(job.to.map((to) => buffer(jobs.streamResult(job.id, { to }))));
    for (const result of results) {
      expect(captionsIn(result)).toEqual(['A BEACH', 'A CAFÉ']);
      expect(unzip(result).get('word/media/1.png')!.equals(PICTURE)).toBe(true);
    }
    expect(Object.fromEntries((await gateway.call('HEAD', job.results.de)).headers)).toMatchObject({
      'content-type': WORD_TYPE,
      'content-length': String(results[1].length),
      'content-disposition': expect.stringContaining('trip.de.docx'),
    });
    const inRedis = await gateway.redis.client.hvalsBuffer(`transplice:tenant:default:job:v2:${job.id}:blobs`);
    const sizes = [...inRedis.map(({ length }) => length), ...Object.values(dir ? jobFilesIn(dir) : {})];
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(document.length * 1.01);
  });

  test("is known by its media type, in a form and in DeepL's API, however small", async () => {
    const typed = await post(album('Hello'), '', { 'content-type': WORD_TYPE });
    const inForm = await post(formOf(album('Hello'), 'a.docx'));
    for (const { json } of [typed, inForm]) expect(captionsIn(await download(json.results.es))).toEqual(['HELLO']);

    const body = formOf(album('Hello'), 'a.docx', { source_lang: 'EN', target_lang: 'ES' });
    const { document_id: id, document_key } = (await gateway.call('POST', '/v2/document', { body })).json;
    await gateway.finished(id);
    const asking = { method: 'POST', body: new URLSearchParams({ document_key }) };
    expect(captionsIn(await download(`/v2/document/${id}/result`, asking))).toEqual(['HELLO']);
  });

  test('has a larger limit than text only where it is kept in files', async () => {
    const large = album('Large', PICTURE, PICTURE, PICTURE);
    const overridden = formOf(large, 'a.docx');
    overridden.set('options', '{"format": "text"}');

    expect((await post(large, 'format=docx')).status).toBe(dir ? 200 : 413);
    expect((await post(formOf(large, 'a.docx'))).status).toBe(dir ? 200 : 413);
    for (const form of [formOf(large, 'a.txt'), overridden, formOf(Buffer.concat([large, large]), 'a.docx')])
      expect((await post(form)).status).toBe(413);
  });

  test('tells two files apart under one idempotency key, and cannot be sent as text', async () => {
    const headers = { 'idempotency-key': 'once' };
    await post(album('Same', Buffer.of(1)), 'format=docx', headers);

    expect((await post(album('Same', Buffer.of(2)), 'format=docx', headers)).json.code).toBe('idempotency_key_reused');
    await expect(gateway.submit({ text: 'Hello', format: 'docx' })).rejects.toThrow('cannot be sent as');
  });

  test('names a part of the file where a text would have a line', async () => {
    const damaged = await post(zip(wordEntries('<w:p>')), 'format=docx');
    expect(damaged.json).toMatchObject({ code: 'malformed_document', section: 'word/document.xml' });

    engine.replyAlways(({ texts }) => (texts.some((text) => text.includes('Refused')) ? 500 : undefined));
    const { json } = await post(album('Fine', PICTURE, 'Refused'), 'format=docx');
    expect(json.error).toMatchObject({
      section: 'word/document.xml',
      message: expect.stringContaining('at word/document.xml'),
    });
  });
});
