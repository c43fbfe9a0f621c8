import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Translator } from 'deepl-node';
import { sharedGateway } from '../../support/shared-gateway.js';
import { fill, fixture } from './trials.js';

const shared = sharedGateway({ engine: {} });

async function post(body: string | Buffer, query: string, type = 'application/octet-stream') {
  const { gateway } = shared;
  const { json } = await gateway.call('POST', `/v1/jobs?wait=20&${query}`, { body, headers: { 'content-type': type } });
  return json;
}

test.each([
  ['shop.pot', 'po'],
  ['shop-2.0.xlf', 'xliff'],
  ['scene.srt', 'srt'],
  ['scene.vtt', 'vtt'],
] as const)('%s is known by its name, and translated for each target', async (name, format) => {
  const { translations } = await post(fixture(name), `from=en&to=ru,ja&filename=${name}`);
  expect(translations).toEqual({ ru: fill(fixture(name), format, 'ru'), ja: fill(fixture(name), format, 'ja') });
});

test('XLIFF that comes as XML is filled, from the language that it states', async () => {
  const source = fixture('shop-2.0.xlf').replace('srcLang="en"', 'srcLang="fr"');
  expect(await post(source, 'to=de', 'application/xml')).toMatchObject({
    format: 'xliff',
    from: 'fr',
    status: 'completed',
  });
  for (const query of ['to=de&format=xml', 'to=de'])
    expect(await post(source, query, 'text/plain')).toMatchObject({
      code: 'format_required',
      detail: expect.stringContaining('"xliff"'),
    });
});

test('a file for another language is refused before anything is sent', async () => {
  const german = fill(fixture('shop.pot'), 'po', 'de');
  expect(await post(german, 'from=en&to=de,es&format=po')).toMatchObject({
    code: 'wrong_target_language',
    field: 'to',
  });
  expect(shared.engine.paidTexts()).toEqual([]);
});

test.each([
  ['shop-1.2.xlf', 'xliff'],
  ['scene.srt', 'srt'],
] as const)("DeepL's library translates %s", async (name, format) => {
  const folder = mkdtempSync(join(tmpdir(), 'bilingual-'));
  const [input, output] = [join(folder, name), join(folder, `de-${name}`)];
  try {
    writeFileSync(input, fixture(name));
    await new Translator('key', { serverUrl: shared.gateway.url }).translateDocument(input, output, 'en', 'de');
    expect(readFileSync(output, 'utf8')).toBe(fill(fixture(name), format, 'de'));
  } finally {
    rmSync(folder, { recursive: true });
  }
});
