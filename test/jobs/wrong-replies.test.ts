import { TranslationMemory } from '../../src/memory/translation-memory.js';
import { shout } from '../support/engine.js';
import { inCapitals, sentences, sharedGateway } from '../support/shared-gateway.js';

const shared = sharedGateway({
  engine: {},
  spare: {},
  single: { limits: { maxArrayLength: 1 } },
  narrow: { limits: { maxItemLength: 50, maxArrayLength: 1 } },
});

const text = [
  'Take 2 tablets a day with a full glass of water, and never on an empty stomach.',
  'Is the museum open on Sundays?',
  'Our parcels leave the warehouse in the morning. Most of them arrive within 48 hours, even on the islands.',
  'Forgotten passwords and accounts',
  'Children under twelve must come with an adult (a parent or a teacher).',
];
const right = { status: 'completed', translations: { es: inCapitals(text) }, warnings: [] };
const REFUSAL = "I'm sorry, I can't help with that.";
const answerFirstWith = (answer: string) =>
  (shared.engine.translate = (each) => (each === text[0] ? answer : each.toUpperCase()));
const wrongDose = () => answerFirstWith(text[0].toUpperCase().replace('2', '20'));

describe('what is certainly wrong', () => {
  test('is sent again without the other texts, and only the good answer is remembered', async () => {
    const { gateway, engine } = shared;
    engine.replyInOrder(({ texts }) => inCapitals(texts).with(1, REFUSAL));
    expect(await gateway.translate({ text })).toMatchObject(right);
    expect(await gateway.translate({ text })).toMatchObject(right);
    expect(engine.paidTexts()).toEqual([...text, text[1]]);
  });

  test('fails the job with its place, or goes to the fallback', async () => {
    const { gateway, spare } = shared;
    answerFirstWith(REFUSAL);
    const { error } = await gateway.translate({ text });
    expect(error).toMatchObject({
      code: 'provider_bad_reply',
      item: 0,
      line: 1,
      reason: expect.stringContaining('refusal'),
    });
    expect(await gateway.translate({ text, fallback: ['spare'] })).toMatchObject(right);
    expect(spare.paidTexts()).toEqual([text[0]]);
  });

  test('costs four requests when every text is refused', async () => {
    shared.engine.translate = () => REFUSAL;
    expect((await shared.gateway.translate({ text: sentences(20), fallback: ['spare'] })).status).toBe('completed');
    expect(shared.engine.requests).toHaveLength(4);
  });
});

describe('answers that are mixed up', () => {
  test.each([
    ['one answer for all', (answers: string[]) => answers.map(() => answers[0])],
    [
      'two swapped',
      (answers: string[]) => (answers.length > 1 ? answers.with(0, answers[1]).with(1, answers[0]) : answers),
    ],
    ['all shifted', (answers: string[]) => [...answers.slice(1), answers[0]]],
  ])('%s are put right by requests of their own, and the memory has the right ones', async (_, mix) => {
    const { gateway, engine } = shared;
    engine.replyAlways(({ texts }) => mix(inCapitals(texts)));
    expect(await gateway.translate({ text })).toMatchObject(right);
    expect(await gateway.translate({ text })).toMatchObject({ ...right, usage: { sentCharacters: 0 } });
  });

  test.each(['engine', 'single'] as const)(
    'one answer whatever %s is asked fails the job, and is not remembered',
    async (provider) => {
      const own = [text[1], text[3], 'Delivery is free on Tuesdays.'];
      shared[provider].translate = () => 'El servicio está ocupado hoy.';
      const { error } = await shared.gateway.translate({ text: own, provider });
      expect(error).toMatchObject({ reason: 'It gave one answer for different texts.', item: expect.any(Number) });
      shared[provider].reset();
      expect((await shared.gateway.translate({ text: own, provider })).translations).toEqual({ es: inCapitals(own) });
    },
  );

  test('paragraphs that change places within one array element are put right', async () => {
    shared.single.translate = (element) => {
      const paragraphs = element.split(/(?<=<\/p>)/).map((each) => shout(each, { markup: true }));
      return [...paragraphs.slice(1), paragraphs[0]].join('');
    };
    const page = (paragraphs: string[]) => paragraphs.map((each) => `<p>${each}</p>`).join('');
    const job = await shared.gateway.translate({ text: page(text), format: 'html', provider: 'single' });
    expect(job).toMatchObject({ translations: { es: page(inCapitals(text)) }, warnings: [] });
  });

  test('one answer for a few labels completes with warnings, also from the memory', async () => {
    shared.single.translate = () => 'Manzana';
    for (let run = 0; run < 2; run++) {
      const job = await shared.gateway.translate({ text: ['Apple', 'Pear', 'Cherry'], provider: 'single' });
      expect(job.warnings).toMatchObject([0, 1, 2].map((item) => ({ code: 'misplaced', item })));
    }
    expect(shared.single.requests).toHaveLength(3);
  });
});

