import { ProviderError, type TextResult } from '../../providers/provider.js';
import { LANGUAGE_NOT_REPORTED } from '../../src/pipeline/detection/votes.js';
import { RequestMaker } from '../../src/pipeline/packing/request-maker.js';
import type { Part } from '../../src/pipeline/part.js';
import { readReply, smaller } from '../../src/pipeline/replies/read-reply.js';
import { jobContext } from '../support/pipeline.js';

/** A request whose elements hold these texts. */
async function requestOf(elements: string[][], more: Partial<Part> = {}) {
  const packed = elements.map((texts, item) => texts.map((text) => ({ item, text })));
  const part = { pieces: packed.flat(), from: 'en', to: 'es', markup: true, ...more };
  const { provider, spec } = jobContext({}, { from: part.from });
  const request = { part, packed, held: false, maker: await RequestMaker.for(part, provider, spec) };
  const answer = (...results: (string | TextResult)[]) =>
    readReply(
      request,
      results.map((result) => (typeof result === 'string' ? { text: result } : result)),
      spec,
    );
  return { request, sent: request.maker.request(packed).texts, answer };
}

const textsOf = ({ pieces }: Part) => pieces.map(({ text }) => text);
const refusal = new ProviderError('provider_bad_reply', 'No.');

test('good answers are kept beside one that is refused and one that is empty', async () => {
  const { answer } = await requestOf([['Tea'], ['Milk'], ['Bread']]);
  expect(answer('Té', refusal, ' ')).toMatchObject({
    toRemember: [{ text: 'Tea', translation: 'Té', from: 'en' }],
    outcomes: [{ translation: 'Té' }],
    failures: [
      { piece: { text: 'Milk' }, error: refusal },
      { piece: { text: 'Bread' }, error: { code: 'provider_bad_reply' } },
    ],
    followUps: [],
  });
});

describe('texts that shared an element', () => {
  test('are told apart again', async () => {
    const { sent, answer } = await requestOf([['Tea', 'Milk']]);
    expect(answer(sent[0].replace('Tea', 'Té').replace('Milk', 'Leche'))).toMatchObject({
      toRemember: [
        { text: 'Tea', translation: 'Té' },
        { text: 'Milk', translation: 'Leche' },
      ],
      unseparated: -1,
    });
  });

  test.each([
    ['run together', 'Té y leche', 1],
    ['refused, since either may be the cause', refusal, 0],
  ])('are sent again singly when they come back %s', async (_, result, unseparated) => {
    const reply = (await requestOf([['Tea', 'Milk']])).answer(result);
    expect(reply).toMatchObject({ toRemember: [], failures: [], followUps: [{ singly: true }], unseparated });
    expect(textsOf(reply.followUps[0])).toEqual(['Tea', 'Milk']);
  });
});

describe('a text whose marks come back damaged', () => {
  test('goes again sentence by sentence, without tags', async () => {
    const reply = (await requestOf([['It rains. Press <g1>start</g1> now.']])).answer('Llueve. Pulse inicio.');
    expect(reply).toMatchObject({
      toRemember: [],
      outcomes: [{ damaged: true, improvised: true }],
      followUps: [{ markup: false, damaged: true }],
    });
    expect(textsOf(reply.followUps[0])).toEqual(['It rains.', 'Press <g1>start</g1> now.']);
  });

  test('a second time goes as runs of words with no marks', async () => {
    const { answer } = await requestOf([['Press <g1>start</g1> now']], { markup: false, damaged: true });
    expect(textsOf(answer('Pulse inicio').followUps[0])).toEqual(['Press', 'start', 'now']);
  });

  test('keeps a small word that has no translation, which the memory is not taught', async () => {
    const { answer } = await requestOf([['The'], ['Garden']], { markup: false, damaged: true });
    expect(answer('', '')).toMatchObject({
      toRemember: [],
      outcomes: [{ translation: 'The', damaged: true }],
      failures: [{ piece: { text: 'Garden' } }],
    });
  });
});

test('each sample reports its language, but an empty answer does not', async () => {
  const { answer } = await requestOf([['Milch'], ['Bread'], ['Lait']], { from: undefined });
  expect(answer({ text: 'Leche', from: 'de' }, 'Pan', { text: '', from: 'fr' }).detections).toMatchObject([
    { sample: [{ text: 'Milch' }], language: 'de' },
    { sample: [{ text: 'Bread' }], language: LANGUAGE_NOT_REPORTED },
  ]);
});

test('a request that was too large shrinks, but no text is cut until it is refused alone', async () => {
  const limitsAfter = async (...texts: string[]) =>
    smaller((await requestOf(texts.map((text) => [text]))).request).ceilings!.limits;
  const long = 'a'.repeat(100);
  expect(await limitsAfter(long, 'b', 'c', 'd')).toEqual({ maxTotalLength: 100, maxArrayLength: 2 });
  expect(await limitsAfter(long)).toEqual({ maxTotalLength: 60, maxArrayLength: 1 });
});
