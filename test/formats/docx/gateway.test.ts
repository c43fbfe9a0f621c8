import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Translator } from 'deepl-node';
import { TranspliceClient } from '../../../src/client/index.js';
import { createWorkspace } from '../../cli/workspace.js';
import { endedBy } from '../../support/lifetime.js';
import { sharedGateway } from '../../support/shared-gateway.js';
import { paragraph, run, say, seenInWord, WORD_TYPE, wordFile } from '../../support/word.js';
import { unzip } from '../../support/zip.js';

const shared = sharedGateway({ engine: {} });
const keep = endedBy(afterEach);
const draft = (ending: string) => wordFile(paragraph(run('A '), run('bold', '<w:b/>'), run(' start')) + say(ending));
const file = draft('The end');
const RESULT = ['A BOLD START', 'THE END'];
const textsOf = (result: Buffer) => seenInWord(result).get('word/document.xml')!.texts;
const post = (body: Buffer | FormData, query = '', headers = {}) =>
  shared.gateway.call('POST', `/v1/jobs?from=en&to=es&wait=100${query}`, { body, headers });
const deeplClient = () =>
  new Translator('key', { serverUrl: shared.gateway.url, proxy: false as never, minTimeout: 100_000 });
const formOf = (name: string) => {
  const form = new FormData();
  form.set('file', new File([file], name));
  return form;
};

test.each([
  ['as the body', () => post(file, '', { 'content-type': WORD_TYPE }), 'translation.es.docx'],
  ['in a form', () => post(formOf('Report.docx')), 'Report.es.docx'],
  ['under another name, with its format', () => post(formOf('report'), '&format=docx'), 'report.es.docx'],
])('a Word file that is sent %s comes back as one', async (_, send, name) => {
  const { json: job } = await send();

  expect(job).toMatchObject({ status: 'completed', format: 'docx' });
  expect(job).not.toHaveProperty('translations');
  const response = await fetch(new URL(job.results.es, shared.gateway.url));
  expect(response.headers.get('content-type')).toBe(WORD_TYPE);
  expect(response.headers.get('content-disposition')).toContain(name);
  expect(textsOf(Buffer.from(await response.arrayBuffer()))).toEqual(RESULT);
});

test.each([
  ['application/vnd.ms-word.document.macroEnabled.12', '', 'translation.es.docm'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.template', '&filename=letter', 'letter.es.dotx'],
])('one that is sent as %s comes back as that kind', async (type, query, name) => {
  const { json: job } = await post(file, query, { 'content-type': type });

  const { headers } = await fetch(new URL(job.results.es, shared.gateway.url), { method: 'HEAD' });
  expect(headers.get('content-type')).toBe(type.toLowerCase());
  expect(headers.get('content-disposition')).toContain(name);
});

test('one that is named as text is refused, with what it is', async () => {
  const { status, json } = await post(formOf('report.txt'));

  expect([status, json.code]).toEqual([415, 'unsupported_format']);
  expect(json.detail).toMatch(/Word format.*ends in \.docx/);
});

test('of a second draft, only what has changed is sent', async () => {
  const { jobs } = new TranspliceClient({ url: shared.gateway.url });
  const translate = (document: Buffer) => jobs.run({ document, filename: 'a.docx', from: 'en', to: 'es' });
  await translate(file);
  shared.engine.reset();

  const { id } = await translate(draft('Another end'));

  expect(shared.engine.paidTexts()).toEqual(['Another end']);
  expect(textsOf(await buffer(jobs.streamResult(id, { to: 'es' })))).toEqual(['A BOLD START', 'ANOTHER END']);
});

test("the command translates a folder's Word files, and passes over Word's lock files", async () => {
  const workspace = await keep(createWorkspace({ 'in/report.docx': file, 'in/~$report.docx': '\x05Owner\0\0' }));

  const ended = await workspace.run(`translate in --url ${shared.gateway.url} --from en --to es --out out`.split(' '));

  expect(ended).toMatchObject({ code: 0 });
  expect(textsOf(readFileSync(workspace.path('out/es/report.docx')))).toEqual(RESULT);
});

test("DeepL's client translates one, but cannot have it converted or watermarked", async () => {
  const { path } = await keep(createWorkspace({ 'report.docx': file }));
  const client = deeplClient();
  const upload = (options: object) => client.uploadDocument(file, 'en', 'de', { filename: 'a.docx', ...options });

  await client.translateDocument(path('report.docx'), path('de.docx'), 'en', 'de', { enableWatermark: false });

  expect(textsOf(readFileSync(path('de.docx')))).toEqual(RESULT);
  await expect(upload({ enableWatermark: true })).rejects.toThrow(/Bad request.*enable_watermark/);
  for (const format of ['pdf', 'dotx']) {
    await expect(upload({ extraRequestParameters: { output_format: format } })).rejects.toThrow(/keeps its format/);
  }
});

(process.env.FORMATS_DIR ? test : test.skip).each([
  ['pptx/notes-chart-smartart.pptx', 'ppt/diagrams/data1.xml', 'LINED LIST'],
  ['xlsx/rich-text.xlsx', 'xl/sharedStrings.xml', /<t[^>]*>[A-Z ]{6}/],
])("DeepL's client translates %s too", async (sample, entry, words) => {
  const { path } = await keep(createWorkspace());
  const [input, output] = [join(process.env.FORMATS_DIR!, sample), path(sample.replace('/', '-'))];

  await deeplClient().translateDocument(input, output, 'en', 'de');

  expect(String(unzip(readFileSync(input)).get(entry))).not.toMatch(words);
  expect(String(unzip(readFileSync(output)).get(entry))).toMatch(words);
});
