import fc from 'fast-check';
import type { Format } from '../../src/documents/document.js';
import { testCorpus } from '../support/corpus.js';
import { changeProse, echo, shout, type Engine, type EngineRequest } from '../support/engine.js';
import { generatedHtml, generatedText, generatedXml } from '../support/generated-markup.js';
import { changeLetters, inventoryOf, outlineOf, TARGET, unchangedWords } from '../support/readable-text.js';
import { sharedGateway } from '../support/shared-gateway.js';

const TINY = { maxItemLength: 60, maxArrayLength: 40, maxTotalLength: 1500, maxRequestLength: 3000 };
const PROVIDERS = ['generous', 'generousPlain', 'tiny', 'tinyPlain'] as const;
const languages = ['en', 'es', 'ar', TARGET];
const shared = sharedGateway({
  generous: { languages },
  generousPlain: { languages, settings: { markup: false } },
  tiny: { languages, limits: TINY },
  tinyPlain: { languages, limits: TINY, settings: { markup: false } },
});

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const changing = (text: string, request: EngineRequest) =>
  changeProse(text, request, (prose) => (request.markup ? escaped(changeLetters(prose)) : changeLetters(prose)));

function vandal() {
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return (text: string, request: EngineRequest) => {
    const damaged = changing(text, request).replace(/<\/?\w+\/?>|\{\/?\d+\}/g, (mark) => {
      const draw = random();
      return draw < 0.06 ? '' : draw < 0.12 ? mark + mark : mark;
    });
    return random() < 0.1 ? damaged + (request.markup ? '<x99/>' : '{99}') : damaged;
  };
}

async function translate(
  source: string,
  format: Format,
  provider: (typeof PROVIDERS)[number],
  engine: Engine['translate'],
  more = {},
) {
  shared[provider].translate = engine;
  const job = await shared.gateway.translate({ text: source, format, provider, to: TARGET, memory: false, ...more });
  expect(job.error).toBeNull();
  expect(shared[provider].oversized).toEqual([]);
  return job.translations![TARGET] as string;
}

const CHECKS = {
  async 'an engine that echoes gives the source back'(
    source: string,
    format: Format,
    provider: (typeof PROVIDERS)[number],
  ) {
    const withoutCharset = (text: string) => text.replace(/charset=["']?[\w-]+/i, '');
    expect(withoutCharset(await translate(source, format, provider, echo, { updateLang: false }))).toBe(
      withoutCharset(source),
    );
  },
  async 'an engine that changes every letter changes all readable text and nothing else'(
    source: string,
    format: Format,
    provider: (typeof PROVIDERS)[number],
  ) {
    const result = await translate(source, format, provider, changing);
    const [before, after] = [outlineOf(source, format, 'en'), outlineOf(result, format)];
    expect(after.shape).toEqual(before.shape);
    expect(after.placeholders).toEqual(before.placeholders);
    expect(unchangedWords(result, format)).toEqual([]);
  },
  async 'an engine that drops, repeats and invents marks loses and doubles nothing'(
    source: string,
    format: Format,
    provider: (typeof PROVIDERS)[number],
  ) {
    const result = await translate(source, format, provider, vandal());
    expect(inventoryOf(result, format)).toEqual(inventoryOf(source, format, 'en'));
    expect(unchangedWords(result, format)).toEqual([]);
  },
};

describe.each(Object.entries(CHECKS))('%s', (_, check) => {
  testCorpus('at generous and tiny limits, with and without markup', async (file) => {
    for (const provider of PROVIDERS) await check(file.read(), file.format, provider);
  });

  test.each([
    ['text', generatedText],
    ['html', generatedHtml],
    ['xml', generatedXml],
  ] as const)('in generated %s', async (format, documents) => {
    const property = fc.asyncProperty(documents, fc.constantFrom(...PROVIDERS), (source, provider) =>
      check(source, format, provider),
    );
    await fc.assert(property, { seed: 6, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) });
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
