import { ApiError, JobFailedError, TranspliceClient } from '../../src/client/index.js';
import { startEngine, type Engine } from '../support/engine.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';

const forFile = endedBy(afterAll);
const pair = { from: 'en', to: 'es' };
let engine: Engine;
let url: string;
let client: TranspliceClient;

beforeAll(async () => {
  engine = await forFile(startEngine({ limits: { maxArrayLength: 1 } }));
  ({ url } = await forFile(startGateway({ config: { providers: { main: engine.provider() } } })));
  client = new TranspliceClient({ url });
});
beforeEach(async () => {
  engine.reset();
  await client.eraseMemory();
});

test('an array comes back in order, with progress on the way', async () => {
  const release = engine.hold(1);
  const seen: number[] = [];
  const onProgress = ({ progress }) => {
    seen.push(progress.done);
    if (progress.done === 1) release();
  };

  const job = await client.translate({ text: ['One', 'Two', 'Three'], ...pair }, { onProgress });

  expect(job.translations.es).toEqual(['ONE', 'TWO', 'THREE']);
  expect(seen).toContain(1);
  expect(seen.at(-1)).toBe(3);
});

test.each([
  ['a text', { text: 'Hello' }],
  ['a document', { document: Buffer.from('Hello'), format: 'text' as const }],
  ['a document with long options', { document: new Blob(['Hello']), format: 'text' as const, label: 'x'.repeat(200) }],
])('%s whose acceptance is lost on the way back makes one job', async (_, submission) => {
  const accepted: string[] = [];
  const lossy: typeof fetch = async (...args) => {
    const response = await fetch(...args);
    if (accepted.push((await response.clone().json()).id) === 1) throw new TypeError('fetch failed');
    return response;
  };

  const { id } = await new TranspliceClient({ url, fetch: lossy }).jobs.create({ ...submission, ...pair });

  expect(accepted).toEqual([id, id]);
  await client.jobs.wait(id);
  expect(await (await client.jobs.result(id)).text()).toBe('HELLO');
});

test('a glossary too long for a URL goes with a document', async () => {
  const terms = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`part${index}`, `pieza${index}`]));
  const document = Buffer.from('<p>Buy part1999 now</p>');

  const job = await client.translate({ document, format: 'html', glossary: { es: terms }, ...pair });

  expect(job.translations.es).toBe('<p>BUY pieza1999 NOW</p>');
});

test('a refusal carries its code and field', async () => {
  const error = await client.jobs.plan({ text: 'Hello', to: 'nonsense' }).catch((error) => error);

  expect(error).toBeInstanceOf(ApiError);
  expect(error).toMatchObject({ status: 400, code: 'unknown_language', problem: { field: 'to' } });
});

test('failed jobs are thrown, and can be listed, resumed and erased', async () => {
  engine.replyAlways(401);
  const fail = (text: string) => client.translate({ text, label: 'a&b c', ...pair }).catch((error) => error);
  const [first, second] = [await fail('One'), await fail('Two')];
  expect(first).toBeInstanceOf(JobFailedError);
  expect(first.code).toBe('provider_unauthorized');
  expect((await client.jobs.list({ label: 'a&b c', status: 'failed' })).jobs).toHaveLength(2);

  engine.reset();
  await client.jobs.retry(first.job.id);
  expect(await client.jobs.retryFailed('a&b c')).toEqual({ retried: 1 });
  expect((await client.jobs.wait(first.job.id)).translations).toEqual({ es: 'ONE' });
  expect((await client.jobs.wait(second.job.id)).translations).toEqual({ es: 'TWO' });

  await client.jobs.delete(first.job.id);
  await expect(client.jobs.get(first.job.id)).rejects.toMatchObject({ code: 'not_found' });
});

test('aborting a translation cancels its job', async () => {
  const release = engine.hold();
  const controller = new AbortController();
  const translating = client.translate({ text: 'Hello', label: 'aborted', ...pair }, { signal: controller.signal });
  await engine.waitForRequests(1);

  controller.abort();

  await expect(translating).rejects.toMatchObject({ name: 'AbortError' });
  expect((await client.jobs.list({ label: 'aborted' })).jobs).toMatchObject([{ status: 'cancelled' }]);
  release();
});

test('providers are listed, and the webhook secret can be read and rotated', async () => {
  expect(await client.providers()).toContainEqual(expect.objectContaining({ name: 'main', default: true }));

  const before = await client.webhookSecret();
  const rotated = await client.rotateWebhookSecret();

  expect(rotated).not.toBe(before);
  expect(await client.webhookSecret()).toBe(rotated);
});
