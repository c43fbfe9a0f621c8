import { sentences, sharedGateway } from '../support/shared-gateway.js';

const detect = (text: string) => (/Zug|Satz/.test(text) ? 'de' : /pleut/.test(text) ? 'fr' : 'en');
const shared = sharedGateway({
  engine: { detect },
  small: { detect, limits: { maxItemLength: 200, maxTotalLength: 200 } },
});
const tagged = (text: string, from: string | undefined) => text.replace('Gift', `Gift(${from ?? detect(text)})`);

test('without from, the items of an array each get their own language, in one request', async () => {
  const job = await shared.gateway.translate({
    text: ['Il pleut depuis hier', '42', 'Der Zug ist spät'],
    from: undefined,
  });
  expect(job).toMatchObject({ from: null, detectedLanguages: ['fr', null, 'de'], usage: { requests: 1 } });
});

test.each(['engine', 'small'] as const)(
  'a German page with a cell "Gift" has one language, through %s',
  async (provider) => {
    shared[provider].translate = (text, { from }) => tagged(text, from);
    const text = `<td>Gift</td>${sentences(40, 'Satz')
      .map((sentence) => `<p>${sentence}</p>`)
      .join('')}`;
    const job = await shared.gateway.translate({ text, format: 'html', from: undefined, to: ['es', 'fr'], provider });
    expect(job).toMatchObject({ from: 'de', translations: { es: tagged(text, 'de'), fr: tagged(text, 'de') } });
    const [samples, rest] = [undefined, 'de'].map((from) =>
      shared[provider].requests.filter((request) => request.from === from).flatMap(({ texts }) => texts),
    );
    expect(samples.join('')).not.toContain('Gift');
    expect(samples.length).toBeLessThan(10);
    expect(samples.length + rest.length).toBe(shared[provider].paidTexts().length);
  },
);

test('equal segments in items of different languages are each translated from their own', async () => {
  shared.small.translate = (text, { from }) => tagged(text, from);
  const text = ['Satz', 'number'].map((word) => ['Gift', ...sentences(20, word)].join('\n\n'));
  const job = await shared.gateway.translate({ text, from: undefined, to: ['es', 'it'], provider: 'small' });
  const expected = [tagged(text[0], 'de'), tagged(text[1], 'en')];
  expect(job).toMatchObject({ detectedLanguages: ['de', 'en'], translations: { es: expected, it: expected } });
});

test('items that turn out to share a language pay once for an equal segment from then on', async () => {
  const text = ['Der Zug\n\nGift', 'Good day\n\nGift', 'Ein Satz\n\nGift', 'Bad day\n\nGift'];
  shared.engine.translate = (sent, { from, to }) => (to === 'pl' ? sent.replace('Gift', from!) : sent);
  const job = await shared.gateway.translate({ text, from: null, to: ['es', 'pl'], memory: false });
  expect(job.translations!.pl).toEqual(['Der Zug\n\nde', 'Good day\n\nen', 'Ein Satz\n\nde', 'Bad day\n\nen']);
  expect(shared.engine.paidTexts().filter((sent) => sent === 'Gift')).toHaveLength(2);
});

test('once a document turns out to be in the target language, the rest of it is not sent, and the job says so', async () => {
  const text = sentences(40, 'Satz').join('\n\n');
  const job = await shared.gateway.translate({ text, from: undefined, to: 'de', provider: 'small' });
  expect(job).toMatchObject({
    from: 'de',
    translations: { de: text },
    warnings: [{ code: 'already_in_target', to: 'de' }],
  });
  expect(job.usage.sentCharacters).toBeLessThan(text.length / 4);
});

describe('a quotation in the target language', () => {
  const quotation = 'Der Zug kam an diesem Morgen sehr spät im Bahnhof an. '.repeat(8).trim();

  test.each([
    [3000, 3000],
    [3000, 1500],
    [60, 0],
  ])('does not speak for %i English paragraphs, at place %i, now or the next time', async (count, place) => {
    const text = sentences(count).toSpliced(place, 0, quotation).join('\n\n');
    for (const paid of [true, false]) {
      const job = await shared.gateway.translate({ text, from: undefined, to: 'de' });
      expect(job).toMatchObject({ from: 'en', translations: { de: text.toUpperCase() }, warnings: [] });
      expect(job.usage.requests > 0).toBe(paid);
    }
  });
});

test("a sample that is outvoted is translated again from its item's language", async () => {
  const { gateway, engine } = shared;
  const text = sentences(4).join('\n\n').replaceAll('This is', 'This is a rather long and altogether English');
  let mistaken: string | undefined;
  engine.detect = (sample) => ((mistaken ??= sample) === sample ? 'fr' : 'en');
  engine.translate = (sent, { from }) => ((from ?? engine.detect(sent)) === 'en' ? sent.toUpperCase() : 'Wrong');
  const job = await gateway.translate({ text, from: undefined });
  expect(job).toMatchObject({ from: 'en', translations: { es: text.toUpperCase() } });
  expect(engine.paidTexts().filter((sent) => sent === mistaken)).toHaveLength(2);
});

test('a provider that does not say what it detected cannot give a long document one language, and the error asks for from', async () => {
  shared.small.replyAlways(({ texts }) => ({
    status: 200,
    body: JSON.stringify(texts.map((text) => ({ translations: [{ text }] }))),
  }));
  const job = await shared.gateway.translate({ text: sentences(40).join(' '), from: undefined, provider: 'small' });
  expect(job.error).toMatchObject({ code: 'source_language_required', message: expect.stringContaining('"from"') });
});

test('a tag reaches the vendor as its own code for that language', async () => {
  for (const to of ['pt', 'pt-PT', 'zh', 'zh-TW', 'es-MX']) await shared.gateway.translate({ text: 'Tea', to });
  expect(shared.engine.requests.map(({ to }) => to.toLowerCase())).toEqual(['pt', 'pt-pt', 'zh-hans', 'zh-hant', 'es']);
});

test('an option that the provider lacks is reported, by the plan too', async () => {
  const body = { text: 'Tea', from: 'en', to: 'es', formality: 'more', context: 'A menu' };
  const warnings = ['formality', 'context'].map((name) => ({
    code: 'unsupported_option',
    message: expect.stringContaining(`"${name}"`),
  }));
  expect((await shared.gateway.call('POST', '/v1/plans', { body })).json.warnings).toEqual(warnings);
  expect((await shared.gateway.translate(body)).warnings).toEqual(warnings);
});