describe('what is doubtful', () => {
  const warned = {
    status: 'completed',
    warnings: [{ code: 'numbers_changed', item: 0, line: 1, column: 1, to: 'es' }],
  };

  test('completes with a warning, which the memory repeats', async () => {
    wrongDose();
    expect(await shared.gateway.translate({ text })).toMatchObject(warned);
    expect(await shared.gateway.translate({ text })).toMatchObject(warned);
    expect(shared.engine.requests).toHaveLength(1);
  });

  test("is counted in a header of the vendors' formats, beside the job that lists it", async () => {
    wrongDose();
    const { headers } = await shared.gateway.call('POST', '/v2/translate', {
      body: { text, source_lang: 'EN', target_lang: 'ES' },
    });
    const { 'transplice-job': id, 'transplice-warnings': count } = Object.fromEntries(new Headers(headers));
    expect(count).toBe('1');
    expect(await shared.gateway.finished(id)).toMatchObject(warned);
  });

  test('is asked of the fallback, and neither is paid again', async () => {
    wrongDose();
    for (let run = 0; run < 2; run++)
      expect(await shared.gateway.translate({ text, fallback: ['spare'] })).toMatchObject(right);
    expect([shared.engine.paidTexts(), shared.spare.paidTexts()]).toEqual([text, [text[0]]]);
  });

  test.each([500, 401, [REFUSAL]])('does not fail the job when the fallback answers %j', async (reply) => {
    wrongDose();
    shared.spare.replyAlways(() => reply);
    expect(await shared.gateway.translate({ text, fallback: ['spare'] })).toMatchObject(warned);
  });

  test('is replaced by a fallback that must cut it', async () => {
    wrongDose();
    expect(await shared.gateway.translate({ text, fallback: ['narrow'] })).toMatchObject(right);
  });

  test('stands, and is not paid for again, when a fallback that must cut it fails', async () => {
    wrongDose();
    shared.narrow.replyAlways(500);
    expect(await shared.gateway.translate({ text, fallback: ['narrow'] })).toMatchObject(warned);
    expect(shared.engine.paidTexts()).toEqual(text);
  });

  test('is not asked again past maxCharacters', async () => {
    wrongDose();
    const maxCharacters = text.join('').length;
    expect(await shared.gateway.translate({ text, fallback: ['spare'], maxCharacters })).toMatchObject(warned);
    expect(shared.spare.requests).toEqual([]);
  });
});

test.each(['en', null])(
  'twenty jobs that refresh one text pay once, and replace the entry (from: %s)',
  async (from) => {
    const { gateway, engine } = shared;
    await gateway.translate({ text: 'Green tea', from });
    engine.reset();
    engine.translate = () => 'Té verde';
    const release = engine.hold();
    const jobs = await Promise.all(
      Array.from({ length: 20 }, () => gateway.submit({ text: 'Green tea', from, memory: 'refresh' })),
    );
    release();
    for (const { id } of jobs) expect((await gateway.finished(id)).translations).toEqual({ es: 'Té verde' });
    expect((await gateway.translate({ text: 'Green tea', from })).translations).toEqual({ es: 'Té verde' });
    expect(engine.paidTexts()).toEqual(['Green tea']);
  },
);

test('a doubtful entry leaves Redis after its day, unless a good answer has replaced it', async () => {
  const { gateway } = shared;
  const redis = gateway.redis.client;
  const key = (name: string) => `transplice:tenant:default:memory:${name}`;
  const memory = new TranslationMemory(redis, { days: 90, maxBytes: 1e9 });
  await gateway.call('DELETE', '/v1/memory');
  wrongDose();
  await gateway.translate({ text });
  const [name, lapsesAt, ...others] = await redis.zrangeBuffer(key('lapsing'), 0, -1, 'WITHSCORES');
  expect(others).toEqual([]);
  expect((Number(lapsesAt) - Date.now()) / 3_600_000).toBeCloseTo(24, 1);
  const bytes = Number(await redis.get(key('bytes')));

  await redis.zadd(key('lapsing'), 1, name);
  await memory.recount([]);
  expect(await redis.hlen(key('entries'))).toBe(text.length - 1);
  expect(Number(await redis.get(key('bytes')))).toBeLessThan(bytes);

  await gateway.translate({ text });
  answerFirstWith(text[0].toUpperCase());
  await gateway.translate({ text, memory: 'refresh' });
  expect(await redis.exists(key('lapsing'))).toBe(0);
});
