import { amazon } from '../support/vendors/amazon.js';
import { deepl } from '../support/vendors/deepl.js';
import { completion, openai } from '../support/vendors/openai.js';
import { ask, connect, failureOf } from './setup.js';

const cutShort = (status: number) => ({ status, headers: { 'content-length': '99', connection: 'close' }, body: '{' });

test.each([
  ['an answer that is cut off', completion('{"items":[', 'length'), true],
  ['an answer that is filtered', completion(null, 'content_filter'), true],
  ['a prompt that is filtered', { status: 400, body: { error: { code: 'content_filter' } } }, true],
  ['an answer without its last text', completion({ items: [{ id: 1, text: 'Uno' }] }), true],
  ['an answer that is not JSON', completion('Sorry'), true],
  ['a reply that breaks off after its status', cutShort(200), true],
  ['a connection that is closed before any status', 'reset' as const, true],
  ['a refusal that breaks off', cutShort(503), false],
  ['a prompt that is too long', { status: 400, body: { error: { code: 'context_length_exceeded' } } }, false],
  ['a rate limit', { status: 429 }, false],
])('whether %s may be billed is told', async (_what, reply, mayBeBilled) => {
  const { vendor, provider } = await connect(openai);
  vendor.replyInOrder(reply);
  expect(await failureOf(provider.translate(ask(['One', 'Two'])))).toMatchObject({ mayBeBilled });
});

test('a request that reached nobody is not billed', async () => {
  const { vendor, provider } = await connect(deepl);
  await vendor.close();
  expect(await failureOf(provider.translate(ask(['One'])))).toMatchObject({ mayBeBilled: false });
});

test('when Amazon fails after the first of several texts, that one is billed', async () => {
  const { vendor, provider } = await connect(amazon);
  vendor.replyInOrder({ body: { TranslatedText: 'Uno', SourceLanguageCode: 'en' } }, { status: 500 });
  expect(await failureOf(provider.translate(ask(['One', 'Two'])))).toMatchObject({ mayBeBilled: true });
});
