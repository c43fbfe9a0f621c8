import fc from 'fast-check';
import type { JobSpec } from '../../src/jobs/model/spec.js';
import { testCorpus } from '../support/corpus.js';
import { DOCUMENT_CHECKS, TINY_LIMITS } from '../support/document-checks.js';
import { shout } from '../support/engine.js';
import { generatedHtml, generatedText, generatedXml } from '../support/generated-markup.js';
import { outlineOf, TARGET } from '../support/readable-text.js';
import { sharedGateway } from '../support/shared-gateway.js';

const PROVIDERS = ['generous', 'generousPlain', 'tiny', 'tinyPlain'] as const;
const languages = ['en', 'es', 'ar', TARGET];
const shared = sharedGateway({
  generous: { languages },
  generousPlain: { languages, settings: { markup: false } },
  tiny: { languages, limits: TINY_LIMITS },
  tinyPlain: { languages, limits: TINY_LIMITS, settings: { markup: false } },
});

type Check = (typeof DOCUMENT_CHECKS)[string];

function checkThroughGateway(
  check: Check,
  text: string,
  format: JobSpec['format'],
  providers: readonly (typeof PROVIDERS)[number][],
) {
  return check(
    text,
    format,
    providers.map((provider) => async (engine, reading) => {
      shared[provider].translate = engine;
      const job = await shared.gateway.translate({ text, format, provider, to: TARGET, memory: false, ...reading });
      expect(job.error).toBeNull();
      expect(shared[provider].oversized).toEqual([]);
      return job.translations![TARGET] as string;
    }),
  );
}

// pipeline.test.ts tries every engine and provider on every document. This is one pass through the whole gateway.
testCorpus('a real document loses and doubles nothing, though its engine damages marks', (file) =>
  checkThroughGateway(
    DOCUMENT_CHECKS['an engine that drops, repeats and invents marks loses and doubles nothing'],
    file.read(),
    file.format,
    ['generous'],
  ),
);

describe.each(Object.entries(DOCUMENT_CHECKS))('%s', (_, check) => {
  test.each([
    ['text', generatedText],
    ['html', generatedHtml],
    ['xml', generatedXml],
  ] as const)('in generated %s, with each provider', async (format, documents) => {
    const property = fc.asyncProperty(documents, (source) => checkThroughGateway(check, source, format, PROVIDERS));
    await fc.assert(property, { seed: 6, numRuns: 2 });
  });
});

describe('an engine that damages markup', () => {
  const source = '<h1>Menu</h1>\n<p>It rains. Press <a href="/go">start</a> <img src="i.png"> now, {name}.</p>';
  const expected = '<h1>MENU</h1>\n<p>IT RAINS. PRESS <a href="/go">START</a> <img src="i.png"> NOW, {name}.</p>';
  const run = (damage: (text: string) => string, more = {}) => {
    shared.generous.translate = (text, request) => damage(shout(text, request));
    return shared.gateway.translate({ text: source, format: 'html', ...more });
  };

  test.each([
    ['repeats a mark', (text: string) => text.replace(/<x2\/>|\{2\}/, '$&$&')],
    ['drops a mark', (text: string) => text.replace(/<x3\/>|\{3\}/, '')],
    ['renumbers a mark', (text: string) => text.replaceAll('1', '7')],
    ['moves the word out of a link', (text: string) => text.replace(/(<g1>|\{1\})START/, 'START$1')],
  ])('%s: the segment is sent again a safer way, and the job says where it is', async (_, damage) => {
    const job = await run(damage);
    expect(job.translations!.es).toBe(expected);
    expect(job.warnings).toEqual([
      { code: 'marks_damaged', message: expect.any(String), line: 2, column: 4, to: 'es' },
    ]);
    expect(shared.generous.paidTexts().filter((text) => text === 'Menu')).toHaveLength(1);
  });

  test('only in tags: the sentence still travels whole', async () => {
    expect((await run((text) => text.replace('</g1>', ''))).translations!.es).toBe(expected);
    expect(shared.generous.requests[1].texts).toEqual(['It rains.', 'Press {1}start{/1} {2} now, {3}.']);
  });

  test('is not paid again for the same page, and the warning stays', async () => {
    const dropping = (text: string) => text.replace(/<x3\/>|\{3\}/, '');
    await run(dropping);
    expect(await run(dropping)).toMatchObject({
      translations: { es: expected },
      usage: { requests: 0 },
      warnings: [{ code: 'marks_damaged' }],
    });
  });

  test('does not taint the undamaged sentences and words of that segment for later jobs', async () => {
    await run((text) => text.replace(/<x3\/>|\{3\}/, ''));
    const job = await shared.gateway.translate({ text: ['It rains.', 'start'] });
    expect(job).toMatchObject({ usage: { requests: 0 }, warnings: [] });
  });

  test('and has no word for a lone article does not teach the memory that it stays as it is', async () => {
    shared.generous.translate = (text) => (text === 'The' ? '' : text.replace(/<g1>|\{1\}/, ''));
    await shared.gateway.translate({ text: '<p>The <b>red</b> car</p>', format: 'html' });
    shared.generous.translate = () => 'El';
    expect((await shared.gateway.translate({ text: 'The' })).translations).toEqual({ es: 'El' });
  });

  test('by appending tags never gets one into the output', async () => {
    const result = (await run((text) => `${text}</p><script>`)).translations!.es as string;
    expect(outlineOf(result, 'html').shape).toEqual(outlineOf(source, 'html').shape);
  });

  test('is not one that swaps two marked phrases', async () => {
    shared.generous.translate = () => '<g2>coche</g2> <g1>rojo</g1> ya';
    const job = await shared.gateway.translate({ text: '<p>A <b>red</b> <i>car</i> now</p>', format: 'html' });
    expect(job).toMatchObject({
      translations: { es: '<p><i>coche</i> <b>rojo</b> ya</p>' },
      warnings: [],
      usage: { requests: 1 },
    });
  });
});

test('a page with missing tags gets a warning that names repairHtml, and with it the tags', async () => {
  const text = '<div><b>Tea</div>';
  const kept = await shared.gateway.translate({ text, format: 'html' });
  expect(kept).toMatchObject({
    translations: { es: '<div><b>TEA</div>' },
    warnings: [{ message: expect.stringContaining('repairHtml') }],
  });
  expect((await shared.gateway.translate({ text, format: 'html', repairHtml: true })).translations!.es).toBe(
    '<div><b>TEA</b></div>',
  );
});
