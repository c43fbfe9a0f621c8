import fc from 'fast-check';
import { readItems } from '../../src/jobs/model/read-items.js';
import { estimateWork, isLight } from '../../src/jobs/model/work-estimate.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';

const numbered = (count, of) => Array.from({ length: count }, (_, index) => of(index));

describe('the main thread', () => {
  test.each([
    ['many tags', { text: '<b>a</b> '.repeat(13_000) }],
    ['many targets', { text: 'A word. '.repeat(1000), to: Array(200).fill('es') }],
    ['many empty items', { text: Array(10_000).fill('') }],
    ['many terms', { text: 'a', glossary: { es: Object.fromEntries(numbered(8000, (n) => [`a ${n}`, 'b'])) } }],
    ['terms that every word may be', { text: 'a '.repeat(30_000), keepTerms: ['a'] }],
  ])('is spared a short request with %s', (_, request) => {
    expect(isLight(estimateWork({ to: 'es', ...request }))).toBe(false);
  });

  test('keeps an ordinary page', () => {
    expect(isLight(estimateWork({ to: ['es', 'fr'], text: `<p>${'A word. '.repeat(20)}</p>\n`.repeat(200) }))).toBe(
      true,
    );
  });
});

test('items that are held compactly read and assemble as the first ones do', async () => {
  const part = fc.constantFrom('<p>', '<b>', '</b>', 'word ', '\n', '<img alt="cat">', '1', '{name}');
  const samples = fc.sample(
    fc.array(part).map((parts) => parts.join('')),
    { seed: 1, numRuns: 200 },
  );
  const read = (items) => readItems({ items, reading: {}, glossary: {} }, { format: 'html', array: true } as never);
  const describeAll = ({ documents, firsts }) =>
    firsts.slice(-samples.length).map((first) => {
      const document = documents.get(first);
      const translations = document.segments.map((segment) => `${segment}!`);
      const places = document.segments.map((_, index) => document.placeOf(index));
      return [document.warnings, places, [...document.assemble(translations, 'es')].join('')];
    });
  expect(describeAll(await read([...Array(20_000).fill('filler'), ...samples]))).toEqual(
    describeAll(await read(samples)),
  );
});

describe('a gateway with a heap of 128 MB', () => {
  const keep = endedBy(afterAll);
  let gateway;
  const post = (job) => gateway.call('POST', '/v1/jobs', { body: { from: 'en', to: 'es', ...job } });

  beforeAll(async () => {
    const config = { providers: { main: { type: 'pseudo' } }, defaultProvider: 'main' };
    gateway = await keep(startGateway({ config, env: { NODE_OPTIONS: '--max-old-space-size=128' } }));
  });

  test.each([
    ['one text', `Hello ${'-'.repeat(60_000)}`],
    ['repeated items', Array(3000).fill('Hello -')],
  ])('refuses a glossary that multiplies %s', async (_, text) => {
    const { json } = await post({ text, glossary: { es: { '-': 'x'.repeat(500) } } });
    expect(json).toMatchObject({ status: 400, code: 'invalid_request', field: 'glossary' });
  });

  test('refuses 30 MB of metadata', async () => {
    const body = `{"to":"es","text":"a","metadata":{"a":[${'{},'.repeat(10_000_000)}{}]}}`;
    const { json } = await gateway.call('POST', '/v1/jobs', { body, headers: { 'content-type': 'application/json' } });
    expect(json.code).toBe('body_too_large');
  });

  test('plans 120,000 short items', async () => {
    const body = { from: 'en', to: 'es', memory: false, text: numbered(120_000, (n) => `w${n}`) };
    const { json } = await gateway.call('POST', '/v1/plans', { body });
    expect(json.usage.sentCharacters).toBe(body.text.join('').length);
  });

  test('lives through a text that needs more than its heap all at once', async () => {
    const { json } = await post({ text: `山 ${'word & & & & more. '.repeat(1_500_000)}` });
    expect(json.code).toBe('document_too_complex');
    expect((await gateway.call('GET', '/healthz')).status).toBe(200);
  });

  test('translates a text that is large for its heap', async () => {
    const job = await gateway.translate({ text: `Hello<!--${'x'.repeat(7_000_000)}-->`, format: 'html' });
    expect(job.status).toBe('completed');
  });

  test('refuses a job that its heap cannot hold, and goes on working', async () => {
    const { json } = await post({ text: numbered(1_000_000, (n) => `w${n}\n\nx${n}`) });
    expect(json).toMatchObject({ code: 'document_too_complex', detail: expect.stringContaining('more memory') });
    expect(await gateway.translate({ text: 'Hello' })).toMatchObject({ status: 'completed' });
  });
});
